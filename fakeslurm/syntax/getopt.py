"""Command-line options as glibc's getopt_long reads them, with its messages.

argparse and Click cannot stand in: in `--exclusive job.sh` they take the script as the optional value.
"""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from fakeslurm.syntax.columns import first_byte


class Argument(Enum):
    NONE = "none"
    REQUIRED = "required"
    OPTIONAL = "optional"  # taken only when attached: --name=value or -nvalue


class Option(NamedTuple):
    long: str | None
    short: str | None = None
    argument: Argument = Argument.NONE


class GetoptError(ValueError):
    """glibc's message, without the program's name in front."""


class Parser:
    """Reads argument lists against one table of options.

    Long options that share a short letter are aliases, so a prefix that fits only them is not ambiguous.
    """

    def __init__(self, options: Sequence[Option]) -> None:
        self._long: dict[str, Option] = {}
        self._short: dict[str, Option] = {}
        for option in options:
            if option.long:
                self._long.setdefault(option.long, option)
            if option.short:
                self._short.setdefault(option.short, option)

    def scan(self, argv: Sequence[str], *, permute: bool) -> Iterator[tuple[Option | None, str | None]]:
        """Yield each option with its value, then each operand as `(None, word)`.

        It is lazy, so that the caller meets an earlier option's bad value before a later unknown option.
        Without `permute`, the first operand ends the options.
        """
        words = iter(argv)
        operands = []
        for word in words:
            if word == "--":
                break
            if word.startswith("--"):
                yield self._read_long(word, words)
            elif word.startswith("-") and word != "-":
                yield from self._read_letters(word, words)
            else:
                operands.append(word)
                if not permute:
                    break
        for word in (*operands, *words):
            yield None, word

    def _read_long(self, word: str, following: Iterator[str]) -> tuple[Option, str | None]:
        name, equals, attached = word[2:].partition("=")
        option = self._long.get(name) or self._complete(name, word)
        if equals:
            if option.argument is Argument.NONE:
                raise GetoptError(f"option '--{option.long}' doesn't allow an argument")
            return option, attached
        if option.argument is not Argument.REQUIRED:
            return option, None
        value = next(following, None)
        if value is None:
            raise GetoptError(f"option '--{option.long}' requires an argument")
        return option, value

    def _complete(self, prefix: str, word: str) -> Option:
        candidates = [option for name, option in self._long.items() if name.startswith(prefix)]
        if not candidates:
            raise GetoptError(f"unrecognized option '{word}'")
        first = candidates[0]
        rivals = [other for other in candidates[1:] if not _are_aliases(first, other)]
        if rivals:
            names = " ".join(f"'--{option.long}'" for option in (first, *rivals))
            raise GetoptError(f"option '{word}' is ambiguous; possibilities: {names}")
        return first

    def _read_letters(self, word: str, following: Iterator[str]) -> Iterator[tuple[Option, str | None]]:
        for position in range(1, len(word)):
            letter = word[position]
            option = self._short.get(letter)
            if option is None:
                raise GetoptError(f"invalid option -- '{first_byte(letter)}'")
            if option.argument is Argument.NONE:
                yield option, None
                continue
            value = word[position + 1 :] or None
            if value is None and option.argument is Argument.REQUIRED:
                value = next(following, None)
                if value is None:
                    raise GetoptError(f"option requires an argument -- '{letter}'")
            yield option, value
            return


def _are_aliases(one: Option, other: Option) -> bool:
    return one.short is not None and (one.short, one.argument) == (other.short, other.argument)
