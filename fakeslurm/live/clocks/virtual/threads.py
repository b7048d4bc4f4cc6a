"""Whether every thread of a run is asleep, as /proc shows it."""

import os
from collections.abc import Container, Iterable
from typing import NamedTuple

_BUSY = b"RD"  # it computes or waits for a CPU; it waits for a disk


class Thread(NamedTuple):
    pid: int
    tid: int
    state: bytes
    history: bytes  # changes whenever it runs
    status: bytes

    @property
    def folder(self) -> str:
        return f"/proc/{self.pid}/task/{self.tid}"

    @property
    def is_busy(self) -> bool:
        return self.state in _BUSY

    @property
    def is_asleep(self) -> bool:
        return self.state == b"S"

    @property
    def has_ended(self) -> bool:
        return self.state in b"ZX"

    def fact(self, name: bytes) -> bytes:
        start = self.status.find(name + b":\t")
        return self.status[start + len(name) + 2 : self.status.find(b"\n", start)] if start >= 0 else b""

    def catches(self, signal: int) -> bool:
        return bool(int(self.fact(b"SigCgt") or b"0", 16) >> (signal - 1) & 1)


class Busy(Exception):
    """Without a thread, something has just changed."""

    def __init__(self, thread: Thread | None = None) -> None:
        self.thread = thread


def read(path: str) -> bytes:
    """A file of /proc gives at least a page's worth of whole lines at each read, if it has them."""
    file = os.open(path, os.O_RDONLY)
    try:
        text = part = os.read(file, 1 << 14)
        while len(part) > 3000:
            text += (part := os.read(file, 1 << 14))
        return text
    finally:
        os.close(file)


def look_at(pid: int, tid: int) -> Thread | None:
    try:
        status = read(f"/proc/{pid}/task/{tid}/status")
    except (FileNotFoundError, ProcessLookupError):
        return None
    state = status.find(b"\nState:\t") + 8
    return Thread(pid, tid, status[state : state + 1], status[status.rfind(b"\nvoluntary") :], status)


def sleepers(ancestors: Iterable[int], known: Container[int] = ()) -> dict[int, Thread]:
    """Every thread of those processes and their descendants, by its id. Raises Busy unless all rest.

    The `known` processes are left out, with their descendants. One walk is not enough: a thread that is
    seen asleep may be woken by one that is seen later, asleep again.
    """
    found: dict[int, Thread] = {}
    queue = list(ancestors)
    try:
        for pid in queue:
            if pid in known:
                continue
            leader = _at_rest(pid, pid)
            tids = [pid] if leader.fact(b"Threads") == b"1" else map(int, os.listdir(f"/proc/{pid}/task"))
            for tid in tids:
                found[tid] = thread = leader if tid == pid else _at_rest(pid, tid)
                queue += map(int, read(f"{thread.folder}/children").split())
    except (FileNotFoundError, ProcessLookupError):
        raise Busy from None
    return found


def confirm(threads: dict[int, Thread], ancestors: Iterable[int]) -> None:
    """Raises Busy if any of them has run since `sleepers`. If none has, all rested at one moment."""
    if any(thread.has_ended for thread in threads.values()):  # its children may have moved behind the walk
        again = sleepers(ancestors)
    else:
        again = {tid: _at_rest(thread.pid, tid) for tid, thread in threads.items()}
    if again.keys() != threads.keys() or not threads.keys() >= {*ancestors}:
        raise Busy
    for tid, thread in threads.items():
        if thread.history != again[tid].history or thread.fact(b"Threads") != again[tid].fact(b"Threads"):
            raise Busy


def _at_rest(pid: int, tid: int) -> Thread:
    thread = look_at(pid, tid)
    if not thread or thread.is_busy:
        raise Busy(thread)
    return thread
