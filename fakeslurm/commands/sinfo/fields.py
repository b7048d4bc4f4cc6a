"""sinfo's columns, and how each one decides which nodes share a row."""

from collections.abc import Callable, Hashable

from msgspec.structs import replace

from fakeslurm.commands.layout import Field, FieldTable, spilling
from fakeslurm.commands.sinfo.rows import Member, Row, View
from fakeslurm.commands.sinfo.states import has_work, state_word
from fakeslurm.releases import changes
from fakeslurm.rpc.partition_info import PartitionInfo
from fakeslurm.rpc.resource_text import NULL, format_gres, format_gres_used, format_sharing
from fakeslurm.site.partition_settings import PartitionSettings
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.columns import fit
from fakeslurm.syntax.durations import UNLIMITED, format_compact
from fakeslurm.syntax.sizes import format_size
from fakeslurm.vocabulary.node_states import NodeFlag, NodeState, NodeStatus

HEADER_SPILLS = spilling(lambda text: text in ("NODELIST", "HOSTNAMES", "NODE_ADDR"))

OfNode = Callable[[View, Member], Hashable]


class SinfoField(Field[View, Row], frozen=True):
    """Partitions, or nodes, that differ in one of these keys get different rows."""

    partition_key: Callable[[View, PartitionInfo], Hashable] | None = None
    node_key: OfNode | None = None
    exact_key: OfNode | None = None  # only under --exact


def _same(name: str, letter: str, header: str, text: str) -> SinfoField:
    return SinfoField(name, letter, header, lambda view, row: text)


def _of_partition(name: str, letter: str, header: str, value: Callable[[PartitionInfo], str]) -> SinfoField:
    return SinfoField(
        name,
        letter,
        header,
        lambda view, row: value(row.partition),
        partition_key=lambda view, each: value(each),
    )


def _setting(name: str, letter: str, header: str, value: Callable[[PartitionSettings], object]) -> SinfoField:
    return _of_partition(name, letter, header, lambda partition: str(value(partition.settings)))


def _sharing(name: str, letter: str) -> SinfoField:
    def key(view: View, partition: PartitionInfo) -> str:
        return format_sharing(partition.settings.sharing, view.call.release)

    return SinfoField(name, letter, "OVERSUBSCRIBE", lambda v, row: key(v, row.partition), partition_key=key)


def _of_node(
    name: str, letter: str, header: str, value: OfNode, empty: str = NULL, key: OfNode | None = None
) -> SinfoField:
    def show(view: View, row: Row) -> object:
        return value(view, row.first) if row.first else empty

    return SinfoField(name, letter, header, show, node_key=key or value)


def _least(
    name: str, letter: str, header: str, *values: Callable[[Member], int], unit: bool = False
) -> SinfoField:
    """Numbers, each with "+" if some of the row's nodes have more. With `unit`, 2048 is 2K."""

    def least(found: set[int]) -> str:
        return format_size(min(found, default=0), "", convert=unit) + "+" * (len(found) > 1)

    def show(view: View, row: Row) -> str:
        return ":".join(least(set(map(value, row.members.values()))) for value in values)

    return SinfoField(
        name, letter, header, show, exact_key=lambda v, member: tuple(each(member) for each in values)
    )


def _span(name: str, letter: str, header: str, value: Callable[[Member], float], spec: str) -> SinfoField:
    """A measurement, as a range if the row's nodes differ."""

    def show(view: View, row: Row) -> str:
        values = [*map(value, row.members.values())] or [0]
        return "-".join(format(each, spec) for each in sorted({min(values), max(values)}))

    return SinfoField(name, letter, header, show, exact_key=lambda view, member: value(member))


SHAPE: tuple[Callable[[Member], int], ...] = (
    lambda member: member.node.sockets,
    lambda member: member.node.cores_per_socket,
    lambda member: member.node.threads_per_core,
)


def cpus(member: Member) -> int:
    return member.node.cpus


def free_memory(member: Member) -> int:
    return member.node.free_memory


def _is_out(status: NodeStatus) -> bool:
    return status.state is NodeState.DOWN or NodeFlag.DRAIN in status.flags


def node_counts(row: Row) -> tuple[int, int, int, int]:
    """Allocated, idle, other and total."""
    allocated = other = 0
    for _, status in row.members.values():
        if has_work(status) or NodeFlag.COMPLETING in status.flags:
            allocated += 1
        elif _is_out(status):
            other += 1
    return allocated, len(row.members) - allocated - other, other, len(row.members)


def cpu_counts(row: Row) -> tuple[int, int, int, int]:
    members = row.members.values()
    total = sum(map(cpus, members))
    allocated = sum(member.status.cpus for member in members)
    other = sum(cpus(member) - member.status.cpus for member in members if _is_out(member.status))
    return allocated, total - allocated - other, other, total


def node_names(view: View, row: Row) -> str:
    return hostlist.fold(sorted(row.members, key=lambda name: row.members[name].node.place))


def _fit_partition(text: str, width: int, right: bool) -> str:
    return fit(text, width, right=right, cut_mark="*" if text.endswith("*") else "")


def _limit(minutes: int | None) -> str:
    if minutes is None:
        return "n/a"
    return "infinite" if minutes == UNLIMITED else format_compact(minutes * 60)


def _job_size(partition: PartitionInfo) -> str:
    least = format_size(max(partition.min_nodes, 1), "")
    most = "infinite" if partition.max_nodes is None else format_size(partition.max_nodes, "")
    return least if least == most else f"{least}-{most}"


def _reason_time(view: View, member: Member) -> str:
    return view.call.format_moment(member.node.reason_time) if member.node.reason_time else "Unknown"


def reason_uid(view: View, member: Member) -> int:
    return 1 << 32 if member.node.reason_uid is None else member.node.reason_uid


def _reason_user(view: View, member: Member) -> str:
    return "Unknown" if member.node.reason_uid is None else view.call.user_name(member.node.reason_uid)


def _reason_user_long(view: View, member: Member) -> str:
    return f"{_reason_user(view, member)}({member.node.reason_uid})" if member.node.reason else "Unknown"


def _gres_used(view: View, member: Member) -> str:
    return format_gres_used(member.node.gres_used, sorted(view.call.site.gres_names), view.call.release)


def _cpu_limit(settings: PartitionSettings) -> object:
    return "UNLIMITED" if settings.max_cpus_per_node is None else settings.max_cpus_per_node


def _state(view: View, member: Member) -> str:
    return state_word(member.status)


GRES_USED = _of_node("GresUsed", "G", "GRES_USED", _gres_used)
# In the order of --helpFormat.
FIELDS = FieldTable[View, Row](
    _of_node("AllocMem", "", "ALLOCMEM", lambda v, m: m.status.memory, "0"),
    _setting("AllocNodes", "S", "ALLOCNODES", lambda its: its.alloc_nodes or "all"),
    _of_partition("Available", "a", "AVAIL", lambda partition: partition.state.lower()),
    _same("Cluster", "V", "CLUSTER", "N/A"),
    _of_node("Comment", "", "COMMENT", lambda v, m: m.node.comment or NULL),
    _least("Cores", "Y", "CORES", lambda m: m.node.cores_per_socket, unit=True),
    _least("CPUs", "c", "CPUS", cpus, unit=True),
    _span("CPUsLoad", "O", "CPU_LOAD", lambda m: m.node.load, ".2f"),
    SinfoField("CPUsState", "C", "CPUS(A/I/O/T)", lambda v, row: "/".join(map(str, cpu_counts(row)))),
    _of_partition("DefaultTime", "L", "DEFAULTTIME", lambda partition: _limit(partition.default_time)),
    _least("Disk", "d", "TMP_DISK", lambda m: m.node.tmp_disk),
    _of_node("Extra", "", "EXTRA", lambda v, m: m.node.extra or NULL),
    _of_node("Features", "f", "AVAIL_FEATURES", lambda v, m: ",".join(m.node.available_features) or NULL),
    _of_node("features_act", "b", "ACTIVE_FEATURES", lambda v, m: ",".join(m.node.active_features) or NULL),
    _span("FreeMem", "e", "FREE_MEM", free_memory, "d"),
    _of_node("Gres", "G", "GRES", lambda v, m: format_gres(m.node.gres)),
    GRES_USED,
    _setting("Groups", "g", "GROUPS", lambda its: ",".join(its.allow_groups) or "all"),
    _setting("MaxCPUsPerNode", "B", "MAX_CPUS_PER_NODE", _cpu_limit),
    _least("Memory", "m", "MEMORY", lambda m: m.node.memory),
    replace(
        _of_node("NodeAddr", "o", "NODE_ADDR", lambda v, m: m.node.address, ""),
        fit=HEADER_SPILLS,
    ),
    SinfoField("NodeAI", "A", "NODES(A/I)", lambda v, row: "/".join(map(str, node_counts(row)[:2]))),
    SinfoField("NodeAIOT", "F", "NODES(A/I/O/T)", lambda v, row: "/".join(map(str, node_counts(row)))),
    replace(
        _of_node("NodeHost", "n", "HOSTNAMES", lambda v, m: m.node.host_name, ""),
        fit=HEADER_SPILLS,
    ),
    SinfoField("NodeList", "N", "NODELIST", node_names, fit=HEADER_SPILLS),
    SinfoField("Nodes", "D", "NODES", lambda v, row: len(row.members)),
    _sharing("OverSubscribe", "h"),
    replace(
        _of_partition(
            "Partition", "P", "PARTITION", lambda partition: partition.name + "*" * partition.is_default
        ),
        fit=_fit_partition,
    ),
    _of_partition("PartitionName", "R", "PARTITION", lambda partition: partition.name),
    _least("Port", "", "PORT", lambda m: m.node.port),
    _setting("PreemptMode", "M", "PREEMPT_MODE", lambda its: its.preempt_mode),
    _setting("PriorityJobFactor", "I", "PRIO_JOB_FACTOR", lambda its: its.priority_job_factor),
    _setting("PriorityTier", "p", "PRIO_TIER", lambda its: its.priority_tier),
    _of_node("Reason", "E", "REASON", lambda v, m: m.node.reason or "none", "none"),
    replace(
        _of_node("Reservation", "i", "RESERVATION", lambda v, m: m.node.reservation or "", ""),
        since=changes.SINFO_SHOWS_RESERVATION,
    ),
    _setting("Root", "r", "ROOT", lambda its: "yes" if its.root_only else "no"),
    replace(_sharing("Share", ""), listed=False),
    _of_partition("Size", "s", "JOB_SIZE", _job_size),
    _least("Sockets", "X", "SOCKETS", lambda m: m.node.sockets, unit=True),
    _least("SocketCoreThread", "z", "S:C:T", *SHAPE, unit=True),
    _of_node("StateCompact", "t", "STATE", lambda v, m: state_word(m.status, short=True), "n/a", _state),
    _of_node("StateComplete", "", "STATECOMPLETE", lambda v, m: "+".join(m.status.words).lower(), "n/a"),
    _of_node("StateLong", "T", "STATE", _state, "n/a"),
    _least("Threads", "Z", "THREADS", lambda m: m.node.threads_per_core),
    _of_partition("Time", "l", "TIMELIMIT", lambda partition: _limit(partition.max_time)),
    _of_node(
        "TimeStamp", "H", "TIMESTAMP", _reason_time, "Unknown", lambda v, m: int(m.node.reason_time or 0)
    ),
    _of_node("User", "u", "USER", _reason_user, "root", reason_uid),
    _of_node("UserLong", "U", "USER", _reason_user_long, "root(0)", reason_uid),
    _of_node("Version", "v", "VERSION", lambda v, m: m.node.version, "N/A"),
    _least("Weight", "w", "WEIGHT", lambda m: m.node.weight),
)
