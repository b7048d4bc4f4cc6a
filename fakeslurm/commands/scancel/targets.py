"""Which jobs and steps scancel signals when it first reads the controller's list."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from fakeslurm.commands import job_view
from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.scancel.options import FILTERS, Operand, Settings
from fakeslurm.model.control import job_control
from fakeslurm.model.control.job_selection import Selection
from fakeslurm.model.records.jobs import Job
from fakeslurm.vocabulary.refusals import Refusal


@dataclass(frozen=True, slots=True)
class Target:
    text: str  # the job's id as messages give it
    selection: Selection | None = None  # None leaves it to the controller to read `text`
    job: Job | None = None
    step_id: int | None = None


def passes_filters(call: Invocation, settings: Settings, nodes: set[str]) -> Callable[[Job], bool]:
    tests: dict[str, Callable[[Job, str], bool]] = {
        "account": lambda job, wanted: job.request.account == wanted,
        "name": lambda job, wanted: job.request.name == wanted,
        "nodelist": lambda job, _: any(share.node.name in nodes for share in job.allocation),
        "partition": lambda job, wanted: job.partition == wanted,
        "qos": lambda job, wanted: job_view.qos(job, call.cluster) == wanted,
        "reservation": lambda _job, _: False,
        "state": lambda job, wanted: ("PENDING" if job_control.is_pending(job) else job.state) == wanted,
        "user": lambda job, _: job.request.uid == settings.uid,
        "wckey": lambda job, wanted: job.request.details.wckey == wanted,
    }
    return lambda job: all(tests[name](job, wanted) for name, wanted in settings.filters.items())


def describe_filters(settings: Settings) -> str:
    return "".join(
        f"{FILTERS[name]}={settings.filters[name]} " for name in FILTERS if name in settings.filters
    )


def whole(call: Invocation, job: Job) -> Target:
    if job.waiting_tasks:
        text = f"{job.id}_[{job_view.task_list(job, call.env)}]"
        return Target(text, Selection(job.id, tuple(job.waiting_tasks)), job)
    return Target(job.label, Selection.parse(job.label, call.site), job)


def named(call: Invocation, operand: Operand, unknown: list[str]) -> Iterator[Target]:
    """The active jobs or steps that an operand stands for. What is not found is described in `unknown`."""
    controller = call.cluster.controller
    for task in (None,) if operand.tasks is None else operand.tasks:
        jobs = [job for job in controller.find(operand.job_id, task) if not job_control.is_over(job)]
        if operand.every_task:
            jobs = [job for job in jobs if job.array]
        if not jobs:
            unknown.append(_describe_missing(operand, task))
        for job in sorted(jobs, key=lambda job: job.id == operand.job_id):
            if operand.step_id is not None:
                alone = task is None and not operand.every_task
                if not job_control.is_pending(job) and not (alone and job.id != operand.job_id):
                    yield Target(job.label, None, job, operand.step_id)
            elif job.waiting_tasks and task is not None and not call.release.is_old:
                yield Target(f"{job.id}_{task}", Selection(job.id, (task,)), job)
            else:
                yield whole(call, job)  # so 22.05 takes one waiting task for all of them


def _describe_missing(operand: Operand, task: int | None) -> str:
    suffix = "_*" if operand.every_task else "" if task is None else f"_{task}"
    if operand.step_id is None:
        return f"job id {operand.job_id}{suffix}: {Refusal.JOB_ID.reason}"
    return f"job step id {operand.job_id}{suffix}.{operand.step_id}: {Refusal.JOB_ID.reason}"
