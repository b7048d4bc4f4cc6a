"""What PrivateData and hidden partitions keep from a caller who is no operator."""

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.scheduling.partition_limits import admits_group
from fakeslurm.rpc.request import Context
from fakeslurm.site import policy
from fakeslurm.site.accounts import Private
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal


def check_not_private(context: Context, what: Private) -> None:
    if policy.is_private(context.cluster.site, context.caller.uid, what):
        raise Refusal.ACCESS_DENIED.error()


def hidden_partitions(context: Context) -> set[str]:
    """Those that are Hidden, and those for other groups."""
    cluster, caller = context.cluster, context.caller
    if policy.is_operator(cluster.site, caller.uid):
        return set()
    return {
        name
        for name, each in cluster.inventory.partitions.items()
        if each.settings.hidden or not admits_group(cluster, caller.uid, caller.gid, each)
    }


def visible_jobs(context: Context, jobs: list[Job]) -> list[Job]:
    if not policy.is_private(context.cluster.site, context.caller.uid, "jobs"):
        return jobs
    return [job for job in jobs if may_see(context, job.request)]


def may_see(context: Context, request: JobRequest) -> bool:
    """Where jobs are private, a caller sees their own, and those in the accounts that they coordinate."""
    cluster, uid = context.cluster, context.caller.uid
    return request.uid == uid or request.account in cluster.database.coordinated(cluster.database_user(uid))
