"""Queries that told the client nothing new. While nothing happens, one like them has the same effect."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from fakeslurm.audit.calls import Call, Poll
from fakeslurm.audit.job_lists import JobLists
from fakeslurm.journal.records import Called

_MOST_BYTES = 8 << 20  # of the queries that are held whole, to know them again
_encode = msgspec.json.Encoder().encode


class Steady(msgspec.Struct, eq=False):
    form: Called
    poll: Poll | None
    whole_lists: JobLists | None
    take_effect: Callable[[Call], None]  # only the latest repeat leaves a trace, so the others skip this


def likeness(call: Called) -> bytes:
    return _encode(replace(call, time=0, id=0, ended=0, busy=0))


class Repeats:
    def __init__(self) -> None:
        self._known: dict[bytes, Steady] = {}  # by likeness
        self._latest: dict[Steady, Call] = {}  # those that have yet to take effect, the oldest first
        self._bytes = 0

    def remember(self, key: bytes, steady: Steady) -> None:
        if self._bytes + len(key) > _MOST_BYTES:
            self.forget()
        self._bytes += len(key)
        self._known[key] = steady

    def find(self, key: bytes) -> Steady | None:
        return self._known.get(key)

    def put_off(self, steady: Steady, call: Call) -> None:
        """Let this repeat take effect in place of any earlier one, once `settle` is called."""
        self._latest.pop(steady, None)
        self._latest[steady] = call

    def settle(self) -> None:
        for steady, call in self._latest.items():
            steady.take_effect(call)
        self._latest.clear()

    def forget(self) -> None:
        """For every record that could change what a query means."""
        if self._known:
            self.settle()
            self._known.clear()
            self._bytes = 0
