"""Choosing a step's nodes among its job's, and laying its tasks out on them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import NamedTuple

from msgspec.structs import replace

from fakeslurm.model.records.nodes import Allocation, Share
from fakeslurm.site import gres_pools
from fakeslurm.site.description import Gres
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.step_request import NodesBusy, StepRequest


class Layout(NamedTuple):
    shares: Allocation
    ranks: tuple[tuple[int, ...], ...]  # for each share
    lacks_memory: bool = False  # so the step is refused after all


class _Offer(NamedTuple):
    """What one of the job's nodes can give a step."""

    number: int  # among the job's nodes
    share: Share
    room: int  # for tasks
    busy: bool
    free_gres: list[Gres]


class Patience(NamedTuple):
    """Whether a step waits, for as long as its job lasts, for what too few of the job's nodes have at all."""

    cpus: bool = False
    memory: bool = False


_IMPATIENT = Patience()


def place_step(
    allocation: Allocation,
    request: StepRequest,
    held: Iterable[Share],
    first_choice: int = 0,
    patience: Patience = _IMPATIENT,
) -> Layout:
    """`held` is what other steps have. The search starts at the job's node number `first_choice`."""
    eligible = _eligible(allocation, request)
    _check_possible(eligible, request, patience)
    held_on: dict[str, list[Share]] = {}
    for share in held:
        held_on.setdefault(share.node.name, []).append(share)
    offers = [_offer(index, share, request, held_on.get(share.node.name, ())) for index, share in eligible]
    if not (chosen := _choose(offers, request, first_choice)):
        raise NodesBusy(Refusal.BUSY.reason)
    ranks = _lay_out(chosen, request)
    tasks = [len(each) for each in ranks]
    shares = map(partial(_take, request), chosen, tasks, _divide_gres(chosen, tasks, request))
    return Layout(tuple(shares), ranks, request.overlap and any(offer.busy for offer in chosen))


def _check_possible(eligible: list[tuple[int, Share]], request: StepRequest, patience: Patience) -> None:
    """Raise the reason why the step would not fit even if it were the job's only one."""

    def fits(wish: StepRequest) -> bool:
        return bool(_choose([_offer(number, share, wish, ()) for number, share in eligible], wish, 0))

    if fits(request):
        return
    one_each = replace(request, overcommit=True, memory_per_node=None, memory_per_cpu=None)
    if not fits(one_each):
        raise Refusal.GRES.error()
    if not fits(replace(request, overcommit=True)):
        raise NodesBusy(Refusal.BUSY.reason) if patience.memory else Refusal.TOO_MUCH_MEMORY.error()
    by_cpus = replace(one_each, overcommit=request.overcommit, gres_per_task=())
    nodes = max(request.min_nodes, len(set(request.required_nodes)))
    if patience.cpus and not fits(replace(by_cpus, ntasks=nodes)):
        raise NodesBusy(Refusal.BUSY.reason)
    lacks_gres = fits(by_cpus) and not fits(replace(one_each, overcommit=request.overcommit))
    raise (Refusal.GRES if lacks_gres else Refusal.TOO_MANY_CPUS).error()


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
        raise Refusal.UNAVAILABLE.error()
    return eligible


def _offer(index: int, share: Share, request: StepRequest, held: Sequence[Share]) -> _Offer:
    memory = share.memory - sum(other.memory for other in held)
    if request.overlap and held:
        # It shares everything, yet Slurm wants the memory for one CPU to be free.
        return _offer(index, share, request, ())._replace(busy=memory < (request.memory_per_cpu or 0))
    cpus = _usable(share, request, sum(other.held_cpus for other in held))
    if held and not request.exact:
        cpus = 0
    if request.memory_per_cpu:
        cpus = min(cpus, memory // request.memory_per_cpu)
    if (request.memory_per_node or 0) > memory:
        cpus = 0
    room = max(cpus // request.cpus_per_task, cpus > 0 and request.overcommit)

    taken = [gres for other in held for gres in other.gres]
    free = gres_pools.without(share.gres, taken)
    for wanted in () if request.gres_per_node else request.gres_per_task:
        room = min(room, gres_pools.count(free, wanted) // wanted.count)
    lacking = any(gres_pools.count(free, wanted) < wanted.count for wanted in request.gres_per_node)
    if lacking or (request.all_gres and taken):
        room = 0
    return _Offer(index, share, room, bool(held), free)


def _threads(share: Share, request: StepRequest) -> tuple[int, int]:
    """How many CPUs a core has, and how many of them the step uses."""
    width = share.node.config.cpus_per_core
    return width, min(request.threads_per_core or width, width)


def _usable(share: Share, request: StepRequest, taken: int = 0) -> int:
    """The CPUs that the step can have, if others have taken this many. Steps do not share cores."""
    width, threads = _threads(share, request)
    of_job = min(request.job_threads_per_core or width, width)
    return min(share.usable_cpus * threads // of_job, (share.held_cpus - taken) // width * threads)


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
    while request.pack and len(chosen) > max(request.min_nodes, len(required)):
        if sum(offer.room for offer in chosen[:-1]) < request.ntasks:
            break
        chosen.pop()
    fits = (
        len(chosen) >= request.min_nodes
        and required <= {offer.share.node.name for offer in chosen}
        and (request.overcommit or sum(offer.room for offer in chosen) >= request.ntasks)
        and all(
            sum(gres_pools.count(offer.free_gres, gres) for offer in chosen) >= gres.count
            for gres in request.gres_per_job
        )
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


def _divide_gres(chosen: list[_Offer], tasks: list[int], request: StepRequest) -> list[tuple[Gres, ...]]:
    """For a kind that is asked for in several ways, the count for a node wins, and then that for a task."""
    if request.all_gres:
        return [offer.share.gres for offer in chosen]
    amounts: dict[tuple[str, str | None], list[int]] = {}
    for wanted in request.gres_per_job:
        available = [gres_pools.count(offer.free_gres, wanted) for offer in chosen]
        amounts[wanted.name, wanted.type] = gres_pools.spread(wanted.count, available)
    amounts |= {(each.name, each.type): [each.count * n for n in tasks] for each in request.gres_per_task}
    amounts |= {(each.name, each.type): [each.count] * len(chosen) for each in request.gres_per_node}
    return [
        tuple(
            piece
            for kind, on_nodes in amounts.items()
            for piece in gres_pools.cut(offer.free_gres, Gres(*kind, 0), on_nodes[position])
        )
        for position, offer in enumerate(chosen)
    ]


def _take(request: StepRequest, offer: _Offer, tasks: int, gres: tuple[Gres, ...]) -> Share:
    share, gpus = offer.share, gres_pools.count_gpus(gres)
    width, threads = _threads(share, request)
    usable, held = _usable(share, request), share.held_cpus
    charged = share.cpus
    if request.exact and not request.overcommit:
        charged = usable = min(max(tasks * request.cpus_per_task, gpus * request.cpus_per_gpu), usable)
        cores = -(-usable // threads)
        if request.ntasks_per_core == 1:
            cores = max(cores, tasks * -(-request.cpus_per_task // threads))
        held = min(cores * width, held)
        if not share.spare_cpus and (threads < width or request.ntasks_per_core == 1):
            charged, usable = held, held // width * threads
    by_use = (request.memory_per_cpu or 0) * usable or request.memory_per_gpu * gpus
    memory = request.memory_per_node or by_use or share.memory
    return Share(share.node, charged, memory, tasks, gres, spare_cpus=held - charged)
