"""The value of --constraint: amd&ib, [rack1|rack2], [gpu*2&bigmem*1].

& and | have the same rank and apply from left to right. Sets of nodes are integers, a bit for each node.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

ALL = -1

_NAME = r"[^][()&,|*\s]+"
_TERM = re.compile(rf"(\[?)(?:({_NAME})|\(({_NAME}(?:[&,|]{_NAME})*)\))(?:\*([0-9]{{1,9}}))?(\]?)([&,|]|\Z)")


class Constraint(NamedTuple):
    choices: tuple[int, ...] = (ALL,)  # all of a job's nodes come from one of these sets
    quotas: tuple[tuple[int, int], ...] = ()  # a set, and how many of the job's nodes must come from it


def parse_constraint(text: str, nodes_with: Callable[[str], int]) -> Constraint:
    """Raises ValueError for bad grammar, and for a feature that no node has."""
    allowed, position, operator = ALL, 0, "&"
    choices: list[int] = []
    quotas = []
    in_brackets = False
    while position < len(text):
        term = _TERM.match(text, position)
        if not term:
            raise ValueError(f"invalid constraint: {text!r}")
        opens, name, group, count, closes, following = term.groups()
        nodes = parse_constraint(group, nodes_with).choices[0] if group else nodes_with(name)
        misplaced = (opens and (in_brackets or choices)) or (closes and not (in_brackets or opens))
        if misplaced or (name and not nodes) or (count and not int(count)):
            raise ValueError(f"invalid constraint: {text!r}")
        in_brackets |= bool(opens)
        if count:
            quotas.append((nodes, int(count)))
        elif not in_brackets:
            allowed = allowed | nodes if operator == "|" else allowed & nodes
        elif opens or operator == "|" or not choices:
            choices.append(nodes)
        else:
            choices[-1] &= nodes
        in_brackets &= not closes
        position, operator = term.end(), following
    if in_brackets:
        raise ValueError(f"unclosed bracket in constraint: {text!r}")
    return Constraint(tuple(allowed & nodes for nodes in choices or [ALL]), tuple(quotas))
