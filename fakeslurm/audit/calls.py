"""Calls as the audit keeps them. A poller repeats itself, so millions of calls have a few forms."""

from operator import attrgetter
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from fakeslurm.journal.records import Called

# Of a call's long lists, this much is kept for evidence; the rest lives on in each job's answers.
KEPT_PER_LIST = 12


class Poll(Struct, gc=False):
    """How things stood at a query that named a single job."""

    job: str
    live: bool
    jobs_so_far: int


def _of_form(name: str) -> Any:
    return property(attrgetter(f"form.{name}"))


class Call(Struct, gc=False):
    """It reads like the journal's `Called`. ClassVar only tells msgspec not to store a field."""

    time: float
    id: int
    ended: float
    busy: float
    form: Called  # all the rest, shared with the calls that are alike
    poll: Poll | None = None

    argv: ClassVar[list[str]] = _of_form("argv")
    command: ClassVar[str] = _of_form("command")
    status: ClassVar[int | None] = _of_form("status")
    purpose: ClassVar[str | None] = _of_form("purpose")
    by_state: ClassVar[bool] = _of_form("by_state")
    inside: ClassVar[str | None] = _of_form("inside")
    client: ClassVar[int | None] = _of_form("client")
    controller_rpcs: ClassVar[int] = _of_form("controller_rpcs")
    database_rpcs: ClassVar[int] = _of_form("database_rpcs")
    lookups: ClassVar[int] = _of_form("lookups")
    failure: ClassVar[str | None] = _of_form("failure")
    unsupported: ClassVar[str | None] = _of_form("unsupported")
    asked: ClassVar[list[str]] = _of_form("asked")
    said: ClassVar[dict[str, list[str]]] = _of_form("said")
    hidden: ClassVar[list[str]] = _of_form("hidden")
    submitted: ClassVar[str | None] = _of_form("submitted")
    fingerprint: ClassVar[str | None] = _of_form("fingerprint")
    work: ClassVar[dict[str, str]] = _of_form("work")
    cancelled: ClassVar[list[str]] = _of_form("cancelled")
    endpoint: ClassVar[str | None] = _of_form("endpoint")
    http_status: ClassVar[int | None] = _of_form("http_status")


def has_long_lists(call: Called) -> bool:
    return max(map(len, (call.asked, call.hidden, call.cancelled, *call.said.values()))) > KEPT_PER_LIST


class Forms:
    """A form is a call without its id and times, and with its lists shortened. Equal lists are one object."""

    def __init__(self) -> None:
        self._lists: dict[tuple[str, ...], list[str]] = {}
        self._listings: dict[tuple[object, ...], dict[str, list[str]]] = {}
        self._latest: dict[tuple[object, ...], Called] = {}

    def of(self, call: Called) -> Called:
        argv = call.argv
        if has_long_lists(call):
            argv = [word if len(word) <= 200 else f"{word[:200]}..." for word in argv[:40]]
            argv += ["..."] if len(call.argv) > len(argv) else []
        said = {state: self._shared(jobs[:KEPT_PER_LIST]) for state, jobs in call.said.items()}
        form = replace(
            call,
            time=0,
            id=0,
            ended=0,
            busy=0,
            argv=self._shared(argv),
            asked=self._shared(call.asked[:KEPT_PER_LIST]),
            hidden=self._shared(call.hidden[:KEPT_PER_LIST]),
            cancelled=self._shared(call.cancelled[:KEPT_PER_LIST]),
            said=self._listings.setdefault((*said, *map(id, said.values())), said),
        )
        if form.submitted:  # no other call is like it
            return form
        key = id(form.argv), id(form.said), form.client, form.failure
        if self._latest.get(key) != form:
            self._latest[key] = form
        return self._latest[key]

    def _shared(self, words: list[str]) -> list[str]:
        return self._lists.setdefault(tuple(words), words)
