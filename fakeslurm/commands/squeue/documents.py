"""squeue --json. It keeps the filters of the table, but neither sorts records nor splits or joins them."""

from functools import partial
from typing import Any

from fakeslurm.commands.document_options import Serialization
from fakeslurm.commands.document_printing import print_document
from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.job_listing import journal_states, look_up_owners
from fakeslurm.commands.squeue.options import Query
from fakeslurm.commands.squeue.selection import filter_jobs
from fakeslurm.documents.envelope import Document, Listing
from fakeslurm.documents.job_states import JOB_STATES
from fakeslurm.documents.jobs import JOBS
from fakeslurm.documents.steps import STEPS
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.load_jobs import JobId, LoadedJobs
from fakeslurm.rpc.step_info import StepInfo


def print_jobs(call: Invocation, query: Query, asked: Serialization, loaded: LoadedJobs) -> None:
    if "only-job-state" in query.given:
        document, jobs = JOB_STATES, loaded.select(partial(_holding, query.jobs))
    else:
        document, jobs = JOBS, loaded.select(partial(filter_jobs, call, query))
        look_up_owners(call, jobs)
    _print(call, query, asked, document, jobs)
    journal_states(call, jobs)


def print_steps(call: Invocation, query: Query, asked: Serialization, steps: list[StepInfo]) -> None:
    _print(call, query, asked, STEPS, steps)


def _holding(ids: list[JobId] | None, jobs: list[JobInfo]) -> list[JobInfo]:
    """The whole records that hold these jobs and tasks. No other filter counts."""
    if not ids:
        return jobs
    whole = {each.job_id for each in ids if each.task_id is None}
    tasks = {(each.job_id, each.task_id) for each in ids}
    return [
        job
        for job in jobs
        if not job.array_id
        or not whole.isdisjoint((job.id, job.array_id))
        or any((job.array_id, task) in tasks for task in job.waiting_tasks or (job.task_id,))
    ]


def _print(
    call: Invocation, query: Query, asked: Serialization, document: Document[Listing[Any]], items: list[Any]
) -> None:
    args = list(call.args)
    if query.operand is not None:  # getopt has moved it to the end
        args.append(args.pop(args.index(query.operand)))
    if not print_document(call, asked, document, Listing(items, call.now), argv=[call.command, *args]):
        raise Exit(1)
