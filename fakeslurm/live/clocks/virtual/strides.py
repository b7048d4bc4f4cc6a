"""How late a timer may fire. One that only ticks would otherwise cost a jump for each tick.

Times are in nanoseconds. A timer is taken to tick once it has fired often enough with short waits. It is then
late by at most a quarter of the time since anything else happened, so it is prompt whenever there is news.
"""

from collections import Counter

from fakeslurm.live.clocks.virtual.page import IN_JOB, PLAIN_SLEEP, SECOND, Slot
from fakeslurm.live.clocks.virtual.threads import Thread

_LONGEST_SLEEP_TICK, _LONGEST_TICK = SECOND, 5 * SECOND  # a wait that an event can end is seldom a poll
_TICKS_IN_A_STRIDE = 15
_FINEST_TICK = SECOND // 50  # shorter waits count as one timer: an event loop's come in every length
# A program may count on the sum of its own sleeps, so those stay exact for longer than a helper thread's.
_TICKS_OF_A_SLEEP, _TICKS_OF_A_HELPER = 5000, 500
_TICKS_OF_A_ROUTINE = 5  # after which a longer wait is no news, unless it is the main thread's own sleep


class Strides:
    def __init__(self, now: int) -> None:
        self._ticks: Counter[tuple[object, ...]] = Counter()
        self._last_news = now

    def note_news(self, now: int) -> None:
        self._last_news = now

    def note_waking(self, slot: Slot, thread: Thread, now: int) -> None:
        self._ticks[timer := _timer_of(slot, thread)] += 1
        is_own_sleep = slot.tid == slot.pid and slot.flags & PLAIN_SLEEP
        if not is_short(slot) and (is_own_sleep or self._ticks[timer] < _TICKS_OF_A_ROUTINE):
            self._last_news = now

    def latest(self, slot: Slot, thread: Thread, now: int, *, is_alone: bool) -> int:
        """`is_alone` says that no other wait and no event of the cluster's lies beyond the ticks."""
        is_main, is_sleep = slot.tid == slot.pid, slot.flags & PLAIN_SLEEP
        if not is_short(slot) or (is_main and (slot.flags & IN_JOB or (is_sleep and is_alone))):
            return slot.due
        may_be_counted = is_sleep or (is_main and slot.length <= _LONGEST_SLEEP_TICK)
        if self._ticks[_timer_of(slot, thread)] < (
            _TICKS_OF_A_SLEEP if may_be_counted else _TICKS_OF_A_HELPER
        ):
            return slot.due
        quiet = now - self._last_news
        longest = SECOND if is_sleep else max(SECOND, _TICKS_IN_A_STRIDE * slot.length)
        return max(slot.due, now + max(min(quiet // 4, longest), min(quiet // 100, 5 * SECOND)))


def is_short(slot: Slot) -> bool:
    return slot.length <= (_LONGEST_SLEEP_TICK if slot.flags & PLAIN_SLEEP else _LONGEST_TICK)


def _timer_of(slot: Slot, thread: Thread) -> tuple[object, ...]:
    """Not by the thread's id, as a shell starts a new `sleep` for each tick."""
    return (
        thread.fact(b"PPid"),
        thread.fact(b"Name"),
        slot.flags,
        slot.tid == slot.pid,
        max(slot.length, _FINEST_TICK).bit_length(),
    )
