"""Gathering nodes into rows: those that agree in the columns shown share one."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fakeslurm.commands import node_view
from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.node_view import Base, Mark, Status
from fakeslurm.model.records.nodes import Node, Partition


class Member(NamedTuple):
    node: Node
    status: Status


@dataclass(slots=True)
class Row:
    """Where its nodes or partitions differ, a row shows the first. It can be without nodes."""

    partition: Partition
    members: dict[str, Member] = field(default_factory=dict)

    @property
    def first(self) -> Member | None:
        return next(iter(self.members.values()), None)


class View:
    """What the fields of one listing need besides the row."""

    def __init__(self, call: Invocation) -> None:
        self.call = call
        self.cluster = call.cluster

    def member(self, node: Node) -> Member:
        status = node_view.status(node, self.cluster)
        if status.base is Base.MIXED and Mark.DRAIN in status.marks and self.call.release.is_old:
            status = status._replace(base=Base.ALLOCATED)
        return Member(node, status)


def gather(
    partitions: Sequence[Partition],
    members: dict[str, Member],
    partition_key: Callable[[Partition], Hashable],
    node_key: Callable[[Member], Hashable] | None,
    *,
    placeholders: Iterable[Partition],
) -> list[Row]:
    """Without `node_key`, a row has one node. Each placeholder has a row even if no node joins it."""
    rows = [Row(partition) for partition in placeholders]
    vacant: dict[Hashable, list[Row]] = {}
    for row in reversed(rows):
        vacant.setdefault(partition_key(row.partition), []).append(row)
    node_keys = {name: node_key(member) for name, member in members.items()} if node_key else {}
    by_key: dict[Hashable, Row] = {}
    for partition in partitions:
        shared = partition_key(partition)
        for node in partition.nodes:
            if node.name not in members:
                continue
            key = (shared, node_keys[node.name]) if node_key else (partition.name, node.name)
            if key not in by_key:
                if vacant.get(shared):
                    by_key[key] = vacant[shared].pop()
                else:
                    by_key[key] = Row(partition)
                    rows.append(by_key[key])
            by_key[key].members[node.name] = members[node.name]
    return rows
