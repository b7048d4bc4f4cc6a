"""Turning a request into a job, or refusing it as Slurm does.

The order of the checks matters: those after `next_id` use up a job id when they fail.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fakeslurm.model import placement
from fakeslurm.model.config import MAX_ARRAY_SIZE
from fakeslurm.model.errors import SlurmError
from fakeslurm.model.jobs import Array, Job
from fakeslurm.model.nodes import Partition
from fakeslurm.model.request import JobRequest
from fakeslurm.syntax.arrays import ArraySpec, parse_array

if TYPE_CHECKING:
    from fakeslurm.model.cluster import SimulatedCluster

UNAVAILABLE = "Requested node configuration is not available"


def admit(cluster: SimulatedCluster, request: JobRequest) -> Job:
    array = _array_of(request)
    partitions = partitions_of(cluster, request.partitions)
    _check_submit_limit(cluster, request, len(array.indices) if array else 1)
    if any(name not in cluster.inventory.nodes for name in request.required_nodes + request.excluded_nodes):
        raise SlurmError("Invalid node name specified")

    job_id = cluster.controller.next_id()
    job = Job(
        job_id,
        request,
        cluster.clock.now,
        ",".join(partition.name for partition in partitions),
        request.time_limit or partitions[0].default_time or partitions[0].max_time,
        begin_time=request.begin,
    )
    if request.dependency:
        job.dependency = cluster.controller.dependencies.resolve(request.dependency)
    if not any(placement.fits_when_idle(cluster.inventory, request, p.bits) for p in partitions):
        raise SlurmError(UNAVAILABLE)
    if request.hold:
        job.reason = "JobHeldUser"
    else:
        job.priority = cluster.scheduler.new_priority(request)
    if array:
        job.array = Array(job_id, array.indices, array.throttle, waiting=job)
        job.waiting_tasks = list(array.indices)
    return job


def partitions_of(cluster: SimulatedCluster, names: tuple[str, ...]) -> list[Partition]:
    inventory = cluster.inventory
    if not names:
        if not inventory.default_partition:
            raise SlurmError("No partition specified or system default partition")
        return [inventory.default_partition]
    for name in names:
        if name not in inventory.partitions:
            remark = f"invalid partition specified: {name}"
            raise SlurmError("Invalid partition name specified", remarks=[remark])
    return [inventory.partitions[name] for name in names]


def _array_of(request: JobRequest) -> ArraySpec | None:
    try:
        return parse_array(request.array, MAX_ARRAY_SIZE) if request.array else None
    except ValueError:
        raise SlurmError("Invalid job array specification") from None


def _check_submit_limit(cluster: SimulatedCluster, request: JobRequest, count: int) -> None:
    limit = cluster.config.max_submit_jobs
    if limit is not None and cluster.controller.unfinished_by_user[request.uid] + count > limit:
        raise SlurmError(
            "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)",
            remarks=["QOSMaxSubmitJobPerUserLimit"],
        )
