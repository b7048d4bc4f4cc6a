"""`scontrol show` for jobs, their steps and their resources, and `scontrol completing`."""

import re

from fakeslurm.commands.console import Console
from fakeslurm.commands.job_listing import journal_states
from fakeslurm.commands.scontrol.documents import answer_if_any, print_listing
from fakeslurm.commands.scontrol.job_record import job_records
from fakeslurm.commands.scontrol.step_record import step_lines
from fakeslurm.releases import changes
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.load_jobs import JobId, LoadJob, LoadJobs
from fakeslurm.rpc.load_steps import LoadSteps, LoadStepsOfJob
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import format_duration
from fakeslurm.syntax.integers import integer_or_zero, leading_integer
from fakeslurm.syntax.sluids import parse_sluid
from fakeslurm.syntax.step_ids import NAMED_STEPS, mistake_in_step_id
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State

LOAD_FAILED = "slurm_load_jobs error"


def _read_id(console: Console, text: str) -> tuple[JobId, str]:
    """The job that the text starts with, and the rest."""
    if console.has(changes.SLUIDS_AS_JOB_IDS) and (sluid := parse_sluid(text[:14])) is not None:
        return JobId(0, sluid=sluid), text[14:]
    job_id, rest = leading_integer(text)
    if not rest.startswith("_"):
        return JobId((job_id or 0) % 2**32), rest
    task_id, rest = leading_integer(rest[1:])
    return JobId((job_id or 0) % 2**32, task_id or 0), rest


def show_jobs(console: Console, text: str | None) -> Run[None]:
    wanted, rest = _read_id(console, text or "")
    if not re.fullmatch("[0-9_+]*", (rest if wanted.sluid else text) or ""):
        console.give_up(f"scontrol_print_job error: {Refusal.JOB_ID.reason}")
    request = LoadJob(wanted) if wanted.job_id or wanted.sluid else LoadJobs(hidden_too=console.hidden_too)
    if console.serialization:
        return (yield from _list_jobs(console, request))
    jobs = (yield from console.request(request, failure=LOAD_FAILED)).select()
    if (task := wanted.task_id) is not None:
        jobs = [job.as_task(task) for job in jobs if task == job.task_id or task in job.waiting_tasks]
    offset = integer_or_zero(rest[1:]) if rest.startswith("+") else None
    if offset is not None:
        jobs = [job for job in jobs if job.het_offset in (None, offset)]
    for lines in job_records(console, jobs):
        console.print_record(lines)
    journal_states(console.call, jobs)
    if not jobs and task is None and offset is None:
        console.inform("No jobs in the system")
    elif not jobs:
        report = (
            console.complain if console.has(changes.MISSING_TASK_REPORTED_ON_STDERR) else console.not_found
        )
        report(f"Job {wanted.job_id}{f'_{task}' if offset is None else f'+{offset}'} not found")


def _list_jobs(console: Console, request: LoadJob | LoadJobs) -> Run[None]:
    """Asked for a task, the document has all the records of its array."""
    loaded = yield from answer_if_any(console, request)
    jobs = loaded.select() if loaded else []
    print_listing(console, "jobs", jobs, is_dated=bool(loaded) and isinstance(request, LoadJobs))
    journal_states(console.call, jobs)


def show_steps(console: Console, text: str | None) -> Run[None]:
    wanted, rest = _read_id(console, text or "")
    is_strict = console.has(changes.SHOW_STEP_CHECKS_IDS)
    failure = "slurm_get_job_steps error"
    if is_strict:
        asked = "(null)" if text is None else text
        failure = f"scontrol: error: scontrol_print_step: slurm_get_job_steps({asked}) failed"
        if text is not None and (mistake := mistake_in_step_id(f"1{rest}" if wanted.sluid else text)):
            if console.serialization:
                return print_listing(console, "steps", [], is_dated=False)
            console.abort(f"{failure}: {mistake}")
    step_id: int | str | None = None
    if rest.startswith(".") and (is_strict or wanted.task_id is None):
        name = rest[1:].lower()
        step_id = name if is_strict and name in NAMED_STEPS else integer_or_zero(name) % 2**32
    request = LoadStepsOfJob(wanted) if wanted.job_id or wanted.sluid else LoadSteps()
    if console.serialization:
        loaded = yield from answer_if_any(console, request)
        steps = [step for step in loaded or () if step_id in (None, step.id)]
        return print_listing(console, "steps", steps, is_dated=loaded is not None)
    steps = [
        step for step in (yield from console.request(request, failure=failure)) if step_id in (None, step.id)
    ]
    for step in steps:
        console.print_record(step_lines(console, step))
    if not steps and text is None:
        console.inform("No job steps in the system")
    elif not steps:
        task = "" if wanted.task_id is None else f"_{wanted.task_id}"
        unnamed = "" if text else "Invalid"
        console.not_found(
            f"Job step {wanted.job_id}{task}.{unnamed if step_id is None else step_id} not found"
        )


def show_resources(console: Console, text: str | None) -> Run[None]:
    if text is None:
        console.call.err("missing JobId: No error")
        return
    wanted, _ = _read_id(console, text)
    name = f"JobId={wanted.job_id}" if wanted.job_id else "JobId=Invalid SLUID=Invalid"
    try:
        jobs = (yield from console.call.send(LoadJob(wanted))).select()
    except SlurmError as error:
        console.fail(f"{name} lookup failed: {error.reason}")
    job = next((job for job in jobs if job.task_id == wanted.task_id), jobs[0])
    if job.state is not State.RUNNING:
        console.fail(f"JobId={job.id} not running")
    for share in job.resources:
        cores = sum(1 << core for core in share.core_ids)
        console.call.out(f"Node={share.node} AbstractCores=0x{cores:X} Memory={share.memory}")


def completing(console: Console, _words: list[str]) -> Run[None]:
    for job in (yield from console.request(LoadJobs(finished=False), failure=LOAD_FAILED)).select():
        if job.is_completing and job.end_time is not None:
            console.call.out(_completing_line(console, job, job.end_time))


def _completing_line(console: Console, job: JobInfo, ended: float) -> str:
    waited = format_duration(int(console.call.now) - int(ended))
    line = f"JobId={job.id} EndTime={console.moment(ended)} CompletingTime={waited} "
    down = job.down_nodes
    for word, names in (
        ("COMPLETING", [name for name in job.allocated_nodes if name not in down]),
        ("DOWN", down),
    ):
        if names:
            line += f"Nodes({word})={hostlist.fold(names)} "
    return line
