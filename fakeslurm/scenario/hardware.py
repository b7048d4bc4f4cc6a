"""From a scenario's [cluster] to the site."""

import math
import re
from dataclasses import replace

from fakeslurm.releases import RELEASES
from fakeslurm.scenario.accounts import with_accounts
from fakeslurm.scenario.errors import shown
from fakeslurm.scenario.format import ClusterSettings, ScenarioFile
from fakeslurm.scenario.reading import Misread
from fakeslurm.scenario.resources import extra_tres_of, licenses_of, node_of
from fakeslurm.site.description import (
    DEFAULT_NODES,
    DEFAULT_PARTITIONS,
    NodeConfig,
    Outcome,
    PartitionConfig,
    Site,
)
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import UNLIMITED

MAX_NODES = 20_000
MAX_PARTITIONS = 1000
MAX_MEMBERSHIPS = 200_000  # the partitions' sizes, summed


def site_of(scenario: ScenarioFile) -> Site:
    """Raises ScenarioError if the nodes and partitions do not fit together."""
    settings = scenario.cluster
    nodes = _nodes(settings)
    site = Site(
        name=settings.name,
        release=RELEASES[settings.slurm_version],
        accounting=settings.accounting,
        extern_step=settings.extern_step,
        first_job_id=settings.first_job_id,
        min_job_age=0 if settings.min_job_age == math.inf else settings.min_job_age,
        lookup_delay=scenario.background.lookup_delay,
        allocation_unit=settings.allocation_unit,
        allocates_memory=settings.allocates_memory,
        one_task_per_core=settings.one_task_per_core,
        least_loaded_first=settings.least_loaded_first,
        licenses=licenses_of(settings),
        extra_tres=extra_tres_of(settings),
        nodes=tuple(nodes.values()),
        partitions=_partitions(settings, nodes),
        outcomes=tuple(Outcome(o.job_name, o.runtime, o.exit_code) for o in scenario.outcomes),
    )
    return with_accounts(site, settings)


def _nodes(settings: ClusterSettings) -> dict[str, NodeConfig]:
    nodes: dict[str, NodeConfig] = {}
    for index, group in enumerate(settings.nodes):
        path = f"cluster.nodes[{index}]"
        like = node_of(group, path)
        for name in _expand(group.names, f"{path}.names"):
            if name in nodes:
                raise Misread(f"{path}.names", f"the node {name} is named twice")
            if not re.fullmatch(r"[\w.-]{1,64}", name):
                raise Misread(f"{path}.names", f"{shown(name)} is not a host's name")
            nodes[name] = replace(like, name=name)
        if len(nodes) > MAX_NODES:
            raise Misread(f"{path}.names", f"a cluster can have at most {MAX_NODES} nodes")
    return nodes or {node.name: node for node in DEFAULT_NODES}


def _partitions(settings: ClusterSettings, nodes: dict[str, NodeConfig]) -> tuple[PartitionConfig, ...]:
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
        members = list(nodes) if each.nodes in (None, "ALL") else _expand(each.nodes or "", f"{path}.nodes")
        if (memberships := memberships + len(members)) > MAX_MEMBERSHIPS:
            raise Misread(
                f"{path}.nodes", f"the partitions' sizes add up to more than {MAX_MEMBERSHIPS} nodes"
            )
        if stranger := next((name for name in members if name not in nodes), None):
            known = hostlist.fold(nodes)
            raise Misread(f"{path}.nodes", f"unknown node {shown(stranger)}; the nodes are {shown(known)}")
        minutes = UNLIMITED if each.max_time in (None, math.inf) else math.ceil((each.max_time or 0) / 60)
        names = tuple(dict.fromkeys(members))
        partitions[each.name] = PartitionConfig(each.name, names, each.default, minutes)
    return tuple(partitions.values())


def _expand(text: str, path: str) -> list[str]:
    try:
        names = hostlist.expand(text)
    except ValueError as error:
        raise Misread(path, f"{str(error)[:200]}; a cluster can have at most {MAX_NODES} nodes") from None
    if not names:
        raise Misread(path, "names no node")
    if len(names) > MAX_NODES:
        raise Misread(path, f"a cluster can have at most {MAX_NODES} nodes")
    return names
