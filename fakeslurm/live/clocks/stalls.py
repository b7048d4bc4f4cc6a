"""Telling that a client will never end, from how long it goes on after the last thing that could happen.

A client may rightly give up only after many polls, or after a long time, so it gets both. To reach the long
time quickly, its sleeps are stretched once it has been idle for as long as the wall clock would let it run.
One that then makes up for the polls that it overslept gets the long time in one leap, and its polls after.
"""

from fakeslurm.journal.records import LONGEST_IDLE
from fakeslurm.model.clock import Clock

FEWEST_POLLS = 500
FEWEST_WAKINGS = 2000  # for a client that watches a file, and makes no calls
LONGEST_DEADLOCK = 5.0  # seconds of wall time, in which something from outside might still end it
_GROWTH = 1 / 100
_HOUSEKEEPING = 120  # seconds; the model repeats shorter timers for ever, as for the polls of sbatch --wait


def last_news(clock: Clock) -> float:
    """When a job last changed, or if the model has something to come, when that is due."""
    due = clock.last_due()
    return due if due > max(clock.now + _HOUSEKEEPING, clock.owed_until + 1) else clock.last_change


class Stall:
    def __init__(self, clock: Clock, timeout: float) -> None:
        self._clock = clock
        self._timeout = timeout
        self._idle_since = clock.now
        self._polls = self._wakings = 0
        self._calls = 0  # since the last jump
        self._usual_calls = 1  # the most that have followed a sleep which was not stretched
        self._last_call = clock.now
        self._stride = 0.0
        self._has_overslept = self._makes_up_polls = False
        self.is_certain = False

    def note_call(self) -> None:
        if not self._calls:  # after a pause much longer than the stride, it has woken when it meant to
            self._has_overslept = self._clock.now - self._last_call < 2 * self._stride
        self._calls += 1
        self._last_call = self._clock.now
        if not self._has_overslept:
            self._usual_calls = max(self._usual_calls, self._calls)
        elif self._calls > 2 * self._usual_calls:
            self._makes_up_polls = True
            self._polls += 1
            self._calls -= self._usual_calls
            self._judge()

    def stride(self, *, jobs_will_wake: bool) -> float:
        """The clock is about to jump. Gives the seconds for which the client may oversleep."""
        now = self._clock.now
        self._polls += bool(self._calls)
        self._calls = 0
        self._wakings += 1
        news = now if jobs_will_wake else last_news(self._clock)
        self._idle_since = min(self._idle_since, now)  # what was due, such as a time limit, may be cancelled
        if news > self._idle_since:
            self._idle_since, self._polls, self._wakings = news, 0, 0
            self._makes_up_polls = False
        self._judge()
        if (idle := now - self._idle_since) < self._timeout:
            self._stride = 0
        elif self._makes_up_polls and idle < LONGEST_IDLE:
            self._stride, self._polls, self._wakings = LONGEST_IDLE, 0, 0
        else:
            self._stride = min(idle, LONGEST_IDLE) * _GROWTH
        return self._stride

    def _judge(self) -> None:
        has_had_turns = self._polls >= FEWEST_POLLS or self._wakings >= FEWEST_WAKINGS
        idle = self._clock.now - max(self._idle_since, self._clock.last_change)
        self.is_certain |= has_had_turns and idle >= max(LONGEST_IDLE, self._timeout)

    def note_deadlock(self, seconds: float) -> None:
        """For this much wall time, everything has been waiting for ever."""
        self.is_certain |= seconds >= LONGEST_DEADLOCK
