"""The accounting store, and the queue that brings it the controller's updates.

sacct reads only the store. A fault makes it lag by holding updates in the queue; updates for one
job never overtake each other.
"""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from fakeslurm.model.records.jobs import Job, Step, StepId
from fakeslurm.model.records.nodes import Allocation, Node
from fakeslurm.syntax.columns import byte_length, fit
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.machine import Usage
from fakeslurm.vocabulary.states import State

if TYPE_CHECKING:
    from fakeslurm.model.seams import Seams

Event = Literal["submit", "start", "end", "change"]
THROTTLED = "JobArrayTaskLimit"
_MAX_NAME_BYTES = 255
_QUEUEING = frozenset({"None", "Priority", "Resources"})


class JobRow(Struct, frozen=True, gc=False):
    """One attempt of a job, as it was when the controller sent it."""

    id: int
    restarts: int
    request: JobRequest
    state: State
    reason: str
    partition: str
    time_limit: int
    priority: int
    submit_time: float
    eligible_time: float | None
    start_time: float | None
    end_time: float | None
    allocation: Allocation
    status: int
    derived_status: int
    cancelled_by: int | None
    suspend_time: float | None
    ran_before_suspend: float
    array_id: int | None
    task_id: int | None
    waiting_tasks: tuple[int, ...] | None
    throttle: int | None
    background: bool
    has_limit: bool  # a job that names no limit takes its partition's only when it, or its array, starts
    failed_node: str

    @classmethod
    def of(cls, job: Job) -> JobRow:
        array = job.array
        first = next(iter(array.tasks.values()), job) if array and job.waiting_tasks else job
        lost = job.allocation if job.state is State.NODE_FAIL else ()
        return cls(
            job.id,
            job.restarts,
            job.request,
            job.state,
            job.reason,
            job.partition,
            job.time_limit,
            job.priority,
            job.submit_time,
            None if job.reason == THROTTLED else job.eligible_time,
            job.start_time,
            job.end_time,
            job.allocation,
            job.recorded_status,
            job.derived_status,
            job.cancelled_by,
            job.suspend_time,
            job.ran_before_suspend,
            array.id if array else None,
            job.task_id,
            tuple(job.waiting_tasks) if job.waiting_tasks else None,
            array.throttle if array else None,
            job.background,
            bool(job.request.time_limit or first.allocation),
            min(lost, key=lambda share: not share.node.down).node.name if lost else "",
        )

    def labels(self) -> list[str]:
        """The label of each job that this row stands for: 7, or 7_2."""
        if self.array_id is None:
            return [str(self.id)]
        return [f"{self.array_id}_{task}" for task in self.waiting_tasks or (self.task_id,)]


class StepRow(Struct, frozen=True, gc=False):
    id: StepId
    name: str
    state: State
    start_time: float
    end_time: float | None
    allocation: Allocation
    status: int | None
    cancelled_by: int | None
    usage: Usage | None
    submit_line: str
    distribution: str | None

    @classmethod
    def of(cls, step: Step) -> StepRow:
        return cls(
            step.id,
            step.name,
            step.state,
            step.start_time,
            step.end_time,
            step.allocation,
            step.status,
            step.cancelled_by,
            step.usage,
            step.submit_line,
            step.distribution,
        )


class Update(Struct, eq=False):
    """A message in the queue. A fault holds it with `holds += 1`, and lets go with `Accounting.release`."""

    job: Job
    event: Event
    row: JobRow | StepRow
    holds: int = 0


class Attempt(Struct, eq=False, gc=False):
    """All that the store holds of one attempt."""

    row: JobRow
    steps: dict[StepId, StepRow]
    index: int  # counts attempts in the order of their arrival
    blocked_by: str = "None"  # the last reason for waiting other than the queue itself
    # When each suspension began and ended.
    suspensions: tuple[tuple[float, float | None], ...] = ()

    def update(self, row: JobRow) -> None:
        was_suspended = bool(self.suspensions) and self.suspensions[-1][1] is None
        if row.suspend_time is not None and was_suspended != (row.state is State.SUSPENDED):
            if was_suspended:
                self.suspensions = (*self.suspensions[:-1], (self.suspensions[-1][0], row.suspend_time))
            else:
                self.suspensions += ((row.suspend_time, None),)
        if row.state is State.PENDING and row.reason not in _QUEUEING:
            self.blocked_by = row.reason
        self.row = row


class NodeEvent(Struct, gc=False):
    """A time that a node spent out of service."""

    node: Node
    state: str
    reason: str
    uid: int
    start_time: float
    end_time: float | None = None


class Accounting:
    def __init__(self, seams: list[Seams], *, enabled: bool) -> None:
        self.enabled = enabled
        self._seams = seams
        self._queues: dict[int, deque[Update]] = {}
        # By job id, oldest first. A waiting record's row still lists tasks that have since got their own.
        self.attempts: dict[int, list[Attempt]] = {}
        self.array_tasks: dict[int, dict[int, int]] = {}  # array id -> task id -> job id
        # Every id that has borne a name, in lower case as the database compares names.
        self.ids_by_name: dict[str, list[int]] = {}
        self._indices = itertools.count(1)
        self.node_events: list[NodeEvent] = []
        self._open_events: dict[str, NodeEvent] = {}

    def send(self, job: Job, event: Event, step: Step | None = None) -> None:
        if not self.enabled:
            return
        row = StepRow.of(step) if step else JobRow.of(job)
        if not self._seams and not self._queues:
            self.store(job.id, row)
            return
        update = Update(job, event, row)
        self._queues.setdefault(job.id, deque()).append(update)
        for seams in self._seams:
            seams.update_queued(update)
        self._deliver(job.id)

    def release(self, update: Update) -> None:
        update.holds -= 1
        self._deliver(update.job.id)

    def note_read(self, selects: Callable[[JobRow], bool]) -> None:
        """Tell faults of a successful query, and of which jobs it asked for, delivered or not."""
        for seams in self._seams:
            seams.accounting_read(selects)

    def note_node(self, node: Node, now: float) -> None:
        """Call after a node has left service or returned to it."""
        state = "DOWN" if node.down else "DRAIN" if node.drained else ""
        event = self._open_events.get(node.name)
        if event and (event.state, event.reason) == (state, node.reason or ""):
            return
        if event:
            self._open_events.pop(node.name).end_time = now
        if state:
            event = self._open_events[node.name] = NodeEvent(
                node, state, node.reason or "", node.reason_uid, now
            )
            self.node_events.append(event)

    def undelivered(self) -> Iterator[JobRow]:
        """For choosing which calls a fault strikes; never for an answer."""
        return (JobRow.of(queue[0].job) for queue in self._queues.values())

    def _deliver(self, job_id: int) -> None:
        queue = self._queues.get(job_id)
        while queue and not queue[0].holds:
            self.store(job_id, queue.popleft().row)
        if not queue:
            self._queues.pop(job_id, None)

    def store(self, job_id: int, row: JobRow | StepRow) -> None:
        attempts = self.attempts.setdefault(job_id, [])
        if isinstance(row, StepRow):
            attempts[-1].steps[row.id] = row
            return
        last = attempts[-1].row if attempts else None
        # Like Slurm, tell a job from an earlier one of the same id by when it was submitted.
        if not (last and last.restarts == row.restarts and last.submit_time == row.submit_time):
            attempts.append(Attempt(row, {}, next(self._indices)))
            # A task has waited for whatever its array has.
            if not row.restarts and (of_array := self.attempts.get(row.array_id or 0)):
                attempts[-1].blocked_by = of_array[-1].blocked_by
        attempts[-1].update(row)
        if not last or last.request.name != row.request.name:
            self.ids_by_name.setdefault(stored_name(row.request.name).lower(), []).append(job_id)
        if row.array_id is not None and row.task_id is not None:
            self.array_tasks.setdefault(row.array_id, {})[row.task_id] = job_id


def stored_name(name: str) -> str:
    """A job's name as the database keeps it."""
    if byte_length(name) > _MAX_NAME_BYTES:
        name = fit(name, _MAX_NAME_BYTES, right=False)
    return name.replace('"', "`") or "allocation"
