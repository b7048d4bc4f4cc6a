"""What the records in replies have in common.

Each is a view that works out a field only when it is read, so three columns of 5,000 jobs cost three
columns. It follows the daemon's own record: read what you need before you next wait.

Sizes are megabytes, limits are minutes, and moments are seconds since 1970.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast

Info = TypeVar("Info")
T = TypeVar("T")


def lazy(read: Callable[[Info], T]) -> T:
    """A read-only property, in one line."""
    return cast(T, property(read))


class Tres(NamedTuple):
    """Trackable resources; None is one that is not listed."""

    cpus: int | None = None
    memory: int | None = None
    nodes: int | None = None
    billing: int | None = None
    others: tuple[tuple[str, int], ...] = ()  # generic resources and licences, such as ("gres/gpu", 2)
