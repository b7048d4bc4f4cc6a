"""Jobs and steps as the controller reports them to accounting."""

from __future__ import annotations

from msgspec import Struct

from fakeslurm.model.records.jobs import Job, Step, StepId
from fakeslurm.model.records.nodes import Allocation
from fakeslurm.model.records.reservations import Reservation
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.machine import Usage
from fakeslurm.vocabulary.states import State

THROTTLED = "JobArrayTaskLimit"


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
    resize_time: float | None = None
    het_place: tuple[int, int] | None = None  # a heterogeneous job's id, and this component's offset
    reservation: Reservation | None = None  # of which only the id and the name never change
    backfilled: bool = False

    @classmethod
    def of(cls, job: Job) -> JobRow:
        array = job.array
        first = next(iter(array.tasks.values()), job) if array and job.waiting_tasks else job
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
            job.failed_node,
            job.resize_time,
            job.het_place,
            job.reservation,
            job.backfilled,
        )

    def labels(self) -> list[str]:
        """The label of each job that this row stands for: 7, or 7_2. A leader stands for its followers."""
        if self.het_place and self.het_place[1]:
            return []
        if self.array_id is None:
            return [str(self.id)]
        return [f"{self.array_id}_{task}" for task in self.waiting_tasks or (self.task_id,)]


class StepRow(Struct, frozen=True, gc=False):
    id: StepId
    part: int | None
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
    time_limit: int | None
    stdin: str | None
    stdout: str | None
    stderr: str | None

    @classmethod
    def of(cls, step: Step) -> StepRow:
        return cls(
            step.id,
            step.part,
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
            step.time_limit,
            step.stdin,
            step.stdout,
            step.stderr,
        )
