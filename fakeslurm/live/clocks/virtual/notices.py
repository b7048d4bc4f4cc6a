"""Telling the user, once, which process holds the clock."""

import contextlib
import os
import sys
import time

from fakeslurm.live.clocks.virtual.threads import Thread, read
from fakeslurm.live.launcher.python_launcher import process_statistics

COMPUTES = "computes, or waits for a disk"
_WORTH_TELLING, _WORTH_TELLING_OF_WORK = 0.3, 1.5  # seconds
_told: set[tuple[bytes, str]] = set()  # by this process, which may run a cluster for each of many scenarios


class Notices:
    def __init__(self) -> None:
        self._hold: tuple[int, str] | None = None
        self._since = 0.0

    def clear(self) -> None:
        self._hold = None

    def note(self, thread: Thread, reason: str) -> bool:
        """Whether the same process has now held the clock for long enough to be named."""
        if self._hold != (thread.pid, reason):
            self._hold, self._since = (thread.pid, reason), time.monotonic()
        return time.monotonic() - self._since >= (
            _WORTH_TELLING_OF_WORK if reason == COMPUTES else _WORTH_TELLING
        )


def _has_only_waited_for_a_cpu(thread: Thread) -> bool:
    """On a busy machine, a program that is merely starting can be runnable for seconds."""
    ticks = process_statistics(thread.pid)[11:13]
    return thread.state == b"R" and sum(map(int, ticks)) < os.sysconf("SC_CLK_TCK")


def tell(thread: Thread, reason: str) -> None:
    with contextlib.suppress(OSError):
        if _has_only_waited_for_a_cpu(thread):
            return
        words = read(f"/proc/{thread.pid}/cmdline").split(b"\0")
        name = os.path.basename(words[0]) or thread.fact(b"Name")  # arguments may hold secrets
        if (name, reason) not in _told:
            _told.add((name, reason))
            notice = f"{os.fsdecode(name)!r} (process {thread.pid}) {reason}, and so holds the virtual clock"
            print(f"fakeslurm: {notice} to the wall clock's speed", file=sys.stderr, flush=True)
