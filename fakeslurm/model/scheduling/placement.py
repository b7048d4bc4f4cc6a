"""Choosing nodes for a request.

Like Slurm without a topology, it prefers the smallest run of neighbouring nodes that can hold the job, and
for a job on one node the fullest node. Light nodes come before heavy ones. Unlike Slurm, it compares only the
first few nodes that have room.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import accumulate, islice
from operator import attrgetter

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation, Inventory, Node, Partition
from fakeslurm.model.scheduling import rooms
from fakeslurm.model.scheduling.demand import Demand, Offer
from fakeslurm.model.scheduling.rooms import Room, View
from fakeslurm.site.description import Site
from fakeslurm.syntax.features import Constraint, parse_constraint
from fakeslurm.vocabulary.job_request import JobRequest

NODES_COMPARED = 8
REMEMBERED = 256

shape_of = attrgetter(*Demand.FIELDS)
_hardware_of = attrgetter(
    "cpus", "sockets", "cores_per_socket", "threads_per_core", "memory", "system_memory", "tmp_disk", "gres"
)
_cpus_of = attrgetter("cpus")
_UNCONSTRAINED = Constraint()


class _Search:
    """What is known of one shape of request."""

    def __init__(self, demand: Demand, suitable: int, named: int) -> None:
        self.demand = demand
        self.suitable = suitable
        self.named = named
        self.exhausted = 0  # nodes that had nothing to offer, and have got nothing back since
        self.idle_offers: dict[Node, Offer | None] = {}
        self.fits: dict[tuple[int, Constraint], bool] = {}


class Placement:
    def __init__(self, site: Site, inventory: Inventory, jobs: Mapping[int, Job]) -> None:
        self._site = site
        self._inventory = inventory
        self._jobs = jobs
        self.survey()

    def survey(self) -> None:
        """Group the nodes that are alike. Call again after changing a node's resources or weight."""
        self._searches: dict[object, _Search] = {}
        self._with_exhausted: set[_Search] = set()
        self._failures: set[object] = set()  # tries that must fail again until a node gets something back
        alike: Counter[object] = Counter()
        by_weight: Counter[int] = Counter()
        for node in self._inventory.nodes.values():
            alike[_hardware_of(node.config)] += node.bit
            by_weight[node.weight] += node.bit
        self._kinds = [(next(self._inventory.among(bits)), bits) for bits in alike.values()]
        self._by_weight = [by_weight[weight] for weight in sorted(by_weight)]
        self._lightest_first = list(accumulate(self._by_weight))
        self._constraints_by_text: dict[str, Constraint] = {}

    def constraint(self, text: str | None) -> Constraint:
        """Raises ValueError if it is not valid on this cluster."""
        if not text:
            return _UNCONSTRAINED
        if text not in self._constraints_by_text:
            if len(self._constraints_by_text) > REMEMBERED:
                self._constraints_by_text.clear()
            self._constraints_by_text[text] = parse_constraint(text, self._nodes_with)
        return self._constraints_by_text[text]

    def _nodes_with(self, feature: str) -> int:
        return sum(node.bit for node in self._inventory.nodes.values() if feature in node.features)

    def complaint(self, request: JobRequest, bits: int) -> str | None:
        """What rules out every one of these nodes at a glance, if anything does."""
        demand = self._search_for(request).demand
        complaints = [demand.complaint(node.config) for node, alike in self._kinds if alike & bits]
        return complaints[-1] if complaints and all(complaints) else None

    def demand(self, request: JobRequest) -> Demand:
        return self._search_for(request).demand

    def fits_when_idle(self, request: JobRequest, bits: int) -> bool:
        """Whether the job could run on these nodes with the features that it would rather have."""
        search = self._search_for(request)
        for constraint in islice(self._constraints(request), 1):
            if (bits, constraint) not in search.fits:
                if len(search.fits) > REMEMBERED:
                    search.fits.clear()
                search.fits[bits, constraint] = bool(self._choose(search, bits, constraint, rooms.when_idle))
            return search.fits[bits, constraint]
        return False

    def fits_partition(self, request: JobRequest, partition: Partition) -> bool:
        """Whether the job could run there if it were idle, within its MaxCPUsPerNode."""
        fits, cap = self.fits_when_idle(request, partition.bits), partition.settings.max_cpus_per_node
        if not fits or cap is None or self.demand(request).never_starts:
            return fits
        return bool(
            self.place_as_seen(request, partition.bits, lambda node: rooms.capped(rooms.idle_room(node), cap))
        )

    def place(self, request: JobRequest, bits: int, partition: Partition) -> Allocation | None:
        """An allocation among the nodes in `bits`, as they are now."""
        free, view = bits & self._inventory.with_free_cpus, rooms.at_present
        settings = partition.settings
        if not free and settings.sharing.jobs <= 1:
            return None
        self._note_relief()
        if settings.max_cpus_per_node is not None:
            view = partial(self._within_cap, partition)
        spreads = settings.least_loaded_first or self._site.least_loaded_first
        allocation = self.place_as_seen(request, free, view, spreads=spreads)
        if not allocation and settings.sharing.jobs > 1 and _shares_cpus(request, partition):
            return self.place_as_seen(request, bits, partial(self._when_shared, partition), spreads=True)
        return allocation

    def place_as_seen(
        self, request: JobRequest, bits: int, view: View, *, spreads: bool = False
    ) -> Allocation | None:
        """With `spreads`, the least loaded nodes are taken, and not the fullest."""
        if not bits:
            return None
        search = self._search_for(request)
        if search.demand.never_starts and view is not rooms.when_idle:
            return None
        attempt = (
            (search, bits, request.constraint, request.prefer, spreads) if view is rooms.at_present else None
        )
        if attempt in self._failures:
            return None
        for constraint in self._constraints(request):
            for light in self._lightest_first:
                if offers := self._choose(search, bits & light, constraint, view, spreads):
                    return search.demand.divide(sorted(offers, key=lambda offer: offer.node.bit))
        if attempt and len(self._failures) < REMEMBERED:
            self._failures.add(attempt)
        return None

    def _within_cap(self, partition: Partition, node: Node) -> Room:
        """MaxCPUsPerNode counts only the partition's own jobs."""
        room = rooms.at_present(node) or rooms.idle_room(node)
        own = (
            share for job_id, share in node.shares.items() if self._jobs[job_id].partition == partition.name
        )
        left = (partition.settings.max_cpus_per_node or 0) - sum(share.held_cpus for share in own)
        return rooms.capped(room, left)

    def _when_shared(self, partition: Partition, node: Node) -> Room | None:
        """Under OverSubscribe a node's CPUs are given out several times over, if all its jobs agree."""
        room, cpus = rooms.at_present(node), node.config.cpus
        jobs = map(self._jobs.__getitem__, node.shares)
        if room and all(
            job.partition == partition.name and _shares_cpus(job.request, partition) for job in jobs
        ):
            left = cpus * partition.settings.sharing.jobs - node.used_cpus
            return room._replace(cpus=min(cpus, left), taken_cores=0)
        return room

    def _note_relief(self) -> None:
        relieved, self._inventory.relieved = self._inventory.relieved, 0
        if relieved:
            self._failures.clear()
        if relieved and self._with_exhausted:
            for search in self._with_exhausted:
                search.exhausted &= ~relieved
            self._with_exhausted = {search for search in self._with_exhausted if search.exhausted}

    def _constraints(self, request: JobRequest) -> Iterator[Constraint]:
        for text in (request.prefer, request.constraint) if request.prefer else (request.constraint,):
            try:
                yield self.constraint(text)
            except ValueError:  # the last node with a feature has lost it since
                continue

    def _search_for(self, request: JobRequest) -> _Search:
        shape = shape_of(request)
        if search := self._searches.get(shape):
            return search
        if len(self._searches) > REMEMBERED:
            self._searches.clear()
            self._with_exhausted.clear()
        demand = Demand(request, self._site)
        suitable = sum(
            bits
            for node, bits in self._kinds
            if not demand.complaint(node.config) and demand.offer(node, rooms.idle_room(node))
        )
        suitable &= ~self._inventory.bits_of(request.excluded_nodes)
        named = self._inventory.bits_of(request.required_nodes)
        if named.bit_count() > demand.max_nodes:  # more are named than wanted, so any of them will do
            suitable, named = suitable & named, 0
        search = self._searches[shape] = _Search(demand, suitable, named)
        return search

    def _choose(
        self, search: _Search, bits: int, constraint: Constraint, view: View, spreads: bool = False
    ) -> list[Offer] | None:
        demand = search.demand
        for choice in constraint.choices:
            usable = bits & search.suitable & choice
            required = search.named
            for members, count in constraint.quotas:
                required |= self._meet_quota(search, usable & members, required & members, count, view)
            fixed = list(self._offers(search, required & usable, view)) if required else []
            if required < 0 or len(fixed) < required.bit_count():
                continue
            others = self._offers(search, usable & ~required, view)
            if spreads and not demand.request.contiguous:
                ranked = sorted(
                    others,
                    key=lambda offer: (offer.node.weight, offer.node.used_cpus / offer.node.config.cpus),
                )
                if chosen := _select(demand, fixed, ranked, in_order=True):
                    return chosen
                others = iter(ranked)
            pool = list(islice(others, max(min(demand.wished_nodes, usable.bit_count()), NODES_COMPARED)))
            while not (chosen := _select(demand, fixed, pool)) and (more := list(islice(others, len(pool)))):
                pool += more
            if chosen:
                return chosen
        return None

    def _meet_quota(self, search: _Search, usable: int, had: int, count: int, view: View) -> int:
        """The further nodes that it takes, or -1."""
        lacking = max(count - had.bit_count(), 0)
        found = [offer.node.bit for offer in islice(self._offers(search, usable & ~had, view), lacking)]
        return sum(found) if len(found) == lacking else -1

    def _offers(self, search: _Search, bits: int, view: View) -> Iterator[Offer]:
        """From the lightest nodes first."""
        is_now = view is rooms.at_present
        for alike in self._by_weight:
            for node in self._inventory.among(bits & alike & ~search.exhausted if is_now else bits & alike):
                if room := view(node):
                    offer = search.demand.offer(node, room)
                else:
                    if node not in search.idle_offers:
                        search.idle_offers[node] = search.demand.offer(node, rooms.idle_room(node))
                    offer = search.idle_offers[node]
                if offer:
                    yield offer
                elif is_now:
                    search.exhausted |= node.bit
                    self._with_exhausted.add(search)


def _shares_cpus(request: JobRequest, partition: Partition) -> bool:
    return partition.settings.sharing.is_forced or (request.details.oversubscribe and not request.exclusive)


def _select(
    demand: Demand, fixed: list[Offer], pool: list[Offer], *, in_order: bool = False
) -> list[Offer] | None:
    """The fixed offers and as few of the others as hold the job."""
    request = demand.request
    if (
        demand.needs_one_node and not fixed and not in_order
    ):  # the common case: the fullest node of the smallest run
        return [min(min(_runs(pool), key=_cpus), key=_cpus_of)] if pool else None
    nodes = max(min(demand.wished_nodes, len(fixed) + len(pool)), demand.min_nodes, len(fixed))
    nodes = max((count for count in request.node_counts if count <= nodes), default=nodes)
    most = demand.max_nodes if request.max_nodes else max(demand.max_nodes, len(fixed))
    for order in [pool] if in_order else _orders(demand, fixed, pool, nodes):
        count = demand.enough(fixed + order, nodes)
        if count and count <= most and (not request.node_counts or count in request.node_counts):
            return (fixed + order)[:count]
    return None


def _orders(demand: Demand, fixed: list[Offer], pool: list[Offer], nodes: int) -> Iterator[list[Offer]]:
    """Orders in which to take the pool's offers, from the best to the last resort."""
    if pool and pool[0].node.weight < pool[-1].node.weight:
        if not demand.request.contiguous:
            yield pool
        pool = sorted(pool, key=lambda offer: offer.node.bit)
    runs = _runs(pool)
    if demand.request.contiguous and fixed:
        held = sum(offer.node.bit for offer in fixed)
        upwards = [offer for run in runs if run[0].node.bit >> 1 & held for offer in run]
        downwards = [offer for run in runs if run[-1].node.bit << 1 & held for offer in reversed(run)]
        yield upwards + [offer for offer in downwards if offer not in upwards]
        return
    if sufficient := [run for run in runs if demand.enough(fixed + run, nodes)]:
        run = min(sufficient, key=_cpus) if len(sufficient) > 1 else sufficient[0]
        if nodes <= len(fixed) + 1:
            fullest_first = sorted(run, key=_cpus_of)
            yield from ([offer] for offer in fullest_first)
        yield run
    if not demand.request.contiguous:
        yield [offer for run in sorted(runs, key=_cpus, reverse=True) for offer in run]
        yield sorted(pool, key=lambda offer: (offer.amounts, offer.tasks), reverse=True)


def _runs(offers: list[Offer]) -> list[list[Offer]]:
    runs: list[list[Offer]] = []
    following = 0
    for offer in offers:
        if offer.node.bit != following:
            runs.append([])
        runs[-1].append(offer)
        following = offer.node.bit << 1
    return runs


def _cpus(run: list[Offer]) -> int:
    return sum(map(_cpus_of, run))
