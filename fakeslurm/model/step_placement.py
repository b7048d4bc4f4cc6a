"""Choosing a step's nodes among its job's, and laying its tasks out on them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from msgspec import Struct

from fakeslurm.model.errors import SlurmError
from fakeslurm.model.nodes import Allocation, Share

MAX_TASKS_PER_NODE = 512
TOO_MANY_CPUS = "More processors requested than permitted"
TOO_MUCH_MEMORY = "Memory required by task is not available"
UNAVAILABLE = "Requested node configuration is not available"


class NodesBusy(SlurmError):
    """The step would fit, but for the job's other steps."""

    def __init__(self) -> None:
        super().__init__("Requested nodes are busy")


class StepRequest(Struct, frozen=True, kw_only=True):
    name: str
    ntasks: int
    min_nodes: int
    max_nodes: int
    cpus_per_task: int = 1
    exact: bool = False  # take only the CPUs that the tasks need, and not all that the job has there
    overlap: bool = False
    overcommit: bool = False
    # With neither of these, the step may use all of the job's memory, and takes none from other steps.
    memory_per_node: int | None = None
    memory_per_cpu: int | None = None
    required_nodes: tuple[str, ...] = ()  # for an arbitrary distribution, the node of each task
    excluded_nodes: tuple[str, ...] = ()
    relative: int = 0
    feature: str | None = None
    distribution: str = "block"
    plane_size: int = 1
    pack: bool = False
    time_limit: int | None = None
    submit_line: str = ""


class Layout(NamedTuple):
    shares: Allocation
    ranks: tuple[tuple[int, ...], ...]  # for each share


class _Offer(NamedTuple):
    """What one of the job's nodes can give a step."""

    number: int  # among the job's nodes
    share: Share
    room: int  # for tasks
    busy: bool


def place_step(
    allocation: Allocation, request: StepRequest, held: Iterable[Share], first_choice: int = 0
) -> Layout:
    """`held` is what other steps have. The search starts at the job's node number `first_choice`."""
    eligible = _eligible(allocation, request)
    if request.ntasks > request.max_nodes * MAX_TASKS_PER_NODE:
        raise SlurmError("Task count specification invalid")
    if not _choose([_offer(*each, request, ()) for each in eligible], request, first_choice):
        plain = StepRequest(name="", ntasks=1, min_nodes=1, max_nodes=1, cpus_per_task=request.cpus_per_task)
        enough_cpus = _choose([_offer(*each, plain, ()) for each in eligible], request, first_choice)
        raise SlurmError(TOO_MUCH_MEMORY if enough_cpus else TOO_MANY_CPUS)

    held_on: dict[str, list[Share]] = {}
    for share in () if request.overlap else held:
        held_on.setdefault(share.node.name, []).append(share)
    offers = [_offer(index, share, request, held_on.get(share.node.name, ())) for index, share in eligible]
    if not (chosen := _choose(offers, request, first_choice)):
        raise NodesBusy
    ranks = _lay_out(chosen, request)
    shares = tuple(_take(offer, request, len(each)) for offer, each in zip(chosen, ranks, strict=True))
    return Layout(shares, ranks)


def _eligible(allocation: Allocation, request: StepRequest) -> list[tuple[int, Share]]:
    eligible = [
        (index, share)
        for index, share in enumerate(allocation)
        if index >= request.relative
        and share.node.name not in request.excluded_nodes
        and (not request.feature or request.feature in share.node.features)
    ]
    names = {share.node.name for _, share in eligible}
    if len(eligible) < request.min_nodes or not names.issuperset(request.required_nodes):
        raise SlurmError(UNAVAILABLE)
    return eligible


def _offer(index: int, share: Share, request: StepRequest, held: Sequence[Share]) -> _Offer:
    cpus = share.cpus - sum(other.cpus for other in held)
    memory = share.memory - sum(other.memory for other in held)
    if held and not request.exact:
        cpus = 0
    if request.memory_per_cpu:
        cpus = min(cpus, memory // request.memory_per_cpu)
    if (request.memory_per_node or 0) > memory:
        cpus = 0
    room = cpus // request.cpus_per_task
    return _Offer(index, share, max(room, cpus > 0) if request.overcommit else room, bool(held))


def _choose(offers: list[_Offer], request: StepRequest, first_choice: int) -> list[_Offer]:
    """As many nodes as are allowed, in the job's order, or none if the step does not fit."""
    wanted = max(min(request.max_nodes, request.ntasks), request.min_nodes)
    fair_part = 1 if request.overcommit else -(-request.ntasks // wanted)
    required = set(request.required_nodes)

    def preference(offer: _Offer) -> tuple[bool, int, bool, bool, int]:
        shortfall = max(fair_part - offer.room, 0)
        optional = offer.share.node.name not in required
        return optional, shortfall, offer.busy, offer.number < first_choice, offer.number

    chosen = sorted((offer for offer in offers if offer.room > 0), key=preference)[:wanted]
    fits = (
        len(chosen) >= request.min_nodes
        and required <= {offer.share.node.name for offer in chosen}
        and (request.overcommit or sum(offer.room for offer in chosen) >= request.ntasks)
    )
    return sorted(chosen, key=lambda offer: offer.number) if fits else []


def _lay_out(chosen: list[_Offer], request: StepRequest) -> tuple[tuple[int, ...], ...]:
    ranks: list[list[int]] = [[] for _ in chosen]
    for rank, position in enumerate(_positions(chosen, request)):
        ranks[position].append(rank)
    return tuple(map(tuple, ranks))


def _positions(chosen: list[_Offer], request: StepRequest) -> list[int]:
    """For each task, which of the chosen nodes it runs on."""
    if request.distribution == "arbitrary":
        position_of = {offer.share.node.name: position for position, offer in enumerate(chosen)}
        return [position_of[name] for name in request.required_nodes[: request.ntasks]]
    turns = _turns([offer.room for offer in chosen], request.pack and request.distribution == "block")
    dealt = [next(turns) for _ in range(request.ntasks)]
    if request.distribution == "cyclic":
        return dealt
    if request.distribution == "block":
        return sorted(dealt)
    # A plane gives each node as many tasks as a cyclic distribution would, but several at a time.
    places = ((nth // request.plane_size, at) for at in set(dealt) for nth in range(dealt.count(at)))
    return [position for _, position in sorted(places)]


def _turns(rooms: list[int], pack: bool) -> Iterator[int]:
    """Round the nodes that still have room; once none has, round them all."""
    everyone = range(len(rooms))
    yield from everyone
    if pack:
        yield from (position for position in everyone for _ in range(1, rooms[position]))
    else:
        yield from (
            position for nth in range(1, max(rooms)) for position in everyone if nth < rooms[position]
        )
    yield from cycle(everyone)


def _take(offer: _Offer, request: StepRequest, tasks: int) -> Share:
    share = offer.share
    cpus = share.cpus
    if request.exact:
        cpus = min(min(tasks, offer.room) * request.cpus_per_task, cpus)
    memory = request.memory_per_node or (request.memory_per_cpu or 0) * cpus or share.memory
    return Share(share.node, cpus, memory, tasks, share.gres)
