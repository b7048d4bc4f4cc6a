"""Which generic resources and licences accounting counts: those that AccountingStorageTRES names."""

from collections import Counter
from collections.abc import Iterable

from fakeslurm.site.description import Gres, NodeConfig, Site

Amounts = tuple[tuple[str, int], ...]  # such as ("gres/gpu:a100", 2)


def tracked_amounts(site: Site, gres: Iterable[Gres], licenses: Iterable[tuple[str, int]] = ()) -> Amounts:
    """In the controller's order. A typed resource also counts under its bare name."""
    totals: Counter[str] = Counter()
    for each in gres:
        totals[f"gres/{each.name}"] += each.count
        if each.type:
            totals[f"gres/{each.name}:{each.type}"] += each.count
    for name, count in licenses:
        totals[f"license/{name}"] += count
    tracked = site.tracked_resources
    return tuple(sorted((name.lower(), n) for name, n in totals.items() if n and name.lower() in tracked))


def total_amounts(site: Site, nodes: Iterable[NodeConfig]) -> dict[str, int]:
    """What these nodes have of each tracked resource, by name."""
    totals = dict.fromkeys(sorted(site.tracked_resources), 0)
    for node in nodes:
        own = {"billing": node.cpus, "cpu": node.cpus, "mem": node.memory, "node": 1}
        own |= tracked_amounts(site, node.gres)
        totals = {name: total + own.get(name, 0) for name, total in totals.items()}
    return totals
