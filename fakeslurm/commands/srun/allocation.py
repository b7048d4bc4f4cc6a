"""The job that srun's step runs in: one that exists, or one that srun asks for and gives back."""

import math
import signal

from fakeslurm.commands.srun.console import Console
from fakeslurm.model.control import admission, job_control
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import node_list
from fakeslurm.model.scheduling.scheduler import NODES_OUT
from fakeslurm.rpc.waiting import Run, Wait
from fakeslurm.syntax.integers import leading_integer
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import LIVE, State

_REFUSED = "Unable to allocate resources: "


def existing_job(console: Console) -> Run[Job]:
    call = console.call
    first, rest = leading_integer(console.options.texts["jobid"])
    number = first or 0
    task = leading_integer(rest[1:])[0] if rest.startswith("_") else None
    jobs = call.cluster.controller

    def find() -> Job:
        job = jobs.jobs.get(number) if task is None else next(iter(jobs.find(number, task)), None)
        if not job:
            raise Refusal.JOB_ID.error()
        if job.background:
            raise Refusal.ACCESS_DENIED.error()
        if job_control.is_pending(job):
            raise Refusal.PENDING.error()
        return job

    try:
        job = yield from call.ask(
            ("REQUEST_HET_JOB_ALLOC_INFO",), find, job_names=lambda: _names(console, number)
        )
        if job.state in LIVE:
            return job
        call.error(f"Slurm job {number} has expired")
    except SlurmError as error:
        call.error(f"Unable to confirm allocation for job {number}: {error.reason}")
    console.info(f"Check SLURM_JOB_ID environment variable. Expired or invalid job {number}")
    console.options.refuse()


def _names(console: Console, number: int) -> list[str]:
    return [job.request.name for job in console.call.cluster.controller.find(number)]


def submit(console: Console, request: JobRequest) -> Run[Job]:
    call = console.call

    def queue() -> Job:
        job = admission.submit(call.cluster, request)
        call.record.submitted = str(job.id)
        return job

    call.record.fingerprint = call.gateway.digest(call.caller.cwd, *call.args)
    try:
        return (
            yield from call.ask(("REQUEST_RESOURCE_ALLOCATION",), queue, job_names=lambda: [request.name])
        )
    except SlurmError as refusal:
        console.options.refuse(*refusal.remarks, _REFUSED + refusal.reason)


def wait_for_nodes(console: Console, job: Job) -> Run[None]:
    call = console.call
    yield Wait(timeout=0)  # the scheduler's turn
    if job.state is State.PENDING:
        patience = console.options.get("immediate", 0)
        if patience == 1:
            _refuse_at_once(console, job)
        if not job.priority:
            console.info(Refusal.HELD.reason)
        elif _lacks_nodes(job):
            console.info(Refusal.NODE_OUT.reason)
        console.info(f"job {job.id} queued and waiting for resources")
        yield from _wait_in_queue(console, job, call.now + (patience or math.inf))
        if job.state in LIVE:
            console.info(f"job {job.id} has been allocated resources")
    if job.state not in LIVE:
        if job.state is State.CANCELLED:
            console.info("Job has been cancelled")
        console.options.refuse(_REFUSED + Refusal.ALREADY_DONE.reason)
    if not console.options.old:
        console.verbose(f"Nodes {node_list(job.allocation)} are ready for job")


def _lacks_nodes(job: Job) -> bool:
    return job.reason == NODES_OUT or job.reason.startswith("ReqNodeNotAvail")


def _refuse_at_once(console: Console, job: Job) -> None:
    reason = Refusal.BUSY.reason
    if job.eligible_time is None or job.eligible_time > console.call.now:
        reason = Refusal.DEPENDENCY.reason
    elif job.reason.startswith("Partition"):
        reason = Refusal.PARTITION_NOT_NOW.reason
    elif _lacks_nodes(job):
        reason = Refusal.NODE_OUT.reason
    job.set_status(wait_status.exited(1))
    console.call.cluster.controller.cancel_pending(job, by=None, state=State.FAILED)
    if reason == Refusal.BUSY.reason:
        console.give_up(_REFUSED + reason)
    console.options.refuse(_REFUSED + reason)


def _wait_in_queue(console: Console, job: Job, deadline: float) -> Run[None]:
    while job.state is State.PENDING:
        if set(console.signals) - {signal.SIGCONT}:
            lines = [f"Force Terminated JobId={job.id}", f"Job allocation {job.id} has been revoked"]
            for line in reversed(lines) if console.options.old else lines:
                console.info(line)
            console.options.refuse()
        console.signals.clear()
        if console.call.now >= deadline:
            console.give_up(_REFUSED + Refusal.BUSY.reason)
        yield Wait(job.id, deadline - console.call.now)


def complete(console: Console, job: Job, status: int | None) -> Run[None]:
    """Give the job back with its tasks' status; None cancels it."""
    call = console.call

    def end() -> None:
        if status is None:
            abandon(console, job)
        elif job.state in LIVE:
            call.cluster.execution.complete(job, status)
        elif job.state is not State.NODE_FAIL:
            job.shown_status = status

    try:
        yield from call.ask(("REQUEST_COMPLETE_JOB_ALLOCATION",), end, job_names=lambda: [job.request.name])
    except SlurmError:
        end()  # a real controller works that out when it is back
    if call.gateway.is_journalled:
        call.said(job.state, job.labels())


def abandon(console: Console, job: Job) -> None:
    job_control.cancel(console.call.cluster, job, by=console.call.caller.uid)
