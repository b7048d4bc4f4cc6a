"""Which pending job starts next: strictly by priority in each partition, with no backfill.

Only jobs that could start are queued. The others wait on whatever holds them back, so no event
looks at every job.
"""

from __future__ import annotations

import heapq
import itertools
from typing import TYPE_CHECKING

from fakeslurm.model import placement
from fakeslurm.model.jobs import Array, Job
from fakeslurm.model.nodes import Allocation, Partition
from fakeslurm.model.request import JobRequest
from fakeslurm.model.states import State

if TYPE_CHECKING:
    from fakeslurm.model.cluster import SimulatedCluster

NODES_OUT = "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions"
Entry = tuple[int, int, int, Job]  # minus priority, job or array id, ticket


class Scheduler:
    def __init__(self, cluster: SimulatedCluster) -> None:
        self._cluster = cluster
        self._queues: dict[str, list[Entry]] = {}
        self._parked: dict[int, Job] = {}  # waiting for a node or a partition to change
        self._tickets = itertools.count(1)
        self._priorities = itertools.count(cluster.config.version.first_priority, -1)
        self._pass_is_due = False

    def new_priority(self, request: JobRequest) -> int:
        return max(next(self._priorities) - request.nice, 1)

    def consider(self, job: Job) -> None:
        """Queue a pending job, or give it the reason why it cannot be queued."""
        clock = self._cluster.clock
        self.withdraw(job)
        if not job.priority:
            job.eligible_time = None
            return
        if job.dependency:
            job.eligible_time = None
            job.reason = self._cluster.controller.dependencies.reason(job)
            return
        if job.begin_time and job.begin_time > clock.now:
            job.eligible_time = job.begin_time
            job.reason = "BeginTime"
            job.timers = (clock.after(job.begin_time - clock.now, lambda: self._begin(job)),)
            return
        job.eligible_time = min(job.eligible_time or clock.now, clock.now)

        job.reason = "Priority"
        job.queue_ticket = next(self._tickets)
        entry = (-job.priority, job.array.id if job.array else job.id, job.queue_ticket, job)
        for name in job.partition.split(","):
            if obstacle := _obstacle(job, self._cluster.inventory.partitions[name]):
                job.reason = obstacle
                self._parked[job.id] = job
            else:
                heapq.heappush(self._queues.setdefault(name, []), entry)
        self.wake()

    def withdraw(self, job: Job) -> None:
        if job.queue_ticket:
            job.queue_ticket = 0
            self._parked.pop(job.id, None)
            self.wake()
        job.disarm()

    def resources_changed(self) -> None:
        """Call when a node returns to service or a partition is changed."""
        for job in list(self._parked.values()):
            self.consider(job)
        self.wake()

    def array_has_room(self, array: Array) -> None:
        """Call when one of an array's tasks leaves its nodes, or its throttle is changed."""
        throttled, array.throttled = array.throttled, []
        for job in throttled:
            if job.state is State.PENDING:
                self.consider(job)

    def wake(self) -> None:
        if not self._pass_is_due:
            self._pass_is_due = True
            self._cluster.clock.after(0, self._schedule)

    def _begin(self, job: Job) -> None:
        job.begin_time = min(job.begin_time or 0, self._cluster.clock.now)  # against rounding
        self._cluster.controller.reconsider(job)

    def _schedule(self) -> None:
        inventory = self._cluster.inventory
        available = inventory.in_service
        open_queues = dict(self._queues)
        while name := _next_in_line(open_queues):
            job = open_queues[name][0][-1]
            bits = inventory.partitions[name].bits
            if job.array and job.array.throttle and job.array.running >= job.array.throttle:
                job.reason = "JobArrayTaskLimit"
                job.queue_ticket = 0
                job.array.throttled.append(job)
            elif allocation := placement.place(inventory, job.request, bits & available):
                self._start(job, name, allocation)
                available &= inventory.in_service
            elif placement.fits_when_idle(inventory, job.request, bits & inventory.in_service):
                job.reason = "Resources"
                available &= ~bits
                del open_queues[name]
            else:
                job.reason = NODES_OUT
                self._parked[job.id] = job
                heapq.heappop(open_queues[name])
        self._pass_is_due = False

    def _start(self, job: Job, partition: str, allocation: Allocation) -> None:
        if job.waiting_tasks:
            job = self._cluster.controller.split(job, job.waiting_tasks[0])
        self.withdraw(job)
        job.partition = partition
        self._cluster.execution.start(job, allocation)


def _obstacle(job: Job, partition: Partition) -> str | None:
    if job.time_limit > partition.max_time:
        return "PartitionTimeLimit"
    return {"DOWN": "PartitionDown", "INACTIVE": "PartitionInactive"}.get(partition.state)


def _next_in_line(queues: dict[str, list[Entry]]) -> str | None:
    first = None
    for name, queue in queues.items():
        while queue and queue[0][2] != queue[0][3].queue_ticket:
            heapq.heappop(queue)
        if queue and (first is None or queue[0][:3] < queues[first][0][:3]):
            first = name
    return first
