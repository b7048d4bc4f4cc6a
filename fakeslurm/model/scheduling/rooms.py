"""What is free on a node: now, at a later moment, or for a job that shares its CPUs."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from fakeslurm.model.records.nodes import Node, Share
from fakeslurm.site import gres_pools
from fakeslurm.site.description import Gres


class Room(NamedTuple):
    cpus: int  # in whole cores
    memory: int
    taken_cores: int = 0
    others: Iterable[Share] = ()  # what jobs have there
    is_empty: bool = True


View = Callable[[Node], Room | None]  # None is the room of an idle node


def idle_room(node: Node) -> Room:
    return Room(node.config.cpus, node.config.job_memory)


def when_idle(_node: Node) -> None:
    return None


def capped(room: Room, cpus: int) -> Room:
    """A job that takes whole nodes cannot have one of which it may use only a part."""
    return room if cpus >= room.cpus else room._replace(cpus=cpus, is_empty=False)


def at_present(node: Node) -> Room | None:
    if not node.shares:
        return None
    config, used = node.config, node.used_cpus
    return Room(
        config.cpus - used,
        config.job_memory - node.used_memory,
        node.used_cores,
        node.shares.values(),
        not used,
    )


def beside(node: Node, others: Sequence[Share]) -> Room | None:
    """As if only these were there."""
    if not others:
        return None
    cpus, memory, cores = node.config.cpus, node.config.job_memory, 0
    for share in others:
        cpus, memory, cores = cpus - share.held_cpus, memory - share.memory, cores | share.cores
    return Room(cpus, memory, cores, others, is_empty=False)


def free_gres(node: Node, room: Room) -> Sequence[Gres]:
    """With the node's GPUs numbered through all their types."""
    numbered, first = [], 0
    for gres in node.config.gres:
        gpus = gres.count if gres.name == "gpu" else 0
        numbered.append(Gres(gres.name, gres.type, gres.count, tuple(range(first, first + gpus))))
        first += gpus
    held = [gres for share in room.others for gres in share.gres] if numbered else ()
    return [gres for gres in gres_pools.without(numbered, held) if gres.count] if held else numbered
