"""When and where a job that cannot start now will, if running jobs use all their time."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING, NamedTuple

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation
from fakeslurm.syntax.durations import YEAR
from fakeslurm.vocabulary.job_request import JobRequest

if TYPE_CHECKING:
    from fakeslurm.model.cluster import SimulatedCluster


class Forecast(NamedTuple):
    start: float
    allocation: Allocation


def longest_run(cluster: SimulatedCluster, job: Job, *, scripted: bool) -> float:
    seconds = min(job.time_limit * 60, YEAR)
    return cluster.clock.scaled(seconds) if scripted else seconds


def forecast(cluster: SimulatedCluster, request: JobRequest, bits: int) -> Forecast | None:
    """None if the job does not fit on these nodes at all. It plans with whole nodes."""
    placement, jobs, now = cluster.scheduler.placement, cluster.controller.jobs, cluster.clock.now
    if allocation := placement.place(request, bits):
        return Forecast(now, allocation)

    def end_of(job: Job) -> float:
        return (job.start_time or now) + longest_run(cluster, job, scripted=job.scripted)

    vacated = sorted(
        (max([now, *(end_of(jobs[job_id]) for job_id in node.job_ids)]), node.bit)
        for node in cluster.inventory.among(bits)
    )

    def place_on_first(count: int) -> Allocation | None:
        return placement.place(request, sum(bit for _, bit in vacated[:count]), idle=True)

    count = bisect_left(range(len(vacated) + 1), True, key=lambda count: bool(place_on_first(count)))
    allocation = place_on_first(count)
    return Forecast(vacated[count - 1][0], allocation) if allocation else None
