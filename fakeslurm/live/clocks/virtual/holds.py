"""Whether the clock may jump while every thread rests. When in doubt, it may not."""

import os
from typing import NamedTuple

from fakeslurm.live.clocks.virtual.descriptors import Boundary, Descriptors, open_files
from fakeslurm.live.clocks.virtual.page import ON_SOCKET, Slot
from fakeslurm.live.clocks.virtual.system_calls import Wait, wait_of
from fakeslurm.live.clocks.virtual.threads import Busy, Thread, read

_SUPERVISOR = b"fakeslurm.live.jobs.warden"  # in its command line
_NOT_ON_THE_CLOCK = "is not on the shared clock (a static, setuid or foreign program)"


class Held(Exception):
    def __init__(self, thread: Thread, reason: str) -> None:
        self.thread = thread
        self.reason = reason


class _Harmless(NamedTuple):
    """What was learnt of a thread, which stays true until it runs again."""

    history: bytes
    has_deadline: bool
    is_delayed: bool = False
    relayed: str = ""  # for srun's supervisor, what it would pass on to the tasks


class Rest(NamedTuple):
    deadlines: list[Slot]
    is_delayed: bool  # data may still be on its way from one sleeper to another


def is_timing(wait: Wait, slot: Slot) -> bool:
    """A thread that has left a wait by longjmp or exec has left its slot behind too."""
    return wait.is_timed or bool(slot.flags & ON_SOCKET and wait.files)


class Holds:
    def __init__(self, page_inode: int) -> None:
        self._page_mapping = b" %d " % page_inode
        self._boundary = Boundary()
        self._harmless: dict[int, _Harmless] = {}
        self._on_the_clock: dict[int, tuple[bytes, ...]] = {}  # by process, what changes if it calls exec

    def examine(self, threads: dict[int, Thread], slots: dict[int, Slot]) -> Rest:
        """Raises Held, or Busy if something has changed meanwhile."""
        descriptors = Descriptors(self._boundary, threads)
        before = self._harmless
        self._harmless = known = {
            tid: before[tid] for tid in before.keys() & threads if before[tid].history == threads[tid].history
        }
        for pid in self._on_the_clock.keys() - threads.keys():
            del self._on_the_clock[pid]
        for tid, thread in threads.items():
            try:
                if tid not in known:
                    known[tid] = self._examine(thread, slots.get(tid), descriptors)
            except PermissionError:
                raise Held(thread, _NOT_ON_THE_CLOCK) from None
            except OSError as error:
                raise Held(thread, f"cannot be watched ({error.strerror})") from None
        for tid, verdict in known.items():
            if verdict.relayed:
                _require_no_reader(threads[tid].pid, threads, verdict.relayed)
        deadlines = [slots[tid] for tid, verdict in known.items() if verdict.has_deadline and tid in slots]
        return Rest(deadlines, any(verdict.is_delayed for verdict in known.values()))

    def _examine(self, thread: Thread, slot: Slot | None, descriptors: Descriptors) -> _Harmless:
        if thread.has_ended or thread.state == b"T":  # as the processes of a suspended job are
            return _Harmless(thread.history, has_deadline=False)
        if not thread.is_asleep:
            raise Held(thread, "stands in a debugger")
        if not self._is_on_the_clock(thread, has_slot=bool(slot)):
            raise Held(thread, _NOT_ON_THE_CLOCK)
        wait = wait_of(thread)
        if wait.is_timed and not slot:
            raise Held(thread, "sets a timeout without the C library")
        if reason := wait.doubt or (wait.lock is not None and descriptors.why_locked(thread, wait.lock)):
            raise Held(thread, reason)
        descriptors.is_delayed, relayed = False, ""
        for file, writing in wait.files:
            if reason := descriptors.why_outside(thread, file, writing=writing):
                if writing or _SUPERVISOR not in read(f"{thread.folder}/cmdline"):
                    raise Held(thread, reason)
                relayed = reason
        return _Harmless(
            thread.history, bool(slot and is_timing(wait, slot)), descriptors.is_delayed, relayed
        )

    def _is_on_the_clock(self, thread: Thread, *, has_slot: bool) -> bool:
        program = thread.fact(b"VmExe"), thread.fact(b"VmLib")
        if self._on_the_clock.get(thread.pid) != program:
            if not has_slot and self._page_mapping not in read(f"{thread.folder}/maps"):
                return False
            self._on_the_clock[thread.pid] = program
        return True


def _require_no_reader(supervisor: int, threads: dict[int, Thread], reason: str) -> None:
    """srun's stdin is always being read for its tasks. That matters only if one of them waits for it."""
    fed = {name for name, _ in open_files(f"/proc/{supervisor}") if name.startswith("pipe:")}
    family = {supervisor}
    try:
        for thread in threads.values():  # parents come first
            if int(thread.fact(b"PPid")) not in family:
                continue
            family.add(thread.pid)
            for file, _ in wait_of(thread).files if thread.is_asleep else ():
                name = os.readlink(f"{thread.folder}/fd/{file}")
                if name in fed or name.startswith("/dev/pts/"):
                    raise Held(thread, reason)
    except OSError:
        raise Busy from None
