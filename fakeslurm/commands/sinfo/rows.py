"""Gathering nodes into rows: those that agree in the columns shown share one."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct, field

from fakeslurm.commands.invocation import Invocation
from fakeslurm.releases import changes
from fakeslurm.rpc.node_info import NodeInfo
from fakeslurm.rpc.partition_info import PartitionInfo
from fakeslurm.vocabulary.node_states import NodeFlag, NodeState, NodeStatus


class Member(NamedTuple):
    node: NodeInfo
    status: NodeStatus


class Row(Struct):
    """Where its nodes or partitions differ, a row shows the first. It can be without nodes."""

    partition: PartitionInfo
    members: dict[str, Member] = field(default_factory=dict)

    @property
    def first(self) -> Member | None:
        return next(iter(self.members.values()), None)


class View:
    """What the fields of one listing need besides the row."""

    def __init__(self, call: Invocation, partitions: Sequence[PartitionInfo]) -> None:
        self.call = call
        self.partitions = partitions

    def member(self, node: NodeInfo) -> Member:
        status = node.status
        draining = status.state is NodeState.MIXED and NodeFlag.DRAIN in status.flags
        if draining and not self.call.release.has(changes.DRAINING_NODE_STAYS_MIXED):
            status = status._replace(state=NodeState.ALLOCATED)
        return Member(node, status)


def gather(
    partitions: Sequence[PartitionInfo],
    members: dict[str, Member],
    partition_key: Callable[[PartitionInfo], Hashable],
    node_key: Callable[[Member], Hashable] | None,
    *,
    placeholders: Iterable[PartitionInfo],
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
        for name in partition.nodes:
            if name not in members:
                continue
            key = (shared, node_keys[name]) if node_key else (partition.name, name)
            if key not in by_key:
                if vacant.get(shared):
                    by_key[key] = vacant[shared].pop()
                else:
                    by_key[key] = Row(partition)
                    rows.append(by_key[key])
            by_key[key].members[name] = members[name]
    return rows
