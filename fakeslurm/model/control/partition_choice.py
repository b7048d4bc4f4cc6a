"""The partitions that a new job may have, or Slurm's refusal of those that it names."""

from msgspec.structs import replace

from fakeslurm.model.records.nodes import Inventory, Partition
from fakeslurm.model.scheduling.partition_defaults import fitted
from fakeslurm.model.scheduling.partition_limits import admits_group, breaches
from fakeslurm.model.scheduling.sizing import requested_nodes
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.site import policy
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal


def open_partitions(cluster: ClusterState, request: JobRequest) -> list[Partition]:
    """Those that take jobs. A lone one that does not gives way to its Alternate."""
    inventory = cluster.inventory
    named = _named(inventory, request.partitions)
    if len(named) == 1:
        while not _takes_jobs(named[-1]) and (name := named[-1].settings.alternate):
            if (alternate := inventory.partitions.get(name)) is None or alternate in named:
                break
            named.append(alternate)
    if not (partitions := [*filter(_takes_jobs, named)]):
        raise Refusal.PARTITION_CLOSED.error()
    if any(each.settings.root_only for each in partitions) and not policy.is_root(cluster.site, request.uid):
        raise Refusal.ACCESS_DENIED.error()
    return partitions


def _takes_jobs(partition: Partition) -> bool:
    return partition.state in ("UP", "DOWN")


def _named(inventory: Inventory, names: tuple[str, ...]) -> list[Partition]:
    if not names:
        if not inventory.default_partition:
            raise Refusal.NO_PARTITION.error()
        return [inventory.default_partition]
    for name in names:
        if name not in inventory.partitions:
            raise Refusal.PARTITION.error(f"invalid partition specified: {name or '(null)'}")
    return [inventory.partitions[name] for name in names]


def enforce_limits(cluster: ClusterState, request: JobRequest, partitions: list[Partition]) -> None:
    """EnforcePartLimits: all of the job's partitions must have it, or any one of them."""
    mode, release = cluster.site.enforce_partition_limits, cluster.site.release
    needs_group = not release.has(changes.WRONG_GROUP_IS_A_PARTITION_LIMIT) and (
        mode != "no" or len(partitions) == 1
    )
    if needs_group and not all(admits_group(cluster, request.uid, request.gid, each) for each in partitions):
        raise Refusal.PARTITION_GROUP.error()
    if mode == "no":
        return
    found = [refusal for each in partitions if (refusal := _refusal(cluster, request, each))]
    if found and (mode == "all" or len(found) == len(partitions)):
        raise found[0 if mode == "all" else -1].error()


def _refusal(cluster: ClusterState, request: JobRequest, partition: Partition) -> Refusal | None:
    """Of the request as it was typed. Defaults that are over a limit are found out later."""
    if request.min_nodes is None and not cluster.site.release.has(changes.MIN_NODES_ENFORCED_ON_ANY_JOB):
        request = replace(request, min_nodes=max(partition.min_nodes, requested_nodes(request)))
    if request.memory_per_node == 0:
        request = fitted(request, partition, cluster.site)
    if breach := next(breaches(cluster, request, partition), None):
        return breach.refusal
    strays = cluster.inventory.bits_of(request.required_nodes) & ~partition.bits
    return Refusal.NODES_OUTSIDE_PARTITION if strays else None


def enforce_on_defaults(cluster: ClusterState, request: JobRequest, partitions: list[Partition]) -> None:
    if cluster.site.enforce_partition_limits != "no" and all(
        any(breaches(cluster, fitted(request, each, cluster.site), each)) for each in partitions
    ):
        raise Refusal.PARTITION_NOT_NOW.error()
