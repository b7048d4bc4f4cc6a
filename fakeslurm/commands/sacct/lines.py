"""What one line of sacct's listing is about: a job's attempt, or one of its steps."""

from collections.abc import Iterator
from dataclasses import dataclass

from fakeslurm.commands.invocation import Invocation
from fakeslurm.releases import changes
from fakeslurm.releases.dating import Change
from fakeslurm.rpc.accounted_job import AccountedJob, AccountedStep
from fakeslurm.rpc.accounting_query import AccountingQuery
from fakeslurm.syntax.sizes import format_size
from fakeslurm.syntax.task_lists import format_task_list
from fakeslurm.vocabulary.states import State


@dataclass(frozen=True, slots=True)
class View:
    """What all lines of one listing share."""

    call: Invocation
    query: AccountingQuery
    unit: str | None = None
    convert: bool = True
    steps: bool = True
    truncate: bool = False
    expand_arrays: bool = False
    expand_patterns: bool = False

    def has(self, change: Change) -> bool:
        return self.call.release.has(change)

    def size(self, amount: float, unit: str = "M") -> str:
        return format_size(amount, unit, to=self.unit, convert=self.convert)


class Line:
    """Times are whole seconds, and under --truncate they lie inside the query's window."""

    __slots__ = ("end", "job", "request", "start", "state", "step", "subject", "task", "view")

    def __init__(self, view: View, job: AccountedJob, step: AccountedStep | None, task: int | None) -> None:
        self.view, self.job, self.step, self.task, self.request = view, job, step, task, job.request
        self.subject = step or job
        # A step that has not reported its end is taken to fare as its job does.
        ending = step if step and (step.end_time is not None or _outlasts_record(view, job)) else job
        self.state = ending.state
        start, end = self.subject.start_time, ending.end_time
        self.start = None if start is None else int(start)
        self.end = None if end is None else int(end)
        if view.truncate:
            self._truncate(view.query)

    def _truncate(self, query: AccountingQuery) -> None:
        self.end = min(self.end or int(self.view.call.now), query.end)
        self.start = self.end if self.start is None else max(self.start, query.start)
        if self.step and self.start > self.end:
            self.start = None

    @property
    def suspended(self) -> int:
        if self.start is None or not (spans := self.job.suspensions):
            return 0
        until = self.end or int(self.view.call.now)
        return sum(
            max(min(int(end or until), until) - max(int(start), self.start), 0) for start, end in spans
        )

    @property
    def elapsed(self) -> int:
        if self.start is None:
            return 0
        return max((self.end or int(self.view.call.now)) - self.start - self.suspended, 0)

    @property
    def cpus(self) -> int:
        return self.subject.allocated.cpus

    @property
    def steps(self) -> list[AccountedStep]:
        """Those whose figures the line adds up."""
        if self.step:
            return [self.step]
        return self.job.steps if self.view.steps else []

    @property
    def job_label(self) -> str:
        job = self.job
        if self.task is not None:
            return f"{job.array_id}_{self.task}"
        if tasks := job.waiting_tasks:
            return f"{job.array_id}_[{format_task_list(tasks, job.array_throttle, self.view.call.env)}]"
        return str(job.id)


def _outlasts_record(view: View, job: AccountedJob) -> bool:
    return job.state is State.PENDING or (job.is_resized and view.has(changes.STEPS_END_AFTER_RESIZE))


def lines_of(view: View, job: AccountedJob) -> Iterator[Line]:
    query = view.query
    wanted = [selector.step for selector in query.selectors_of(job)] if view.steps else []
    if not wanted or None in wanted:
        for task in (view.expand_arrays and job.waiting_tasks) or (job.task_id,):
            yield Line(view, job, None, task)
    if not view.steps:
        return
    # Slurm stops reading the job's selectors at the first that names no step.
    if None in wanted:
        wanted = wanted[: wanted.index(None)]
    for step in job.steps:
        if (not wanted or step.id in wanted) and (query.nodes is None or query.covers(step.nodes)):
            yield Line(view, job, step, job.task_id)


def spell_flag(call: Invocation, flag: str) -> str:
    return (
        flag if call.release.has(changes.START_RECEIVED_SPELT_RIGHT) else flag.replace("Received", "Recieved")
    )
