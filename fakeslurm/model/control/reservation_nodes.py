"""Which nodes a reservation gets, and whether it can have them."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.nodes import node_bits
from fakeslurm.model.records.reservations import WEEK, Reservation
from fakeslurm.model.scheduling.forecast import expected_end
from fakeslurm.releases import changes
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.reservations import RECURRING
from fakeslurm.vocabulary.reservations import ReservationFlag as Flag

_SHARES_NODES = Flag.MAINT | Flag.OVERLAP


def name_nodes(cluster: SimulatedCluster, reservation: Reservation, text: str) -> None:
    """Raises ValueError for what is no list of the cluster's nodes."""
    reservation.bits = cluster.inventory.edited(reservation.bits, text)
    reservation.flags = reservation.flags & ~(Flag.ALL_NODES | Flag.PART_NODES) | Flag.SPEC_NODES
    if text.upper() == "ALL":
        reservation.flags |= Flag.ALL_NODES


def take_partition(cluster: SimulatedCluster, reservation: Reservation, name: str) -> None:
    reservation.bits = cluster.inventory.partitions[name].bits
    reservation.flags |= Flag.SPEC_NODES | Flag.PART_NODES


def choose_nodes(cluster: SimulatedCluster, reservation: Reservation, count: int) -> None:
    """Give up or add nodes until it has `count`. New ones come from its partition, or the default one."""
    inventory, is_newer = cluster.inventory, cluster.site.release.has(changes.RESERVATIONS_PLACED_LIKE_JOBS)
    held = list(inventory.among(reservation.bits))
    if count <= len(held):
        reservation.bits = sum(node.bit for node in held[len(held) - count :])
        return
    partition = inventory.partitions.get(reservation.partition or "", inventory.default_partition)
    if not partition:
        raise Refusal.NO_PARTITION.error()
    if is_newer or not held:
        reservation.partition = partition.name
    try:
        usable = partition.bits & reduce(
            or_, cluster.scheduler.placement.constraint(reservation.features).choices
        )
    except ValueError:
        raise (Refusal.UNAVAILABLE if is_newer else Refusal.FEATURE).error() from None
    usable &= inventory.in_service & ~reservation.bits & ~_busy(cluster, reservation)
    rivals = reduce(or_, (each.bits for each in _rivals(cluster, reservation)), 0)
    if not reservation.flags & _SHARES_NODES:
        usable &= ~rivals
    found = sorted(
        inventory.among(usable),
        key=lambda node: (bool(node.bit & rivals), bool(node.job_ids), node.weight if is_newer else 0),
    )[: count - len(held)]
    takes_fewer = not is_newer and count > len(partition.nodes)
    if len(held) + len(found) < count and not takes_fewer:
        raise Refusal.BUSY.error()
    reservation.bits |= sum(node.bit for node in found)


def check_free(cluster: SimulatedCluster, reservation: Reservation) -> None:
    """Raise Slurm's refusal if other reservations or running jobs have its nodes or licences by then."""
    rivals = list(_rivals(cluster, reservation))
    if not reservation.flags & _SHARES_NODES and any(
        each.bits & reservation.bits and not each.flags & _SHARES_NODES for each in rivals
    ):
        raise Refusal.RESERVATION_OVERLAP.error()
    if reservation.bits & _busy(cluster, reservation):
        raise Refusal.BUSY.error()
    for name, count in reservation.license_counts:
        if (
            count + sum(dict(each.license_counts).get(name, 0) for each in rivals)
            > cluster.licenses.totals[name]
        ):
            raise Refusal.LICENSE.error()


def _rivals(cluster: SimulatedCluster, reservation: Reservation) -> Iterator[Reservation]:
    """The other reservations with which it shares some time."""
    now, zone = cluster.clock.now, cluster.machine.zone
    for other in cluster.reservations.by_name.values():
        if other.id == reservation.id:
            continue
        first, second = sorted((reservation, other), key=lambda each: each.window(now))
        if not cluster.site.release.has(changes.RESERVATIONS_PLACED_LIKE_JOBS):
            if first.window(now)[1] > second.window(now)[0]:
                yield other
        elif any(
            first.meets(start, start + second.duration, now, zone) for start in _starts(cluster, second)
        ):
            yield other


def _starts(cluster: SimulatedCluster, reservation: Reservation) -> Iterator[float]:
    """Its occurrences in its first week, after which every pattern repeats."""
    first = start = reservation.window(cluster.clock.now)[0]
    yield start
    while reservation.flags & RECURRING and start < first + WEEK:
        yield (start := reservation.start_after(start, cluster.machine.zone))


def _busy(cluster: SimulatedCluster, reservation: Reservation) -> int:
    """The nodes of other jobs that may still run when it starts."""
    if Flag.IGNORE_JOBS in reservation.flags:
        return 0
    start, busy = reservation.window(cluster.clock.now)[0], 0
    for job in cluster.controller.unfinished.values():
        is_own = job.reservation and job.reservation.id == reservation.id
        if (
            job.allocation
            and not (job.background or job.end_time or is_own)
            and expected_end(cluster, job) > start
        ):
            busy |= node_bits(job.allocation)
    return busy
