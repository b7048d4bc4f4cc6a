"""The job that srun's step runs in: one that exists, or one that srun asks for and gives back."""

import math
import signal

from fakeslurm.commands.srun.process import SrunProcess
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import CompleteAllocation, ConfirmAllocation, JobHandle
from fakeslurm.rpc.waiting import Run, Wait
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.integers import leading_integer
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import LIVE, State

_REFUSED = "Unable to allocate resources: "


def existing_job(srun: SrunProcess) -> Run[JobHandle]:
    call = srun.call
    first, rest = leading_integer(srun.options.texts["jobid"])
    number = (first or 0) % 2**32
    task = leading_integer(rest[1:])[0] if rest.startswith("_") else None
    try:
        job = yield from call.send(ConfirmAllocation(number, task))
        if job.state in LIVE:
            return job
        call.error(f"Slurm job {number} has expired")
    except SlurmError as error:
        call.error(f"Unable to confirm allocation for job {number}: {error.reason}")
    srun.info(f"Check SLURM_JOB_ID environment variable. Expired or invalid job {number}")
    srun.options.refuse()


def submit(srun: SrunProcess, requests: list[JobRequest], command: list[str]) -> Run[JobHandle]:
    return (yield from srun.ask_for_job(requests, command, _REFUSED))


def wait_for_nodes(srun: SrunProcess, job: JobHandle) -> Run[None]:
    call = srun.call
    srun.announce_new_job(job)
    yield Wait(timeout=0)  # the scheduler's turn
    if job.state is State.PENDING:
        srun.insist_on_start(job, _REFUSED)
        srun.tell_obstacle(job)
        srun.info(f"job {job.id} queued and waiting for resources")
        yield from _wait_in_queue(srun, job, call.now + (srun.options.get("immediate") or math.inf))
        if job.state in LIVE:
            srun.info(f"job {job.id} has been allocated resources")
    if job.state not in LIVE:
        if job.state is State.CANCELLED:
            srun.info("Job has been cancelled")
        srun.options.refuse(_REFUSED + Refusal.ALREADY_DONE.reason)
    if srun.options.has(changes.READY_NODES_ANNOUNCED):
        srun.verbose(f"Nodes {hostlist.fold(share.node for share in job.shares)} are ready for job")


def _wait_in_queue(srun: SrunProcess, job: JobHandle, deadline: float) -> Run[None]:
    while job.state is State.PENDING:
        if set(srun.signals) - {signal.SIGCONT}:
            lines = [f"Force Terminated JobId={job.id}", f"Job allocation {job.id} has been revoked"]
            for line in (
                lines if srun.options.has(changes.TERMINATION_TOLD_BEFORE_REVOCATION) else reversed(lines)
            ):
                srun.info(line)
            srun.options.refuse()
        srun.signals.clear()
        if srun.call.now >= deadline:
            srun.give_up(_REFUSED + Refusal.BUSY.reason)
        yield Wait(job.id, deadline - srun.call.now)


def complete(srun: SrunProcess, job: JobHandle, status: int | None) -> Run[None]:
    """Give the job back with its tasks' status; None cancels it."""
    call = srun.call
    try:
        yield from call.send(CompleteAllocation(job.id, status))
    except SlurmError:
        job.release(status)
    if call.gateway.is_journalled:
        call.said(job.state, job.labels)
