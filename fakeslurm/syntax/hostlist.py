"""Lists of hosts such as node[1-3,7],gpu[01-04]. Slurm keeps their order and their repeats."""

import re
from collections.abc import Iterable
from itertools import groupby, product
from math import prod

from msgspec import Struct

from fakeslurm.releases import DEFAULT_RELEASE, Release, changes

MAX_HOSTS = 262_144
MAX_RANGE = 65_536  # Slurm's own, for each range
MAX_NAME_LENGTH = 1024
MAX_TOTAL_LENGTH = 16 << 20

_ITEM = re.compile(r"(?:[^\[, \t\n]|\[[^\]]*\]?)+")
_BRACKETS = re.compile(r"\[([^\]]*)\]")
_RANGE = re.compile(r"( ?\+?[0-9]{1,18})(?:-([0-9]{1,18})?)?")
_DIGITS = "0123456789"


class RangeError(ValueError):
    """What stands between two commas in brackets is no range. Slurm quotes it in a line of its own."""

    def __init__(self, text: str) -> None:
        super().__init__(f"invalid range {text!r} in host list")
        self.text = text


def expand(text: str, *, release: Release = DEFAULT_RELEASE) -> list[str]:
    """Every name in the list. One of more than `MAX_HOSTS` names is refused before any is made."""
    items = [_parse_item(item) for item in _ITEM.findall(text)]
    if not release.has(changes.HOSTLIST_SUFFIXES) and any(
        groups and not template.endswith("%s") for template, groups in items
    ):
        raise ValueError("in this release, a host's name cannot go on after its last bracket")
    count = size = 0
    for template, groups in items:
        hosts = prod(sum(len(numbers) for numbers, _ in group) for group in groups)
        count += hosts
        size += hosts * (len(template) + sum(max(width for _, width in group) for group in groups))
    if count > MAX_HOSTS:
        raise ValueError(f"the host list names more than {MAX_HOSTS} hosts")
    if size > MAX_TOTAL_LENGTH:
        raise ValueError(f"the names in the host list come to more than {MAX_TOTAL_LENGTH >> 20} MB")
    names: list[str] = []
    for template, groups in items:
        choices = [[f"{n:0{width}}" for numbers, width in group for n in numbers] for group in groups]
        # The last bracket turns fastest, then the first, then the second.
        for numbers in product(*reversed(choices[:-1]), *choices[-1:]):
            names.append(template % (*reversed(numbers[:-1]), *numbers[-1:]))
    return names


def _parse_item(item: str) -> tuple[str, list[list[tuple[range, int]]]]:
    """A template with %s for each pair of brackets, and each pair's ranges with their widths."""
    if item.rfind("[") > item.rfind("]"):
        raise ValueError(f"unclosed bracket in host list {item!r}")
    pieces = _BRACKETS.split(item)
    literals, brackets = pieces[::2], pieces[1::2]
    template = "%s".join(literal.replace("%", "%%") for literal in literals)
    if len(template) > MAX_NAME_LENGTH:
        raise ValueError(f"a host name is longer than {MAX_NAME_LENGTH} characters")
    return template, [[_parse_range(each) for each in inside.split(",")] for inside in brackets]


def _parse_range(text: str) -> tuple[range, int]:
    match = _RANGE.fullmatch(text)
    if not match or not (numbers := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise RangeError(text)
    if len(numbers) > MAX_RANGE:
        raise ValueError(f"the range {text!r} has more than {MAX_RANGE} hosts")
    return numbers, len(match[1])


class _Run(Struct):
    """Consecutive numbers as they were written, so with their zeros."""

    first: str
    last: str

    def leads_to(self, digits: str) -> bool:
        return digits == f"{int(self.last) + 1:0{len(self.first)}}"

    def __str__(self) -> str:
        return self.first if self.first == self.last else f"{self.first}-{self.last}"


def fold(names: Iterable[str]) -> str:
    """The short form of `names`, in their order: only neighbours are joined."""
    items = []
    for (prefix, numbered), group in groupby(map(_split, names), lambda pair: (pair[0], bool(pair[1]))):
        numbers = [digits for _, digits in group]
        if not numbered or len(numbers) == 1:
            items += [prefix + digits for digits in numbers]
            continue
        runs: list[_Run] = []
        for digits in numbers:
            if runs and runs[-1].leads_to(digits):
                runs[-1].last = digits
            else:
                runs.append(_Run(digits, digits))
        items.append(f"{prefix}[{','.join(map(str, runs))}]")
    return ",".join(items)


def sort_key(name: str) -> tuple[tuple[tuple[str, int, str], ...], int, str]:
    """Slurm's order: by prefix, reading its digits as numbers, then node9, node01, node10, node010."""
    prefix, digits = _split(name)
    pieces = re.findall(r"([0-9]+)|(.)", prefix, re.DOTALL)
    return tuple((other or "0", len(number), number) for number, other in pieces), len(digits), digits


def _split(name: str) -> tuple[str, str]:
    prefix = name.rstrip(_DIGITS)
    return (prefix, name[len(prefix) :]) if len(name) - len(prefix) <= 18 else (name, "")
