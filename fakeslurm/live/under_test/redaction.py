"""Keeping the arguments of the command under test out of its journal, and so out of every report."""

import os
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from fakeslurm.commands import COMMANDS
from fakeslurm.journal.records import Called, Digester, Header, Record, Sink, Submitted, printable

HIDDEN_ARGUMENT = "ARG"

_FLAG = re.compile("-[A-Za-z]|--[a-z-]*")
_OPTION_NAME = re.compile(r"--[a-z-]*(?:=|$)|-[A-Za-z]|")
# Shorter arguments turn up by chance: at all, and inside longer words.
_SHORTEST, _SHORTEST_INSIDE_A_WORD = 4, 6
# The audit reads these, as it does the names of commands and options, so hiding one could change a verdict.
_VERBS = {"show", "ping"}


def without_secrets(argv: Sequence[str]) -> list[str]:
    """A command line fit to be saved. Any argument but a flag or a file's name may be a script or a token."""
    is_program = os.path.exists(argv[0]) or not re.search(r"[\s=]", argv[0])
    arguments = (word if _is_public(word) else HIDDEN_ARGUMENT for word in argv[1:])
    return [argv[0] if is_program else HIDDEN_ARGUMENT, *arguments]


def hiding_arguments(sink: Sink, argv: Sequence[str]) -> Sink:
    """A sink that gets digests where the client has put its arguments into job names and Slurm's commands."""
    # A Slurm command knows for itself which of its arguments are free text.
    hidden = [] if argv[0] in COMMANDS else [printable(word) for word in argv[1:] if not _is_public(word)]
    secrets = {part for word in hidden for part in _values(word) if len(part) >= _SHORTEST} - _VERBS
    if not secrets:
        return sink
    pattern = re.compile("|".join(map(_pattern, sorted(secrets, key=len, reverse=True))))
    digest = Digester()

    def hide(text: str) -> str:
        return pattern.sub(lambda found: digest(found[0]), text)

    def hide_value(word: str) -> str:
        name = _option_name(word)
        return name + hide(word.removeprefix(name))

    def write(entry: Header | Record) -> None:
        if isinstance(entry, Submitted):
            entry = replace(entry, name=hide(entry.name))
        elif isinstance(entry, Called):
            entry = replace(
                entry,
                argv=[*entry.argv[:1], *map(hide_value, entry.argv[1:])],
                asked=[job if re.fullmatch(r"[0-9_.]+", job) else hide(job) for job in entry.asked],
            )
        sink(entry)

    return write


def _is_public(word: str) -> bool:
    return bool(_FLAG.fullmatch(word)) or os.path.exists(word)


def _option_name(word: str) -> str:
    return found[0] if (found := _OPTION_NAME.match(word)) else ""


def _values(word: str) -> Iterator[str]:
    """What a client may take from an argument such as VALUE, -pVALUE, --token=VALUE or --env=NAME=VALUE."""
    yield word
    yield (value := word.removeprefix(_option_name(word)))
    yield value.partition("=")[2]


def _pattern(secret: str) -> str:
    if len(secret) >= _SHORTEST_INSIDE_A_WORD:
        return re.escape(secret)
    return rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])"
