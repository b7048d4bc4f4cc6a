"""Making, changing and deleting reservations. A refused change changes nothing."""

from collections.abc import Iterable
from copy import copy

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import reservation_lifetime, reservation_nodes
from fakeslurm.model.records.reservations import Reservation
from fakeslurm.releases import changes
from fakeslurm.syntax.licenses import format_licenses
from fakeslurm.vocabulary.errors import NotModelled, SlurmError
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.reservations import NO_FLAGS, RECURRING, ReservationChanges
from fakeslurm.vocabulary.reservations import ReservationFlag as Flag

GRACE = 600  # seconds by which a start may lie in the past
LATEST_START = 220 * 10**9  # about the year 8900, well short of where dates end
_NAME_LISTS = {"accounts": Refusal.ACCOUNT, "users": Refusal.USER_ID, "groups": Refusal.GROUP_ID}
_PLAIN = ("purge_delay", "max_start_delay", "comment")


def create(
    cluster: SimulatedCluster, name: str | None, asked: ReservationChanges, *, trusts_names: bool = False
) -> Reservation:
    """With `trusts_names`, its users, groups and accounts need not exist."""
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
    if not trusts_names:
        _check_names(cluster, asked, is_new=True)
    _set_details(cluster, new, asked)
    _give_first_nodes(cluster, new, asked)
    if Flag.ANY_NODES in flags and not new.license_counts:
        raise Refusal.RESERVATION.error()
    new.id = table.last_id = table.last_id + 1
    reservation_nodes.check_free(cluster, new)
    if not name:
        new.name = f"{(new.accounts or new.users or new.groups or ('resv',))[0].lstrip('-')}_{new.id}"
    if new.name in table.by_name:
        raise Refusal.RESERVATION_NAME.error()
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
    _check_names(cluster, asked, is_new=False)
    _set_details(cluster, new, asked)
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


def _check_names(cluster: SimulatedCluster, asked: ReservationChanges, *, is_new: bool) -> None:
    users, database = cluster.users, cluster.database
    for name in _unsigned(asked.get("accounts", ())):
        if cluster.site.accounting and name not in database.accounts:
            raise Refusal.ACCOUNT.error()
    for name in _unsigned(asked.get("users", ())):
        if name not in database.users and users.find_user(name) is None:
            is_vague = is_new and cluster.site.release.has(changes.UNKNOWN_RESERVATION_USER_UNEXPLAINED)
            raise (Refusal.UNSPECIFIED if is_vague else Refusal.USER_ID).error()
        if name not in database.users and name in asked["users"] and "associations" in cluster.site.enforced:
            raise Refusal.ACCOUNT.error()
    if any(users.find_group(name) is None for name in _unsigned(asked.get("groups", ()))):
        raise Refusal.GROUP_ID.error()


def _unsigned(words: Iterable[str]) -> list[str]:
    return [word.lstrip("+-") for word in words]


def _set_details(cluster: SimulatedCluster, new: Reservation, asked: ReservationChanges) -> None:
    has = cluster.site.release.has
    if asked.get("start", 0) > LATEST_START:
        raise NotModelled("reservations that begin thousands of years from now")
    if "partition" in asked:
        if asked["partition"] and asked["partition"] not in cluster.inventory.partitions:
            raise Refusal.PARTITION.error()
        new.partition = asked["partition"] or None
    for field in _PLAIN:
        setattr(new, field, asked.get(field, getattr(new, field)))
    for field, refusal in _NAME_LISTS.items():
        if isinstance(words := asked.get(field), tuple):
            is_strict = has(changes.RESERVATION_FLAGS_CHECKED)
            setattr(new, field, _edit(getattr(new, field), words, refusal.error(), is_strict=is_strict))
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
