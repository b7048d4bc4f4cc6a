"""What a user who is no operator may ask for, and change in a job of their own."""

from typing import cast

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control.job_control import is_pending
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.state import ClusterState
from fakeslurm.releases.changes import QOS_UPDATE_LOSES_USERS_HOLD, USERS_MAY_LOWER_PRIORITY
from fakeslurm.site import policy
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import HELD_BY_ADMINISTRATOR, HELD_BY_USER
from fakeslurm.vocabulary.updates import JobChanges

_LOST_HOLD = "None"


def allowed_request(cluster: ClusterState, request: JobRequest) -> JobRequest:
    """An ordinary user's --priority is passed over."""
    if policy.is_operator(cluster.site, request.uid):
        return request
    if request.nice < 0:
        raise Refusal.NICE.error()
    if request.details.reboot:
        raise Refusal.ACCESS_DENIED.error("rebooting of nodes is only allowed for admins")
    return replace(request, priority=None)


def allowed_changes(cluster: ClusterState, job: Job, changes: JobChanges) -> JobChanges:
    """Those of an ordinary user, who may take from a job and give it nothing. Their hold is a user's."""
    has_started = not is_pending(job)
    end = cluster.clock.now + job.time_limit * 60 - job.run_time(cluster.clock.now)
    if (
        not changes.keys().isdisjoint(("admin_comment", "site_factor"))
        or changes.get("reboot")
        or changes.get("nice", 0) < min(job.request.nice, 0)
        or changes.get("deadline", 0) > (job.request.deadline or 0)
        or (job.priority and changes.get("priority", 0) > job.priority)
        or ("release" in changes and not job.priority and job.reason in (HELD_BY_ADMINISTRATOR, _LOST_HOLD))
        or (has_started and (changes.get("time_limit", 0) > job.time_limit or changes.get("end", 0) > end))
    ):
        raise Refusal.ACCESS_DENIED.error()
    if "hold" in changes and (job.priority or job.reason != HELD_BY_ADMINISTRATOR):
        return cast(JobChanges, {**changes, "hold": HELD_BY_USER})
    return changes


def follow_update(cluster: SimulatedCluster, job: Job, changes: JobChanges) -> None:
    """What comes of an ordinary user's update once it is made. It may yet be answered with an error."""
    has = cluster.site.release.has
    is_held = not job.priority and job.reason == HELD_BY_USER
    if (
        "qos" in changes
        and is_held
        and has(QOS_UPDATE_LOSES_USERS_HOLD)
        and cluster.scheduler.limits.is_over(job)
    ):
        job.reason = _LOST_HOLD
    if "priority" in changes:
        job.fixed_priority = False
        if not has(USERS_MAY_LOWER_PRIORITY):
            raise Refusal.PRIORITY_NOT_KEPT.error()
