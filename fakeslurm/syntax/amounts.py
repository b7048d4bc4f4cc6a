"""Amounts of trackable resources, as in GrpTRES=cpu=16,mem=64G,gres/gpu=2."""

import re
from collections.abc import Callable, Mapping

from fakeslurm.syntax.sizes import format_size

_ITEM = re.compile(r"([a-z]+(?:/[\w.:@+-]+)?) ?= ?([0-9]{1,18}(?:\.[0-9]{1,9})?) ?(?:([kmgtp])b?)?")


def parse_amounts(text: str) -> dict[str, int]:
    """Memory is in megabytes. Raises ValueError with the item that is wrong."""
    amounts = {}
    for item in filter(None, (" ".join(item.split()) for item in text.lower().split(","))):
        if not (match := _ITEM.fullmatch(item)):
            raise ValueError(item)
        name, number, unit = match.groups()
        amounts[name] = int(
            (float(number) if "." in number else int(number)) * 1024 ** unit_steps(name, unit)
        )
    return amounts


def unit_steps(name: str, unit: str | None) -> int:
    """How many factors of 1024 a unit stands above the one in which the resource is counted."""
    return " kmgtp".index(unit) - (2 if name == "mem" else 0) if unit else 0


def format_amounts(
    amounts: Mapping[str, int], size: Callable[[int], str] = format_size, *, by_name: bool = True
) -> str:
    """`size` spells the memory. An amount below zero is being taken away."""
    items = [f"{name}={'NONE' if n < 0 else size(n) if name == 'mem' else n}" for name, n in amounts.items()]
    return ",".join(sorted(items) if by_name else items)
