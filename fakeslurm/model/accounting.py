"""The accounting store, and the queue that brings it the controller's updates.

sacct reads only the store. A fault makes it lag by holding updates in the queue; updates for one
job never overtake each other.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from fakeslurm.model.jobs import Job, Step, StepId, Usage
from fakeslurm.model.nodes import Allocation
from fakeslurm.model.request import JobRequest
from fakeslurm.model.states import State

if TYPE_CHECKING:
    from fakeslurm.model.seams import Seams

Event = Literal["submit", "start", "end", "change"]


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

    @classmethod
    def of(cls, job: Job) -> JobRow:
        array = job.array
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
            job.eligible_time,
            job.start_time,
            job.end_time,
            job.allocation,
            job.status,
            job.derived_status,
            job.cancelled_by,
            job.suspend_time,
            job.ran_before_suspend,
            array.id if array else None,
            job.task_id,
            tuple(job.waiting_tasks) if job.waiting_tasks else None,
            array.throttle if array else None,
            job.background,
        )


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
        )


class Update(Struct, eq=False):
    """A message in the queue. A fault holds it with `holds += 1`, and lets go with `Accounting.release`."""

    job: Job
    restarts: int
    event: Event
    row: JobRow | StepRow
    holds: int = 0


class Attempt(Struct, eq=False, gc=False):
    row: JobRow
    steps: dict[StepId, StepRow]


class Accounting:
    def __init__(self, seams: list[Seams], *, enabled: bool) -> None:
        self.enabled = enabled
        self._seams = seams
        self._queues: dict[int, deque[Update]] = {}
        # By job id, oldest first. A waiting record's row still lists tasks that have since got their own.
        self.attempts: dict[int, list[Attempt]] = {}
        self.array_tasks: dict[int, dict[int, int]] = {}  # array id -> task id -> job id

    def send(self, job: Job, event: Event, step: Step | None = None) -> None:
        if not self.enabled:
            return
        row = StepRow.of(step) if step else JobRow.of(job)
        if not self._seams and not self._queues:
            self.store(job.id, row)
            return
        update = Update(job, job.restarts, event, row)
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
        if last and last.restarts == row.restarts and last.submit_time == row.submit_time:
            attempts[-1].row = row
        else:
            attempts.append(Attempt(row, {}))
        if row.array_id is not None and row.task_id is not None:
            self.array_tasks.setdefault(row.array_id, {})[row.task_id] = job_id
