"""When and where a job that cannot start now will, if running jobs use all their time."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation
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


def run_seconds(cluster: ClusterState, job: Job) -> float:
    """The longest that a pending job will run."""
    return longest_run(cluster, job, scripted=bool(job.outcome(cluster.site)))


def expected_end(cluster: ClusterState, job: Job) -> float:
    return (job.start_time or cluster.clock.now) + longest_run(cluster, job, scripted=job.scripted)


def forecast(
    cluster: ClusterState,
    placement: Placement,
    jobs: Mapping[int, Job],
    request: JobRequest,
    bits: int,
    not_before: float,
) -> Forecast | None:
    """None if the job does not fit on these nodes at all. It plans with whole nodes."""
    now = cluster.clock.now
    if not_before <= now and (allocation := placement.place(request, bits)):
        return Forecast(now, allocation)

    vacated = sorted(
        (max([now, not_before, *(expected_end(cluster, jobs[job_id]) for job_id in node.job_ids)]), node.bit)
        for node in cluster.inventory.among(bits)
    )

    def place_on_first(count: int) -> Allocation | None:
        return placement.place(request, sum(bit for _, bit in vacated[:count]), idle=True)

    count = bisect_left(range(len(vacated) + 1), True, key=lambda count: bool(place_on_first(count)))
    allocation = place_on_first(count)
    return Forecast(vacated[count - 1][0], allocation) if allocation else None
