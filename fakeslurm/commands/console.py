"""What the subcommands of scontrol and sacctmgr share: switches, exit status, and abbreviated keywords."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NoReturn, Self, TypeVar

from msgspec import Struct

from fakeslurm.commands.document_options import Serialization
from fakeslurm.commands.invocation import Invocation, read_line
from fakeslurm.commands.options import Dated, Support
from fakeslurm.releases.dating import Change
from fakeslurm.rpc.request import Reply, Request
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import SlurmError

_WORD = re.compile(r"""(?:"[^"]*"?|'[^']*'?|[^\s"'])+""")  # quotes hold a word together, and stay in it


class Abandon(Exception):
    """Ends one command, which has said why. Further ones on stdin still run."""


class Keyword(Dated, frozen=True):
    shortest: int  # how many of its letters must be given
    support: Support = Support.MODELLED


Row = TypeVar("Row", bound=Keyword)


def abbreviates(word: str, name: str, shortest: int) -> bool:
    return len(word) >= shortest and name.lower().startswith(word.lower())


def abbreviates_any(word: str, spellings: str) -> bool:
    """Each spelling is a name, a colon, and how many of its letters must be given: "Account:3 Acct:4"."""
    pairs = (spelling.split(":") for spelling in spellings.split())
    return any(abbreviates(word, name, int(shortest)) for name, shortest in pairs)


class Console(Struct):
    call: Invocation
    quiet: bool = False
    verbose: bool = False
    details: bool = False
    one_line: bool = False
    hidden_too: bool = False  # --all
    uid: int | None = None  # whom --uid says to update jobs as
    serialization: Serialization | None = None
    words: Sequence[str] = ()  # the command being carried out
    word: str = ""  # the KEY=VALUE being read, as it was typed, for messages
    status: int = 0
    finished: bool = False

    def converse(self, execute: Callable[[Self, list[str]], Run[None]]) -> Run[None]:
        """Take commands from stdin. With input that is no terminal, readline echoes each after the prompt."""
        call, previous = self.call, ""
        while not self.finished:
            call.stdout.append(f"{call.command}: ")
            typed, is_terminal = yield from read_line()
            line = typed.removesuffix("\n")
            if not (is_terminal and typed):
                call.out(line)
            if not typed:
                return
            previous = previous if line == "!!" else line
            if words := _WORD.findall(previous):
                yield from execute(self, words)
            else:
                self.status = 1

    def look_up(self, word: str, table: Mapping[str, Row]) -> tuple[str, Row] | None:
        """The first row that a word abbreviates."""
        for name, row in table.items():
            if row.exists_in(self.call.release) and abbreviates(word, name, row.shortest):
                return name, row
        return None

    def inform(self, line: str) -> None:
        if not self.quiet:
            self.call.out(line)

    def not_found(self, line: str) -> None:
        self.status = 1
        self.inform(line)

    def complain(self, line: str) -> None:
        self.status = 1
        if not self.quiet:
            self.call.err(line)

    def give_up(self, line: str) -> NoReturn:
        self.complain(line)
        raise Abandon

    def abort(self, *lines: str, status: int = 1) -> NoReturn:
        """As `give_up`, for what even --quiet prints."""
        for line in lines:
            self.call.err(line)
        self.status = max(self.status, status)
        raise Abandon

    def fail(self, *messages: str, status: int = 1) -> NoReturn:
        self.abort(*(f"{self.call.command}: error: {message}" for message in messages), status=status)

    def has(self, change: Change) -> bool:
        return self.call.release.has(change)

    def request(self, request: Request[Reply], *, failure: str) -> Run[Reply]:
        """If the controller refuses or cannot be reached, give up with `failure` and the reason."""
        try:
            return (yield from self.call.send(request))
        except SlurmError as error:
            self.give_up(f"{failure}: {error.reason}")

    def print_record(self, lines: Iterable[str]) -> None:
        if self.one_line:
            self.call.out(" ".join(lines))
        else:
            self.call.out("\n   ".join(lines) + "\n")

    def moment(self, when: float | None, absent: str = "Unknown") -> str:
        return absent if when is None else self.call.format_moment(when)


def or_null(text: str | None) -> str:
    return "(null)" if text is None else text
