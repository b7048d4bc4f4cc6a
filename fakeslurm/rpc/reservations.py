"""Reservations and licences: what the controller tells of them, and the requests that change them."""

from typing import ClassVar, NamedTuple

from fakeslurm.journal.records import Purpose
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import reservation_control
from fakeslurm.model.records.reservations import Reservation
from fakeslurm.model.scheduling import reserved
from fakeslurm.rpc.info import Tres
from fakeslurm.rpc.request import Context, Request
from fakeslurm.site import policy
from fakeslurm.site.tracking import tracked_amounts
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.reservations import ReservationChanges, ReservationFlag


class ReservationInfo(NamedTuple):
    name: str
    id: int
    start: float
    end: float
    is_active: bool
    nodes: tuple[str, ...]
    core_count: int
    tres: Tres
    features: str | None
    partition: str | None
    flags: tuple[str, ...]
    licenses: str | None
    users: tuple[str, ...]
    groups: tuple[str, ...]
    accounts: tuple[str, ...]
    comment: str | None
    max_start_delay: int  # seconds, as is the next
    purge_delay: int


class LicenseInfo(NamedTuple):
    name: str
    total: int
    used: int
    free: int
    reserved: int
    last_update: float


def _describe(cluster: SimulatedCluster, it: Reservation) -> ReservationInfo:
    now, configs = cluster.clock.now, [node.config for node in cluster.inventory.among(it.bits)]
    cpus = sum(config.cpus for config in configs)
    return ReservationInfo(
        it.name,
        it.id,
        *it.window(now),
        is_active=it.is_active(now),
        nodes=tuple(config.name for config in configs),
        core_count=sum(config.cores for config in configs),
        tres=Tres(cpus or None, others=tracked_amounts(cluster.site, (), it.license_counts)),
        features=it.features,
        partition=it.partition,
        flags=tuple(flag.name or "" for flag in it.flags),
        licenses=it.licenses,
        users=it.users,
        groups=it.groups,
        accounts=it.accounts,
        comment=it.comment,
        max_start_delay=it.max_start_delay,
        purge_delay=it.purge_delay,
    )


def accounted_reservations(cluster: SimulatedCluster) -> list[ReservationInfo]:
    """Accounting lists those with nodes, past and present, by their start."""
    table = cluster.reservations
    found = (_describe(cluster, each) for each in (*table.past, *table.by_name.values()) if each.bits)
    return sorted(found, key=lambda each: (each.start, each.name))


def _is_for_caller(context: Context, reservation: Reservation) -> bool:
    """Whether the caller could run a job in it, under any of their accounts."""
    cluster, uid = context.cluster, context.caller.uid
    user = cluster.database_user(uid)
    accounts = {each.account for each in cluster.database.associations.values() if each.user == user}
    return any(
        reserved.admits(cluster, reservation, uid, context.caller.gid, account)
        for account in accounts or {""}
    )


class LoadReservations(Request[list[ReservationInfo]], frozen=True):
    message: ClassVar[str] = "REQUEST_RESERVATION_INFO"
    purpose: ClassVar[Purpose] = "read"

    def serve(self, context: Context) -> list[ReservationInfo]:
        cluster = context.cluster
        is_private = policy.is_private(cluster.site, context.caller.uid, "reservations")
        return [
            _describe(cluster, each)
            for each in cluster.reservations.by_name.values()
            if not is_private or _is_for_caller(context, each)
        ]


class LoadLicenses(Request[list[LicenseInfo]], frozen=True):
    """In the order of slurm.conf."""

    message: ClassVar[str] = "REQUEST_LICENSE_INFO"
    purpose: ClassVar[Purpose] = "read"

    def serve(self, context: Context) -> list[LicenseInfo]:
        pool, now = context.cluster.licenses, context.cluster.clock.now
        withheld = context.cluster.reservations.licenses_withheld(None, now, now + 1, now)
        return [
            LicenseInfo(
                name, total, pool.used[name], total - pool.used[name], withheld[name], pool.last_update
            )
            for name, total in pool.totals.items()
        ]


class CreateReservation(Request[str], frozen=True):
    """Answers with the reservation's name, which the controller makes up if none is given."""

    message: ClassVar[str] = "REQUEST_CREATE_RESERVATION"

    name: str | None
    changes: ReservationChanges  # with a start, and an end or a duration

    def serve(self, context: Context) -> str:
        context.require_operator(Refusal.USER_ID.error())
        return reservation_control.create(context.cluster, self.name, self.changes).name


class UpdateReservation(Request[None], frozen=True):
    message: ClassVar[str] = "REQUEST_UPDATE_RESERVATION"

    name: str
    changes: ReservationChanges

    def serve(self, context: Context) -> None:
        context.require_operator(Refusal.USER_ID.error())
        reservation_control.update(context.cluster, self.name, self.changes)


class DeleteReservation(Request[None], frozen=True):
    message: ClassVar[str] = "REQUEST_DELETE_RESERVATION"

    name: str

    def serve(self, context: Context) -> None:
        found = context.cluster.reservations.by_name.get(self.name)
        if not (found and ReservationFlag.USER_DELETE in found.flags and _is_for_caller(context, found)):
            context.require_operator(Refusal.USER_ID.error())
        reservation_control.delete(context.cluster, self.name)
