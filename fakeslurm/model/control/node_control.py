"""Taking nodes out of service and bringing them back, for administrators and for faults."""

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job, Requeue
from fakeslurm.model.records.nodes import Node
from fakeslurm.vocabulary.states import State


def set_aside_at_start(cluster: SimulatedCluster) -> None:
    """Take out of service the nodes of which the site says so."""
    for name, state, reason in cluster.site.down_nodes:
        node = cluster.inventory.nodes[name]
        if state in ("down", "future"):
            node.down = True
        else:
            node.drained, node.failing = True, state == "fail"
        set_reason(cluster, node, reason)
        cluster.inventory.note_state(node)
        if state != "future":
            cluster.accounting.note_node(node, cluster.clock.now)


def set_down(
    cluster: SimulatedCluster,
    node: Node,
    reason: str | None,
    *,
    uid: int = 0,
    responding: bool = True,
    requeue: bool | None = None,
) -> None:
    """The node's jobs fail. Batch jobs come back if `requeue` says so, or else their own setting."""
    node.down = True
    node.responding = responding
    _leave_service(cluster, node, reason, uid)
    for job_id in sorted(node.job_ids):
        job = cluster.controller.jobs.get(job_id)
        if job and job.state in (State.RUNNING, State.SUSPENDED) and not job.background:
            fail_job(cluster, job, requeue=requeue)


def fail_job(cluster: SimulatedCluster, job: Job, *, requeue: bool | None = None) -> None:
    """End one running or suspended job as the loss of its node does."""
    cluster.execution.end(job, State.NODE_FAIL, requeuing=Requeue() if comes_back(job, requeue) else None)


def comes_back(job: Job, requeue: bool | None) -> bool:
    """Whether a job that loses its nodes is requeued. None leaves it to the job's own setting."""
    return job.request.script is not None and (job.request.requeue if requeue is None else requeue)


def drain(
    cluster: SimulatedCluster, node: Node, reason: str | None, *, uid: int = 0, failing: bool = False
) -> None:
    """The node's jobs run on, and it takes no new ones."""
    node.drained = True
    node.failing = failing
    _leave_service(cluster, node, reason, uid)


def undrain(cluster: SimulatedCluster, node: Node) -> None:
    node.drained = node.failing = False
    if not node.down:
        set_reason(cluster, node, None)
    note_change(cluster, node)


def resume(cluster: SimulatedCluster, node: Node) -> None:
    """Undo both `set_down` and `drain`. Harmless for a node that is in service."""
    if node.down:
        node.last_busy = cluster.clock.now
    node.down = False
    node.responding = True
    node.resume_time = None
    undrain(cluster, node)


def set_reason(cluster: SimulatedCluster, node: Node, reason: str | None, *, uid: int = 0) -> None:
    node.reason = reason
    node.reason_time = cluster.clock.now if reason else None
    node.reason_uid = uid


def _leave_service(cluster: SimulatedCluster, node: Node, reason: str | None, uid: int) -> None:
    if reason:
        set_reason(cluster, node, reason, uid=uid)
    note_change(cluster, node)


def note_change(cluster: SimulatedCluster, node: Node) -> None:
    """Call after changing whether a node is in service, or why not."""
    cluster.inventory.note_state(node)
    cluster.accounting.note_node(node, cluster.clock.now)
    cluster.scheduler.resources_changed()
