"""The controller's statistics. Durations are microseconds."""

from collections import Counter
from typing import ClassVar, NamedTuple

from fakeslurm.journal.records import Purpose
from fakeslurm.model.records.statistics import MESSAGE_MICROSECONDS, Cycles
from fakeslurm.rpc.message_numbers import MESSAGE_NUMBERS
from fakeslurm.rpc.request import Context, Request
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State

_CLOCK_LATENCY = 25  # of a thousand calls of gettimeofday(); nominal


class CycleInfo(NamedTuple):
    """The passes of the main scheduler, or of backfill. Each ends at the end of the queue."""

    passes: int
    last_time: float | None
    last_depth: int  # the jobs that it looked at
    last_queue: int
    depth_sum: int
    queue_sum: int

    @property
    def duration(self) -> int:
        """Of the last pass, of the longest and of the mean one alike."""
        return MESSAGE_MICROSECONDS if self.passes else 0

    @property
    def table_size(self) -> int:
        """The slots of time in backfill's plan, in the last pass and in the mean."""
        return min(self.passes, 1)

    @property
    def mean_depth(self) -> int:
        return self.depth_sum // (self.passes or 1)

    @property
    def mean_queue(self) -> int:
        return self.queue_sum // (self.passes or 1)


class TrafficInfo(NamedTuple):
    """What came of one type of message, or from one user."""

    number: int  # the type's, or the uid
    name: str  # the type's; the caller looks a user's up
    total_count: int
    total_time: int

    @property
    def mean_time(self) -> int:
        return self.total_time // self.total_count


class StatisticsInfo(NamedTuple):
    time: float
    since: float
    database_queue: int  # updates that accounting has yet to get
    submitted: int
    started: int
    completed: int
    cancelled: int
    failed: int
    census_time: float  # when the next two were counted
    pending: int
    running: int
    main: CycleInfo
    backfill: CycleInfo
    backfilled_ever: int
    backfilled: int
    backfilled_components: int
    by_message: list[TrafficInfo]  # in the order of their first arrival
    by_user: list[TrafficInfo]
    clock_latency: int = _CLOCK_LATENCY

    @property
    def cycles_per_minute(self) -> int | None:
        """The main scheduler's, once there has been a minute."""
        seconds = int(self.time) - int(self.since)
        return self.main.passes // (seconds // 60) if seconds > 60 else None


class LoadStatistics(Request[StatisticsInfo], frozen=True):
    purpose: ClassVar[Purpose] = "read"
    message: ClassVar[str] = "REQUEST_STATS_INFO"

    def serve(self, context: Context) -> StatisticsInfo:
        cluster = context.cluster
        statistics = cluster.statistics
        period = statistics.period()
        background = Counter(job.state for job in cluster.controller.unfinished.values() if job.background)
        census = statistics.census + background
        return StatisticsInfo(
            time=cluster.clock.now,
            since=period.since,
            database_queue=sum(1 for _ in cluster.accounting_queue.undelivered()),
            submitted=period.submitted,
            started=period.started,
            completed=period.completed,
            cancelled=period.cancelled,
            failed=period.failed,
            census_time=statistics.census_time,
            pending=census[State.PENDING],
            running=census[State.RUNNING],
            main=_describe(period.main),
            backfill=_describe(period.backfill),
            backfilled_ever=statistics.backfilled,
            backfilled=period.backfilled,
            backfilled_components=period.backfilled_components,
            by_message=[
                TrafficInfo(MESSAGE_NUMBERS[name], name, traffic.count, traffic.microseconds)
                for name, traffic in statistics.by_message.items()
            ],
            by_user=[
                TrafficInfo(uid, "", traffic.count, traffic.microseconds)
                for uid, traffic in statistics.by_user.items()
            ],
        )


def _describe(it: Cycles) -> CycleInfo:
    return CycleInfo(it.count, it.last_time, it.last_depth, it.last_queue, it.depth_sum, it.queue_sum)


class ResetStatistics(Request[None], frozen=True):
    message: ClassVar[str] = "REQUEST_STATS_INFO"

    def serve(self, context: Context) -> None:
        context.require_operator(Refusal.ACCESS_DENIED.error())
        context.cluster.statistics.reset()
