"""Creating, changing and deleting partitions."""

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.nodes import Partition
from fakeslurm.model.scheduling.partition_defaults import fitted, read_job_defaults
from fakeslurm.site.billing import read_weights
from fakeslurm.site.partition_settings import Exclusive, PartitionSettings, Sharing
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State
from fakeslurm.vocabulary.updates import PartitionChanges

_FIELDS = ("max_time", "min_nodes", "max_nodes", "state", "default")


def create(cluster: SimulatedCluster, name: str, changes: PartitionChanges) -> None:
    if name in cluster.inventory.partitions:
        raise Refusal.PARTITION.error()
    partition = Partition(name, [], 0, False, UNLIMITED, min_nodes=1)
    _change(cluster, partition, changes)
    cluster.inventory.partitions[name] = partition


def update(cluster: SimulatedCluster, name: str, changes: PartitionChanges) -> None:
    if name not in cluster.inventory.partitions:
        raise Refusal.PARTITION.error()
    _change(cluster, cluster.inventory.partitions[name], changes)
    cluster.scheduler.resources_changed()
    for job in list(cluster.controller.unfinished.values()):
        if name in job.partition.split(","):
            if job.state is State.PENDING and not job.background:
                job.request = fitted(job.request, cluster.inventory.partitions[name], cluster.site)
            cluster.controller.reconsider(job)


def delete(cluster: SimulatedCluster, name: str) -> None:
    if name not in cluster.inventory.partitions:
        raise Refusal.PARTITION.error()
    if any(name in job.partition.split(",") for job in cluster.controller.unfinished.values()):
        raise Refusal.PARTITION_IN_USE.error()
    del cluster.inventory.partitions[name]
    for job in cluster.controller.jobs.values():
        job.returns_to = tuple(each for each in job.returns_to if each != name)


def _change(cluster: SimulatedCluster, partition: Partition, changes: PartitionChanges) -> None:
    inventory = cluster.inventory
    settings = _checked(cluster, replace(partition.settings, **changes.get("settings", {})), changes)
    if "nodes" in changes:
        try:
            partition.bits = inventory.edited(partition.bits, changes["nodes"])
        except ValueError:
            raise Refusal.NODE_NAME.error() from None
        partition.nodes = list(inventory.among(partition.bits))
        settings = replace(settings, node_sets="ALL" if changes["nodes"].upper() == "ALL" else None)
    if changes.get("default") and (former := inventory.default_partition):
        former.default = False
    for key, value in changes.items():
        if key in _FIELDS:
            setattr(partition, key, value)
    partition.settings = (
        _with_exclusive(settings, changes["exclusive"]) if "exclusive" in changes else settings
    )
    if changes.get("default_time", UNLIMITED + 1) <= partition.max_time:
        partition.default_time = changes["default_time"]


def _checked(
    cluster: SimulatedCluster, settings: PartitionSettings, changes: PartitionChanges
) -> PartitionSettings:
    """The settings as the controller shows them back."""
    site = cluster.site
    if changes.get("topology"):
        raise Refusal.TOPOLOGY.error()
    if settings.qos and site.accounting and settings.qos.lower() not in cluster.database.qos:
        raise Refusal.QOS.error()
    defaults = ",".join(f"{name}={number}" for name, number in read_job_defaults(settings.job_defaults))
    try:
        read_weights(settings.billing_weights or "", site)
    except ValueError:
        raise Refusal.BILLING_WEIGHTS.error() from None
    return replace(settings, job_defaults=defaults or None)


def _with_exclusive(settings: PartitionSettings, kind: Exclusive) -> PartitionSettings:
    sharing = settings.sharing if settings.sharing.jobs else Sharing()
    return replace(
        settings,
        sharing=Sharing(0) if kind in ("NODE", "TOPO") else sharing,
        exclusive_user=kind == "USER",
        exclusive_topo=kind == "TOPO",
    )
