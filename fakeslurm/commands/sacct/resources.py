"""The trackable resources (TRES) that a job asked for, and that a job or step was given."""

from collections import Counter

from msgspec.structs import replace

from fakeslurm.commands.sacct.lines import Line
from fakeslurm.model.scheduling import sizing
from fakeslurm.site.gres_pools import count_gpus


def requested(line: Line) -> dict[str, int]:
    """The least that could satisfy the request, before any node has been chosen."""
    request = line.request
    if request.cpus_per_gpu and line.view.old:
        request = replace(request, cpus_per_gpu=None)
    cpus = sizing.requested_cpus(request)
    return {
        "billing": cpus,
        "cpu": cpus,
        "gres/gpu": sizing.requested_gpus(request),
        "mem": sizing.requested_memory(request, _node_memory(line), line.view.call.site),
        "node": sizing.requested_nodes(request),
    }


def _node_memory(line: Line) -> int:
    partition = line.view.call.cluster.inventory.partitions.get(line.row.partition.partition(",")[0])
    return partition.nodes[0].config.memory if partition and partition.nodes else 0


def allocated(line: Line) -> dict[str, int]:
    counts = Counter(node=len(line.allocation))
    for share in line.allocation:
        counts["cpu"] += share.cpus
        counts["mem"] += share.memory
        counts["gres/gpu"] += count_gpus(share.gres)
    if not line.step or line.step.id == "extern":
        counts["billing"] = counts["cpu"]
    return counts


def format_resources(line: Line, counts: dict[str, int]) -> str:
    shown = ((name, count) for name, count in sorted(counts.items()) if count)
    return ",".join(f"{name}={line.view.size(count) if name == 'mem' else count}" for name, count in shown)
