"""Requests for generic resources: gpu:a100:2,nvme:100G."""

import re
from typing import NamedTuple

_COUNT = re.compile(r"([0-9]{1,18})(?:([kmgtp])(ib|b)?)?", re.ASCII | re.IGNORECASE)


class GresRequest(NamedTuple):
    name: str
    type: str | None
    amount: int


def parse_gres(text: str) -> list[GresRequest]:
    """Read NAME[:TYPE][:COUNT] items. gres: or gres/ may come first, and = may stand for a colon."""
    return [_parse_item(item) for item in text.split(",") if item]


def _parse_item(item: str) -> GresRequest:
    name, *rest = re.split("[:=]", item.removeprefix("gres:").removeprefix("gres/"))
    count = 1
    if rest and (match := _COUNT.fullmatch(rest[-1])):
        base = 1000 if (match[3] or "").lower() == "b" else 1024
        count = int(match[1]) * base ** " kmgtp".index((match[2] or " ").lower())
        rest.pop()
    if not name or len(rest) > 1 or "" in rest:
        raise ValueError(f"invalid generic resource: {item!r}")
    return GresRequest(name, rest[0] if rest else None, count)
