"""What the controller tells of a node. Every front end reads these fields, and derives none of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Final, TypeVar

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Node, Share
from fakeslurm.model.records.reservations import Reservation
from fakeslurm.releases import changes
from fakeslurm.rpc.info import Tres, lazy
from fakeslurm.site.description import Gres
from fakeslurm.site.gres_pools import gpu_indices
from fakeslurm.site.tracking import node_amounts, tracked_amounts
from fakeslurm.vocabulary.node_states import NodeFlag, NodeState, NodeStatus
from fakeslurm.vocabulary.reservations import ReservationFlag
from fakeslurm.vocabulary.states import State

T = TypeVar("T")


def _field(read: Callable[[NodeInfo], T]) -> T:
    return lazy(read)


class NodeInfo:
    __slots__ = ("_cluster", "_node", "_status")

    def __init__(self, node: Node, cluster: SimulatedCluster) -> None:
        self._node = node
        self._cluster = cluster
        self._status: NodeStatus | None = None

    name: Final[str] = _field(lambda it: it._node.name)
    place: Final[int] = _field(lambda it: it._node.bit.bit_length())  # in the controller's table, from 1
    address: Final[str] = _field(lambda it: it._node.address or it._node.name)
    host_name: Final[str] = _field(lambda it: it._node.host_name or it._node.name)
    port: Final[int] = _field(lambda it: it._cluster.site.slurmd_port)
    version: Final[str] = _field(lambda it: it._cluster.site.release.full_name)

    cpus: Final[int] = _field(lambda it: it._node.config.cpus)
    sockets: Final[int] = _field(lambda it: it._node.config.sockets)
    boards: Final[int] = _field(lambda it: it._node.config.boards)
    cores_per_socket: Final[int] = _field(lambda it: it._node.config.cores_per_socket)
    threads_per_core: Final[int] = _field(lambda it: it._node.config.threads_per_core)
    tmp_disk: Final[int] = _field(lambda it: it._node.config.tmp_disk)
    system_memory: Final[int] = _field(lambda it: it._node.config.system_memory)
    memory: Final[int] = _field(lambda it: it._node.config.memory)
    free_memory: Final[int] = _field(lambda it: it.memory - it.status.memory)
    load: Final[float] = _field(lambda it: float(it.status.cpus))  # as if each job kept its CPUs busy
    gres: Final[tuple[Gres, ...]] = _field(lambda it: it._node.config.gres)
    available_features: Final[tuple[str, ...]] = _field(lambda it: it._node.available_features)
    active_features: Final[tuple[str, ...]] = _field(lambda it: it._node.features)
    weight: Final[int] = _field(lambda it: it._node.weight)
    cpu_bind: Final[str | None] = _field(lambda it: it._node.cpu_bind)

    boot_time: Final[float] = _field(lambda it: it._cluster.inventory.boot_time)
    last_busy_time: Final[float] = _field(lambda it: it._node.last_busy)
    resume_time: Final[float | None] = _field(lambda it: it._node.resume_time)
    reason: Final[str | None] = _field(lambda it: it._node.reason)
    reason_time: Final[float | None] = _field(lambda it: it._node.reason_time)
    reason_uid: Final[int | None] = _field(lambda it: it._node.reason_uid if it._node.reason else None)
    comment: Final[str | None] = _field(lambda it: it._node.comment)
    extra: Final[str | None] = _field(lambda it: it._node.extra)
    instance_id: Final[str | None] = _field(lambda it: it._node.instance_id)
    instance_type: Final[str | None] = _field(lambda it: it._node.instance_type)

    @property
    def partitions(self) -> tuple[str, ...]:
        partitions = self._cluster.inventory.partitions.values()
        return tuple(each.name for each in partitions if each.bits & self._node.bit)

    @property
    def status(self) -> NodeStatus:
        if self._status is None:
            self._status = self._find_status()
        return self._status

    @property
    def gres_used(self) -> tuple[Gres, ...]:
        """How much is taken of each of `gres`."""
        held = [each for job, share in self._shares() if not job.completing for each in share.gres]
        used = []
        for own in self.gres:
            taken = [each for each in held if (each.name, each.type) == (own.name, own.type)]
            count = sum(each.count for each in taken)
            used.append(Gres(own.name, own.type, count, tuple(gpu_indices(taken))))
        return tuple(used)

    @property
    def configured_tres(self) -> Tres:
        site = self._cluster.site
        cost = node_amounts(site, self._node.config)["billing"]
        return Tres(self.cpus, self.memory, billing=cost or None, others=tracked_amounts(site, self.gres))

    @property
    def allocated_tres(self) -> Tres:
        status = self.status
        others = tracked_amounts(self._cluster.site, self.gres_used)
        return Tres(status.cpus or None, status.memory or None, others=others)

    @property
    def reservation(self) -> str | None:
        return next((each.name for each in reversed(self._reservations)), None)

    @property
    def _reservations(self) -> list[Reservation]:
        return self._cluster.reservations.holding(self._node.bit, self._cluster.clock.now)

    def _shares(self) -> Iterator[tuple[Job, Share]]:
        for job_id in sorted(self._node.job_ids):
            job = self._cluster.controller.jobs[job_id]
            yield from ((job, share) for share in job.current_shares() if share.node is self._node)

    def _find_status(self) -> NodeStatus:
        """A job that is completing has already given back what it had; a suspended one, only its CPUs."""
        node = self._node
        cpus = memory = 0
        flags = NodeFlag(0)
        for job, share in self._shares():
            if job.completing:
                flags |= NodeFlag.COMPLETING
            else:
                cpus += 0 if job.state is State.SUSPENDED else share.held_cpus
                memory += share.memory
        if node.drained:
            flags |= NodeFlag.FAIL if node.failing else NodeFlag.DRAIN
        if not node.responding:
            flags |= NodeFlag.NOT_RESPONDING
        for each in self._reservations:
            flags |= NodeFlag.RESERVED | NodeFlag.MAINTENANCE * (ReservationFlag.MAINT in each.flags)
        most = node.config.cpus if self._cluster.site.release.has(changes.MIXED_NODES_PLANNED) else 1
        if cpus < most and self._cluster.scheduler.plan.has_node(node.bit):
            flags |= NodeFlag.PLANNED
        cpus = min(cpus, node.config.cpus)  # jobs may share them
        if node.down:
            return NodeStatus(NodeState.DOWN, flags & ~NodeFlag.COMPLETING, 0, 0)
        if cpus >= node.config.cpus:
            return NodeStatus(NodeState.ALLOCATED, flags, cpus, memory)
        busy = cpus or (memory and self._cluster.site.release.has(changes.MEMORY_ALONE_MAKES_NODE_MIXED))
        return NodeStatus(NodeState.MIXED if busy else NodeState.IDLE, flags, cpus, memory)
