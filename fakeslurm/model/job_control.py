"""What users and faults can do to a job that exists: hold, release, cancel, requeue, suspend."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fakeslurm.model.jobs import Job
from fakeslurm.model.states import State

if TYPE_CHECKING:
    from fakeslurm.model.cluster import SimulatedCluster


def release(cluster: SimulatedCluster, job: Job) -> None:
    """Lift a hold, if there is one."""
    if not job.priority:
        job.priority = cluster.scheduler.new_priority(job.request)
        job.reason = "None"
        cluster.controller.reconsider(job)


def cancel(cluster: SimulatedCluster, job: Job, *, by: int | None) -> None:
    if job.state is State.PENDING:
        cluster.controller.cancel_pending(job, by=by)
    elif job.state in (State.RUNNING, State.SUSPENDED):
        cluster.execution.end(job, State.CANCELLED, by=by)
