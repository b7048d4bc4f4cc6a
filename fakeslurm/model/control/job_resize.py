"""Taking nodes away from a job that runs."""

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State
from fakeslurm.vocabulary.updates import JobChanges


def nodes_to_keep(job: Job, changes: JobChanges, request: JobRequest) -> set[str] | None:
    """A running job can only shrink, and never away from the node that runs its script."""
    names = [share.node.name for share in job.allocation]
    if "nodelist" in changes:
        if not request.required_nodes or not set(request.required_nodes) <= set(names):
            raise Refusal.NODE_NAME.error()
        if request.script is not None and names[0] not in request.required_nodes:
            raise Refusal.NODE_NAME.error()
        return set(request.required_nodes)
    count = changes.get("min_nodes", len(names))
    if not 0 < count <= len(names):
        raise Refusal.NOT_SUPPORTED.error()
    return set(names[:count]) if count < len(names) else None


def shrink(cluster: SimulatedCluster, job: Job, kept: set[str]) -> None:
    lost = tuple(share for share in job.allocation if share.node.name not in kept)
    for step in job.steps:
        if isinstance(step.id, int) and any(share.node.name not in kept for share in step.allocation):
            cluster.execution.kill_step(job, step)
    if job.state is State.SUSPENDED:  # it has given up its CPUs already
        lost = tuple(replace(share, cpus=0, spare_cpus=0, cores=0) for share in lost)
    job.allocation = tuple(share for share in job.allocation if share.node.name in kept)
    job.resize_time = cluster.clock.now
    cluster.inventory.give_back(job.id, lost, cluster.clock.now)
    cluster.accounting_queue.send(job, "change")
    cluster.scheduler.wake()
