"""What one line of sacct's listing is about: a job's attempt, or one of its steps."""

from collections.abc import Iterator

from msgspec import Struct

from fakeslurm.commands.invocation import Invocation
from fakeslurm.releases import changes
from fakeslurm.releases.dating import Change
from fakeslurm.rpc.accounted_job import AccountedJob, AccountedStep
from fakeslurm.rpc.accounted_line import AccountedLine, Reading
from fakeslurm.syntax.sizes import format_size
from fakeslurm.syntax.task_lists import format_task_list


class View(Struct, frozen=True):
    """What all lines of one listing share."""

    call: Invocation
    reading: Reading
    unit: str | None = None
    convert: bool = True
    expand_arrays: bool = False
    expand_patterns: bool = False

    def has(self, change: Change) -> bool:
        return self.call.release.has(change)

    def size(self, amount: float, unit: str = "M") -> str:
        return format_size(amount, unit, to=self.unit, convert=self.convert)


class Line(AccountedLine):
    __slots__ = ("task", "view")

    def __init__(self, view: View, job: AccountedJob, step: AccountedStep | None, task: int | None) -> None:
        super().__init__(view.reading, job, step)
        self.view, self.task = view, task

    @property
    def job_label(self) -> str:
        job = self.job
        if self.task is not None:
            return f"{job.array_id}_{self.task}"
        if tasks := job.waiting_tasks:
            return f"{job.array_id}_[{format_task_list(tasks, job.array_throttle, self.view.call.env)}]"
        return "{}+{}".format(*job.het_place) if job.het_place else str(job.id)


def lines_of(view: View, job: AccountedJob) -> Iterator[Line]:
    reading = view.reading
    wanted = [selector.step for selector in reading.query.selectors_of(job)] if reading.steps else []
    if not wanted or None in wanted:
        for task in (view.expand_arrays and job.waiting_tasks) or (job.task_id,):
            yield Line(view, job, None, task)
    for step in reading.steps_of(job):
        yield Line(view, job, step, job.task_id)


def spell_flag(call: Invocation, flag: str) -> str:
    return (
        flag if call.release.has(changes.START_RECEIVED_SPELT_RIGHT) else flag.replace("Received", "Recieved")
    )
