"""One run of a Slurm command: who called, what it prints, and what it needs from outside.

A command is a generator function `main(call) -> Run[int]`. It never blocks and does no I/O: it
yields an effect, and whoever runs it (a launcher, a test, a simulated client) sends back the result.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import tzinfo
from functools import cached_property
from typing import NoReturn, TypeVar

from fakeslurm.releases import changes
from fakeslurm.rpc.gateway import Gateway
from fakeslurm.rpc.request import Request
from fakeslurm.rpc.waiting import Effect, Run
from fakeslurm.syntax.columns import byte_length
from fakeslurm.syntax.times import is_valid_time_format, moment_formatter
from fakeslurm.syntax.zones import zone_from_tz
from fakeslurm.vocabulary.errors import NotModelled

T = TypeVar("T")
MAX_INPUT_BYTES = 64 << 20


class LocalAction(Effect, frozen=True):
    """Something that only the caller's own process can do."""


class ReadFile(LocalAction, frozen=True):
    """Gives the text, or raises OSError. No path means stdin. Reads at most `limit` bytes."""

    path: str | None
    limit: int


class ReadLine(LocalAction, frozen=True):
    """Gives the next line of stdin, "" at its end, and whether stdin is a terminal. It reads no further."""

    limit: int


class WriteFile(LocalAction, frozen=True):
    """Raises OSError if it fails."""

    path: str
    text: str
    executable: bool = False  # and then for its owner alone


class LendStreams(LocalAction, frozen=True):
    """Gives the caller's stdin, stdout and stderr for a `Launch`; its signals now go to `on_signal`."""


class StartChild(LocalAction, frozen=True):
    """Run a program beside the caller, with its terminal, or raise OSError. See `on_child_status`."""

    program: str  # a path
    argv: Sequence[str]
    environment: Mapping[str, str]
    folder: str = ""  # if it is not the caller's


class SignalChild(LocalAction, frozen=True):
    """It goes to the child's whole process group."""

    number: int


def read_whole(path: str | None) -> Run[str]:
    """A file's text, or stdin's. Raises OSError."""
    return _unless_too_long((yield ReadFile(path, MAX_INPUT_BYTES + 1)))


def read_stdin(limit: int) -> Run[str]:
    """At most `limit` bytes. A stdin that cannot be read is empty."""
    try:
        return str((yield ReadFile(None, limit)))
    except OSError:
        return ""


def read_line() -> Run[tuple[str, bool]]:
    """As `ReadLine`. A stdin that cannot be read has ended."""
    try:
        line, is_terminal = yield ReadLine(MAX_INPUT_BYTES + 1)
    except OSError:
        return "", False
    return _unless_too_long(line), is_terminal


def _unless_too_long(text: str) -> str:
    if byte_length(text) > MAX_INPUT_BYTES:
        raise NotModelled(f"an input of more than {MAX_INPUT_BYTES >> 20} MB")
    return text


class Exit(Exception):
    """Ends the command from any depth."""

    def __init__(self, status: int) -> None:
        self.status = status


class Invocation:
    def __init__(self, gateway: Gateway, argv: Sequence[str]) -> None:
        self.gateway = gateway
        self.site = gateway.site
        self.release = gateway.site.release
        self.users = gateway.users
        self.command = argv[0]
        self.program = argv[0]  # what its messages are signed with
        self.args = list(argv[1:])
        self.caller = gateway.caller
        self.env = gateway.caller.env
        self.stdout: list[str] = []
        self.stderr: list[str] = []
        self.record = gateway.record
        # What the journal may show of the arguments; None leaves that to the command's entry.
        self.journal_args: list[str] | None = None
        self.wake: Callable[[], None] = lambda: None
        self.on_signal: Callable[[int], None] | None = None
        self.on_child_status: Callable[[int], None] | None = None  # a wait status, when it stops or ends

    @property
    def now(self) -> float:
        return self.gateway.now

    @cached_property
    def zone(self) -> tzinfo:
        return zone_from_tz(self.env.get("TZ"))

    @cached_property
    def format_moment(self) -> Callable[[float], str]:
        pattern, release = self.env.get("SLURM_TIME_FORMAT"), self.release
        formatter = moment_formatter(pattern, self.zone, self.now, release=release)
        if is_valid_time_format(pattern):
            return formatter
        complaints = itertools.count()

        def complain_and_format(moment: float) -> str:
            if not next(complaints) or self.release.has(changes.TIME_FORMAT_ERROR_REPEATED):
                self.error(f"invalid SLURM_TIME_FORMAT = '{pattern}'")
            return formatter(moment)

        return complain_and_format

    def out(self, line: str) -> None:
        self.stdout.append(f"{line}\n")

    def err(self, line: str) -> None:
        self.stderr.append(f"{line}\n")

    def info(self, message: str) -> None:
        self.err(f"{self.program}: {message}")

    def error(self, message: str) -> None:
        self.info(f"error: {message}")

    def fail(self, message: str, status: int = 1) -> NoReturn:
        self.error(message)
        raise Exit(status)

    def fatal(self, message: str) -> NoReturn:
        self.info(f"fatal: {message}")
        raise Exit(1)

    def print_version(self) -> NoReturn:
        self.out(f"slurm {self.release.full_name}")
        raise Exit(0)

    def user_name(self, uid: int) -> str:
        """Each use is a lookup that the caller pays for, so cache it exactly where Slurm does."""
        self.record.lookups += uid != 0
        return self.users.user_name(uid) or self._nameless(uid)

    def group_name(self, gid: int) -> str:
        self.record.lookups += gid != 0
        return self.users.group_name(gid) or self._nameless(gid)

    def _nameless(self, number: int) -> str:
        return str(number) if self.release.has(changes.UNKNOWN_ID_SHOWN_AS_NUMBER) else "nobody"

    def said(self, state: str, labels: Iterable[str]) -> None:
        """Journal that the answer shows these jobs in this state. Leave background jobs out."""
        self.record.said.setdefault(str(state), []).extend(labels)

    def send(self, request: Request[T]) -> Run[T]:
        """Raises the daemon's SlurmError, or Unreachable. It prints what faults add to the answer."""
        try:
            return (yield from self.gateway.send(request))
        finally:
            if exchange := self.gateway.exchange:
                for message in exchange.errors:
                    self.error(message)
                self.stderr += (f"{line}\n" for line in exchange.stderr)
                if exchange.failure and exchange.is_fatal:
                    self.fatal(exchange.failure.reason)
                if not exchange.failure:
                    self.stdout += (f"{line}\n" for line in exchange.stdout)
