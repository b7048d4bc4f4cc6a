"""Which generic resources and licences accounting counts: those that AccountingStorageTRES names."""

from collections import Counter
from collections.abc import Iterable

from fakeslurm.site.billing import billing
from fakeslurm.site.description import Gres, License, NodeConfig, Site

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


def by_name(cpus: int, memory: int, nodes: int, others: Amounts) -> dict[str, int]:
    return {"cpu": cpus, "mem": memory, "node": nodes, **dict(others)}


def node_amounts(site: Site, node: NodeConfig) -> dict[str, int]:
    """By name. Its billing is the highest that the weights of one of its partitions gave at the start."""
    amounts = by_name(node.cpus, node.memory, 1, tracked_amounts(site, node.gres))
    costs = (billing(weights, site, amounts) for weights in site.billing_weights_by_node.get(node.name, ()))
    return amounts | {"billing": max(costs, default=node.cpus)}


def total_amounts(
    site: Site, nodes: Iterable[NodeConfig], licenses: Iterable[License] = ()
) -> dict[str, int]:
    """What there is of each tracked resource, by name."""
    totals = Counter(dict(tracked_amounts(site, (), licenses)))
    for node in nodes:
        totals.update(node_amounts(site, node))
    return {name: totals[name] for name in sorted(site.tracked_resources)}
