"""When and where a job that cannot start now will, if running jobs use all their time."""

from bisect import bisect_left, bisect_right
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
        self._nodes = list(cluster.inventory.among(bits))
        for node in self._nodes:
            for job_id in node.shares:
                if job_id not in self._ends:
                    self._ends[job_id] = max(expected_end(cluster, jobs[job_id]), self._now)
        self._moments = sorted({self._now, *self._ends.values()})
        self._with_cpus: dict[int, list[int]] = {}
        self.effort = 0  # how often it has looked at a node

    def forecast(self, request: JobRequest, bits: int, not_before: float = 0) -> Forecast | None:
        """None if the job does not fit on these nodes at all."""
        demand, indices = self._placement.demand(request), range(len(self._moments))
        roomy = self._nodes_with(demand.least_cpus)

        def has_enough_nodes(index: int) -> bool:
            return (bits & roomy[index]).bit_count() >= demand.min_nodes

        def place_at(index: int) -> Allocation | None:
            if index not in indices:
                return None
            view = partial(self._room_at, self._moments[index])
            return self._placement.place_as_seen(request, bits & roomy[index], view)

        not_before = max(not_before, self._now)
        index = bisect_left(indices, True, bisect_right(self._moments, not_before) - 1, key=has_enough_nodes)
        if not (allocation := place_at(index)) and index in indices:
            index = bisect_left(indices, True, index + 1, key=lambda index: bool(place_at(index)))
            allocation = place_at(index)
        return Forecast(max(self._moments[index], not_before), allocation) if allocation else None

    def _nodes_with(self, cpus: int) -> list[int]:
        """For each moment, the nodes that by then have this many CPUs free."""
        if cpus not in self._with_cpus:
            since = dict.fromkeys(self._moments, 0)
            for node in self._nodes:
                spare, moment = node.config.cpus - cpus, self._now
                for job_id in sorted(node.shares, key=self._ends.__getitem__, reverse=True):
                    if (spare := spare - node.shares[job_id].held_cpus) < 0:
                        moment = self._ends[job_id]
                        break
                since[moment] |= node.bit
            self._with_cpus[cpus] = list(accumulate(since.values(), or_))
            self.effort += len(self._nodes) // 4
        return self._with_cpus[cpus]

    def _room_at(self, moment: float, node: Node) -> rooms.Room | None:
        self.effort += 1
        return rooms.beside(
            node, [share for job_id, share in node.shares.items() if self._ends[job_id] > moment]
        )
