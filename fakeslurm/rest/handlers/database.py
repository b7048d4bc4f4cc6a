"""What all the endpoints under /slurmdb do alike."""

from typing import TypeVar

from fakeslurm.documents.pings import Pinged
from fakeslurm.releases import changes
from fakeslurm.rest.call import RestCall
from fakeslurm.rest.problems import Problem
from fakeslurm.rpc.database import OpenDatabase
from fakeslurm.rpc.request import Request
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import Unreachable
from fakeslurm.vocabulary.refusals import Refusal

T = TypeVar("T")

_CONNECTION = "0x5612a4f3b2c0"  # older messages give its address in memory


def ask_database(call: RestCall, request: Request[T]) -> Run[T]:
    """A token that is refused looks like a database that is down."""
    try:
        return (yield from call.send(request))
    except Unreachable as error:
        call.warnings.clear()  # Slurm connects before it reads the query
        is_told = error.errno == Refusal.AUTHENTICATION.errno and not call.release.has(
            changes.REST_MESSAGES_REWORDED
        )
        failure = "Failed to open slurmdbd connection" + ", authentication error" * is_told
        call.fail(Problem.NO_DATABASE, failure, "openapi_get_db_conn")


def function_called(call: RestCall, table: str) -> str:
    return f"slurmdb_{table}_get({'' if call.release.has(changes.REST_MESSAGES_REWORDED) else _CONNECTION})"


def warn_if_none(call: RestCall, found: list[T], table: str, source: str) -> list[T]:
    if not found:
        call.warn(f"{function_called(call, table)} found nothing", source)
    return found


def ping_database(call: RestCall) -> Run[list[Pinged]]:
    began = call.now
    yield from ask_database(call, OpenDatabase())
    return [Pinged("localhost", call.now - began)]
