"""From a scenario that fails to a small one that fails in the same way."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from fakeslurm.replay.random_scenarios import Definition

T = TypeVar("T")

# Without one of these, a fault would never end or would be no fault at all.
_NEEDED = frozenset(
    {"kind", "times", "duration", "delay", "stale_reads", "ports", "state", "runtime", "count"}
)
_NUMBERS = ("runtime", "count", "times", "duration", "delay", "stale_reads", "after", "at", "skip")


def shrink(definition: Definition, still_fails: Callable[[Definition], bool]) -> Definition:
    return smallest(definition, _simplifications, still_fails)


def smallest(failing: T, simplify: Callable[[T], Iterable[T]], still_fails: Callable[[T], bool]) -> T:
    """Takes any simplification that still fails, until there is none. Each makes it smaller, so this ends."""
    position = misses = 0
    # After a hit it goes on from where it is, as what has just missed would most likely miss again.
    while misses < len(candidates := list(simplify(failing))):
        position %= len(candidates)
        if still_fails(candidates[position]):
            failing, misses = candidates[position], 0
        else:
            position, misses = position + 1, misses + 1
    return failing


def _simplifications(definition: Definition) -> Iterator[Definition]:
    """The workload comes first, since a small one makes every later try cheap."""
    for part, fewest in (("workload", 1), ("faults", 0)):
        entries: list[Any] = definition[part]
        for index in range(len(entries) if len(entries) > fewest else 0):
            yield definition | {part: entries[:index] + entries[index + 1 :]}
        for index, entry in enumerate(entries):
            for simpler in _simpler_tables(entry):
                yield definition | {part: [*entries[:index], simpler, *entries[index + 1 :]]}
    for cluster in _simpler_tables(definition["cluster"]):
        yield definition | {"cluster": cluster}


def _simpler_tables(table: Definition) -> Iterator[Definition]:
    for key in _NUMBERS:
        if (value := table.get(key, 1)) > 1:
            for smaller in dict.fromkeys((1, value // 2)):
                yield table | {key: smaller}
    for dropped in table:
        if dropped not in _NEEDED:
            yield {key: value for key, value in table.items() if key != dropped}
