"""Option tables: one row says how an option is spelt, in which releases, and how far it is modelled."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache, lru_cache

from msgspec import Struct

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.releases import Release
from fakeslurm.releases.dating import Change
from fakeslurm.syntax.getopt import Argument, GetoptError, Option, Parser
from fakeslurm.vocabulary.errors import NotModelled

VALUE = Argument.REQUIRED
OPTIONAL_VALUE = Argument.OPTIONAL


class Support(StrEnum):
    MODELLED = "modelled"
    ACCEPTED = "accepted"  # it may be shown again, and has no other effect
    NOT_MODELLED = "not modelled"


ACCEPTED, NOT_MODELLED = Support.ACCEPTED, Support.NOT_MODELLED


class Dated(Struct, frozen=True, kw_only=True):
    """A table row that some releases lack. The change `since` brought it, and `until` took it away."""

    since: Change | None = None
    until: Change | None = None

    def exists_in(self, release: Release) -> bool:
        return (not self.since or release.has(self.since)) and not (self.until and release.has(self.until))


class Flag(Dated, frozen=True):
    long: str | None
    short: str | None = None
    argument: Argument = Argument.NONE
    support: Support = Support.MODELLED
    alias_of: str | None = None
    variables: tuple[str, ...] = ()  # environment variables that stand for it

    @property
    def name(self) -> str:
        return self.alias_of or self.long or self.short or ""

    @property
    def spelling(self) -> str:
        return f"--{self.long}" if self.long else f"-{self.short}"


Word = tuple[Flag | None, str | None]


class OptionTable:
    def __init__(self, *flags: Flag, permute: bool = True, usage_status: int = 1, hint: bool = True) -> None:
        self.flags = flags
        self._permute = permute
        self._usage_status = usage_status
        self._hint = hint
        self._parser_for = cache(self._build_parser)
        self._variables = {variable for flag in flags for variable in flag.variables}
        self._recently_scanned = lru_cache(256)(self._scan)  # a poller repeats its command line

    def _build_parser(self, release: Release) -> tuple[Parser, dict[Option, Flag]]:
        rows = {Option(f.long, f.short, f.argument): f for f in self.flags if f.exists_in(release)}
        return Parser(list(rows)), rows

    def scan(self, call: Invocation, args: Sequence[str]) -> Iterator[tuple[str | None, str | None]]:
        """Each option's name and value in order, then each operand as (None, word).

        Deals with mistakes, with options that are not modelled, and with --help, --usage and --version.
        """
        words, mistake = self._recently_scanned(call.release, tuple(args))
        for flag, value in words:
            yield (self._admit(call, flag) if flag else None), value
        if mistake:
            call.info(mistake)
            if self._hint:
                call.err(f'Try "{call.command} --help" for more information')
            raise Exit(self._usage_status)

    def _scan(self, release: Release, args: tuple[str, ...]) -> tuple[list[Word], str | None]:
        """The words up to the first mistake, and what getopt says of that."""
        parser, rows = self._parser_for(release)
        words: list[Word] = []
        try:
            for option, value in parser.scan(args, permute=self._permute):
                words.append((option and rows[option], value))
        except GetoptError as error:
            return words, str(error)
        return words, None

    def from_environment(
        self, call: Invocation, env: Mapping[str, str] | None = None
    ) -> Iterator[tuple[str, str]]:
        """The name and value of each option that one of the caller's variables sets, or one of `env`."""
        env = call.env if env is None else env
        if self._variables.isdisjoint(env):
            return
        for flag in self._parser_for(call.release)[1].values():
            for variable in flag.variables:
                if variable in env:
                    yield self._admit(call, flag), env[variable]

    def _admit(self, call: Invocation, flag: Flag) -> str:
        if flag.support is Support.NOT_MODELLED:
            raise NotModelled(flag.spelling)
        name = flag.name
        if name == "version":
            call.print_version()
        if name in ("help", "usage"):
            self.print_help(call)
            raise Exit(0)
        return name

    def print_help(self, call: Invocation) -> None:
        """Lists the options, which is what clients search help for. The prose is not Slurm's."""
        call.out(f"Usage: {call.command} [OPTIONS...]")
        for flag in self._parser_for(call.release)[1].values():
            short = f"-{flag.short}{',' if flag.long else ''}" if flag.short else ""
            value = {VALUE: "=VALUE", OPTIONAL_VALUE: "[=VALUE]"}.get(flag.argument, "")
            long = f"--{flag.long}{value}" if flag.long else ""
            call.out(f"  {short:4}{long:34} {flag.support} by fakeslurm")


def comma_list(text: str) -> list[str]:
    return [item for item in text.split(",") if item]


def user_ids(call: Invocation, text: str, *, any_number: bool = False) -> set[int]:
    """The users in a list. It complains of the unknown, and leaves them out."""
    uids = set()
    for word in comma_list(text):
        if any_number and re.fullmatch("[0-9]{1,10}", word):
            uids.add(int(word))
        elif (uid := call.users.find_user(word)) is None:
            call.error(f"Invalid user: {word}\n")
        else:
            uids.add(uid)
    return uids
