"""Trouble that waits for the client, so that a slow poller meets what a fast one does.

Its time begins when the client first meets it, and it lasts for a number of calls too. Trouble that keeps a
job from getting on cannot wait for ever, since some clients never make the call that would meet it.
"""

import math
from collections.abc import Callable

from fakeslurm.model.clock import Clock, Timer
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.seams import Exchange

LONGEST_SILENCE = 900.0  # a client that polls less often than this is not waited for
FRUITLESS_ROUNDS = 6  # of polling, after which the client is taken to ask in other ways
_SAME_ROUND = 0.5  # seconds
# Hours of polls cost minutes even in virtual time. After an hour's worth, the client may oversleep.
_EXACT_POLLS = 4000
_STRIDE = 30.0

Meets = Callable[[Exchange], bool]


def is_poll(exchange: Exchange) -> bool:
    return exchange.purpose in ("queue", "accounting")


def tells_of(job: Job, *purposes: str) -> Meets:
    """Met by an answer that has the job in it, to a poll with one of these purposes or else with any."""
    ids = {str(job.id), str(job.array.id if job.array else job.id)}

    def meets(exchange: Exchange) -> bool:
        if exchange.failure or exchange.blind or not is_poll(exchange):
            return False
        if purposes and exchange.purpose not in purposes:
            return False
        asked = {label.partition("_")[0] for label in exchange.asked()}
        return not asked or not ids.isdisjoint(asked)

    return meets


class ClientWait:
    """Calls `done` once `calls` have met the trouble and `seconds` have passed since the first did."""

    def __init__(
        self,
        clock: Clock,
        calls: int,
        seconds: float,
        meets: Meets,
        done: Callable[[], object],
        *,
        stalls_jobs: bool,
    ) -> None:
        self._clock = clock
        self._calls_left = calls
        self._seconds = seconds
        self._meets = meets
        self._done = done
        self._stalls_jobs = stalls_jobs
        self._was_met = False
        self._began = clock.now
        self._limit = clock.now + clock.patience if stalls_jobs else math.inf
        self._polls = self._rounds = 0
        self._last_round = -math.inf
        self._timer: Timer | None = None
        self._is_satisfied = False  # only its time has yet to pass
        self._plan()

    def note(self, exchange: Exchange) -> None:
        now = self._clock.now
        self._polls += is_poll(exchange)
        if self._polls >= _EXACT_POLLS:
            self._clock.stride = _STRIDE
        if self._is_satisfied:
            return
        if self._meets(exchange):
            if not self._was_met:
                self._was_met, self._began = True, now
                self._limit = min(self._limit, now + self._clock.patience)
            self._calls_left -= 1
            self._rounds, self._last_round = 0, now
        elif self._stalls_jobs and is_poll(exchange) and now - self._last_round >= _SAME_ROUND:
            self._rounds, self._last_round = self._rounds + 1, now
        else:
            return
        self._is_satisfied = self._calls_left <= 0 or self._rounds >= FRUITLESS_ROUNDS
        self._plan()

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._polls >= _EXACT_POLLS:
            self._clock.stride = 0

    def _plan(self) -> None:
        now = self._clock.now
        next_call = now if self._is_satisfied else now + LONGEST_SILENCE if self._stalls_jobs else math.inf
        self.cancel()
        end = min(max(self._began + self._seconds, next_call), self._limit)
        self._timer = self._clock.after(end - now, self._done)
