"""A partition's limits, and who may use it. Under EnforcePartLimits they refuse a job; otherwise it waits."""

from collections.abc import Iterator
from typing import NamedTuple

from fakeslurm.model.records.nodes import Partition
from fakeslurm.model.scheduling.sizing import least_cpus_per_node, requested_cpus, requested_nodes
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.site import policy
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal

TOO_LONG = "PartitionTimeLimit"
TOO_MUCH_MEMORY = "MaxMemPerLimit"

_NOT_PERMITTED = "permitted to use this partition"


class Breach(NamedTuple):
    reason: str  # of a job that waits
    refusal: Refusal


def time_limit_in(request: JobRequest, partition: Partition) -> int:
    return request.time_limit or partition.default_time or partition.max_time


def obstacle(cluster: ClusterState, request: JobRequest, partition: Partition) -> str | None:
    """Why the job cannot start in this partition as it is set up, whatever runs there."""
    if partition.state in ("DOWN", "INACTIVE"):
        return f"Partition{partition.state.title()}"
    if len(request.partitions) > 1 and not cluster.site.release.has(changes.WRONG_GROUP_IS_A_PARTITION_LIMIT):
        first = cluster.inventory.partitions.get(request.partitions[0], partition)
        if not admits_group(cluster, request.uid, request.gid, first):
            return "PartitionNodeLimit"  # Slurm stopped there, before it had worked out the job's size
    breach = next(breaches(cluster, request, partition), None)
    return breach.reason if breach else None


def is_partitions(reason: str) -> bool:
    """Whether it is one that `obstacle` gives."""
    return reason.startswith("Partition") or reason == TOO_MUCH_MEMORY or _NOT_PERMITTED in reason


def breaches(cluster: ClusterState, request: JobRequest, partition: Partition) -> Iterator[Breach]:
    """In the order in which Slurm looks."""
    settings = partition.settings
    waived = qos.flags if (qos := cluster.database.qos.get(request.qos)) else frozenset()
    if not admits_group(cluster, request.uid, request.gid, partition):
        groups = ",".join(settings.allow_groups)
        reason = (
            f"uid {request.uid} not in group {_NOT_PERMITTED} ({partition.name}). groups allowed: {groups}"
        )
        yield Breach(reason, Refusal.PARTITION_GROUP)
    cpus, size = requested_cpus(request), len(partition.nodes)
    cap = UNLIMITED if settings.max_cpus_per_node is None else settings.max_cpus_per_node
    if cpus > size and cpus > sum(min(node.config.cpus, cap) for node in partition.nodes):
        yield Breach("PartitionConfig", Refusal.TOO_MANY_CPUS)
    least, most = requested_nodes(request), request.max_nodes or 0
    floor = 0 if "PartitionMinNodes" in waived else partition.min_nodes
    ceiling = None if "PartitionMaxNodes" in waived else partition.max_nodes
    if not floor <= least <= size or max(least, most) > (ceiling or UNLIMITED):
        yield Breach("PartitionNodeLimit", Refusal.NODE_COUNT)
    if request.time_limit and request.time_limit > partition.max_time and "PartitionTimeLimit" not in waived:
        yield Breach(TOO_LONG, Refusal.TIME_LIMIT)
    if settings.allow_accounts or settings.deny_accounts:
        yield from _account_breach(cluster, request, partition)
    if cluster.site.accounting and (
        excuse := _excuse(partition.name, [request.qos], settings.allow_qos, settings.deny_qos)
    ):
        yield Breach(f"Job's QOS not {_NOT_PERMITTED} ({excuse})", Refusal.QOS)
    if (limit := settings.max_memory or cluster.site.max_memory) and limit.per == "Node":
        if request.memory_per_node is None:
            memory = request.memory_per_cpu_or_default * least_cpus_per_node(request)
        else:
            memory = request.memory_per_node or request.imposed.node_memory
        if memory > limit.megabytes:
            yield Breach(TOO_MUCH_MEMORY, Refusal.TOO_MUCH_MEMORY)


def _account_breach(cluster: ClusterState, request: JobRequest, partition: Partition) -> Iterator[Breach]:
    accounts, database, settings = [request.account], cluster.database, partition.settings
    goes_by_tree = cluster.site.release.has(changes.PARTITIONS_ALLOW_ACCOUNT_TREES)
    if goes_by_tree:
        if "associations" not in cluster.site.enforced:
            return
        if association := database.associations.get(request.association_id):
            accounts += (each.account for each in database.lineage(association))
    if excuse := _excuse(partition.name, accounts, settings.allow_accounts, settings.deny_accounts):
        reason = "PartitionConfig" if goes_by_tree else f"Job's account not {_NOT_PERMITTED} ({excuse})"
        yield Breach(reason, Refusal.ACCOUNT)


def _excuse(
    partition: str, names: list[str], allowed: tuple[str, ...], denied: tuple[str, ...]
) -> str | None:
    """The first of the names is the job's own. A list of those allowed overrules one of those denied."""
    if not (listed := allowed or denied) or any(each.lower() in names for each in listed) == bool(allowed):
        return None
    verb, link = ("allows", "not") if allowed else ("denies", "including")
    return f"{partition} {verb} {','.join(listed)} {link} {names[0]}"


def admits_group(cluster: ClusterState, uid: int, gid: int, partition: Partition) -> bool:
    allowed = partition.settings.allow_groups
    if not allowed or policy.is_root(cluster.site, uid):
        return True
    return not cluster.groups_of(uid, gid).isdisjoint(allowed)
