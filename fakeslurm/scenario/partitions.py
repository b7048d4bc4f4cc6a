"""From a scenario's partitions to the site's."""

import math
import re
from collections.abc import Collection

from fakeslurm.scenario.errors import shown, unknown
from fakeslurm.scenario.format import ClusterSettings
from fakeslurm.scenario.node_lists import known_nodes
from fakeslurm.scenario.partition_tables import Partition
from fakeslurm.scenario.reading import Misread
from fakeslurm.site.billing import read_weights
from fakeslurm.site.description import DEFAULT_PARTITIONS, PartitionConfig, Site
from fakeslurm.site.partition_settings import SHARING, Memory, PartitionSettings, Sharing
from fakeslurm.syntax.bindings import parse_binding
from fakeslurm.syntax.durations import UNLIMITED

MAX_PARTITIONS = 1000
MAX_MEMBERSHIPS = 200_000  # the partitions' sizes, summed


def partitions_of(settings: ClusterSettings, nodes: Collection[str]) -> tuple[PartitionConfig, ...]:
    if not settings.partitions:
        whole = PartitionConfig("batch", tuple(nodes), default=True)
        return (whole,) if settings.nodes else DEFAULT_PARTITIONS
    if len(settings.partitions) > MAX_PARTITIONS:
        raise Misread("cluster.partitions", f"a cluster can have at most {MAX_PARTITIONS} partitions")
    partitions: dict[str, PartitionConfig] = {}
    memberships = 0
    for index, each in enumerate(settings.partitions):
        path = f"cluster.partitions[{index}]"
        if each.name in partitions:
            raise Misread(f"{path}.name", f"there is already a partition {each.name}")
        if each.default and any(other.default for other in partitions.values()):
            raise Misread(f"{path}.default", "only one partition can be the default")
        members = [] if each.nodes == "" else known_nodes(each.nodes or "ALL", nodes, f"{path}.nodes")
        if (memberships := memberships + len(members)) > MAX_MEMBERSHIPS:
            raise Misread(
                f"{path}.nodes", f"the partitions' sizes add up to more than {MAX_MEMBERSHIPS} nodes"
            )
        max_time = UNLIMITED if each.max_time is None else minutes(each.max_time)
        default_time = None if each.default_time is None else minutes(each.default_time)
        partitions[each.name] = PartitionConfig(
            each.name,
            tuple(dict.fromkeys(members)),
            each.default,
            max_time,
            default_time=default_time if (default_time or 0) <= max_time else None,  # as Slurm does
            state=each.state.upper(),
            min_nodes=each.min_nodes,
            max_nodes=each.max_nodes,
            settings=_settings(each, path),
        )
    return tuple(partitions.values())


def remarks_on_partitions(settings: ClusterSettings) -> list[str]:
    """A real site may have an alternate that is gone, and must still be readable."""
    names = dict.fromkeys(each.name for each in settings.partitions)
    return [
        f"the alternate of the partition {each.name}: {unknown('partition', each.alternate, names)}"
        for each in settings.partitions
        if each.alternate and each.alternate not in names
    ]


def check_billing(site: Site) -> None:
    for index, partition in enumerate(site.partitions):
        try:
            read_weights(partition.settings.billing_weights or "", site)
        except ValueError as error:
            problem = f"{shown(str(error))} is not the weight of a tracked resource, such as mem=0.25G"
            raise Misread(f"cluster.partitions[{index}].billing_weights", problem) from None


def minutes(seconds: float) -> int:
    return UNLIMITED if seconds == math.inf else math.ceil(seconds / 60)


def memory_of(table: ClusterSettings | Partition, kind: str, path: str) -> Memory | None:
    """The `default` or the `max`. As in slurm.conf, 0 is none."""
    per_cpu, per_node = (getattr(table, f"{kind}_memory_per_{each}") for each in ("cpu", "node"))
    if per_cpu and per_node:
        raise Misread(f"{path}.{kind}_memory_per_node", f"cannot be given with {kind}_memory_per_cpu")
    return Memory(per_cpu, "CPU") if per_cpu else Memory(per_node, "Node") if per_node else None


def job_defaults_of(table: ClusterSettings | Partition) -> str | None:
    values = {"DefCpuPerGPU": table.default_cpus_per_gpu, "DefMemPerGPU": table.default_memory_per_gpu}
    return ",".join(f"{name}={value}" for name, value in values.items() if value) or None


def _settings(table: Partition, path: str) -> PartitionSettings:
    return PartitionSettings(
        allow_groups=table.allow_groups,
        allow_accounts=table.allow_accounts,
        deny_accounts=table.deny_accounts,
        allow_qos=table.allow_qos,
        deny_qos=table.deny_qos,
        alloc_nodes=table.alloc_nodes,
        root_only=table.root_only,
        disable_root_jobs=table.disable_root_jobs,
        needs_reservation=table.needs_reservation,
        hidden=table.hidden,
        sharing=_sharing(table.oversubscribe, f"{path}.oversubscribe"),
        exclusive_user=table.exclusive_user,
        exclusive_topo=table.exclusive_topo,
        least_loaded_first=table.least_loaded_first,
        max_cpus_per_node=table.max_cpus_per_node,
        max_cpus_per_socket=table.max_cpus_per_socket,
        default_memory=memory_of(table, "default", path),
        max_memory=memory_of(table, "max", path),
        cpu_bind=_binding(table.cpu_bind or "", f"{path}.cpu_bind"),
        job_defaults=job_defaults_of(table),
        node_sets=",".join(table.node_sets) or None,
        select_parameters=",".join(table.select_parameters).upper() or None,
        priority_job_factor=table.priority_job_factor,
        priority_tier=table.priority_tier,
        preempt_mode=",".join(table.preempt_mode).upper() or "OFF",
        grace_time=int(min(table.grace_time, UNLIMITED)),
        over_time_limit=None if table.over_time_limit is None else minutes(table.over_time_limit),
        alternate=table.alternate,
        qos=table.qos,
        billing_weights="".join(table.billing_weights.split()) or None,
    )


def _binding(text: str, path: str) -> str | None:
    try:
        return parse_binding(text) or None
    except ValueError as error:
        raise Misread(path, f"{shown(text)} {error}") from None


def _sharing(text: str, path: str) -> Sharing:
    word, colon, count = text.strip().upper().partition(":")
    usual = SHARING.get(word)
    if not usual or (colon and not (usual.jobs > 1 and re.fullmatch("[0-9]{1,4}", count))):
        raise Misread(path, f"{shown(text)} is not no, exclusive, yes, force, or such as force:2")
    return usual._replace(jobs=max(int(count), 1)) if colon else usual
