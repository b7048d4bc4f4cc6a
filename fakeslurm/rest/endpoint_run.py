"""A request that has found its endpoint. It waits, fails and is journalled as a command is."""

import re
import sys
from collections.abc import Callable
from typing import Any

from fakeslurm.commands.invocation import Invocation, LocalAction
from fakeslurm.commands.runner import Runner
from fakeslurm.documents.encoding import to_json
from fakeslurm.documents.envelope import EMPTY, Document, Meta
from fakeslurm.documents.shapes import View
from fakeslurm.documents.yaml_encoding import to_yaml
from fakeslurm.journal.records import USUAL_PURPOSES
from fakeslurm.releases import changes
from fakeslurm.rest import decoding
from fakeslurm.rest.call import Abandoned, NotModified, RestCall
from fakeslurm.rest.endpoints import SUBMIT, Route
from fakeslurm.rest.messages import JSON, HttpRequest, HttpResponse, Rejection, plain
from fakeslurm.rpc.request import Caller
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.refusals import Refusal

_HARMLESS = re.compile(r"[\w.+-]{1,40}", re.ASCII)  # too short to be a token
_NOT_IMPLEMENTED = 501

Respond = Callable[[HttpResponse], None]


class EndpointRun:
    """It is both the main function that a `Runner` runs, and that runner's terminal."""

    def __init__(
        self,
        request: HttpRequest,
        route: Route,
        respond: Respond,
        server: Caller,
        address: str,
        *,
        is_trusted: bool,
    ) -> None:
        self._server = server
        self._address = address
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
        if endpoint.needs_database and not call.site.accounting:  # the audit must know that it was missed
            invocation.gateway.note_purpose(USUAL_PURPOSES.get(endpoint.command, "database"))
            self._keep(call, Rejection.ENDPOINT.response(call.release))
            return 1
        try:
            body = yield from self._handle(call)
        except Abandoned:
            if call.failure_document or endpoint.failed is None:
                self._write(call, call.status, call.failure_document or EMPTY, ())
            else:
                self._write(call, call.status, endpoint.document, endpoint.failed)
            return 1
        except NotModified:
            self._keep(call, HttpResponse(304))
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
        if call.invocation.caller.uid != self._server.uid and self._is_trusted and endpoint is SUBMIT:
            raise NotModelled("a job of another user")
        return (yield from endpoint.handler(call))

    def _write(self, call: RestCall, status: int, document: Document[Any], body: object) -> None:
        view = View(call.api, call.site, call.invocation.users, call.now)
        written = document.write(body, view, self._meta(call), call.errors, call.warnings)
        text = to_json(written) if self._answer_type == JSON else to_yaml(written).encode()
        self._keep(call, HttpResponse(status, self._answer_type, text))

    def _keep(self, call: RestCall, response: HttpResponse) -> None:
        """It is sent once the call is in the journal."""
        self._response = response
        call.invocation.record.http_status = response.status

    def _meta(self, call: RestCall) -> Meta:
        users, server = call.invocation.users, self._server
        user, group = users.user_name(server.uid) or "", users.group_name(server.gid) or ""
        daemon = "slurmdbd" if self._route.endpoint.needs_database else "slurmctld"
        if daemon == "slurmdbd":
            user, group = "nobody" if call.release.has(changes.REST_MESSAGES_REWORDED) else "", ""
        return Meta(user, group, (), self._address, f"openapi/{daemon}", f"Slurm OpenAPI {daemon}")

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
