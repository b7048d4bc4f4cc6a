"""What the core asks of the world.

The core does no I/O. Its methods are generators that yield one of these requests and are sent the
answer, so the same code runs on subprocesses and the wall clock, and inside a simulation.
"""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar


@dataclass(frozen=True)
class RunCommand:
    """Run a command, and kill it after `timeout` seconds. The answer is a CommandResult."""

    argv: tuple[str, ...]
    timeout: float
    env: Mapping[str, str]
    stdin: str = ""
    cwd: str | None = None


@dataclass(frozen=True)
class CommandResult:
    status: int | None  # None if it ran out of time; what it had printed by then is kept
    stdout: str = ""
    stderr: str = ""


@dataclass(frozen=True)
class Sleep:
    seconds: float


@dataclass(frozen=True)
class Now:
    """The answer is seconds on a clock that never goes back."""


@dataclass(frozen=True)
class ReadText:
    """The answer is the file's text, or its last `tail` bytes; None if it cannot be read."""

    path: str
    tail: int | None = None


@dataclass(frozen=True)
class BookCall:
    """Book one call to a daemon in the host's budget. The answer is the seconds to wait for it."""

    daemon: str
    calls_per_second: float


Effect: TypeAlias = RunCommand | Sleep | Now | ReadText | BookCall
_T = TypeVar("_T")
Routine: TypeAlias = Generator[Effect, Any, _T]


def now() -> Routine[float]:
    seconds: float = yield Now()
    return seconds


@dataclass(frozen=True)
class Login:
    """What a process knows about itself without asking Slurm."""

    uid: int
    user: str
    env: Mapping[str, str]
    host: str = "localhost"  # the short name
