"""Moves the shared clock: when every thread of the run rests, to the first moment at which anything is due.

It takes its turns in the server's loop, and that process stays off the shared clock.
"""

import contextlib
import math
import os
import time
from collections.abc import Callable
from pathlib import Path

from fakeslurm.journal.records import LONGEST_IDLE
from fakeslurm.live.clocks.stalls import Stall, last_news
from fakeslurm.live.clocks.virtual import notices
from fakeslurm.live.clocks.virtual.holds import Held, Holds, Rest
from fakeslurm.live.clocks.virtual.page import IN_JOB, SECOND, Page, Slot
from fakeslurm.live.clocks.virtual.strides import Strides, is_short
from fakeslurm.live.clocks.virtual.threads import Busy, Thread, confirm, look_at, sleepers
from fakeslurm.live.clocks.virtual.waking import release, wake_if_waiting
from fakeslurm.live.launcher.python_launcher import CLOCK_FILE
from fakeslurm.model.clock import Clock

_FOR_EVER = 10 * 365 * 86400 * SECOND  # a longer wait is meant never to end, as in `sleep infinity`
_END_OF_TIME = 100 * 365 * 86400 * SECOND  # an offset for which the library's sums still fit
# Between looks, in seconds. The longer a thing has gone on, the less often it is looked at.
_SHORTEST_PAUSE, _LONGEST_PAUSE_IN_WORK, _LONGEST_PAUSE, _BACK_OFF = 0.0001, 0.01, 0.1, 1 / 8
# TCP and terminals deliver through the kernel's own timers and threads, which get a share of each jump.
_DELIVERY_SHARE, _LONGEST_DELIVERY = 1 / 400, 0.05


class Conductor:
    def __init__(self, folder: Path, clock: Clock) -> None:
        self._clock = clock
        self._page = Page(f"{folder}/{CLOCK_FILE}", create=True)
        self._probe = os.open(folder / "file-time", os.O_CREAT | os.O_WRONLY, 0o600)
        self._holds = Holds(self._page.inode)
        self._strides = Strides(self._page.now())
        self._notices = notices.Notices()
        self._client = 0
        self._ancestors: Callable[[], list[int]] = list
        self._stall: Stall | None = None
        self._limit: int | None = None  # how far it may go without the client
        self._busy: Thread | None = None  # the client's, at the last look
        self._client_seen_resting: float | None = None  # when, if it has not been heard of since
        self._client_rested = 0.0  # seconds of wall time
        self._histories: list[bytes] = []  # of the threads, when all were last seen resting
        self._rest_began = 0.0, 0.0  # in wall time, and in the cluster's
        self._overslept_at = math.inf  # when the first wait is due that the kernel will not end in time
        self._began = self._last_change = time.monotonic()
        self._next_look = math.inf

    def close(self) -> None:
        release(self._page)
        self._page.close()
        os.close(self._probe)

    def read(self) -> float:
        return time.time() + self._page.offset / SECOND

    def client_busy(self) -> float:
        return time.monotonic() - self._began - self._client_rested

    def follow(self, client: int, ancestors: Callable[[], list[int]], stall: Stall | None) -> None:
        self._client, self._ancestors, self._stall = client, ancestors, stall
        self._note_change()

    def linger(self, seconds: float) -> None:
        self._limit, self._stall = self._page.now() + int((seconds + 0.001) * SECOND), None
        self._note_change()

    def seconds_until_look(self) -> float:
        return min(self._next_look - time.monotonic(), (self._overslept_at - self._page.now()) / SECOND)

    def take_turn(self, was_called: bool, is_silent: Callable[[], bool]) -> None:
        if not self._client:
            return
        if was_called:
            if self._stall:
                self._stall.note_call()
            self._strides.note_news(self._page.now())
            self._note_change()
        if self._overslept_at <= self._page.now():
            self._wake_overslept()
        if time.monotonic() >= self._next_look:
            self._look_after(_LONGEST_PAUSE)  # even if this look should fail
            self._look(is_silent)

    def _look(self, is_silent: Callable[[], bool]) -> None:
        try:
            threads = self._resting_client()
            threads |= sleepers(self._ancestors(), known=threads)
            slots = self._slots_of(threads)
            try:
                rest = self._holds.examine(threads, slots)
            finally:  # what was learnt counts only if nothing has run meanwhile
                confirm(threads, self._ancestors())
        except Busy as busy:
            self._look_after(_LONGEST_PAUSE_IN_WORK)
            if busy.thread:
                self._note_hold(busy.thread, notices.COMPUTES)
        except Held as held:
            self._note_hold(held.thread, held.reason)
        else:
            self._notices.clear()
            has_client = any(each.pid == self._client and not each.has_ended for each in threads.values())
            if (has_client or self._limit) and is_silent():
                self._jump(threads, rest)

    def _resting_client(self) -> dict[int, Thread]:
        """Its threads and its descendants'. Raises Busy."""
        before, self._client_seen_resting = self._client_seen_resting, None
        try:
            if self._busy and (still := look_at(self._busy.pid, self._busy.tid)) and still.is_busy:
                raise Busy(still)
            threads = {} if self._limit else sleepers([self._client])
        except Busy as busy:
            self._busy = busy.thread
            raise
        self._busy, self._client_seen_resting = None, time.monotonic()
        self._client_rested += self._client_seen_resting - (before or self._client_seen_resting)
        return threads

    def _slots_of(self, threads: dict[int, Thread]) -> dict[int, Slot]:
        slots = {}
        for slot in self._page.waiting():
            if slot.tid in threads:
                slots[slot.tid] = slot
            elif not look_at(slot.pid, slot.tid):  # it was killed as it waited
                self._page.free(slot)
        return slots

    def _jump(self, threads: dict[int, Thread], rest: Rest) -> None:
        now = self._page.now()
        deadlines = [slot for slot in rest.deadlines if slot.due - now < _FOR_EVER]
        if due := [slot for slot in deadlines if slot.due <= now]:
            return self._wake(due, threads)
        rested = self._seconds_at_rest(threads)
        target = self._target(threads, deadlines, now)
        if target - now >= _FOR_EVER or target - time.monotonic_ns() > _END_OF_TIME:
            return self._stall.note_deadlock(rested) if self._stall else None
        delivery = 0.0
        if rest.is_delayed:
            # Unless the clock jumps, even a timer that may be late fires on time, and so ends the rest.
            longest_rest = rested + (min((slot.due for slot in deadlines), default=target) - now) / SECOND
            delivery = min((target - now) / SECOND * _DELIVERY_SHARE, _LONGEST_DELIVERY, longest_rest / 2)
        if rested < delivery:
            self._next_look = time.monotonic() + delivery - rested
        elif target > now and not (self._stall and self._stall.is_certain):
            self._page.jump_to(int(target), self._file_time())
            self._overslept_at = min((slot.due for slot in deadlines if slot.due > target), default=math.inf)
            self._wake([slot for slot in deadlines if slot.due <= target], threads)
        return None

    def _target(self, threads: dict[int, Thread], deadlines: list[Slot], now: int) -> float:
        event = now + (self._clock.next_due() - self.read()) * SECOND + 1000  # surely past it, as a float too
        if not deadlines and self._only_housekeeping_is_left():
            event = math.inf
        is_alone = event == math.inf and all(map(is_short, deadlines))
        stride = self._clock.stride
        if self._stall:
            jobs_will_wake = any(slot.flags & IN_JOB for slot in deadlines)
            stride = max(stride, self._stall.stride(jobs_will_wake=jobs_will_wake))
        moments = [
            max(
                self._strides.latest(slot, threads[slot.tid], now, is_alone=is_alone),
                now + (0 if slot.flags & IN_JOB else int(stride * SECOND)),
            )
            for slot in deadlines
        ]
        return min(event, self._limit or math.inf, *moments)

    def _wake(self, slots: list[Slot], threads: dict[int, Thread]) -> None:
        now = self._page.now()
        for slot in slots:
            self._strides.note_waking(slot, threads[slot.tid], now)
            self._page.wake(slot)
        self._note_change()

    def _wake_overslept(self) -> None:
        """For those that come due while the clock runs at the wall's speed."""
        now, offset = self._page.now(), self._page.offset
        stale = [slot for slot in self._page.waiting() if slot.offset != offset]
        self._overslept_at = min((slot.due for slot in stale if slot.due > now), default=math.inf)
        for slot in stale:
            if slot.due <= now and not wake_if_waiting(self._page, slot):  # it may be stopped, for now
                self._overslept_at = min(self._overslept_at, now + _LONGEST_PAUSE * SECOND)

    def _seconds_at_rest(self, threads: dict[int, Thread]) -> float:
        histories = [thread.history for thread in threads.values()]
        if histories != self._histories:
            self._histories, self._rest_began = histories, (time.monotonic(), self._clock.now)
        return time.monotonic() - self._rest_began[0]

    def _only_housekeeping_is_left(self) -> bool:
        """The model would go on for ever, though for long it has changed no job and woken no process."""
        long_ago = self._clock.now - LONGEST_IDLE
        return self._rest_began[1] < long_ago and last_news(self._clock) < long_ago

    def _file_time(self) -> int:
        """After a read, a recent kernel gives the file a fine time, and no later file an earlier one."""
        os.fstat(self._probe)
        os.utime(self._probe)
        return os.fstat(self._probe).st_mtime_ns

    def _note_hold(self, thread: Thread, reason: str) -> None:
        if self._notices.note(thread, reason):
            now = self._page.now()
            others_wait = any(slot.due - now < _FOR_EVER for slot in self._page.waiting())
            if others_wait or reason != notices.COMPUTES:
                with contextlib.suppress(ValueError):  # stderr has been closed
                    notices.tell(thread, reason)

    def _note_change(self) -> None:
        self._client_seen_resting = None
        self._last_change = time.monotonic()
        self._next_look = self._last_change + _SHORTEST_PAUSE

    def _look_after(self, longest: float) -> None:
        now = time.monotonic()
        self._next_look = now + min(max((now - self._last_change) * _BACK_OFF, _SHORTEST_PAUSE), longest)
