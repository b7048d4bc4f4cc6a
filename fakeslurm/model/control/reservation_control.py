"""Making, changing and deleting reservations. A refused change changes nothing."""

from collections.abc import Callable, Iterable
from copy import copy

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import reservation_lifetime, reservation_nodes
from fakeslurm.model.records.reservations import Reservation
from fakeslurm.releases import changes
from fakeslurm.syntax.licenses import format_licenses
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.reservations import NO_FLAGS, RECURRING, ReservationChanges
from fakeslurm.vocabulary.reservations import ReservationFlag as Flag

GRACE = 600  # seconds by which a start may lie in the past
_PLAIN = ("purge_delay", "max_start_delay", "comment")


def create(cluster: SimulatedCluster, name: str | None, asked: ReservationChanges) -> Reservation:
    table, now = cluster.reservations, cluster.clock.now
    start, flags = asked["start"], asked.get("flags", NO_FLAGS)
    if start < now - GRACE or asked.get("end", now) < now - GRACE:
        raise Refusal.TIME.error()
    duration = asked["end"] - start if "end" in asked else asked["duration"]
    new = Reservation(
        0, name or "", start - now if Flag.TIME_FLOAT in flags else start, duration, flags=flags
    )
    new.features = asked.get("features")
    _check_flags(cluster, flags, "Reservation has")
    _set_details(cluster, new, asked, is_new=True)
    _give_first_nodes(cluster, new, asked)
    reservation_nodes.check_free(cluster, new)
    new.id = table.last_id = table.last_id + 1
    if not name:
        new.name = f"{(new.accounts or new.users or new.groups or ('resv',))[0].lstrip('-')}_{new.id}"
    if new.name in table.by_name:
        raise Refusal.RESERVATION_NAME.error()
    if Flag.ANY_NODES in flags and not new.license_counts:
        raise Refusal.RESERVATION.error()
    table.by_name[new.name] = new
    reservation_lifetime.put_in_force(cluster, new)
    return new


def schedule_maintenance(
    cluster: SimulatedCluster, start: float, seconds: float, nodes: str | None = None
) -> Reservation:
    """As administrators announce it: for root, on every node or a host list, whatever runs there."""
    asked = ReservationChanges(
        start=start,
        duration=seconds,
        nodes=nodes or "ALL",
        users=("root",),
        flags=Flag.MAINT | Flag.IGNORE_JOBS,
    )
    return create(cluster, None if "maintenance" in cluster.reservations.by_name else "maintenance", asked)


def update(cluster: SimulatedCluster, name: str, asked: ReservationChanges) -> None:
    reservation = find(cluster, name)
    if "features" in asked:
        raise Refusal.NOT_SUPPORTED.error()
    new = copy(reservation)
    new.flags = (new.flags | asked.get("flags", NO_FLAGS)) & ~asked.get("cleared_flags", NO_FLAGS)
    if (new.flags ^ reservation.flags) & Flag.TIME_FLOAT:
        raise Refusal.TIME.error()
    _check_flags(cluster, new.flags, "Cannot update reservation to have")
    _set_details(cluster, new, asked, is_new=False)
    if not (new.users or new.groups or new.accounts):
        raise Refusal.RESERVATION_EMPTY.error()
    _move(cluster, new, asked)
    if "nodes" in asked:
        try:
            reservation_nodes.name_nodes(cluster, new, asked["nodes"])
        except ValueError:
            is_vague = cluster.site.release.has(changes.RESERVATIONS_PLACED_LIKE_JOBS)
            raise (Refusal.RESERVATION if is_vague else Refusal.NODE_NAME).error() from None
    if "node_count" in asked:
        reservation_nodes.choose_nodes(cluster, new, asked["node_count"])
    reservation_nodes.check_free(cluster, new)
    for field in new.__struct_fields__:  # jobs refer to the record
        setattr(reservation, field, getattr(new, field))
    reservation_lifetime.put_in_force(cluster, reservation)


def delete(cluster: SimulatedCluster, name: str) -> None:
    reservation = find(cluster, name)
    if reservation_lifetime.jobs_in(cluster, reservation):
        raise Refusal.RESERVATION_BUSY.error()
    reservation_lifetime.remove(cluster, reservation)


def find(cluster: SimulatedCluster, name: str) -> Reservation:
    if name not in cluster.reservations.by_name:
        raise Refusal.RESERVATION.error()
    return cluster.reservations.by_name[name]


def _check_flags(cluster: SimulatedCluster, flags: Flag, subject: str) -> None:
    if not cluster.site.release.has(changes.RESERVATION_FLAGS_CHECKED):
        return
    if len(flags & RECURRING) > 1:
        remark = f"{subject} multiple reoccurring flags. Please specify only one reoccurring flag"
        raise Refusal.NOT_SUPPORTED.error(remark)
    if Flag.REPLACE_DOWN in flags and flags & (Flag.STATIC | Flag.MAINT):
        remark = "REPLACE and REPLACE_DOWN flags cannot be used with STATIC_ALLOC or MAINT flags"
        raise Refusal.NOT_SUPPORTED.error(remark)


def _give_first_nodes(cluster: SimulatedCluster, new: Reservation, asked: ReservationChanges) -> None:
    text = asked.get("nodes", "")
    if text and Flag.REPLACE_DOWN in new.flags:
        remark = (
            "REPLACE or REPLACE_DOWN flags should be used with the NodeCnt reservation option; "
            "do not specify Nodes"
        )
        raise Refusal.NODE_NAME.error(*[remark] * cluster.site.release.has(changes.RESERVATION_FLAGS_CHECKED))
    if new.partition and (text.upper() == "ALL" or not (text or "node_count" in asked or new.licenses)):
        reservation_nodes.take_partition(cluster, new, new.partition)
    elif text:
        try:
            reservation_nodes.name_nodes(cluster, new, text)
        except ValueError:
            raise Refusal.NODE_NAME.error() from None
    elif "node_count" in asked:
        reservation_nodes.choose_nodes(cluster, new, asked["node_count"])
    elif Flag.ANY_NODES not in new.flags:
        raise Refusal.NODE_NAME.error()


def _move(cluster: SimulatedCluster, new: Reservation, asked: ReservationChanges) -> None:
    now = cluster.clock.now
    if asked.get("skip"):
        if not new.flags & RECURRING:
            raise Refusal.RESERVATION_NO_SKIP.error()
        new.start = new.start_after(new.start, cluster.machine.zone)
    if "start" in asked:
        if new.window(now)[0] <= now:
            raise Refusal.RESERVATION_STARTED.error()
        if asked["start"] < now - 60:
            raise Refusal.TIME.error()
        new.start = asked["start"] - now if Flag.TIME_FLOAT in new.flags else asked["start"]
    if "end" in asked:
        new.duration = asked["end"] - new.window(now)[0]
    new.duration = asked.get("duration", new.duration) + asked.get("longer_by", 0)
    if new.duration <= 0 or asked.get("end", now) < now - 60:
        raise Refusal.TIME.error()


def _set_details(
    cluster: SimulatedCluster, new: Reservation, asked: ReservationChanges, *, is_new: bool
) -> None:
    has, users, database = cluster.site.release.has, cluster.users, cluster.database
    if "partition" in asked:
        if asked["partition"] and asked["partition"] not in cluster.inventory.partitions:
            raise Refusal.PARTITION.error()
        new.partition = asked["partition"] or None
    for field in _PLAIN:
        setattr(new, field, asked.get(field, getattr(new, field)))

    def is_user(name: str) -> bool:
        return name in database.users or users.find_user(name) is not None

    def is_account(name: str) -> bool:
        return name in database.accounts or not cluster.site.accounting

    def edited(field: str, exists: Callable[[str], object], refusal: Refusal) -> tuple[str, ...]:
        before: tuple[str, ...] = getattr(new, field)
        words = asked.get(field)
        if not isinstance(words, tuple):
            return before
        if not all(exists(word.lstrip("+-")) for word in words):
            raise refusal.error()
        return _edit(before, words, refusal.error(), is_strict=has(changes.RESERVATION_FLAGS_CHECKED))

    is_vague = is_new and has(changes.UNKNOWN_RESERVATION_USER_UNEXPLAINED)
    new.accounts = edited("accounts", is_account, Refusal.ACCOUNT)
    new.users = edited("users", is_user, Refusal.UNSPECIFIED if is_vague else Refusal.USER_ID)
    new.groups = edited("groups", lambda name: users.find_group(name) is not None, Refusal.GROUP_ID)
    if new.users and new.groups:
        raise Refusal.RESERVATION_USERS_AND_GROUPS.error()
    if "licenses" in asked:
        new.license_counts = cluster.licenses.choices(asked["licenses"])[0]
        respelt = has(changes.ALLOCATED_LICENSES_SHOWN)
        new.licenses = (format_licenses(new.license_counts) if respelt else asked["licenses"]) or None


def _edit(
    before: tuple[str, ...], words: Iterable[str], refusal: SlurmError, *, is_strict: bool
) -> tuple[str, ...]:
    """Plain names replace the list. "+" lets someone in and "-" keeps them out."""
    signs = {word[0] if word[0] in "+-" else "" for word in words}
    if signs <= {""}:
        return tuple(dict.fromkeys(words))
    if "" in signs:
        raise refusal
    names = dict.fromkeys(before)
    denies = before[0].startswith("-") if before else signs == {"-"}
    for word in words:
        entry = "-" * denies + word[1:]
        if (word[0] == "-") == denies:
            names[entry] = None
        elif entry in names:
            del names[entry]
        elif is_strict:
            raise refusal
    return tuple(names)
