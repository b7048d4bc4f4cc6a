"""Telling that a client will never end, from how long it goes on after the last thing that could happen.

A client may rightly give up only after many polls, or after a long time, so it gets both. To reach the long
time quickly, its sleeps are stretched once it has been idle for as long as the wall clock would let it run.
"""

from fakeslurm.model.clock import Clock

LONGEST_IDLE = 12 * 3600  # seconds of the cluster's time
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
        self.is_certain = False

    def stride(self, *, has_polled: bool, jobs_will_wake: bool) -> float:
        """The clock is about to jump. Gives the seconds for which the client may oversleep."""
        now = self._clock.now
        self._polls += has_polled
        self._wakings += 1
        news = now if jobs_will_wake else last_news(self._clock)
        if max(news, self._idle_since) >= now or news > self._idle_since:
            self._idle_since, self._polls, self._wakings = max(news, self._idle_since), 0, 0
        if (idle := now - self._idle_since) < self._timeout:
            return 0
        has_had_turns = self._polls >= FEWEST_POLLS or self._wakings >= FEWEST_WAKINGS
        self.is_certain |= has_had_turns and idle >= LONGEST_IDLE
        return min(idle, LONGEST_IDLE) * _GROWTH

    def note_deadlock(self, seconds: float) -> None:
        """For this much wall time, everything has been waiting for ever."""
        self.is_certain |= seconds >= LONGEST_DEADLOCK
