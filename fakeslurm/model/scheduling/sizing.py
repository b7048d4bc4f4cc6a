"""How large a request is before it has nodes: what ReqTRES and a pending job's counts show."""

from collections import Counter

from fakeslurm.site.description import Gres
from fakeslurm.site.gres_pools import count_gpus
from fakeslurm.vocabulary.job_request import JobRequest


def requested_nodes(request: JobRequest) -> int:
    return len(request.required_nodes) or 1 if request.min_nodes is None else request.min_nodes


def requested_tasks(request: JobRequest) -> int:
    return request.ntasks or requested_nodes(request) * (request.ntasks_per_node or 1)


def requested_cpus(request: JobRequest) -> int:
    return max(_cpus_for_tasks(request), request.min_total_cpus or 0)


def _cpus_for_tasks(request: JobRequest) -> int:
    nodes = requested_nodes(request)
    if request.overcommit:
        return nodes
    if (request.max_nodes or 0) > nodes > 0 and not request.ntasks:  # the tasks are not known yet
        return max(nodes * (request.ntasks_per_node or 0), request.cpus_per_task or 1)
    return requested_tasks(request) * (request.cpus_per_task or 1)


def requested_memory(request: JobRequest) -> int:
    """Megabytes in all."""
    if request.total_memory is not None:
        return request.total_memory
    if request.memory_per_gpu:
        return request.memory_per_gpu * requested_gpus(request)
    if request.memory_per_node is not None:
        return (request.memory_per_node or request.imposed.node_memory) * requested_nodes(request)
    return request.memory_per_cpu_or_default * requested_cpus(request)


def submitted_cpus_and_memory(request: JobRequest) -> tuple[int, int]:
    """As ReqTRES has them."""
    before = request.as_submitted
    return (before.cpus, before.memory) if before else (requested_cpus(request), requested_memory(request))


def least_cpus_per_node(request: JobRequest) -> int:
    tasks = 1 if request.overcommit or request.ntasks == 1 else request.ntasks_per_node or 1
    return max(request.min_cpus or 1, (request.cpus_per_task or 1) * tasks)


def requested_gres(request: JobRequest) -> list[Gres]:
    """Totals over the whole job."""
    nodes = requested_nodes(request)
    totals: Counter[tuple[str, str | None]] = Counter()
    for wanted, times in (
        (request.gres_per_job, 1),
        (request.gres_per_node, nodes),
        (request.gres_per_socket, nodes * (request.sockets_per_node or 1)),
        (request.gres_per_task, requested_tasks(request)),
    ):
        for gres in wanted:
            totals[gres.name, gres.type] = max(totals[gres.name, gres.type], gres.count * times)
    return [Gres(name, kind, count) for (name, kind), count in totals.items()]


def requested_gpus(request: JobRequest) -> int:
    return count_gpus(requested_gres(request))
