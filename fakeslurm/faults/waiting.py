"""Trouble that waits for the client, so that a slow poller meets what a fast one does.

Its time begins when the client first meets it, and it lasts for a number of calls too. Trouble that keeps a
job from getting on cannot wait for ever, since some clients never make the call that would meet it.
"""

import math
from collections.abc import Callable

from fakeslurm.journal.records import POLLING, SAME_ROUND
from fakeslurm.model.clock import Clock, Timer
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.seams import Exchange

LONGEST_SILENCE = 900.0  # a client that polls less often than this is not waited for
FRUITLESS_ROUNDS = 6  # of polling, after which the client is taken to ask in other ways
# Hours of polls cost minutes even in virtual time. After an hour's worth, the client may oversleep.
_EXACT_POLLS = 4000
_STRIDE = 30.0
# A wait must never be why a client is killed. These shares of its time limit bring the stride and the end.
_STRIDE_SHARE, _LAST_SHARE = 1 / 4, 1 / 2
_LONGEST_AT_WALL_SPEED = 35.0  # a virtual clock that some process holds is no better than the real one

Meets = Callable[[Exchange], bool]


def is_poll(exchange: Exchange) -> bool:
    return exchange.purpose in POLLING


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
        self._is_satisfied = False  # only its time has yet to pass
        self._strides = False
        self._began = clock.now
        self._limit = math.inf
        self._polls = self._rounds = 0
        self._last_round = -math.inf
        self._paying_since: tuple[float, float] | None = None  # by the cluster's clock, and by the wall's
        self._end = self._review = Timer(done)
        if stalls_jobs:
            self._begin_to_pay()
        self._plan()

    def note(self, exchange: Exchange) -> None:
        self._polls += is_poll(exchange)
        if not self._is_satisfied:
            self._count(exchange)
        self._weigh_cost()

    def cancel(self) -> None:
        self._end.cancel()
        self._review.cancel()
        if self._strides:
            self._clock.stride = 0

    def _count(self, exchange: Exchange) -> None:
        now = self._clock.now
        if self._meets(exchange):
            if not self._was_met:
                self._was_met, self._began = True, now
                self._begin_to_pay()
            self._calls_left -= 1
            self._rounds, self._last_round = 0, now
        elif self._stalls_jobs and is_poll(exchange) and now - self._last_round >= SAME_ROUND:
            self._rounds, self._last_round = self._rounds + 1, now
        else:
            return
        self._is_satisfied = self._calls_left <= 0 or self._rounds >= FRUITLESS_ROUNDS
        self._plan()

    def _begin_to_pay(self) -> None:
        """From here on the trouble holds the client up."""
        clock = self._clock
        if not self._paying_since:
            self._paying_since, self._polls = (clock.now, clock.wall_time), 0
            self._limit = clock.now + clock.patience
            self._review = clock.after(_LONGEST_AT_WALL_SPEED + 1, self._weigh_cost)

    def _weigh_cost(self) -> None:
        if not self._paying_since:
            return
        clock = self._clock
        lasted, cost = clock.now - self._paying_since[0], clock.wall_time - self._paying_since[1]
        if cost >= clock.timeout * _LAST_SHARE or cost >= max(_LONGEST_AT_WALL_SPEED, lasted * 0.9):
            self._limit = clock.now
            self._plan()
        elif cost >= clock.timeout * _STRIDE_SHARE or self._polls >= _EXACT_POLLS:
            self._strides, clock.stride = True, _STRIDE

    def _plan(self) -> None:
        now = self._clock.now
        next_call = now if self._is_satisfied else now + LONGEST_SILENCE if self._stalls_jobs else math.inf
        end = min(max(self._began + self._seconds, next_call), self._limit)
        self._end.cancel()
        self._end = self._clock.after(end - now, self._done)
