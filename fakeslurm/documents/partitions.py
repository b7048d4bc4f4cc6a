"""The controller's partitions."""

from collections.abc import Callable, Iterator
from math import inf

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.envelope import LAST_UPDATE, Document, Listing, if_empty
from fakeslurm.documents.nodes import CPU_BINDINGS, cpu_binding_bits, cpu_bindings
from fakeslurm.documents.shapes import INT32, INT64, TEXT, TEXTS, Field, Flags, ListOf, Object, View
from fakeslurm.documents.values import (
    HOSTS,
    JOINED,
    LIMIT32,
    MINUTES,
    NUMBER16,
    NUMBER32,
    NUMBER64,
    TRES_TEXT,
)
from fakeslurm.documents.versions import ApiChange
from fakeslurm.rpc.partition_info import PartitionInfo
from fakeslurm.rpc.resource_text import format_sharing
from fakeslurm.site.partition_settings import Memory, Sharing
from fakeslurm.syntax.durations import UNLIMITED

F = Field[PartitionInfo]

_PER_CPU_BIT = -(2**63)
_FORCED_BIT = 0x8000
_FLAGS: dict[str, Callable[[PartitionInfo], bool]] = {
    "DEFAULT": lambda partition: partition.is_default,
    "HIDDEN": lambda partition: partition.settings.hidden,
    "NO_ROOT": lambda partition: partition.settings.disable_root_jobs,
    "ROOT_ONLY": lambda partition: partition.settings.root_only,
    "REQ_RESV": lambda partition: partition.settings.needs_reservation,
    "LLN": lambda partition: partition.settings.least_loaded_first,
    "PDOI": lambda partition: partition.settings.power_down_on_idle,
}


def _emptied(change: ApiChange, read: Callable[[PartitionInfo], object]) -> Callable[..., object]:
    """For a field that later versions keep, and no longer fill in."""
    return lambda partition, view: None if view.api.has(change) else read(partition)


def _memory_fields(group: str, read: Callable[[PartitionInfo], Memory | None]) -> Iterator[F]:
    def packed(partition: PartitionInfo) -> int:
        megabytes, per = read(partition) or (0, "Node")
        return megabytes + _PER_CPU_BIT * (per == "CPU")

    def amount(unit: str) -> Callable[[PartitionInfo], int | None]:
        def in_unit(partition: PartitionInfo) -> int | None:
            megabytes, per = read(partition) or (0, "Node")
            return megabytes if per == unit else None

        return in_unit

    yield F(
        f"{group}/memory_per_cpu", INT64, read_with=_emptied(changes.PARTITION_MEMORY_ONLY_BY_UNIT, packed)
    )
    yield F(f"{group}/partition_memory_per_cpu", NUMBER64, amount("CPU"))
    yield F(f"{group}/partition_memory_per_node", NUMBER64, amount("Node"))


def _sharing(read: Callable[[Sharing], object]) -> Callable[..., object]:
    return _emptied(changes.SHARING_AS_TEXT, lambda partition: read(partition.settings.sharing))


def _over_time_limit(partition: PartitionInfo) -> float | None:
    limit = partition.settings.over_time_limit
    return inf if limit == UNLIMITED else limit


def _select_type(_partition: PartitionInfo, view: View) -> list[str]:
    return ["NONE"] * view.api.has(changes.SELECT_TYPE_AS_IN_SLURM_CONF)


def _preempt_mode(partition: PartitionInfo) -> list[str]:
    mode = partition.settings.preempt_mode
    return ["CLUSTER_GLOBAL" if mode == "OFF" else mode]


PARTITION = Object[PartitionInfo](
    "partition_info",
    [
        F("nodes/allowed_allocation", TEXT, "settings.alloc_nodes"),
        F("nodes/configured", HOSTS, "nodes"),
        F("nodes/total", INT32, lambda partition: len(partition.nodes)),
        F("accounts/allowed", JOINED, "settings.allow_accounts"),
        F("accounts/deny", JOINED, "settings.deny_accounts"),
        F("groups/allowed", JOINED, "settings.allow_groups"),
        F("qos/allowed", JOINED, "settings.allow_qos"),
        F("qos/deny", JOINED, "settings.deny_qos"),
        F("qos/assigned", TEXT, "settings.qos"),
        F("alternate", TEXT, "settings.alternate"),
        F("tres/billing_weights", TEXT, "settings.billing_weights"),
        F("tres/configured", TRES_TEXT, "tres"),
        F("cluster", TEXT),
        F("select_type", TEXTS, read_with=_select_type, since=changes.PARTITION_SELECT_TYPE),
        F(
            "cpus/task_binding",
            INT32,
            lambda partition: cpu_binding_bits(partition.settings.cpu_bind),
            until=changes.PARTITION_FLAGS,
        ),
        F(
            "cpus/task_binding",
            Flags(" ".join(name for _, name in CPU_BINDINGS.values())),
            lambda partition: [name for _, name in cpu_bindings(partition.settings.cpu_bind)],
            since=changes.PARTITION_FLAGS,
        ),
        F("cpus/total", INT32, "cpus"),
        *_memory_fields("defaults", lambda partition: partition.settings.default_memory),
        F("defaults/time", MINUTES, "default_time"),
        F("defaults/job", TEXT),
        F(
            "flags",
            Flags(" ".join(_FLAGS)),
            lambda partition: [flag for flag, applies in _FLAGS.items() if applies(partition)],
            since=changes.PARTITION_FLAGS,
        ),
        F("partition/exclusive", TEXT, "settings.exclusive", since=changes.SHARING_AS_TEXT),
        F(
            "partition/oversubscribe",
            TEXT,
            read_with=lambda partition, view: format_sharing(partition.settings.sharing, view.api.release),
            since=changes.SHARING_AS_TEXT,
        ),
        F("grace_time", INT32, "settings.grace_time"),
        F("maximums/cpus_per_node", LIMIT32, "settings.max_cpus_per_node"),
        F("maximums/cpus_per_socket", LIMIT32, "settings.max_cpus_per_socket"),
        *_memory_fields("maximums", lambda partition: partition.settings.max_memory),
        F("maximums/nodes", LIMIT32, "max_nodes"),
        F("maximums/shares", INT32, read_with=_sharing(lambda its: its.jobs + _FORCED_BIT * its.is_forced)),
        F("maximums/oversubscribe/jobs", INT32, read_with=_sharing(lambda its: its.jobs)),
        F(
            "maximums/oversubscribe/flags",
            Flags("force"),
            read_with=_sharing(lambda its: ["force"] * its.is_forced),
        ),
        F("maximums/time", MINUTES, "max_time"),
        F("maximums/over_time_limit", NUMBER16, _over_time_limit),
        F("minimums/nodes", INT32, "min_nodes"),
        F("name", TEXT, "name"),
        F("node_sets", TEXT, "settings.node_sets"),
        F("preempt_mode", TEXTS, _preempt_mode, since=changes.PARTITION_FLAGS),
        F("priority/job_factor", INT32, "settings.priority_job_factor"),
        F("priority/tier", INT32, "settings.priority_tier"),
        F("timeouts/resume", NUMBER16),
        F("timeouts/suspend", NUMBER16),
        F("topology", TEXT, since=changes.TOPOLOGY_AND_CERTIFICATES),
        F("partition/state", Flags("INACTIVE UP DOWN DRAIN"), lambda partition: [partition.state]),
        F("suspend_time", NUMBER32),
    ],
)

PARTITIONS = Document[Listing[PartitionInfo]](
    "openapi_partition_resp",
    [Field("partitions", ListOf(PARTITION), "items"), LAST_UPDATE],
    if_empty("No partitions to dump"),
)
