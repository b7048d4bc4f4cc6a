"""From a scenario that fails to a small one that fails in the same way."""

from collections.abc import Callable, Iterator
from typing import Any

from fakeslurm.replay.drawing import Table

# Without one of these, a fault would never end or would be no fault at all.
_NEEDED = frozenset(
    {"kind", "times", "duration", "delay", "stale_reads", "ports", "state", "runtime", "count"}
)
_NUMBERS = ("count", "times", "duration", "delay", "stale_reads", "runtime", "after", "at", "skip")


def shrink(definition: Table, still_fails: Callable[[Table], bool]) -> Table:
    """Takes any simplification that still fails, until there is none. Each makes it smaller, so this ends."""
    while simpler := next(filter(still_fails, _simplifications(definition)), None):
        definition = simpler
    return definition


def _simplifications(definition: Table) -> Iterator[Table]:
    """The cluster comes first, so that a failure which needs no odd setting is shown without one."""
    for cluster in _simpler_tables(definition["cluster"]):
        yield definition | {"cluster": cluster}
    for part, fewest in (("faults", 0), ("workload", 1)):
        entries: list[Any] = definition[part]
        for index in range(len(entries) if len(entries) > fewest else 0):
            yield definition | {part: entries[:index] + entries[index + 1 :]}
    for part in ("workload", "faults"):
        entries = definition[part]
        for index, entry in enumerate(entries):
            for simpler in _simpler_tables(entry):
                yield definition | {part: [*entries[:index], simpler, *entries[index + 1 :]]}


def _simpler_tables(table: Table) -> Iterator[Table]:
    for dropped in table:
        if dropped not in _NEEDED:
            yield {key: value for key, value in table.items() if key != dropped}
    for key in _NUMBERS:
        if (value := table.get(key, 1)) > 1:
            for smaller in dict.fromkeys((1, value // 2)):
                yield table | {key: smaller}
