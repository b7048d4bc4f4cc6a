"""Finding out who sent a request and what it is for, and setting it going."""

from collections.abc import Callable
from typing import NamedTuple

from fakeslurm.commands.runner import Runner
from fakeslurm.journal.records import REST_SERVER
from fakeslurm.releases import changes
from fakeslurm.rest import decoding
from fakeslurm.rest.endpoint_run import EndpointRun, Respond
from fakeslurm.rest.endpoints import find_route
from fakeslurm.rest.messages import JSON, HttpRequest, HttpResponse, Rejected, Rejection
from fakeslurm.rest.openapi import openapi_text
from fakeslurm.rpc.gateway import Gateway
from fakeslurm.rpc.request import TOKEN_VARIABLE, Caller
from fakeslurm.site import policy
from fakeslurm.site.description import Site
from fakeslurm.site.tokens import Tokens
from fakeslurm.site.users import Users

_METHODS = ("GET", "POST", "PUT", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE")
_OPENAPI_PATHS = (["openapi"], ["openapi", "v3"], ["openapi.json"], ["openapi.yaml"])
_PROBE_PATHS = (["healthz"], ["readyz"], ["livez"])
_NOBODY = 65534


class Service(NamedTuple):
    """What a request needs of its cluster."""

    site: Site
    users: Users
    tokens: Tokens
    now: Callable[[], float]
    gateway_for: Callable[[Caller, str], Gateway]
    server: Caller  # the process that serves, whose user runs the jobs
    address: str

    def check_head(self, request: HttpRequest) -> bool:
        """Says whether this cluster made the token, and so a large body is worth reading. Raises Rejected."""
        if request.method not in _METHODS:
            raise Rejected(Rejection.METHOD)
        if "transfer-encoding" in request.headers:
            raise Rejected(Rejection.CHUNKED)
        return self.tokens.is_ours(decoding.token_of(request))

    def answer(self, request: HttpRequest, respond: Respond) -> Runner | None:
        """Calls `respond` once, now or later. The runner's `abandon` is for a client that goes first."""
        try:
            response = self._start(request, respond)
        except Rejected as rejected:
            response = rejected.rejection.response(self.site.release)
        if isinstance(response, Runner):
            response.resume()
            return response
        respond(response)
        return None

    def _start(self, request: HttpRequest, respond: Respond) -> HttpResponse | Runner:
        release, token, path = self.site.release, decoding.token_of(request), decoding.path_of(request)
        if request.method == "GET" and path in _PROBE_PATHS and release.has(changes.REST_HEALTH_PROBES):
            return HttpResponse(204)
        if request.method == "GET" and path in _OPENAPI_PATHS:
            return HttpResponse(200, JSON, openapi_text(release, accounting=self.site.accounting))
        if not (route := find_route(request.method, path, release)):
            raise Rejected(Rejection.ENDPOINT)
        uid = self._uid_of(token, request.headers.get("x-slurm-user-name"))
        # The daemons check the token. One that does not entitle the client to the name it gave is as none.
        env = {**self.server.env, TOKEN_VARIABLE: "" if uid is None else token}
        own = uid == self.server.uid
        gid = self.server.gid if own else _NOBODY
        caller = Caller(env, uid=_NOBODY if uid is None else uid, gid=gid, host=self.server.host)
        run = EndpointRun(request, route, respond, self.server, self.address, is_trusted=uid is not None)
        gateway = self.gateway_for(caller, route.endpoint.command)
        gateway.is_stranger = not self.tokens.is_ours(token)  # or any local user could sway a verdict
        return Runner(gateway, [REST_SERVER], run, run.main)

    def _uid_of(self, token: str, claimed: str | None) -> int | None:
        """An administrator's token may act in any name."""
        if (holder := self.tokens.holder(token, self.now())) is None:
            return None
        uid = self._uid_named(holder)
        if claimed in (None, holder):
            return uid
        return self._uid_named(claimed or "") if policy.is_administrator(self.site, uid) else None

    def _uid_named(self, name: str) -> int:
        uid = self.server.uid if name == str(self.server.uid) else self.users.user_id(name)
        return _NOBODY if uid is None else uid
