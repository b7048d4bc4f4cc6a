"""What a request needs of each node, what a node can offer it, and how the job is spread over its nodes."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from fakeslurm.model.records.nodes import Allocation, Node, Share
from fakeslurm.model.scheduling import affinity
from fakeslurm.model.scheduling.cores import CoreUse
from fakeslurm.model.scheduling.rooms import Room, free_gres
from fakeslurm.model.scheduling.sizing import requested_nodes
from fakeslurm.releases import Release, changes
from fakeslurm.site import gres_pools
from fakeslurm.site.description import Gres, NodeConfig, Site
from fakeslurm.vocabulary.job_request import JobRequest

MANY = sys.maxsize


class Want(NamedTuple):
    """One generic resource, with all that was said about it."""

    kind: Gres  # its count means nothing
    per_job: int
    per_node: int
    per_task: int
    per_socket: int


class Offer(NamedTuple):
    node: Node
    cpus: int  # that the job can use
    tasks: int
    use: CoreUse
    taken_cores: int
    amounts: tuple[int, ...] = ()  # of each want
    free: Sequence[Gres] = ()


class Demand:
    """Made from the fields of a request that are in `FIELDS`, so that equal requests can share one."""

    FIELDS = (
        "imposed",
        "min_nodes", "max_nodes", "ntasks", "ntasks_per_node", "ntasks_per_gpu", "cpus_per_task", "min_cpus",
        "cpus_per_gpu", "memory_per_node", "memory_per_cpu", "memory_per_gpu", "gres_per_job",
        "gres_per_node", "gres_per_socket", "gres_per_task", "tmp_disk", "sockets_per_node",
        "cores_per_socket", "threads_per_core", "exclusive", "overcommit", "contiguous", "spread",
        "use_min_nodes", "required_nodes", "excluded_nodes", "task_nodes", "node_counts", "ntasks_per_socket",
        "ntasks_per_core", "details.gres_flags",
    )  # fmt: skip

    def __init__(self, request: JobRequest, site: Site) -> None:
        self._memory_per_cpu = request.memory_per_cpu_or_default
        self.request = request
        self._site = site
        self._uses: dict[tuple[int, int, int], CoreUse] = {}
        self._takes_node = request.exclusive or site.allocation_unit == "node"
        self._enforces_binding = "enforce-binding" in request.details.gres_flags
        self.wants = _wants_of(request)
        self.per_task = request.cpus_per_task or 1
        self.least_tasks = 1 if request.overcommit else request.ntasks_per_node or 1
        self.least_cpus = max(self.least_tasks * self.per_task, request.min_cpus or 1)
        self.min_nodes = max(requested_nodes(request), 1)
        open_ended = any(want.per_job for want in self.wants) or request.spread
        self.max_nodes = request.max_nodes or request.ntasks or (MANY if open_ended else 0)
        self.max_nodes = max(
            min(self.max_nodes, request.ntasks or MANY, request.imposed.max_nodes or MANY), self.min_nodes
        )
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
        if request.tmp_disk > node.tmp_disk:
            return "Temporary disk specification"
        if (
            (request.sockets_per_node or 1) > node.sockets
            or (request.cores_per_socket or 1) > node.cores_per_socket
            or (request.threads_per_core or 1) > node.threads_per_core
        ):
            return "Socket, core and/or thread specification"
        return None

    def offer(self, node: Node, room: Room) -> Offer | None:
        request, config, memory = self.request, node.config, room.memory
        use = self._core_use(config)
        if not use.is_possible or (self._takes_node and not room.is_empty):
            return None
        cpus = use.usable(room.cpus)
        if not self._site.allocates_memory:
            memory = MANY
        elif request.memory_per_node is not None:
            if (request.memory_per_node or config.job_memory) > memory:
                return None
        elif self._memory_per_cpu and not request.memory_per_gpu:
            affordable = use.affordable(memory // self._memory_per_cpu)
            if self._takes_node and request.memory_per_cpu and affordable < cpus:
                return None
            cpus = min(cpus, affordable)
        if cpus < self.least_cpus:
            return None
        tasks = use.most_tasks(cpus, ~room.taken_cores)
        if tasks < self.least_tasks:
            return None
        tasks = request.ntasks_per_node or (MANY if request.overcommit else tasks)
        if request.ntasks_per_node and not request.overcommit:
            cpus = self.least_cpus if not request.cpus_per_gpu else cpus
        free = free_gres(node, room) if self.wants or request.exclusive else ()
        offer = Offer(node, cpus, tasks, use, room.taken_cores, (), free)
        return self._offer_with_gres(offer, memory) if self.wants else offer

    def _core_use(self, config: NodeConfig) -> CoreUse:
        kind = config.cpus, config.sockets, config.cores_per_socket
        if kind not in self._uses:
            self._uses[kind] = CoreUse(self.request, config, self._site)
        return self._uses[kind]

    def _offer_with_gres(self, offer: Offer, memory: int) -> Offer | None:
        request, tasks = self.request, offer.tasks
        amounts = []
        for want in self.wants:
            amount = gres_pools.count(offer.free, want.kind)
            if want.kind.name == "gpu":
                amount = min(amount, offer.cpus // request.cpus_per_gpu if request.cpus_per_gpu else MANY)
                amount = min(amount, memory // request.memory_per_gpu if request.memory_per_gpu else MANY)
            on_node = want.per_node or want.per_socket
            if want.kind.name == "gpu" and (sockets := affinity.sockets_of_gpus(offer.node.config.gres)):
                counts = affinity.count_by_socket(offer.free, want.kind, sockets)
                if want.per_socket:
                    if sum(n >= want.per_socket for n in counts.values()) < (request.sockets_per_node or 1):
                        return None
                    on_node = want.per_node or want.per_socket * (request.sockets_per_node or 1)
                if self._enforces_binding:
                    near = offer.use.on_sockets(
                        affinity.best_sockets(counts, on_node or want.per_job or amount)
                    )
                    cpus = min(offer.cpus, (near & ~offer.taken_cores).bit_count() * offer.use.threads)
                    if cpus < self.least_cpus:
                        return None
                    offer, tasks = offer._replace(cpus=cpus), min(tasks, cpus // self.per_task)
            if amount < max(on_node, want.per_task * self.least_tasks, 1):
                return None
            amount = on_node or amount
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
            most = [offer.amounts[index] for offer in offers]
            is_fixed = want.per_node or want.per_socket
            least = most if is_fixed else [max(want.per_task * count, 1) for count in tasks]
            columns.append(self._spread_gres(least, most, want.per_job))
        shares = [
            self._share(offer, tasks[row], [column[row] for column in columns])
            for row, offer in enumerate(offers)
        ]
        return self._with_tasks_dealt(shares, offers)

    def _spread_gres(self, least: list[int], most: list[int], total: int) -> list[int]:
        fills = len(most) > self.min_nodes or self._site.release.has(changes.JOB_GPUS_FILL_NODES)
        return (_fill if fills else _deal)(least, most, total)

    def _room_by_gpus(self, offers: Sequence[Offer]) -> list[int]:
        """Where GPUs are counted for the whole job, each node has its part of the tasks."""
        room = [offer.tasks for offer in offers]
        for index, want in enumerate(self.wants):
            if want.per_job and not want.per_task and self._site.release.has(changes.TASKS_FOLLOW_JOB_GPUS):
                gpus = self._spread_gres(
                    [1] * len(room), [offer.amounts[index] for offer in offers], want.per_job
                )
                return [
                    min(most, -(-self.ntasks * n // sum(gpus))) for most, n in zip(room, gpus, strict=True)
                ]
        return room

    def _with_tasks_dealt(self, shares: list[Share], offers: Sequence[Offer]) -> Allocation:
        """Where whole cores leave CPUs over, tasks are dealt afresh over all that the job has."""
        request = self.request
        is_rounded = self._site.allocation_unit == "socket" or any(offer.use.threads > 1 for offer in offers)
        is_bound = (
            request.task_nodes or request.ntasks_per_node or request.gres_per_task or request.overcommit
        )
        if not (is_rounded and self.ntasks) or is_bound:
            return tuple(shares)
        rooms = [
            max(min(share.usable_cpus // self.per_task, offer.tasks), share.tasks)
            for share, offer in zip(shares, offers, strict=True)
        ]
        counts = _deal([1] * len(shares), rooms, self.ntasks)
        return tuple(replace(share, tasks=count) for share, count in zip(shares, counts, strict=True))

    def _tasks_on(self, offers: Sequence[Offer]) -> list[int]:
        request = self.request
        if request.task_nodes:
            named = Counter(request.task_nodes)
            return [named[offer.node.name] for offer in offers]
        room = [offer.tasks for offer in offers]
        if self._fills_nodes:
            return room
        first = max(min((request.min_cpus or 1) // self.per_task, self.ntasks // len(offers)), 1)
        counts = [min(first, most) for most in room]
        if self._takes_node or request.overcommit or self._spreads_tasks:
            return _deal(counts, room, self.ntasks)
        if request.ntasks_per_node:  # evenly, but a core at a time
            step = min(offer.use.tasks_per_core for offer in offers)
            cores = _deal(counts.copy(), [-(-most // step) for most in room], -(-self.ntasks // step))
            return _fill(
                counts, [min(n * step, most) for n, most in zip(cores, room, strict=True)], self.ntasks
            )
        # Each node's first core is used up, and then the lightest nodes.
        first_cores = [min(offer.use.tasks_per_core, offer.tasks) for offer in offers]
        _fill(counts, first_cores, self.ntasks, reversed(range(len(offers))))
        lightest_first = sorted(range(len(offers)), key=lambda n: offers[n].node.weight)
        if self.wants:
            _fill(counts, self._room_by_gpus(offers), self.ntasks, lightest_first)
        return _fill(counts, room, self.ntasks, lightest_first)

    def _share(self, offer: Offer, tasks: int, amounts: list[int]) -> Share:
        request, config, use = self.request, offer.node.config, offer.use
        gpus = (
            sum(n for want, n in zip(self.wants, amounts, strict=True) if want.kind.name == "gpu")
            if amounts
            else 0
        )
        placed = 1 if request.overcommit or self._is_lone else max(tasks, self._reserved_tasks)
        cpus = max(placed * self.per_task, (request.min_cpus or 0) // self.per_task * self.per_task)
        if request.cpus_per_gpu:
            cpus = max(cpus, self._gpus_needing_cpus(offer, gpus) * request.cpus_per_gpu)
        near, free = self._near_gpus(offer, amounts) if gpus else ((), offer.free)
        if near and self._enforces_binding and self._site.release.has(changes.ENFORCED_BINDING_TAKES_SOCKETS):
            on_sockets = (use.on_sockets(near) & ~offer.taken_cores).bit_count() * use.threads
            cpus = max(cpus, min(on_sockets, offer.cpus) // self.per_task * self.per_task)
        gres = (
            tuple(offer.free)
            if request.exclusive
            else _pick_gres(self.wants, amounts, free)
            if amounts
            else ()
        )
        cores = use.every_core
        if not self._takes_node:
            cores = use.pick(
                use.cores_for(placed, cpus), placed, cores & ~offer.taken_cores, offer.cpus, near
            )
        charged = held = cores.bit_count() * use.width
        usable = use.usable(held)
        if use.counts_cpus and not self._takes_node:
            charged = usable = cpus
        if not self._site.allocates_memory:
            memory = 0
        elif request.memory_per_gpu:
            memory = gres_pools.count_gpus(gres) * request.memory_per_gpu
        elif request.memory_per_node is None:
            memory = min(usable * self._memory_per_cpu, config.job_memory)
        else:
            memory = request.memory_per_node or config.job_memory
        return Share(offer.node, charged, memory, tasks, gres, cores, charged - usable, held - charged)

    def _gpus_needing_cpus(self, offer: Offer, given: int) -> int:
        if not self._site.release.has(changes.CPUS_FOR_OFFERED_GPUS):
            return given
        offered = (
            min(amount, want.per_job - (self.min_nodes - 1))
            for want, amount in zip(self.wants, offer.amounts, strict=True)
            if want.kind.name == "gpu" and not want.per_task
        )
        return max(given, sum(offered))

    def _near_gpus(self, offer: Offer, amounts: list[int]) -> tuple[Sequence[int], Sequence[Gres]]:
        """The sockets that the job should be on for its GPUs, and the free GPUs with theirs in front."""
        if not (sockets := affinity.sockets_of_gpus(offer.node.config.gres)):
            return (), offer.free
        want, amount = next(
            each for each in zip(self.wants, amounts, strict=True) if each[0].kind.name == "gpu"
        )
        counts = affinity.count_by_socket(offer.free, want.kind, sockets)
        with_cores = offer.use.sockets_of(~offer.taken_cores)
        counts = Counter(
            {socket: min(n, want.per_socket or n) for socket, n in counts.items() if socket in with_cores}
        )
        near = affinity.best_sockets(counts, amount)
        return near, affinity.nearest_first(offer.free, sockets, near, want.per_socket)


def _wants_of(request: JobRequest) -> tuple[Want, ...]:
    scopes = (request.gres_per_job, request.gres_per_node, request.gres_per_task, request.gres_per_socket)
    counts = [{(gres.name, gres.type): gres.count for gres in scope} for scope in scopes]
    return tuple(
        Want(Gres(*key, 0), *(scope.get(key, 0) for scope in counts)) for key in dict.fromkeys(chain(*counts))
    )


def _fill(counts: list[int], limits: list[int], total: int, order: Iterable[int] | None = None) -> list[int]:
    """Raise the counts to `total`, filling each to its limit before going on to the next."""
    spare = total - sum(counts)
    for index in range(len(counts)) if order is None else order:
        extra = max(min(spare, limits[index] - counts[index]), 0)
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
    return tuple(replace(gres, indices=tuple(sorted(gres.indices))) for gres in chain(*pieces))
