"""Faults that the client's own rate of calls brings about.

The rate goes by the pauses that the client chose. Time that it spent computing, or waiting for a busy
machine, is left out where the clock knows of it.
"""

import itertools
from collections import deque
from typing import Annotated, ClassVar

from msgspec import Meta

from fakeslurm.faults.calls import CallFault
from fakeslurm.faults.controller import ControllerFault
from fakeslurm.faults.database import NO_PORTS, DatabaseFault
from fakeslurm.faults.keys import Count, Duration
from fakeslurm.journal.fault_defaults import TIME_WAIT
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.seams import Exchange
from fakeslurm.vocabulary.refusals import Refusal

Positive = Annotated[int, Meta(ge=1, le=10**9)]


class _RecentUse:
    """How much of something a fault's client has used in the last `seconds`."""

    def __init__(self, fault: CallFault, seconds: float) -> None:
        self._fault = fault
        self._seconds = seconds
        self._uses: deque[float] = deque()
        self._first: float | None = None
        self._full_since: float | None = None

    @property
    def _now(self) -> float:
        return self._fault.clock.now - self._fault.clock.client_busy

    def count(self) -> int:
        while self._uses and self._uses[0] + self._seconds <= self._now:
            self._uses.popleft()
        return len(self._uses)

    def is_beyond(self, most: int) -> bool:
        """Once it is, all time counts, or a client that never pauses would never be served again."""
        now = self._fault.clock.now
        if self._full_since is not None and now >= self._full_since + self._seconds:
            self._uses.clear()
        if self.count() < most:
            self._full_since = None
        elif self._full_since is None:
            self._full_since = now
        return self._full_since is not None

    def add(self, uses: int = 1) -> None:
        self._uses.extend(itertools.repeat(self._now, uses))
        if self._first is None:
            self._first = self._now
            self._fault.journal_firing()
        elif self._now >= self._first + self._seconds:  # the client has shown its rate
            self._fault.let_jobs_run()


class PortExhaustion(DatabaseFault, kw_only=True):
    """Each sacct holds a port for a while, so the client's own rate makes it fail."""

    stage: ClassVar[int] = 2

    ports: Count = 28232
    time_wait: Duration = TIME_WAIT

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._taken = _RecentUse(self, self.time_wait)

    def exchange_begins(self, exchange: Exchange) -> None:
        """Only a refusal is a firing to `times` and `duration`."""
        if not self.concerns(exchange) or not self.chooses_next():
            return
        exchange.verdicts[self.id] = True
        if self._taken.is_beyond(self.ports):
            self.fire(call=exchange.call_id)
            self.refuse(exchange, NO_PORTS)
        else:
            self._taken.add()


class ControllerLoad(ControllerFault, kw_only=True):
    """Beyond `rpcs` messages in `period`, the controller slows down. At twice that, calls time out."""

    stage: ClassVar[int] = 2

    rpcs: Positive = 400
    period: Duration = 10.0

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._recent = _RecentUse(self, self.period)

    def exchange_begins(self, exchange: Exchange) -> None:
        if not self.concerns(exchange) or not self.chooses_next():
            return
        exchange.verdicts[self.id] = True
        is_overloaded = self._recent.is_beyond(self.rpcs)
        self._recent.add(len(exchange.rpcs))
        if not is_overloaded:
            return
        self.fire(call=exchange.call_id)
        timeout = self.clock.scaled(self.cluster.site.message_timeout)
        if (excess := self._recent.count() / self.rpcs - 1) < 1:
            self.block(exchange, timeout * max(excess, 0))
            return
        self.block(exchange, timeout, Refusal.TIMED_OUT.unreachable())
        if exchange.outlives_timeout:
            exchange.acts = "after_delay"


class RateLimit(ControllerFault, kw_only=True):
    """Each message takes a token. Without one, the command sleeps 1, 2, 3... seconds in silence."""

    stage: ClassVar[int] = 2

    bucket: Positive = 30
    refill: Positive = 2  # each second

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._empty_until = self.clock.now - self.bucket / self.refill  # a bucket, kept as one number

    def exchange_begins(self, exchange: Exchange) -> None:
        if not self.concerns(exchange) or not self.chooses_next():
            return
        exchange.verdicts[self.id] = True
        moment = self.clock.now
        for _ in exchange.rpcs:
            self._empty_until = max(self._empty_until, moment - self.bucket / self.refill) + 1 / self.refill
            pauses = itertools.count(1)
            while moment < self._empty_until - 1e-3:
                moment += next(pauses)
        if moment > self.clock.now:
            self.fire(call=exchange.call_id)
            self.block(exchange, moment - self.clock.now)
