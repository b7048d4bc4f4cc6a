"""Amounts of trackable resources, as in GrpTRES=cpu=16,mem=64G,gres/gpu=2."""

import re
from collections.abc import Mapping

from fakeslurm.syntax.sizes import format_size

_ITEM = re.compile(r"([a-z]+(?:/[\w.:@+-]+)?) ?= ?([0-9]{1,18}(?:\.[0-9]{1,9})?) ?(?:([kmgtp])b?)?")


def parse_amounts(text: str) -> dict[str, int]:
    """Memory is in megabytes. Raises ValueError with the item that is wrong."""
    amounts = {}
    for item in filter(None, (" ".join(item.split()) for item in text.lower().split(","))):
        if not (match := _ITEM.fullmatch(item)):
            raise ValueError(item)
        name, number, unit = match.groups()
        steps = " kmgtp".index(unit) - (2 if name == "mem" else 0) if unit else 0
        amounts[name] = int((float(number) if "." in number else int(number)) * 1024**steps)
    return amounts


def format_amounts(amounts: Mapping[str, int]) -> str:
    """As sacctmgr prints them: sorted, and memory with a unit. One below zero is being taken away."""
    return ",".join(sorted(f"{name}={_format_amount(name, n)}" for name, n in amounts.items()))


def _format_amount(name: str, amount: int) -> str:
    if amount < 0:
        return "NONE"
    return format_size(amount) if name == "mem" else str(amount)
