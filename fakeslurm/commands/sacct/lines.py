"""What one line of sacct's listing is about: a job's attempt, or one of its steps."""

from collections.abc import Iterator
from dataclasses import dataclass

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.job_view import format_task_list
from fakeslurm.commands.sacct.query import Query
from fakeslurm.model.accounting.rows import THROTTLED, JobRow, StepRow
from fakeslurm.model.accounting.store import Attempt
from fakeslurm.syntax.sizes import format_size
from fakeslurm.vocabulary.states import State

_STEP_ORDER = {"batch": -2, "extern": -1}


@dataclass(frozen=True, slots=True)
class View:
    """What all lines of one listing share."""

    call: Invocation
    query: Query
    unit: str | None = None
    convert: bool = True
    steps: bool = True
    truncate: bool = False
    expand_arrays: bool = False
    expand_patterns: bool = False

    @property
    def old(self) -> bool:
        return self.call.release.is_old

    def size(self, amount: float, unit: str = "M") -> str:
        return format_size(amount, unit, to=self.unit, convert=self.convert)


class Line:
    """Times are whole seconds, and under --truncate they lie inside the query's window."""

    __slots__ = ("allocation", "attempt", "end", "request", "row", "start", "state", "step", "task", "view")

    def __init__(self, view: View, attempt: Attempt, step: StepRow | None, task: int | None) -> None:
        row = self.row = attempt.row
        self.view, self.attempt, self.step, self.task, self.request = view, attempt, step, task, row.request
        self.allocation = (step or row).allocation
        # A step that has not reported its end is taken to fare as its job does.
        ending = step if step and (step.end_time is not None or row.state is State.PENDING) else row
        self.state = ending.state
        start = (step or row).start_time if self.allocation else None
        self.start = None if start is None else int(start)
        self.end = None if ending.end_time is None else int(ending.end_time)
        if view.truncate:
            self._truncate(view.query)

    def _truncate(self, query: Query) -> None:
        self.end = min(self.end or int(self.view.call.now), query.end)
        self.start = self.end if self.start is None else max(self.start, query.start)
        if self.step and self.start > self.end:
            self.start = None

    @property
    def suspended(self) -> int:
        if self.start is None:
            return 0
        until = self.end or int(self.view.call.now)
        spans = self.attempt.suspensions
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
        return sum(share.cpus for share in self.allocation)

    @property
    def steps(self) -> list[StepRow]:
        """Those whose figures the line adds up."""
        if self.step:
            return [self.step]
        return list(self.attempt.steps.values()) if self.view.steps else []

    @property
    def job_label(self) -> str:
        row = self.row
        if self.task is not None:
            return f"{row.array_id}_{self.task}"
        return f"{row.array_id}_[{_task_list(self.view.call, row)}]" if row.waiting_tasks else str(row.id)


def lines_of(view: View, attempt: Attempt) -> Iterator[Line]:
    row = attempt.row
    wanted = [selector.step for selector in view.query.selectors_of(row)]
    if not view.steps or not wanted or None in wanted:
        for task in row.waiting_tasks if row.waiting_tasks and view.expand_arrays else (row.task_id,):
            yield Line(view, attempt, None, task)
    if not view.steps:
        return
    # Slurm stops reading the job's selectors at the first that names no step.
    if None in wanted:
        wanted = wanted[: wanted.index(None)]
    for step in sorted(attempt.steps.values(), key=_step_rank):
        if (not wanted or step.id in wanted) and view.query.covers(step.allocation):
            yield Line(view, attempt, step, row.task_id)


def _step_rank(step: StepRow) -> int:
    return step.id if isinstance(step.id, int) else _STEP_ORDER[step.id]


def _task_list(call: Invocation, row: JobRow) -> str:
    return format_task_list(row.waiting_tasks or (), row.throttle, call.env)


def time_limit_of(row: JobRow) -> int | None:
    return row.time_limit if row.has_limit else None


def reason_of(attempt: Attempt) -> str:
    """The reason comes with a job's start, or with that of a task of its array."""
    return attempt.blocked_by if attempt.row.allocation or attempt.blocked_by == THROTTLED else "None"


def start_received(call: Invocation) -> str:
    return "StartRecieved" if call.release.is_old else "StartReceived"


def flags_of(call: Invocation, row: JobRow) -> list[str]:
    scheduler = "SchedSubmit" if row.request.script is None else "SchedMain"
    return [scheduler, start_received(call)] if row.allocation else [start_received(call)]
