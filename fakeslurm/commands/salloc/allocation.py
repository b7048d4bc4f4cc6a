"""From salloc's request to the moment when its job has nodes."""

import math
import signal

from fakeslurm.commands.submission.requester import Requester
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import JobHandle
from fakeslurm.rpc.waiting import Run, Wait
from fakeslurm.syntax import hostlist
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import LIVE, State

HARMLESS_SIGNALS = frozenset({signal.SIGCONT, signal.SIGALRM})
_REFUSED = "Job submit/allocate failed: "


def obtain_job(salloc: Requester, requests: list[JobRequest], argv: list[str]) -> Run[JobHandle]:
    call, options = salloc.call, salloc.options
    job = yield from salloc.ask_for_job(requests, argv, _REFUSED)
    salloc.announce_new_job(job)
    try:
        yield Wait(timeout=0)  # the scheduler's turn
        if job.state is State.PENDING:
            yield from _wait_in_queue(salloc, job)
    finally:
        if job.state is State.PENDING:  # nobody is left to take it
            job.release(None)
    if job.state not in LIVE:
        salloc.info(revocation(job))
        salloc.info("Job has been cancelled")
        options.refuse(_REFUSED + Refusal.ALREADY_DONE.reason)
    salloc.info(f"Granted job allocation {job.id}")
    _check_task_nodes(salloc, job)
    waits_for_prolog = call.site.extern_step and not options.has(changes.SALLOC_AWAITS_PROLOG_SILENTLY)
    if waits_for_prolog:
        salloc.info("Waiting for resource configuration")
    if waits_for_prolog or options.has(changes.READY_NODES_ANNOUNCED):
        for each in job.components:
            salloc.info(f"Nodes {hostlist.fold(share.node for share in each.shares)} are ready for job")
    return job


def _check_task_nodes(salloc: Requester, job: JobHandle) -> None:
    """salloc lays the tasks out only once it has the job."""
    ntasks, listed = job.request.ntasks, len(job.request.task_nodes)
    if listed and ntasks != listed:
        job.release(wait_status.ENDED_BY_SLURM)
        salloc.options.refuse(
            f"Asked for {ntasks} tasks have {listed} in the nodelist.  "
            f"Check your nodelist, or set the -n option to be {listed}"
        )


def revocation(job: JobHandle) -> str:
    if job.state is State.TIMEOUT:
        return f"Job {job.id} has exceeded its time limit and its allocation has been revoked."
    return f"Job allocation {job.id} has been revoked."


def _wait_in_queue(salloc: Requester, job: JobHandle) -> Run[None]:
    call = salloc.call
    salloc.insist_on_start(job, _REFUSED)
    salloc.tell_obstacle(job)
    salloc.info(f"Pending job allocation {job.id}")
    salloc.info(f"job {job.id} queued and waiting for resources")
    deadline = call.now + (salloc.options.get("immediate") or math.inf)
    while job.state is State.PENDING:
        if set(salloc.signals) - HARMLESS_SIGNALS:
            salloc.info(revocation(job))
            salloc.info("Job aborted due to signal")
            salloc.options.refuse()
        if call.now >= deadline:
            salloc.give_up("Unable to allocate resources: Connection timed out")
        yield Wait(job.id, deadline - call.now)
    if job.state in LIVE:
        salloc.info(f"job {job.id} has been allocated resources")
