"""One request to an endpoint: who made it, what it holds, and the errors and warnings that it has earned."""

from typing import NoReturn, Protocol, TypeVar

from fakeslurm.commands.invocation import Invocation
from fakeslurm.documents.envelope import Caution, Document, Error
from fakeslurm.documents.shapes import Json
from fakeslurm.documents.versions import Api
from fakeslurm.rest.problems import Problem, status_for
from fakeslurm.rpc.request import Request
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import SlurmError, Unreachable
from fakeslurm.vocabulary.refusals import Refusal

T = TypeVar("T")


class Cause(Protocol):
    """A Problem, a Refusal or a SlurmError."""

    @property
    def errno(self) -> int: ...

    @property
    def reason(self) -> str: ...


class Abandoned(Exception):
    """Ends the request from any depth. Its answer is the endpoint's document for a failure."""


class NotModified(Exception):
    """Nothing is newer than the request's `update_time`."""


class RestCall:
    def __init__(self, invocation: Invocation, api: Api, subject: str, values: Json) -> None:
        self.invocation = invocation
        self.api = api
        self.release = api.release
        self.site = invocation.site
        self.subject = subject  # what stands for the path's parameter
        self.values = values  # of the query or the body
        self.errors: list[Error] = []
        self.warnings: list[Caution] = []
        self.status_errno: int | None = None  # where the status does not follow from the first error
        self.failure_document: Document[tuple[()]] | None = None  # where it is not the endpoint's usual one

    @property
    def now(self) -> float:
        return self.invocation.now

    @property
    def status(self) -> int:
        first = next((error.number for error in self.errors if error.number), 0)
        return status_for(first if self.status_errno is None else self.status_errno, self.release)

    def warn(self, description: str, source: str) -> None:
        self.warnings.append(Caution(description, source))

    def error(self, cause: Cause, description: str, source: str) -> None:
        self.errors.append(Error(description, cause.errno, cause.reason, source))

    def fail(self, cause: Cause, description: str, source: str) -> NoReturn:
        self.error(cause, description, source)
        raise Abandoned

    def reject(self, why: str, source: str) -> NoReturn:
        self.fail(Problem.QUERY, f"Rejecting request. {why}", source)

    def send(self, request: Request[T]) -> Run[T]:
        """Raises the daemon's SlurmError."""
        return self.invocation.gateway.send(request)

    def ask(self, request: Request[T], failure: str, source: str, *, silence: Cause | None = None) -> Run[T]:
        """Some of Slurm's functions lose the reason for which no answer came, and give `silence` for it."""
        try:
            return (yield from self.send(request))
        except SlurmError as error:
            is_silence = isinstance(error, Unreachable) and error.errno != Refusal.AUTHENTICATION.errno
            self.fail(silence if silence and is_silence else error, failure, source)
