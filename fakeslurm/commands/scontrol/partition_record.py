"""The lines of `scontrol show partition`."""

from collections.abc import Iterator

from fakeslurm.commands.console import Console, or_null
from fakeslurm.commands.scontrol.site_settings import memory_setting
from fakeslurm.releases import changes
from fakeslurm.rpc.partition_info import PartitionInfo
from fakeslurm.rpc.resource_text import NULL, format_sharing, format_tres
from fakeslurm.site.partition_settings import Memory
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import UNLIMITED, format_limit


def partition_lines(console: Console, partition: PartitionInfo) -> Iterator[str]:
    release, its = console.call.release, partition.settings
    yield f"PartitionName={partition.name}"
    yield (
        f"{_access('Groups', its.allow_groups)} {_access('Accounts', its.allow_accounts, its.deny_accounts)} "
        f"{_access('Qos', its.allow_qos, its.deny_qos)}"
    )
    alternate = f" Alternate={its.alternate}" if its.alternate else ""
    binding = f" CpuBind={its.cpu_bind} " if its.cpu_bind else ""
    yield (
        f"AllocNodes={its.alloc_nodes or 'ALL'}{alternate} Default={_yes(partition.is_default)}{binding} "
        f"QoS={its.qos or 'N/A'}"
    )
    exclusive = f"ExclusiveUser={_yes(its.exclusive_user)}"
    if release.has(changes.EXCLUSIVE_APART_FROM_OVERSUBSCRIBE):
        exclusive = f"Exclusive={its.exclusive}"
    elif release.has(changes.EXCLUSIVE_TOPO_SHOWN):
        exclusive += f" ExclusiveTopo={_yes(its.exclusive_topo)}"
    yield (
        f"DefaultTime={'NONE' if partition.default_time is None else format_limit(partition.default_time)} "
        f"DisableRootJobs={_yes(its.disable_root_jobs)} {exclusive} GraceTime={its.grace_time} "
        f"Hidden={_yes(its.hidden)}"
    )
    per_socket = f" MaxCPUsPerSocket={_limit(its.max_cpus_per_socket)}"
    yield (
        f"MaxNodes={_limit(partition.max_nodes)} MaxTime={format_limit(partition.max_time)} "
        f"MinNodes={partition.min_nodes} LLN={_yes(its.least_loaded_first)} "
        f"MaxCPUsPerNode={_limit(its.max_cpus_per_node)}"
        + per_socket
        * release.has(changes.MAX_CPUS_PER_SOCKET_SHOWN)
    )
    if its.node_sets and (its.node_sets != "ALL" or release.has(changes.ALL_SHOWN_AS_NODE_SET)):
        yield f"NodeSets={its.node_sets}"
    nodes = partition.nodes
    yield f"Nodes={hostlist.fold(nodes) or NULL}"
    yield (
        f"PriorityJobFactor={its.priority_job_factor} PriorityTier={its.priority_tier} "
        f"RootOnly={_yes(its.root_only)} ReqResv={_yes(its.needs_reservation)} "
        f"OverSubscribe={format_sharing(its.sharing, release)}"
    )
    overtime = {None: "NONE", UNLIMITED: "UNLIMITED"}.get(its.over_time_limit, its.over_time_limit)
    yield f"OverTimeLimit={overtime} PreemptMode={its.preempt_mode}"
    yield (
        f"State={partition.state} TotalCPUs={partition.cpus} TotalNodes={len(nodes)} "
        f"SelectTypeParameters={its.select_parameters or 'NONE'}"
    )
    yield f"JobDefaults={or_null(its.job_defaults)}"
    yield f"{_memory('Def', its.default_memory)} {_memory('Max', its.max_memory)}"
    yield f"TRES={format_tres(partition.tres)}"
    if its.billing_weights:
        yield f"TRESBillingWeights={its.billing_weights}"


def _yes(truth: bool) -> str:
    return "YES" if truth else "NO"


def _limit(count: int | None) -> object:
    return "UNLIMITED" if count is None else count


def _memory(kind: str, memory: Memory | None) -> str:
    return "{}={}".format(*memory_setting(kind, memory))


def _access(kind: str, allowed: tuple[str, ...], denied: tuple[str, ...] = ()) -> str:
    if denied and not allowed:
        return f"Deny{kind}={','.join(denied)}"
    return f"Allow{kind}={','.join(allowed) or 'ALL'}"
