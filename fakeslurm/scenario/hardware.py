"""From a scenario's [cluster] to the site."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache

from msgspec.structs import replace

from fakeslurm.releases import RELEASES
from fakeslurm.scenario.accounts import with_accounts
from fakeslurm.scenario.errors import shown
from fakeslurm.scenario.format import Nodes, ScenarioFile
from fakeslurm.scenario.node_lists import MAX_NODES, expand
from fakeslurm.scenario.partitions import check_billing, partitions_of
from fakeslurm.scenario.reading import Misread
from fakeslurm.scenario.resources import extra_tres_of, licenses_of, node_of
from fakeslurm.scenario.settings import with_settings
from fakeslurm.site.description import DEFAULT_NODES, NodeConfig, Outcome, Site


def site_of(scenario: ScenarioFile) -> Site:
    """Raises ScenarioError if the nodes and partitions do not fit together."""
    settings = scenario.cluster
    nodes = _nodes(settings.nodes)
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
        partitions=partitions_of(settings, nodes),
        outcomes=tuple(Outcome(o.job_name, o.runtime, o.exit_code) for o in scenario.outcomes),
    )
    check_billing(site)
    return with_accounts(with_settings(site, settings, nodes), settings)


@lru_cache(maxsize=2)  # each scenario on one site has the same
def _nodes(groups: tuple[Nodes, ...]) -> Mapping[str, NodeConfig]:
    nodes: dict[str, NodeConfig] = {}
    for index, group in enumerate(groups):
        path = f"cluster.nodes[{index}]"
        like = node_of(group, path)
        for name in expand(group.names, f"{path}.names"):
            if name in nodes:
                raise Misread(f"{path}.names", f"the node {name} is named twice")
            if not re.fullmatch(r"[\w.-]{1,64}", name):
                raise Misread(f"{path}.names", f"{shown(name)} is not a host's name")
            nodes[name] = replace(like, name=name)
        if len(nodes) > MAX_NODES:
            raise Misread(f"{path}.names", f"a cluster can have at most {MAX_NODES} nodes")
    return nodes or {node.name: node for node in DEFAULT_NODES}
