"""What reservations mean for a job: which it may run in, and which nodes and licences are left to it."""

from msgspec.structs import replace

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.reservations import Reservation
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.site import policy
from fakeslurm.syntax.licenses import LicenseCounts
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.reservations import ReservationFlag as Flag

AWAITS_RESERVATION = "Reservation"


def names_of(request: JobRequest) -> list[str]:
    return [name for name in (request.details.reservation or "").split(",") if name]


def named(cluster: ClusterState, request: JobRequest) -> list[Reservation]:
    """Those of the reservations that the request names which exist."""
    by_name = cluster.reservations.by_name
    return [by_name[name] for name in names_of(request) if name in by_name]


def only_choice(cluster: ClusterState, request: JobRequest) -> Reservation | None:
    return cluster.reservations.by_name.get(request.details.reservation or "")


def check(cluster: ClusterState, request: JobRequest) -> None:
    """Raise Slurm's refusal unless the request may use each reservation that it names."""
    trusted = cluster.site.release.has(changes.ADMINISTRATOR_ENTERS_ANY_RESERVATION)
    for name in names_of(request):
        reservation = cluster.reservations.by_name.get(name)
        if not reservation:
            raise Refusal.RESERVATION.error()
        if not admits(cluster, reservation, request.uid, request.gid, request.account) and not (
            trusted and policy.is_administrator(cluster.site, request.uid)
        ):
            raise Refusal.RESERVATION_ACCESS.error()


def admits(cluster: ClusterState, reservation: Reservation, uid: int, gid: int, account: str) -> bool:
    """An account's reservation is open to the accounts below it."""
    database, users = cluster.database, cluster.users
    names = {users.user_name(uid) or "", cluster.database_user(uid), str(uid)}
    accounts = {account}
    for each in database.associations.values() if reservation.accounts else ():
        if each.account == account and not each.user:
            accounts |= {above.account for above in database.lineage(each)}
    return (
        _lets_in(reservation.users, names)
        and _lets_in(reservation.groups, cluster.groups_of(uid, gid))
        and _lets_in(reservation.accounts, accounts)
    )


def _lets_in(listed: tuple[str, ...], own: set[str]) -> bool:
    if listed and not listed[0].startswith("-"):
        return not own.isdisjoint(listed)
    return own.isdisjoint(name[1:] for name in listed)


def open_to(cluster: ClusterState, job: Job) -> list[Reservation | None]:
    """The reservations in which the job may start now. None stands for outside them all."""
    now, request = cluster.clock.now, job.request
    if request.details.reservation:
        return [each for each in named(cluster, request) if each.is_active(now) or Flag.FLEX in each.flags]
    magnets = (
        each
        for each in cluster.reservations.by_name.values()
        if Flag.MAGNETIC in each.flags
        and each.is_active(now)
        and admits(cluster, each, request.uid, request.gid, request.account)
    )
    return [*magnets, None]


def confine(reservation: Reservation | None, bits: int) -> int:
    """Those of these nodes that a job in the reservation may be given."""
    if not reservation or reservation.flags & (Flag.FLEX | Flag.ANY_NODES):
        return bits
    return bits & reservation.bits


def nodes_left(cluster: ClusterState, own: Reservation | None, bits: int, since: float, until: float) -> int:
    bits = confine(own, bits)
    for other in cluster.reservations.in_the_way(own, since, until, cluster.clock.now):
        bits &= ~other.bits
    return bits


def meets_maintenance(cluster: ClusterState, own: Reservation | None, bits: int, until: float) -> bool:
    now = cluster.clock.now
    others = cluster.reservations.in_the_way(own, now, until, now)
    return any(Flag.MAINT in other.flags and other.bits & bits for other in others)


def licenses_left(
    cluster: ClusterState, job: Job, own: Reservation | None, until: float
) -> LicenseCounts | None:
    """The licences that the job would get now, if it can have them."""
    now = cluster.clock.now
    withheld = cluster.reservations.licenses_withheld(own, now, until, now)
    return cluster.licenses.first_free(job.request.details.licenses, withheld)


def let_go(job: Job, reservation: Reservation) -> None:
    """Part a pending job from a reservation that is no more."""
    job.request = replace(job.request, details=replace(job.request.details, reservation=None))
    job.reservation = None
    if Flag.NO_HOLD_JOBS_AFTER_END not in reservation.flags:
        job.priority, job.reason = 0, f"Reservation {reservation.name} was deleted"
