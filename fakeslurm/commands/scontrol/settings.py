"""The KEY=VALUE words of `scontrol update`: a row for each key, and readers for the common kinds of value."""

from collections.abc import Callable
from typing import Any, NoReturn

from fakeslurm.commands.console import Console, Keyword, abbreviates
from fakeslurm.syntax.integers import leading_integer

Changes = dict[str, Any]
Reader = Callable[[Console, str], Changes]  # raises ValueError for "Invalid KEY value"


class Setting(Keyword, frozen=True, kw_only=True):
    read: Reader
    secret: bool = False  # free text, which could hold a script


def unsupported(console: Console, word: str) -> NoReturn:
    console.abort(f"Update of this parameter is not supported: {word}", "Request aborted")


def unsigned(text: str, bits: int = 32) -> int:
    value, rest = leading_integer(text)
    if rest or not 0 <= (value or 0) < 2**bits - 2:
        raise ValueError(text)
    return value or 0


def yes_or_no(text: str) -> bool:
    if not (abbreviates(text, "yes", 1) or abbreviates(text, "no", 1)):
        raise ValueError(text)
    return text[0] in "yY"


def sets(key: str, convert: Callable[[str], object] = str) -> Reader:
    return lambda _console, text: {key: convert(text)}


def or_none(text: str) -> str | None:
    return text or None


def digits(text: str) -> str:
    return str(unsigned(text))


def comma_tuple(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, text.split(","))))
