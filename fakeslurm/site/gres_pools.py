"""Dividing GPUs and other generic resources: a node's among its jobs, and a job's among its steps."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from fakeslurm.site.description import Gres


def _matches(have: Gres, wanted: Gres) -> bool:
    return have.name == wanted.name and wanted.type in (None, have.type)


def count(pool: Iterable[Gres], wanted: Gres) -> int:
    """How many of the wanted kind there are."""
    return sum(have.count for have in pool if _matches(have, wanted))


def count_gpus(pool: Iterable[Gres]) -> int:
    return count(pool, Gres("gpu", None, 0))


def without(pool: Sequence[Gres], taken: Sequence[Gres]) -> list[Gres]:
    left = []
    for have in pool:
        same = [each for each in taken if (each.name, each.type) == (have.name, have.type)]
        gone = {index for each in same for index in each.indices}
        indices = tuple(index for index in have.indices if index not in gone)
        left.append(replace(have, count=have.count - count(same, have), indices=indices))
    return left


def cut(pool: Iterable[Gres], wanted: Gres, amount: int) -> list[Gres]:
    """The first `amount` of the wanted kind, or as many as there are."""
    pieces = []
    for have in pool:
        if _matches(have, wanted) and (size := min(have.count, amount)) > 0:
            pieces.append(replace(have, count=size, indices=have.indices[:size]))
            amount -= size
    return pieces


def spread(amount: int, available: Sequence[int]) -> list[int]:
    """One for each node while they last, and then the rest in the nodes' order."""
    given = [0] * len(available)
    for most in 1, amount:
        for position, there in enumerate(available):
            more = min(most, amount, there - given[position])
            given[position] += more
            amount -= more
    return given


def gpu_indices(pool: Iterable[Gres]) -> list[int]:
    return sorted(index for gres in pool for index in gres.indices)
