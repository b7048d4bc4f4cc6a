"""The order of rows. As in Slurm, each key is one stable sort, from the last key to the first."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from fakeslurm.commands.layout import sort_keys
from fakeslurm.commands.sinfo.fields import SHAPE, cpus, free_memory, node_counts, reason_uid
from fakeslurm.commands.sinfo.rows import Member, Row, View

Key = Callable[[View, Row], Any]

AVAILABILITY = ("INACTIVE", "DOWN", "DRAIN", "UP")


def _first(value: Callable[[View, Member], Any], empty: object = 0) -> Key:
    return lambda view, row: value(view, row.first) if row.first else empty


def _least(value: Callable[[Member], int]) -> Key:
    return lambda view, row: min(map(value, row.members.values()), default=0)


KEYS: dict[str, Key] = {
    "a": lambda view, row: AVAILABILITY.index(row.partition.state),
    "D": lambda view, row: len(row.members),
    "E": _first(lambda view, member: (member.node.reason or "").encode(errors="surrogateescape"), b""),
    "H": _first(lambda view, member: int(member.node.reason_time or 0)),
    "l": lambda view, row: row.partition.max_time,
    "m": _least(lambda member: member.node.memory),
    "w": _least(lambda member: member.node.weight),
    **dict.fromkeys("AF", lambda view, row: node_counts(row)[0]),
    "b": _first(lambda view, member: ",".join(member.node.active_features), ""),
    "f": _first(lambda view, member: ",".join(member.node.available_features), ""),
    "e": _least(free_memory),
    "O": _least(lambda member: member.status.cpus),
    "p": lambda view, row: row.partition.settings.priority_tier,
    "g": lambda view, row: ",".join(row.partition.settings.allow_groups),
    "h": lambda view, row: row.partition.settings.sharing[::-1],
    "r": lambda view, row: row.partition.settings.root_only,
    "s": lambda view, row: (row.partition.max_nodes or math.inf, row.partition.min_nodes),
    "c": _least(cpus),
    "d": _least(lambda member: member.node.tmp_disk),
    **{letter: _least(value) for letter, value in zip("XYZ", SHAPE, strict=True)},
    "z": lambda view, row: [_least(value)(view, row) for value in SHAPE],
    **dict.fromkeys("Nno", _least(lambda member: member.node.place)),
    **dict.fromkeys("PR", lambda view, row: row.partition.name),
    **dict.fromkeys("tT", _first(lambda view, member: member.status.state + member.status.flags)),
    **dict.fromkeys("uU", _first(reason_uid)),
}


def sort_rows(view: View, rows: list[Row], order: str) -> None:
    """A "#" before P means the order in which partitions were defined."""
    places = {partition.name: place for place, partition in enumerate(view.partitions)}
    for letter, prefix in sort_keys(order, "+-#"):
        if letter in "PR" and "#" in prefix:
            rows.sort(key=lambda row: places[row.partition.name], reverse="-" in prefix[-1:])
        elif key := KEYS.get(letter):
            rows.sort(key=partial(key, view), reverse="-" in prefix)
