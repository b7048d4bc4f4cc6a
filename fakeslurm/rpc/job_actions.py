"""Requests that act on jobs which they name: update, suspend, requeue and their kin."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import job_control, job_selection, job_update
from fakeslurm.model.records.jobs import Job, Requeue
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import NodeShare, names_of, node_shares
from fakeslurm.rpc.request import Context, Reply, Request
from fakeslurm.site import policy
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.syntax.integers import integer_or_zero
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.selection import TYPED_ID, Selection, labels_in
from fakeslurm.vocabulary.states import HELD_BY_REQUEUE, State
from fakeslurm.vocabulary.updates import JobChanges

# Those of an array. For any other job it is empty, and a refusal is raised.
TaskOutcomes = job_selection.Outcomes
_SEPARATOR = re.compile(r"(?im)^#SBATCH\s+(?:hetjob|packjob).*\n")


class JobAction(Request[Reply], frozen=True):
    jobs: str  # as the user typed it, since it is the controller that reads it: 7, 7_2 or 7_[1-3]

    def asked(self, cluster: SimulatedCluster) -> Iterable[str]:
        return labels_in(self.jobs, cluster.site)

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return names_behind(cluster, self.jobs)

    def _apply(
        self, context: Context, action: Callable[[Job], object], *, split: bool = False
    ) -> TaskOutcomes:
        if not re.fullmatch(TYPED_ID, self.jobs):
            raise Refusal.JOB_ID.error()
        selection = Selection.parse(self.jobs, context.cluster.site)
        return job_selection.apply(context.cluster, selection, action, by=context.caller.uid, split=split)

    def _record(self, cluster: SimulatedCluster) -> Job:
        """The one that has this id. An array's id stands for no more than that here."""
        if job := cluster.controller.jobs.get(integer_or_zero(self.jobs)):
            return job
        raise Refusal.JOB_ID.error()


def names_behind(cluster: SimulatedCluster, text: str) -> list[str]:
    return names_of(cluster, integer_or_zero(text))


class UpdateJob(JobAction[TaskOutcomes], frozen=True):
    """A hold and a release are updates too."""

    message: ClassVar[str] = "REQUEST_UPDATE_JOB"

    changes: JobChanges
    as_uid: int | None = None  # an administrator may act as someone else

    def serve(self, context: Context) -> TaskOutcomes:
        return self._apply(context, partial(self._update, context.cluster, context.caller.uid), split=True)

    def _update(self, cluster: SimulatedCluster, uid: int, job: Job) -> None:
        if self.as_uid is not None and not policy.may_update_job_as(self.as_uid, job.request.uid):
            raise Refusal.USER_ID.error()
        names_array = job.array and self.jobs == str(job.array.id)
        is_strict = cluster.site.release.has(changes.THROTTLE_SET_ONLY_BY_ARRAY_ID)
        if "throttle" in self.changes and is_strict and not names_array:
            raise Refusal.NOT_SUPPORTED.error("Update of ArrayTaskThrottle is only allowed on ArrayJobId")
        is_operator = policy.is_operator(cluster.site, uid)
        job_update.update(cluster, job, self.changes, is_operator=is_operator)
        for follower in () if "+" in self.jobs else job.followers:
            if not job_control.is_over(follower):
                job_update.update(cluster, follower, self.changes, is_operator=is_operator)


class SuspendJob(JobAction[TaskOutcomes], frozen=True):
    message: ClassVar[str] = "REQUEST_SUSPEND"

    resume: bool = False

    def serve(self, context: Context) -> TaskOutcomes:
        cluster = context.cluster
        if re.fullmatch(TYPED_ID, self.jobs) and not names_behind(cluster, self.jobs):
            raise Refusal.UNEXPECTED_MESSAGE.error()
        if not (
            policy.is_operator(cluster.site, context.caller.uid)
            or cluster.site.release.has(changes.USERS_MAY_SUSPEND)
        ):
            raise Refusal.ACCESS_DENIED.error()
        return self._apply(
            context, partial(job_control.resume if self.resume else job_control.suspend, cluster)
        )


class RequeueJob(JobAction[TaskOutcomes], frozen=True):
    message: ClassVar[str] = "REQUEST_JOB_REQUEUE"

    held: bool = False
    special_exit: bool = False
    only_incomplete: bool = False

    def serve(self, context: Context) -> TaskOutcomes:
        if "+" in self.jobs:
            raise Refusal.JOB_ID.error()
        requeuing = Requeue(HELD_BY_REQUEUE if self.held else None, special_exit=self.special_exit)

        def requeue(job: Job) -> None:
            if not self.only_incomplete or job.state in (State.RUNNING, State.SUSPENDED):
                job_control.requeue(context.cluster, job, requeuing)

        return self._apply(context, requeue)


class MoveJobsToTop(JobAction[None], frozen=True):
    """Here `jobs` can be a list with commas."""

    message: ClassVar[str] = "REQUEST_TOP_JOB"

    def serve(self, context: Context) -> None:
        cluster, jobs = context.cluster, []
        for item in self.jobs.split(","):
            if not re.fullmatch("[0-9]+(_[0-9]+)?", item):
                raise Refusal.JOB_ID.error()
            job_id, tasks, _ = Selection.parse(item, cluster.site)
            found = cluster.controller.find(job_id, tasks[0] if tasks else None)
            if not found:
                raise Refusal.JOB_ID.error()
            if not (meant := found if tasks else [job for job in found if job.id == job_id]):
                raise Refusal.NOT_PENDING.error()  # the task that had the array's id has been purged
            jobs += meant
        job_update.move_to_top(cluster, jobs, by=context.caller.uid)


class NotifyJob(JobAction[None], frozen=True):
    message: ClassVar[str] = "REQUEST_JOB_NOTIFY"

    text: str

    def serve(self, context: Context) -> None:
        job = self._record(context.cluster)
        job_control.check_access(context.cluster.site, job, context.caller.uid)
        job_control.notify(context.cluster, job, self.text)


class IsJobReady(JobAction[bool], frozen=True):
    """Whether it has its nodes. They are never booting, so there is nothing more to wait for."""

    message: ClassVar[str] = "REQUEST_JOB_READY"

    def serve(self, context: Context) -> bool:
        return self._record(context.cluster).state in (State.RUNNING, State.SUSPENDED)


class LookUpAllocation(JobAction[list[NodeShare]], frozen=True):
    message: ClassVar[str] = "REQUEST_JOB_ALLOCATION_INFO"

    def serve(self, context: Context) -> list[NodeShare]:
        job = self._record(context.cluster)
        if job_control.is_pending(job):
            raise Refusal.PENDING.error()
        return node_shares(job.allocation)


class GetBatchScript(JobAction[str], frozen=True):
    message: ClassVar[str] = "REQUEST_BATCH_SCRIPT"

    def serve(self, context: Context) -> str:
        job = self._record(context.cluster)
        job_control.check_access(context.cluster.site, job, context.caller.uid)
        if job.request.script is None:
            raise Refusal.NO_SCRIPT.error()
        if job.is_follower and not context.cluster.site.release.has(changes.COMPONENTS_KEEP_SCRIPT):
            sections = _SEPARATOR.split(job.request.script)[job.components.index(job) :]
            directives = re.findall("(?m)^#SBATCH.*\n", "".join(sections[:1]))
            return "".join(("#!/bin/sh\n", *directives, "exit 0\n"))
        return job.request.script


class UpdateStep(JobAction[None], frozen=True):
    message: ClassVar[str] = "REQUEST_UPDATE_JOB_STEP"

    step: str  # its number or "batch"; empty for all of the job's steps
    time_limit: int

    def serve(self, context: Context) -> None:
        job = self._record(context.cluster)
        steps = [step for step in job.steps if self.step in ("", str(step.id))]
        if self.step and not steps:
            raise Refusal.JOB_ID.error()
        job_control.check_access(context.cluster.site, job, context.caller.uid)
        for step in steps:
            step.time_limit = None if self.time_limit == UNLIMITED else self.time_limit
            context.cluster.execution.arm_step_timer(job, step)
