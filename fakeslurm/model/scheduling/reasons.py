"""Why a job that the scheduler has tried does not start."""

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.scheduling.placement import Placement
from fakeslurm.model.scheduling.sizing import requested_nodes
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.syntax import hostlist

NODES_OUT = "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions"
MAY_BE_RESERVED = "ReqNodeNotAvail, May be reserved for other job"
MAINTENANCE = "ReqNodeNotAvail, Reserved for maintenance"


def named_nodes(cluster: ClusterState, job: Job) -> int:
    """The nodes of a job whose --nodelist names as many as it needs."""
    names = job.request.required_nodes
    complete = names and len(names) == requested_nodes(job.request)
    return cluster.inventory.bits_of(names) if complete else 0


def lack_of_nodes(cluster: ClusterState, placement: Placement, job: Job, bits: int, available: int) -> str:
    """`bits` are its partition's nodes."""
    if not placement.fits_when_idle(job.request, bits):
        return "BadConstraints"
    if missing := named_nodes(cluster, job) & ~available:
        return unavailable(cluster, missing)
    return "Resources" if placement.fits_when_idle(job.request, available) else NODES_OUT


def unavailable(cluster: ClusterState, missing: int) -> str:
    only_down = cluster.site.release.has(changes.ONLY_DOWN_NODES_CALLED_UNAVAILABLE)
    names = [node.name for node in cluster.inventory.among(missing) if node.down or not only_down]
    return f"ReqNodeNotAvail, UnavailableNodes:{hostlist.fold(names)}" if names else MAY_BE_RESERVED
