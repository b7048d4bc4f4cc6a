"""One request from start to end. It runs as a command does, and so waits, fails and is journalled alike."""

import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from fakeslurm.commands.invocation import Invocation, LocalAction
from fakeslurm.commands.runner import Runner
from fakeslurm.documents.encoding import to_json
from fakeslurm.documents.envelope import EMPTY, Document, Meta
from fakeslurm.documents.shapes import View
from fakeslurm.documents.yaml_encoding import to_yaml
from fakeslurm.journal.records import REST_SERVER
from fakeslurm.releases import changes
from fakeslurm.rest import decoding
from fakeslurm.rest.call import Abandoned, NotModified, RestCall
from fakeslurm.rest.endpoints import SUBMIT, Route, find_route
from fakeslurm.rest.messages import JSON, HttpRequest, HttpResponse, Rejected, Rejection, plain
from fakeslurm.rest.openapi import openapi_text
from fakeslurm.rpc.gateway import Gateway
from fakeslurm.rpc.request import TOKEN_VARIABLE, Caller
from fakeslurm.rpc.waiting import Run
from fakeslurm.site import policy
from fakeslurm.site.description import Site
from fakeslurm.site.users import Users
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.refusals import Refusal

_METHODS = ("GET", "POST", "PUT", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE")
_OPENAPI_PATHS = (["openapi"], ["openapi", "v3"], ["openapi.json"], ["openapi.yaml"])
_PROBE_PATHS = (["healthz"], ["readyz"], ["livez"])
_HARMLESS = re.compile(r"[\w.+-]{1,40}", re.ASCII)  # too short to be a token
_NOBODY = 65534
_NOT_IMPLEMENTED = 501

Respond = Callable[[HttpResponse], None]


class Service(NamedTuple):
    """What a request needs of its cluster."""

    site: Site
    users: Users
    holder_of: Callable[[str], str | None]  # the user whose valid token this is
    gateway_for: Callable[[Caller, str], Gateway]
    server: Caller  # the process that serves, whose user runs the jobs
    address: str

    def check_head(self, request: HttpRequest) -> bool:
        """Says whether the token is valid, and so whether a large body is worth reading. Raises Rejected."""
        if request.method not in _METHODS:
            raise Rejected(Rejection.METHOD)
        if "transfer-encoding" in request.headers:
            raise Rejected(Rejection.CHUNKED)
        return self.holder_of(decoding.token_of(request)) is not None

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
        if not (route := find_route(request.method, path, self.site)):
            raise Rejected(Rejection.ENDPOINT)
        uid = self._uid_of(token, request.headers.get("x-slurm-user-name"))
        # The daemons check the token. One that does not entitle the client to the name it gave is as none.
        env = {**self.server.env, TOKEN_VARIABLE: "" if uid is None else token}
        own = uid == self.server.uid
        gid = self.server.gid if own else _NOBODY
        caller = Caller(env, uid=_NOBODY if uid is None else uid, gid=gid, host=self.server.host)
        exchange = _Exchange(self, request, route, respond, is_trusted=uid is not None)
        gateway = self.gateway_for(caller, route.endpoint.command)
        return Runner(gateway, [REST_SERVER], exchange, exchange.main)

    def _uid_of(self, token: str, claimed: str | None) -> int | None:
        """An administrator's token may act in any name."""
        if (holder := self.holder_of(token)) is None:
            return None
        uid = self._uid_named(holder)
        if claimed in (None, holder):
            return uid
        return self._uid_named(claimed or "") if policy.is_administrator(self.site, uid) else None

    def _uid_named(self, name: str) -> int:
        uid = self.server.uid if name == str(self.server.uid) else self.users.user_id(name)
        return _NOBODY if uid is None else uid


class _Exchange:
    """The main function of a request that has found its endpoint, and the runner's terminal."""

    def __init__(
        self, service: Service, request: HttpRequest, route: Route, respond: Respond, *, is_trusted: bool
    ) -> None:
        self._service = service
        self._request = request
        self._route = route
        self._respond = respond
        self._is_trusted = is_trusted
        self._answer_type = decoding.answer_type(request)
        self._is_yaml = decoding.content_type(request) in decoding.YAML_TYPES
        self._values = {} if self._is_yaml else decoding.values_of(request)
        self._response: HttpResponse | None = None

    def main(self, invocation: Invocation) -> Run[int]:
        """The status is that which a command would have: 0 if the request did what it was for."""
        api, endpoint, subject = self._route
        call = RestCall(invocation, api, subject, self._values)
        invocation.journal_args = [self._request.method, self._journalled_path(invocation)]
        invocation.record.endpoint = endpoint.name
        try:
            body = yield from self._handle(call)
        except Abandoned:
            failure = call.failure_document or (EMPTY if endpoint.failed is None else None)
            self._write(
                call, call.status, *((failure, ()) if failure else (endpoint.document, endpoint.failed))
            )
            return 1
        except NotModified:
            self._response = HttpResponse(304)
            invocation.record.http_status = 304
            return 0
        except NotModelled as gap:
            if not self._is_trusted:  # a stranger must not be able to leave a finding
                call.error(Refusal.AUTHENTICATION, "Unable to authenticate", "fakeslurm")
                self._write(call, call.status, EMPTY, ())
                return 1
            call.error(Refusal.NOT_SUPPORTED, f"fakeslurm does not model {gap.feature}", "fakeslurm")
            self._write(call, _NOT_IMPLEMENTED, EMPTY, ())
            raise
        self._write(call, call.status, endpoint.document, body)
        return int(call.status != 200 or invocation.record.failure is not None)

    def _handle(self, call: RestCall) -> Run[object]:
        endpoint = self._route.endpoint
        if not endpoint.handler:
            raise NotModelled(f"the REST endpoint {endpoint.name}")
        if self._is_yaml:
            raise NotModelled("a REST request in YAML")
        if call.invocation.caller.uid != self._service.server.uid and self._is_trusted and endpoint is SUBMIT:
            raise NotModelled("a job of another user")
        return (yield from endpoint.handler(call))

    def _write(self, call: RestCall, status: int, document: Document[Any], body: object) -> None:
        view = View(call.api, call.site, self._service.users, call.now)
        written = document.write(body, view, self._meta(call), call.errors, call.warnings)
        text = to_json(written) if self._answer_type == JSON else to_yaml(written).encode()
        self._response = HttpResponse(status, self._answer_type, text)
        call.invocation.record.http_status = status

    def _meta(self, call: RestCall) -> Meta:
        users, server = self._service.users, self._service.server
        user, group = users.user_name(server.uid) or "", users.group_name(server.gid) or ""
        daemon = "slurmdbd" if self._route.endpoint.path.startswith("slurmdb/") else "slurmctld"
        if daemon == "slurmdbd":
            user, group = "nobody" if call.release.has(changes.REST_MESSAGES_REWORDED) else "", ""
        return Meta(user, group, (), self._service.address, f"openapi/{daemon}", f"Slurm OpenAPI {daemon}")

    def _journalled_path(self, invocation: Invocation) -> str:
        """A query's values are digests, and a key that the endpoint does not have is left out."""
        api, endpoint, subject = self._route
        digest = invocation.gateway.digest
        path = re.sub(
            "{.*}",
            lambda _: subject if _HARMLESS.fullmatch(subject) else digest(subject),
            endpoint.path_in(api),
        )
        known = endpoint.query.kinds(api) if endpoint.query and isinstance(self._values, dict) else ()
        query = "&".join(f"{key}={digest(repr(self._values[key]))}" for key in known if key in self._values)
        return f"{path}?{query}" if query else path

    def write(self, stdout: str, stderr: str) -> None:
        if not self._response:  # the traceback of a bug of ours, which is not for whoever asked
            sys.stderr.write(stderr)

    def fulfil(self, action: LocalAction, runner: Runner) -> None:
        raise NotImplementedError("no endpoint asks anything of its client's machine")

    def exit(self, status: int) -> None:
        self._respond(self._response or plain(500, "fakeslurm had an internal error, which it has printed"))
