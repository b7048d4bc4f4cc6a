"""What users and faults can do to one job: hold, release, signal, cancel, requeue, suspend.

Each function that takes a user's request raises the SlurmError with which the controller refuses it.
"""

import signal as signals
from collections.abc import Callable

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job, Requeue
from fakeslurm.releases import changes
from fakeslurm.site import policy
from fakeslurm.site.description import Site
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import HELD_BY_ADMINISTRATOR, HELD_BY_USER, LIVE, State


def is_pending(job: Job) -> bool:
    """To Slurm a requeued job is pending from the start, though it is still leaving its nodes."""
    return job.state is State.PENDING or job.requeuing is not None


def is_over(job: Job) -> bool:
    return job.state not in LIVE and job.requeuing is None


def when_settled(job: Job, action: Callable[[], object]) -> None:
    """Do `action` now, or for a job on its way back to the queue, once it is there."""
    if job.requeuing:
        job.requeuing = replace(job.requeuing, deferred=(*job.requeuing.deferred, action))
    else:
        action()


def check_access(site: Site, job: Job, uid: int) -> None:
    """Call before acting for a user. Background jobs are for show, so nobody may touch those."""
    if job.background or not policy.may_act_on_job(site, uid, job.request.uid):
        raise Refusal.ACCESS_DENIED.error()


def release(cluster: SimulatedCluster, job: Job) -> None:
    """Lift a hold, if there is one."""
    if not job.priority:
        cluster.scheduler.priorities.assign(job)
        job.reason = "None"
        job.special_exit = job.fixed_priority = False
        cluster.controller.reconsider(job)


def cancel(cluster: SimulatedCluster, job: Job, *, by: int | None) -> None:
    """Harmless for a job that is over."""
    if is_pending(job):
        when_settled(job, lambda: cluster.controller.cancel_pending(job, by=by))
    elif job.state in LIVE:
        cluster.execution.end(job, State.CANCELLED, by=by)


def signal(
    cluster: SimulatedCluster, job: Job, number: int, *, by: int, batch: bool = False, full: bool = False
) -> bool:
    """Say whether that cancelled the job, as SIGKILL does unless it is only for a running script."""
    check_access(cluster.site, job, by)
    if is_over(job):
        raise Refusal.ALREADY_DONE.error()
    if job.is_follower and is_pending(job):
        raise Refusal.NOT_WHOLE_JOB.error()
    if number == signals.SIGKILL and not (batch and job.state is State.RUNNING):
        cancel(cluster, job, by=by)
        return True
    if job.state is not State.RUNNING:
        raise Refusal.NOT_NOW.error()
    if batch and job.request.script is None:
        raise Refusal.NO_SCRIPT.error()
    if number in (signals.SIGSTOP, signals.SIGCONT):
        job.stopped = number == signals.SIGSTOP
    if number < signals.NSIG:
        for each in job, *job.followers:
            cluster.execution.signal(each, number, batch=batch, full=full)
    return False


def signal_step(cluster: SimulatedCluster, job: Job, step_id: int, number: int, *, by: int | None) -> None:
    if is_over(job):
        raise Refusal.ALREADY_DONE.error()
    if job.state is not State.RUNNING:
        raise Refusal.NOT_NOW.error()
    parts = [(each, step) for each in (job, *job.followers) for step in each.steps if step.id == step_id]
    if not parts:
        raise Refusal.JOB_ID.error()
    for each, step in parts if number < signals.NSIG else ():
        cluster.execution.signal_step(each, step, number, by=by)


def requeue(cluster: SimulatedCluster, job: Job, requeuing: Requeue) -> None:
    if job.is_follower:
        raise Refusal.NOT_LEADER.error()
    if job.request.script is None:
        raise Refusal.NOT_BATCH.error()
    if is_pending(job):
        raise Refusal.PENDING.error()
    if not job.request.requeue or not all(each.returns_to for each in (job, *job.followers)):
        raise Refusal.DISABLED.error()
    if not job.priority and not requeuing.hold_reason:  # held, or suspended, while it ran
        requeuing = Requeue(HELD_BY_USER if job.reason == HELD_BY_USER else HELD_BY_ADMINISTRATOR)
    if job.state in LIVE:
        cluster.execution.end(job, State.REQUEUED, requeuing=requeuing)
    for each in job, *job.followers:
        if is_over(each) and each.id in cluster.controller.jobs:
            _requeue_ended(cluster, each, requeuing)


def _requeue_ended(cluster: SimulatedCluster, job: Job, requeuing: Requeue) -> None:
    job.requeuing = requeuing
    job.set_status(job.shown_status)
    cluster.controller.set_state(job, State.REQUEUED)  # the attempt is renamed, however it ended
    if not cluster.site.release.has(changes.REQUEUE_KEEPS_RECORDED_END):
        cluster.accounting_queue.send(job, "change")
    if not job.completing:
        cluster.controller.return_to_queue(job, requeuing)


def suspend(cluster: SimulatedCluster, job: Job) -> None:
    _check_started(job)
    for each in job, *job.followers:
        if each.state is State.RUNNING:
            each.priority = 0
            cluster.execution.suspend(each)


def resume(cluster: SimulatedCluster, job: Job) -> None:
    _check_started(job)
    if job.state is not State.SUSPENDED:
        raise Refusal.NOT_SUSPENDED.error()
    for each in job, *job.followers:
        if each.state is State.SUSPENDED:
            cluster.scheduler.priorities.assign(each)
            cluster.execution.resume(each)


def notify(cluster: SimulatedCluster, job: Job, message: str) -> None:
    """Put a message in the stderr of the job's script, or of its srun or salloc."""
    if is_pending(job):
        raise Refusal.DISABLED.error()
    if job.state is not State.RUNNING:
        raise Refusal.ALREADY_DONE.error()
    step = next((step for step in job.steps if step.say), None)
    if job.on_message:
        job.on_message(message)
    elif step and step.say:
        step.say(cluster.stepd_error(message) if step.id == "batch" else f"srun: {message}")


def _check_started(job: Job) -> None:
    if job.is_follower:
        raise Refusal.NOT_WHOLE_JOB.error()
    if is_pending(job):
        raise Refusal.PENDING.error()
    if is_over(job):
        raise Refusal.ALREADY_DONE.error()
