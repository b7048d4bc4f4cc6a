"""Choosing nodes for a request, and spreading its tasks over them."""

from fakeslurm.model.config import DEFAULT_MEMORY_PER_CPU
from fakeslurm.model.nodes import Allocation, Inventory, Node, Share
from fakeslurm.model.request import JobRequest


def fits_when_idle(inventory: Inventory, request: JobRequest, bits: int) -> bool:
    return place(inventory, request, bits, idle=True) is not None


def place(inventory: Inventory, request: JobRequest, bits: int, *, idle: bool = False) -> Allocation | None:
    """An allocation among the nodes in `bits`; with `idle`, as if nothing ran on them."""
    required = inventory.bits_of(request.required_nodes)
    bits &= ~inventory.bits_of(request.excluded_nodes)
    if not idle:
        bits &= inventory.with_free_cpus
    if required & ~bits:
        return None
    min_nodes = max(request.min_nodes or 1, required.bit_count())
    ntasks = request.ntasks or min_nodes * (request.ntasks_per_node or 1)
    max_nodes = max(request.max_nodes or ntasks, min_nodes)

    chosen: list[tuple[Node, int]] = []
    room = 0
    for group in required, bits & ~required:
        for node in inventory.among(group):
            if len(chosen) >= min_nodes and room >= ntasks:
                break
            if tasks := _room_for_tasks(node, request, idle):
                chosen.append((node, tasks))
                room += tasks
                if len(chosen) > max_nodes:
                    smallest = min(reversed(chosen), key=lambda pair: (pair[0].bit & required, pair[1]))
                    chosen.remove(smallest)
                    room -= smallest[1]
            elif group == required:
                return None
    if len(chosen) < min_nodes or room < ntasks:
        return None

    # Each node gets one task, and the rest fill the nodes in order.
    spare = max(ntasks - len(chosen), 0)
    shares = []
    for node, tasks in sorted(chosen, key=lambda pair: pair[0].bit):
        extra = min(spare, tasks - 1)
        spare -= extra
        shares.append(_share(node, request, 1 + extra))
    return tuple(shares)


def _room_for_tasks(node: Node, request: JobRequest, idle: bool) -> int:
    cpus, memory = (node.config.cpus, node.config.memory) if idle else (node.free_cpus, node.free_memory)
    if request.exclusive and cpus < node.config.cpus:
        return 0
    if request.memory_per_node is None:
        cpus = min(cpus, memory // (request.memory_per_cpu or DEFAULT_MEMORY_PER_CPU))
    elif (request.memory_per_node or node.config.memory) > memory:
        return 0
    tasks = cpus // (request.cpus_per_task or 1)
    if request.overcommit and tasks:
        tasks = request.ntasks_per_node or request.ntasks or 1
    if request.ntasks_per_node:
        return request.ntasks_per_node if tasks >= request.ntasks_per_node else 0
    return tasks


def _share(node: Node, request: JobRequest, tasks: int) -> Share:
    cpus = (1 if request.overcommit else tasks) * (request.cpus_per_task or 1)
    if request.exclusive:
        cpus = node.config.cpus
    if request.memory_per_node is None:
        memory = min(cpus * (request.memory_per_cpu or DEFAULT_MEMORY_PER_CPU), node.config.memory)
    else:
        memory = request.memory_per_node or node.config.memory
    return Share(node, cpus, memory, tasks)
