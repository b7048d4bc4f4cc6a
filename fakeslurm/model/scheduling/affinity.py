"""GPUs that gres.conf ties to sockets: a job gets cores and GPUs that are near each other."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from fakeslurm.site import gres_pools
from fakeslurm.site.description import Gres


@lru_cache(64)
def sockets_of_gpus(gres: tuple[Gres, ...]) -> dict[int, int]:
    """The socket of each of a node's GPUs that has one, by the GPU's index."""
    sockets, first = {}, 0
    for each in gres:
        if each.name == "gpu":
            for nth in range(each.count if each.sockets else 0):
                sockets[first + nth] = each.sockets[nth * len(each.sockets) // each.count]
            first += each.count
    return sockets


def count_by_socket(free: Sequence[Gres], kind: Gres, sockets: dict[int, int]) -> Counter[int]:
    indices = gres_pools.gpu_indices(gres_pools.cut(free, kind, len(sockets)))
    return Counter(sockets[index] for index in indices if index in sockets)


def best_sockets(counts: Counter[int], amount: int) -> list[int]:
    """The fewest sockets that have this many GPUs free, from the one that has most."""
    chosen = []
    for socket in sorted(counts, key=lambda socket: (-counts[socket], socket)):
        if amount > 0:
            chosen.append(socket)
            amount -= counts[socket]
    return chosen


def nearest_first(
    free: Sequence[Gres], sockets: dict[int, int], order: Sequence[int], per_socket: int
) -> list[Gres]:
    """The pool with the GPUs of these sockets in front; with `per_socket`, only so many of each."""
    rank = {socket: position for position, socket in enumerate(order)}
    reordered = []
    for gres in free:
        seen: Counter[int | None] = Counter()
        keys = {}
        for index in gres.indices:
            seen[socket := sockets.get(index)] += 1
            keys[index] = (0 < per_socket < seen[socket], rank.get(sockets.get(index, -1), len(rank)))
        reordered.append(replace(gres, indices=tuple(sorted(gres.indices, key=keys.__getitem__))))
    return reordered
