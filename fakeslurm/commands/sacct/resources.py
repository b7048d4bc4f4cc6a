"""The trackable resources (TRES) that a job asked for, and that a job or step was given."""

from collections import Counter

from fakeslurm.commands.sacct.lines import Line
from fakeslurm.model.config import DEFAULT_MEMORY_PER_CPU


def requested(line: Line) -> dict[str, int]:
    """The least that could satisfy the request, before any node has been chosen."""
    request = line.request
    nodes = max(request.min_nodes or 1, len(request.required_nodes))
    tasks = request.ntasks or nodes * (request.ntasks_per_node or 1)
    gpus = sum(
        gres.count * times
        for group, times in (
            (request.gres_per_job, 1),
            (request.gres_per_node, nodes),
            (request.gres_per_task, tasks),
        )
        for gres in group
        if gres.name == "gpu"
    )
    cpus = nodes if request.overcommit else max(tasks, nodes) * (request.cpus_per_task or 1)
    if request.cpus_per_gpu and not line.view.old:
        cpus = max(cpus, gpus * request.cpus_per_gpu)
    if request.memory_per_node is not None:
        first = next(iter(line.view.call.cluster.inventory.nodes.values()))
        memory = nodes * (request.memory_per_node or first.config.memory)
    elif request.memory_per_gpu:
        memory = gpus * request.memory_per_gpu
    else:
        memory = cpus * (request.memory_per_cpu or DEFAULT_MEMORY_PER_CPU)
    return {"billing": cpus, "cpu": cpus, "gres/gpu": gpus, "mem": memory, "node": nodes}


def allocated(line: Line) -> dict[str, int]:
    counts = Counter(node=len(line.allocation))
    for share in line.allocation:
        counts["cpu"] += share.cpus
        counts["mem"] += share.memory
        counts["gres/gpu"] += sum(gres.count for gres in share.gres if gres.name == "gpu")
    if not line.step or line.step.id == "extern":
        counts["billing"] = counts["cpu"]
    return counts


def format_resources(line: Line, counts: dict[str, int]) -> str:
    shown = ((name, count) for name, count in sorted(counts.items()) if count)
    return ",".join(f"{name}={line.view.size(count) if name == 'mem' else count}" for name, count in shown)
