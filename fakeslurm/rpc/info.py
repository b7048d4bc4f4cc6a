"""What the records in replies have in common.

Each is a view that works out a field only when it is read, so three columns of 5,000 jobs cost three
columns. It follows the daemon's own record: read what you need before you next wait.
"""

from collections.abc import Callable
from typing import TypeVar, cast

Info = TypeVar("Info")
T = TypeVar("T")


def lazy(read: Callable[[Info], T]) -> T:
    """A read-only property, in one line."""
    return cast(T, property(read))
