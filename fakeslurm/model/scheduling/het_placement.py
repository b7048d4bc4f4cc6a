"""Nodes for all the components of a heterogeneous job at once. No two of them share a node."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation, node_bits
from fakeslurm.model.scheduling import reserved
from fakeslurm.model.scheduling.forecast import run_seconds
from fakeslurm.model.scheduling.partition_limits import obstacle
from fakeslurm.model.scheduling.placement import Placement
from fakeslurm.model.scheduling.queues import Lane
from fakeslurm.model.state import ClusterState

# Only backfill starts such a job. It comes within this many seconds, so that tests need not wait long.
LONGEST_WAIT = 2
Plans = Collection[tuple[float, int]]  # when jobs further ahead will start, and on which nodes


class Placed(NamedTuple):
    job: Job
    lane: Lane
    allocation: Allocation


def place_components(cluster: ClusterState, placement: Placement, leader: Job, plans: Plans) -> list[Placed]:
    """Nothing, unless each of them is ready and has room. If only room is lacking, that is their reason."""
    waiting = [job for job in leader.components if not job.finished]
    if not all(job.queue_ticket and any(_lanes(cluster, job)) for job in waiting):
        return []
    bits_of = cluster.inventory.bits_of
    named = bits_of(tuple(name for job in waiting for name in job.request.required_nodes))
    placed, taken = [], 0
    for job in waiting:
        free = ~taken & (~named | bits_of(job.request.required_nodes))
        if not (found := _place(cluster, placement, job, free, plans)):
            for each in waiting:
                each.reason = "Resources"
            return []
        placed.append(found)
        taken |= node_bits(found.allocation)
    return placed


def unplanned(bits: int, plans: Plans, end: float) -> int:
    """Those of these nodes that no plan needs before `end`."""
    for start, nodes in plans:
        if start < end:
            bits &= ~nodes
    return bits


def _lanes(cluster: ClusterState, job: Job) -> Iterator[Lane]:
    for name in job.partition.split(","):
        if not obstacle(cluster, job.request, cluster.inventory.partitions[name]):
            yield from (Lane(name, reservation) for reservation in reserved.open_to(cluster, job))


def _place(cluster: ClusterState, placement: Placement, job: Job, free: int, plans: Plans) -> Placed | None:
    now, inventory = cluster.clock.now, cluster.inventory
    end = now + run_seconds(cluster, job)
    free = unplanned(free, plans, end)
    for lane in _lanes(cluster, job):
        if (
            job.request.details.licenses
            and reserved.licenses_left(cluster, job, lane.reservation, end) is None
        ):
            continue
        partition = inventory.partitions[lane.partition]
        bits = reserved.nodes_left(cluster, lane.reservation, partition.bits & inventory.in_service, now, end)
        if allocation := placement.place(job.request, bits & free, partition):
            return Placed(job, lane, allocation)
    return None
