"""Telling that a client will never end, from how long it goes on after the last thing that could happen.

A client may rightly give up only after many polls, or after a long time, so it gets both. To reach the long
time quickly, its sleeps are stretched once it has been idle for as long as the wall clock would let it run.
"""

from fakeslurm.journal.records import Called, Changed, Header, Record
from fakeslurm.model.clock import Clock

LONGEST_IDLE = 12 * 3600  # seconds of the cluster's time
FEWEST_CALLS = 500
FEWEST_WAKINGS = 2000  # for a client that watches a file, and makes no calls
LONGEST_DEADLOCK = 5.0  # seconds of wall time, in which something from outside might still end it
_GROWTH = 1 / 100
_HOUSEKEEPING = 120  # seconds; the model may repeat timers that are shorter, as backfill does


class Stall:
    def __init__(self, clock: Clock, timeout: float) -> None:
        self._clock = clock
        self._timeout = timeout
        self._idle_since = clock.now
        self._calls = self._wakings = 0
        self.is_certain = False

    def note(self, record: Header | Record) -> None:
        if isinstance(record, Called):
            self._calls += 1
        elif isinstance(record, Changed):
            self._expect_news(self._clock.now)

    def stride(self, jobs_will_wake: bool) -> float:
        """The clock is about to jump. Gives the seconds for which the client may oversleep."""
        clock = self._clock
        self._wakings += 1
        if jobs_will_wake:
            self._expect_news(clock.now)
        elif (due := clock.last_due()) > max(clock.now + _HOUSEKEEPING, clock.owed_until + 1):
            self._expect_news(due)
        if (idle := clock.now - self._idle_since) < self._timeout:
            return 0
        has_had_turns = self._calls >= FEWEST_CALLS or self._wakings >= FEWEST_WAKINGS
        self.is_certain |= has_had_turns and idle >= LONGEST_IDLE
        return min(idle, LONGEST_IDLE) * _GROWTH

    def note_deadlock(self, seconds: float) -> None:
        """For this much wall time, everything has been waiting for ever."""
        self.is_certain |= seconds >= LONGEST_DEADLOCK

    def _expect_news(self, moment: float) -> None:
        self._idle_since = moment
        self._calls = self._wakings = 0
