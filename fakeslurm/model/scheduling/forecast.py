"""When and where a job that cannot start now will, if running jobs use all their time."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from itertools import accumulate
from operator import or_
from typing import NamedTuple

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation, Node
from fakeslurm.model.scheduling import rooms
from fakeslurm.model.scheduling.placement import Placement
from fakeslurm.model.state import ClusterState
from fakeslurm.syntax.durations import YEAR
from fakeslurm.vocabulary.job_request import JobRequest


class Forecast(NamedTuple):
    start: float
    allocation: Allocation


def longest_run(cluster: ClusterState, job: Job, *, scripted: bool) -> float:
    seconds = min(job.time_limit * 60, YEAR)
    return cluster.clock.scaled(seconds) if scripted else seconds


def run_seconds(cluster: ClusterState, job: Job, minutes: int | None = None) -> float:
    """The longest that a pending job will run, or would with this shorter limit."""
    seconds = min(min(minutes or job.time_limit, job.time_limit) * 60, YEAR)
    is_scaled = cluster.clock.speed != 1 and job.outcome(cluster.site)
    return cluster.clock.scaled(seconds) if is_scaled else seconds


def expected_end(cluster: ClusterState, job: Job) -> float:
    return (job.start_time or cluster.clock.now) + longest_run(cluster, job, scripted=job.scripted)


class Outlook:
    """The nodes as they will be, if no further job starts. It is good until one does."""

    def __init__(
        self, cluster: ClusterState, placement: Placement, jobs: Mapping[int, Job], bits: int
    ) -> None:
        self._placement = placement
        self._now = cluster.clock.now
        self._ends: dict[int, float] = {}
        freed: defaultdict[float, int] = defaultdict(int, {self._now: cluster.inventory.with_free_cpus})
        for node in cluster.inventory.among(bits):
            for job_id in node.shares:
                if job_id not in self._ends:
                    self._ends[job_id] = max(expected_end(cluster, jobs[job_id]), self._now)
                freed[self._ends[job_id]] |= node.bit
        self._moments = sorted(freed)
        self._with_room = list(accumulate(map(freed.__getitem__, self._moments), or_))  # by each moment

    def forecast(self, request: JobRequest, bits: int, not_before: float = 0) -> Forecast | None:
        """None if the job does not fit on these nodes at all."""

        def place_at(index: int) -> Allocation | None:
            view = partial(self._room_at, self._moments[index])
            return self._placement.place_as_seen(request, bits & self._with_room[index], view)

        not_before = max(not_before, self._now)
        first = bisect_right(self._moments, not_before) - 1
        if allocation := place_at(first):
            return Forecast(not_before, allocation)
        indices = range(len(self._moments))
        index = bisect_left(indices, True, first + 1, key=lambda index: bool(place_at(index)))
        allocation = place_at(index) if index in indices else None
        return Forecast(self._moments[index], allocation) if allocation else None

    def _room_at(self, moment: float, node: Node) -> rooms.Room | None:
        return rooms.beside(
            node, [share for job_id, share in node.shares.items() if self._ends[job_id] > moment]
        )
