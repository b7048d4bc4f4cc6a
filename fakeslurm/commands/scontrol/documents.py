"""scontrol --json. What does not exist is no error here: it is only missing from the document."""

from collections.abc import Sequence
from typing import Any

from fakeslurm.commands.console import Console
from fakeslurm.commands.document_options import UNKNOWN_PARSER_STATUS
from fakeslurm.commands.job_listing import look_up_owners
from fakeslurm.rpc.daemons import Ping
from fakeslurm.rpc.request import Reply, Request
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import SlurmError, Unreachable


def print_listing(console: Console, entity: str, items: Sequence[Any], *, is_dated: bool = True) -> None:
    from fakeslurm.commands.document_printing import print_document
    from fakeslurm.documents import envelope, jobs, nodes, partitions, reservations, steps

    documents: dict[str, envelope.Document[envelope.Listing[Any]]] = {
        "jobs": jobs.JOBS,
        "licenses": reservations.LICENSES,
        "nodes": nodes.NODES,
        "partitions": partitions.PARTITIONS,
        "reservations": reservations.RESERVATIONS,
        "steps": steps.STEPS,
    }
    if entity == "jobs":
        look_up_owners(console.call, items)
    assert console.serialization
    listing = envelope.Listing(items, console.call.now if is_dated else 0)
    if not print_document(
        console.call, console.serialization, documents[entity], listing, words=console.words
    ):
        console.status = 1


def answer_if_any(console: Console, request: Request[Reply]) -> Run[Reply | None]:
    """Asked for jobs or steps, Slurm lists none and exits 0 even if the controller does not answer."""
    try:
        return (yield from console.call.send(request))
    except SlurmError:
        return None


def ping(console: Console) -> Run[None]:
    """It exits 0 whatever it finds."""
    from fakeslurm.commands.document_printing import print_document
    from fakeslurm.documents.pings import PING, Pinged

    call = console.call
    started, failure = call.now, None
    try:
        yield from call.send(Ping())
    except Unreachable as error:
        failure = error.reason
    assert console.serialization
    pings = [Pinged(call.caller.host, call.now - started, failure)]
    if not print_document(call, console.serialization, PING, pings, words=console.words):
        console.status = UNKNOWN_PARSER_STATUS
