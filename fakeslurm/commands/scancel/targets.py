"""Which jobs and steps scancel signals when it first reads the controller's list."""

from collections.abc import Iterator

from msgspec import Struct

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.scancel.options import Operand
from fakeslurm.releases import changes
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.vocabulary.refusals import Refusal


class Target(Struct, frozen=True):
    text: str  # the job's id as messages give it, which may be cut short
    exact_id: str
    job: JobInfo | None = None
    step_id: int | None = None


def whole(call: Invocation, job: JobInfo) -> Target:
    if not job.waiting_tasks:
        return Target(job.label, job.label, job)
    text = f"{job.id}_[{job.task_list(call.env)}]"
    return Target(text, job.exact_id, job)


def named(call: Invocation, operand: Operand, records: list[JobInfo], unknown: list[str]) -> Iterator[Target]:
    """What an operand stands for, among the active records with its id. `unknown` gets what is missing."""
    if operand.component and records:
        yield Target(operand.component, operand.component, records[0], operand.step_id)
        return
    if operand.every_task:
        records = [job for job in records if job.array_id is not None]
    by_task = {
        task: job
        for job in (records if operand.tasks else ())
        if job.array_id == operand.job_id
        for task in job.waiting_tasks or (job.task_id,)
    }
    for task in (None,) if operand.tasks is None else operand.tasks:
        jobs = records if task is None else [by_task[task]] if task in by_task else []
        if not jobs:
            unknown.append(_describe_missing(operand, task))
        for job in sorted(jobs, key=lambda job: job.id == operand.job_id):
            if operand.step_id is not None:
                alone = task is None and not operand.every_task and not operand.is_sluid
                if not job.is_pending and not (alone and job.id != operand.job_id):
                    yield Target(job.label, job.label, job, operand.step_id)
            elif (
                job.waiting_tasks and task is not None and call.release.has(changes.SCANCEL_ONE_WAITING_TASK)
            ):
                yield Target(f"{job.id}_{task}", f"{job.id}_{task}", job)
            else:
                yield whole(call, job)


def _describe_missing(operand: Operand, task: int | None) -> str:
    name = operand.text.partition(".")[0] if operand.is_sluid else operand.job_id
    suffix = "_*" if operand.every_task else "" if task is None else f"_{task}"
    if operand.step_id is None:
        return f"job id {name}{suffix}: {Refusal.JOB_ID.reason}"
    return f"job step id {name}{suffix}.{operand.step_id}: {Refusal.JOB_ID.reason}"
