"""What a request needs of each node, what a node can offer it, and how the job is spread over its nodes."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from fakeslurm.model.records.nodes import Allocation, Node, Share
from fakeslurm.model.scheduling.sizing import requested_nodes
from fakeslurm.releases import Release, changes
from fakeslurm.site import gres_pools
from fakeslurm.site.description import Gres, NodeConfig, Site
from fakeslurm.vocabulary.job_request import JobRequest

MANY = sys.maxsize
FreeGres = Callable[[Node], Sequence[Gres]]


class Want(NamedTuple):
    """One generic resource, with all that was said about it."""

    kind: Gres  # its count means nothing
    per_job: int
    per_node: int
    per_task: int


class Offer(NamedTuple):
    node: Node
    cpus: int
    tasks: int
    amounts: tuple[int, ...] = ()  # of each want
    free: Sequence[Gres] = ()


class Demand:
    """Made from the fields of a request that are in `FIELDS`, so that equal requests can share one."""

    FIELDS = (
        "min_nodes", "max_nodes", "ntasks", "ntasks_per_node", "ntasks_per_gpu", "cpus_per_task", "min_cpus",
        "cpus_per_gpu", "memory_per_node", "memory_per_cpu", "memory_per_gpu", "gres_per_job",
        "gres_per_node", "gres_per_socket", "gres_per_task", "tmp_disk", "sockets_per_node",
        "cores_per_socket", "threads_per_core", "exclusive", "overcommit", "contiguous", "spread",
        "use_min_nodes", "required_nodes", "excluded_nodes", "task_nodes", "node_counts", "ntasks_per_socket",
    )  # fmt: skip

    def __init__(self, request: JobRequest, site: Site) -> None:
        self._memory_per_cpu = request.memory_per_cpu or site.default_memory_per_cpu
        self.request = request
        self.wants = _wants_of(request)
        self.per_task = request.cpus_per_task or 1
        self.least_tasks = 1 if request.overcommit else request.ntasks_per_node or 1
        self.least_cpus = max(self.least_tasks * self.per_task, request.min_cpus or 1)
        self.min_nodes = max(requested_nodes(request), 1)
        open_ended = any(want.per_job for want in self.wants) or request.spread
        self.max_nodes = request.max_nodes or request.ntasks or (MANY if open_ended else 0)
        self.max_nodes = max(min(self.max_nodes, request.ntasks or MANY), self.min_nodes)
        takes_most = (request.max_nodes or request.spread) and not request.use_min_nodes
        self.wished_nodes = self.max_nodes if takes_most else self.min_nodes
        self.ntasks = request.ntasks or 0
        # Whether any one offer will do.
        self.needs_one_node = (
            self.max_nodes == 1 and self.ntasks <= 1 and not (self.wants or request.node_counts)
        )
        self._spreads_tasks = request.spread and site.release.has(changes.SPREAD_JOB_DEALS_TASKS)
        self._heed_tasks_per_node(site.release)

    def _heed_tasks_per_node(self, release: Release) -> None:
        """The releases differ on what --ntasks-per-node means beside a smaller --ntasks."""
        request = self.request
        per_node = request.ntasks_per_node or 0
        is_maximum = bool(self.ntasks) and release.has(changes.TASKS_PER_NODE_IS_A_MAXIMUM)
        self._fills_nodes = bool(per_node) and not is_maximum
        self._reserved_tasks = per_node if release.has(changes.TASKS_PER_NODE_RESERVES_CPUS_AGAIN) else 0
        # A lone task gets only its own CPUs, though it needs a node with room for the others.
        self._is_lone = self.ntasks == 1 and per_node > 1
        self.never_starts = (
            self._is_lone
            and not (request.exclusive or request.overcommit)
            and release.has(changes.LONE_TASK_WAITS_FOR_TASKS_PER_NODE)
        )

    def complaint(self, node: NodeConfig) -> str | None:
        """What rules this kind of node out at a glance, in the words of the controller's remark."""
        request = self.request
        if (max(self.per_task, request.min_cpus or 1) if self._is_lone else self.least_cpus) > node.cpus:
            return "CPU count per node"
        if (request.memory_per_node or request.memory_per_cpu or 0) > node.memory:
            return "Memory specification"
        if request.tmp_disk:
            return "Temporary disk specification"
        if (request.sockets_per_node or 1) > node.cpus or request.cpus_per_socket > 1:  # a CPU is a socket
            return "Socket, core and/or thread specification"
        return None

    def offer(self, node: Node, free_gres: FreeGres, *, idle: bool) -> Offer | None:
        request, config = self.request, node.config
        cpus, memory = config.cpus, config.memory
        if not idle:
            if request.exclusive and node.used_cpus:
                return None
            cpus, memory = cpus - node.used_cpus, memory - node.used_memory
        if request.memory_per_node is not None:
            if (request.memory_per_node or config.memory) > memory:
                return None
        elif not request.memory_per_gpu:
            cpus = min(cpus, memory // self._memory_per_cpu)
            if request.exclusive and request.memory_per_cpu and cpus < config.cpus:
                return None
        if cpus < self.least_cpus or (request.ntasks_per_socket or 1) > 1:
            return None
        tasks = request.ntasks_per_node or (MANY if request.overcommit else cpus // self.per_task)
        if request.ntasks_per_node and not request.overcommit:
            cpus = self.least_cpus if not request.cpus_per_gpu else cpus
        if self.wants:
            return self._offer_with_gres(Offer(node, cpus, tasks, (), free_gres(node)), memory)
        return Offer(node, cpus, tasks, (), free_gres(node) if request.exclusive else ())

    def _offer_with_gres(self, offer: Offer, memory: int) -> Offer | None:
        request, tasks = self.request, offer.tasks
        amounts = []
        for want in self.wants:
            amount = gres_pools.count(offer.free, want.kind)
            if want.kind.name == "gpu":
                amount = min(amount, offer.cpus // request.cpus_per_gpu if request.cpus_per_gpu else MANY)
                amount = min(amount, memory // request.memory_per_gpu if request.memory_per_gpu else MANY)
            if amount < max(want.per_node, want.per_task * self.least_tasks, 1):
                return None
            amount = want.per_node or amount
            tasks = min(tasks, amount // want.per_task if want.per_task else MANY)
            tasks = min(tasks, amount * request.ntasks_per_gpu if request.ntasks_per_gpu else MANY)
            amounts.append(amount)
        return offer._replace(tasks=tasks, amounts=tuple(amounts))

    def enough(self, offers: Sequence[Offer], nodes: int) -> int | None:
        """How many of the first offers it takes, and at least `nodes`, to hold the job."""
        tasks = self.ntasks
        amounts = [want.per_job for want in self.wants]
        for count, offer in enumerate(offers, 1):
            tasks -= offer.tasks
            if amounts:
                amounts = [left - amount for left, amount in zip(amounts, offer.amounts, strict=True)]
            if count >= nodes and tasks <= 0 and (not amounts or max(amounts) <= 0):
                return count
        return None

    def divide(self, offers: Sequence[Offer]) -> Allocation:
        """Spread tasks and generic resources over the chosen nodes, which are in order."""
        if self.needs_one_node and len(offers) == 1 and not (self._fills_nodes or self.request.task_nodes):
            return (self._share(offers[0], 1, []),)  # the common case
        tasks = self._tasks_on(offers)
        columns = []
        for index, want in enumerate(self.wants):
            least = [max(want.per_node, want.per_task * count, 1) for count in tasks]
            columns.append(_fill(least, [offer.amounts[index] for offer in offers], want.per_job))
        return tuple(
            self._share(offer, tasks[row], [column[row] for column in columns])
            for row, offer in enumerate(offers)
        )

    def _tasks_on(self, offers: Sequence[Offer]) -> list[int]:
        request = self.request
        if request.task_nodes:
            named = Counter(request.task_nodes)
            return [named[offer.node.name] for offer in offers]
        room = [offer.tasks for offer in offers]
        if self._fills_nodes:
            return room
        is_even = request.exclusive or request.overcommit or request.ntasks_per_node or self._spreads_tasks
        deal = _deal if is_even else _fill
        return deal([1] * len(offers), room, self.ntasks)

    def _share(self, offer: Offer, tasks: int, amounts: list[int]) -> Share:
        request, config = self.request, offer.node.config
        gres = _pick_gres(self.wants, amounts, offer.free) if amounts else ()
        gpus = gres_pools.count_gpus(gres) if gres else 0
        cpus = (
            1 if request.overcommit or self._is_lone else max(tasks, self._reserved_tasks)
        ) * self.per_task
        cpus = max(cpus, (request.min_cpus or 0) // self.per_task * self.per_task)
        cpus = max(cpus, gpus * (request.cpus_per_gpu or 0))
        if request.exclusive:
            cpus, gres = config.cpus, tuple(offer.free)
        if request.memory_per_gpu:
            memory = gpus * request.memory_per_gpu
        elif request.memory_per_node is None:
            memory = min(cpus * self._memory_per_cpu, config.memory)
        else:
            memory = request.memory_per_node or config.memory
        return Share(offer.node, cpus, memory, tasks, gres)


def _wants_of(request: JobRequest) -> tuple[Want, ...]:
    scopes = (request.gres_per_job, request.gres_per_socket + request.gres_per_node, request.gres_per_task)
    counts = [{(gres.name, gres.type): gres.count for gres in scope} for scope in scopes]
    per_job, per_node, per_task = counts
    return tuple(
        Want(Gres(*key, 0), per_job.get(key, 0), per_node.get(key, 0), per_task.get(key, 0))
        for key in per_job | per_node | per_task
    )


def _fill(counts: list[int], limits: list[int], total: int) -> list[int]:
    """Raise the counts to `total`, filling each to its limit before going on to the next."""
    spare = total - sum(counts)
    for index, limit in enumerate(limits):
        extra = max(min(spare, limit - counts[index]), 0)
        counts[index] += extra
        spare -= extra
    return counts


def _deal(counts: list[int], limits: list[int], total: int) -> list[int]:
    """Raise the counts to `total` as evenly as the limits allow."""
    while (spare := total - sum(counts)) > 0:
        open_rows = [index for index, limit in enumerate(limits) if counts[index] < limit][:spare]
        for index in open_rows:
            counts[index] = min(counts[index] + spare // len(open_rows), limits[index])
    return counts


def _pick_gres(wants: Sequence[Want], amounts: list[int], free: Sequence[Gres]) -> tuple[Gres, ...]:
    pieces = (gres_pools.cut(free, want.kind, amount) for want, amount in zip(wants, amounts, strict=True))
    return tuple(chain.from_iterable(pieces))
