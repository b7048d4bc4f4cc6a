"""Submitting a job that no sbatch has completed or checked, as slurmrestd does."""

from typing import NamedTuple

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import partition_choice
from fakeslurm.model.control.job_update import generic_resources
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.scheduling.partition_limits import obstacle
from fakeslurm.releases import changes
from fakeslurm.rpc.request import Context
from fakeslurm.rpc.submit_job import JobSubmission, queue_job
from fakeslurm.site.gres_pools import count_gpus
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal


class QueuedJob(NamedTuple):
    id: int
    caveat: Refusal | None  # why it cannot start as things stand, which sbatch keeps to itself
    notice: str  # from the site to the user


class SubmitUncheckedJob(JobSubmission[QueuedJob], frozen=True):
    def serve(self, context: Context) -> QueuedJob:
        cluster = context.cluster
        components = [_with_generic_resources(cluster, each) for each in (self.job, *self.followers)]
        for request in components:
            _check(cluster, request, needs_environment=request is components[0])
        job = queue_job(context, *components)
        notice = "\n".join(line.removeprefix("sbatch: ") for line in context.exchange.stderr)
        return QueuedJob(job.id, _caveat(cluster, job), notice)


def _with_generic_resources(cluster: SimulatedCluster, request: JobRequest) -> JobRequest:
    tres = request.tres
    for unit in "job", "node", "socket", "task":
        items = (getattr(tres, f"per_{unit}") or "").split(",")
        if any(":" in item and not item.startswith(("gres", "cpu", "license")) for item in items):
            raise Refusal.TRES.error()
        if wanted := ",".join(item for item in items if item.startswith("gres")):
            request = replace(request, **{f"gres_per_{unit}": generic_resources(cluster, wanted)})
    if request.ntasks_per_gpu or tres.cpus_per or tres.memory_per:
        units = request.gres_per_job, request.gres_per_node, request.gres_per_socket, request.gres_per_task
        if not any(map(count_gpus, units)) and not (request.ntasks_per_gpu and request.ntasks):
            raise Refusal.GRES.error()
    if request.gres_per_task and not (request.ntasks or request.ntasks_per_node or request.gres_per_job):
        raise Refusal.GRES.error()
    return request


def _check(cluster: SimulatedCluster, request: JobRequest, *, needs_environment: bool) -> None:
    release = cluster.site.release
    partition_choice.open_partitions(cluster, request)
    if request.max_nodes and request.max_nodes < max(request.min_nodes or 0, len(request.required_nodes)):
        raise Refusal.NODE_COUNT.error()
    if 0 < (request.ntasks or 0) < (request.min_nodes or 0) and release.has(changes.TASKS_MUST_FILL_NODES):
        raise Refusal.TASK_COUNT.error()
    if not request.work_dir:
        raise Refusal.NO_WORK_DIR.error()
    if needs_environment and not request.environment:
        cluster.controller.next_id()
        is_named = release.has(changes.MISSING_ENVIRONMENT_NAMED)
        raise (Refusal.NO_ENVIRONMENT if is_named else Refusal.UNSAVED).error()


def _caveat(cluster: SimulatedCluster, job: Job) -> Refusal | None:
    partitions = [cluster.inventory.partitions[name] for name in job.partition.split(",")]
    obstacles = {obstacle(cluster, job.request, partition) for partition in partitions}
    too_large = {"PartitionConfig", "PartitionNodeLimit"}
    if obstacles <= too_large and cluster.site.release.has(changes.JOB_LARGER_THAN_PARTITION_WAITS_AGAIN):
        return Refusal.PARTITION_NOT_NOW
    if not job.priority:
        return Refusal.HELD
    fits, in_service = cluster.scheduler.placement.fits_when_idle, cluster.inventory.in_service
    if None in obstacles and not any(fits(job.request, each.bits & in_service) for each in partitions):
        return Refusal.NODE_OUT
    return None
