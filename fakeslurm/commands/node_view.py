"""What the controller tells of a node, for the values that both sinfo and scontrol show."""

from collections.abc import Iterable, Iterator
from enum import IntEnum, IntFlag
from typing import NamedTuple

from fakeslurm.commands.job_view import current_shares, gres_tres
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Node, Share
from fakeslurm.site.description import Gres
from fakeslurm.site.gres_pools import gpu_indices
from fakeslurm.syntax.arrays import format_indices
from fakeslurm.syntax.sizes import format_size
from fakeslurm.vocabulary.states import State

SLURMD_PORT = 6818


class Base(IntEnum):
    """The numbers here and in `Mark` are Slurm's, which sinfo sorts by."""

    DOWN = 1
    IDLE = 2
    ALLOCATED = 3
    MIXED = 5


class Mark(IntFlag):
    """In the order in which they are listed."""

    COMPLETING = 0x400
    DRAIN = 0x200
    FAIL = 0x2000
    NOT_RESPONDING = 0x800


class Status(NamedTuple):
    base: Base
    marks: Mark
    cpus: int  # in use
    memory: int

    @property
    def words(self) -> str:
        return "+".join([self.base.name, *(mark.name or "" for mark in Mark if mark in self.marks)])


def _shares(node: Node, cluster: SimulatedCluster) -> Iterator[tuple[Job, Share]]:
    for job_id in sorted(node.job_ids):
        job = cluster.controller.jobs[job_id]
        yield from ((job, share) for share in current_shares(job) if share.node is node)


def status(node: Node, cluster: SimulatedCluster) -> Status:
    """A job that is completing has already given back what it had; a suspended one, only its CPUs."""
    cpus = memory = 0
    marks = Mark(0)
    for job, share in _shares(node, cluster):
        if job.completing:
            marks |= Mark.COMPLETING
        else:
            cpus += 0 if job.state is State.SUSPENDED else share.cpus
            memory += share.memory
    if node.drained:
        marks |= Mark.FAIL if node.failing else Mark.DRAIN
    if not node.responding:
        marks |= Mark.NOT_RESPONDING
    if node.down:
        return Status(Base.DOWN, marks & ~Mark.COMPLETING, 0, 0)
    if cpus >= node.config.cpus:
        return Status(Base.ALLOCATED, marks, cpus, memory)
    busy = cpus or (memory and not cluster.site.release.is_old)
    return Status(Base.MIXED if busy else Base.IDLE, marks, cpus, memory)


def _gres_text(name: str, kind: str | None, count: int) -> str:
    return f"{name}:{kind}:{count}" if kind else f"{name}:{count}"


def gres(node: Node) -> str:
    return ",".join(_gres_text(each.name, each.type, each.count) for each in node.config.gres) or "(null)"


def _held_gres(node: Node, cluster: SimulatedCluster) -> list[Gres]:
    return [each for job, share in _shares(node, cluster) if not job.completing for each in share.gres]


def gres_used(node: Node, cluster: SimulatedCluster, kinds: Iterable[str] = ()) -> str:
    """`kinds` names the cluster's generic resources; 22.05 lists them even for a node that lacks them."""
    held = _held_gres(node, cluster)
    parts = []
    for own in node.config.gres:
        taken = [each for each in held if (each.name, each.type) == (own.name, own.type)]
        count = sum(each.count for each in taken)
        if own.name == "gpu":
            devices = format_indices(gpu_indices(taken)) or "N/A"
            parts.append(f"gpu:{own.type or '(null)'}:{count}(IDX:{devices})")
        else:
            parts.append(_gres_text(own.name, own.type, count))
    if cluster.site.release.is_old:
        parts += (f"{name}:0" for name in kinds if all(own.name != name for own in node.config.gres))
    return ",".join(parts) or "(null)"


def configured_tres(node: Node) -> str:
    config = node.config
    parts = [f"cpu={config.cpus}", f"mem={format_size(config.memory)}", f"billing={config.cpus}"]
    return ",".join(parts + gres_tres(config.gres))


def allocated_tres(node: Node, cluster: SimulatedCluster) -> str:
    used = status(node, cluster)
    parts = [f"cpu={used.cpus}"] * bool(used.cpus) + [f"mem={format_size(used.memory)}"] * bool(used.memory)
    return ",".join(parts + gres_tres(_held_gres(node, cluster)))
