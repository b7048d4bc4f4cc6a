"""One run of a Slurm command: who called, what it prints, and what it needs from outside.

A command is a generator function `main(call) -> Run[int]`. It never blocks and does no I/O: it
yields an effect, and whoever runs it (a shim, a test, a simulated client) sends back the result.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any, NoReturn, TypeVar

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.errors import NotModelled, SlurmError
from fakeslurm.model.jobs import Job
from fakeslurm.model.journal import Called
from fakeslurm.model.seams import Daemon, Exchange
from fakeslurm.syntax.columns import byte_length
from fakeslurm.syntax.times import is_valid_time_format, moment_formatter
from fakeslurm.syntax.zones import zone_from_tz

T = TypeVar("T")
CREDENTIAL_LIFE = 300  # a controller that wakes later than this drops the request
MAX_INPUT_BYTES = 64 << 20


@dataclass(frozen=True, slots=True)
class ReadFile:
    """Gives the text, or raises OSError. No path means stdin. Reads at most `limit` bytes."""

    path: str | None
    limit: int


@dataclass(frozen=True, slots=True)
class WriteFile:
    """Raises OSError if it fails."""

    path: str
    text: str


@dataclass(frozen=True, slots=True)
class LendStreams:
    """Gives the caller's stdin, stdout and stderr for a `Launch`; its signals now go to `on_signal`."""


@dataclass(frozen=True, slots=True)
class Block:
    """Takes model time, as a slow daemon does. It moves a manual clock."""

    seconds: float
    exchange: Exchange | None = None


@dataclass(frozen=True, slots=True)
class Wait:
    """Sleeps until `Call.wake`, the job's next change, or the timeout. It never moves a manual clock."""

    job: Job | None = None
    timeout: float | None = None


Request = ReadFile | WriteFile | LendStreams
Effect = Request | Block | Wait
Run = Generator[Effect, Any, T]


def read_whole(path: str | None) -> Run[str]:
    """A file's text, or stdin's. Raises OSError."""
    text: str = yield ReadFile(path, MAX_INPUT_BYTES + 1)
    if byte_length(text) > MAX_INPUT_BYTES:
        raise NotModelled(f"an input of more than {MAX_INPUT_BYTES >> 20} MB")
    return text


class Exit(Exception):
    """Ends the command from any depth."""

    def __init__(self, status: int) -> None:
        self.status = status


@dataclass(frozen=True, slots=True)
class Caller:
    """The process that ran the command."""

    env: Mapping[str, str]
    cwd: str = "/"
    umask: int = 0o022
    uid: int = 0
    gid: int = 0
    host: str = "localhost"
    session: int = 0
    client: int | None = None


class Call:
    def __init__(self, cluster: SimulatedCluster, argv: Sequence[str], caller: Caller) -> None:
        self.cluster = cluster
        self.version = cluster.config.version
        self.command = argv[0]
        self.args = list(argv[1:])
        self.caller = caller
        self.env = caller.env
        self.stdout: list[str] = []
        self.stderr: list[str] = []
        self.exchange: Exchange | None = None  # the latest
        self.record = Called(cluster.clock.now, next(cluster.call_ids), client=caller.client)
        # What the journal may show of the arguments; None leaves that to the command's entry.
        self.journal_args: list[str] | None = None
        self.wake: Callable[[], None] = lambda: None
        self.on_signal: Callable[[int], None] | None = None

    @property
    def now(self) -> float:
        return self.cluster.clock.now

    @cached_property
    def zone(self) -> tzinfo:
        return zone_from_tz(self.env.get("TZ"))

    @cached_property
    def format_moment(self) -> Callable[[float], str]:
        pattern, release = self.env.get("SLURM_TIME_FORMAT"), self.version.release
        formatter = moment_formatter(pattern, self.zone, self.now, release=release)
        if is_valid_time_format(pattern):
            return formatter
        complaints = itertools.count()

        def complain_and_format(moment: float) -> str:
            if not next(complaints) or not self.version.is_old:
                self.error(f"invalid SLURM_TIME_FORMAT = '{pattern}'")
            return formatter(moment)

        return complain_and_format

    def out(self, line: str) -> None:
        self.stdout.append(f"{line}\n")

    def err(self, line: str) -> None:
        self.stderr.append(f"{line}\n")

    def info(self, message: str) -> None:
        self.err(f"{self.command}: {message}")

    def error(self, message: str) -> None:
        self.info(f"error: {message}")

    def fail(self, message: str, status: int = 1) -> NoReturn:
        self.error(message)
        raise Exit(status)

    def fatal(self, message: str) -> NoReturn:
        self.info(f"fatal: {message}")
        raise Exit(1)

    def print_version(self) -> NoReturn:
        self.out(f"slurm {self.version.full}")
        raise Exit(0)

    def user_name(self, uid: int) -> str:
        """Each use is a lookup that the caller pays for, so cache it exactly where Slurm does."""
        self.record.lookups += uid != 0
        return self.cluster.directory.user_name(uid) or self._nameless(uid)

    def group_name(self, gid: int) -> str:
        self.record.lookups += gid != 0
        return self.cluster.directory.group_name(gid) or self._nameless(gid)

    def _nameless(self, number: int) -> str:
        return "nobody" if self.version.is_old else str(number)

    def said(self, state: str, labels: Iterable[str]) -> None:
        """Journal that the answer shows these jobs in this state. Leave background jobs out."""
        self.record.said.setdefault(str(state), []).extend(labels)

    def ask(
        self,
        rpcs: tuple[str, ...],
        action: Callable[[], T],
        *,
        daemon: Daemon = "controller",
        job_names: Callable[[], Iterable[str]] = tuple,
    ) -> Run[T]:
        """Have a daemon do `action`. Raises its SlurmError, or Unreachable if a fault gets in the way."""
        exchange = Exchange(self.record.id, self.command, daemon, rpcs, job_names)
        exchange.follow(self.exchange)
        self.exchange = exchange
        if daemon == "controller":
            self.record.controller_rpcs += len(rpcs)
        else:
            self.record.database_rpcs += len(rpcs)
        for seams in tuple(self.cluster.seams):
            seams.exchange_begins(exchange)

        early = _attempt(action) if exchange.failure and exchange.acts == "before_delay" else None
        if exchange.delay:
            yield Block(exchange.delay, exchange)
        self.stderr += (f"{line}\n" for line in exchange.stderr)
        if exchange.failure:
            if exchange.acts == "after_delay" and not early and exchange.delay <= CREDENTIAL_LIFE:
                _attempt(action)
            self.record.failure = exchange.failure.reason
            raise exchange.failure
        self.stdout += (f"{line}\n" for line in exchange.stdout)
        return early() if early else action()


def _attempt(action: Callable[[], T]) -> Callable[[], T]:
    """Act now, and give a function that delivers the result or the refusal."""
    try:
        result = action()
    except SlurmError as error:
        refusal = error

        def refuse() -> T:
            raise refusal

        return refuse
    return lambda: result
