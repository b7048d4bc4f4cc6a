"""What the controller tells of a partition."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeVar

from fakeslurm.model.records.nodes import Partition
from fakeslurm.rpc.info import Tres, lazy
from fakeslurm.site.billing import billing
from fakeslurm.site.description import Site
from fakeslurm.site.partition_settings import PartitionSettings
from fakeslurm.site.tracking import by_name, tracked_amounts

T = TypeVar("T")


def _field(read: Callable[[PartitionInfo], T]) -> T:
    return lazy(read)


class PartitionInfo:
    __slots__ = ("_partition", "_site")

    def __init__(self, partition: Partition, site: Site) -> None:
        self._site = site
        self._partition = partition

    name: Final[str] = _field(lambda it: it._partition.name)
    state: Final[str] = _field(lambda it: it._partition.state)  # UP, DOWN, DRAIN or INACTIVE
    is_default: Final[bool] = _field(lambda it: it._partition.default)
    nodes: Final[tuple[str, ...]] = _field(lambda it: tuple(node.name for node in it._partition.nodes))
    cpus: Final[int] = _field(lambda it: sum(node.config.cpus for node in it._partition.nodes))
    max_time: Final[int] = _field(lambda it: it._partition.max_time)
    default_time: Final[int | None] = _field(lambda it: it._partition.default_time)
    min_nodes: Final[int] = _field(lambda it: it._partition.min_nodes)
    max_nodes: Final[int | None] = _field(lambda it: it._partition.max_nodes)
    settings: Final[PartitionSettings] = _field(lambda it: it._partition.settings)

    @property
    def tres(self) -> Tres | None:
        configs = [node.config for node in self._partition.nodes]
        site, memory = self._site, sum(each.memory for each in configs)
        others = tracked_amounts(site, (gres for each in configs for gres in each.gres), site.licenses)
        if not configs:
            return Tres(others=others) if others else None
        amounts = by_name(self.cpus, memory, len(configs), others)
        # Weights that scontrol sets reach the partition's jobs, but not this figure.
        at_start = (each.settings.billing_weights for each in site.partitions if each.name == self.name)
        cost = billing(next(at_start, None), site, amounts)
        return Tres(self.cpus, memory, len(configs), cost or None, others)
