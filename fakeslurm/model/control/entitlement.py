"""The account and QOS that a job runs under, or Slurm's refusal of those that it asks for."""

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control.job_control import is_pending
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.state import ClusterState
from fakeslurm.releases.changes import (
    ASKED_QOS_SHOWN,
    EMPTY_QOS_UPDATE_IS_DEFAULT_AGAIN,
    EMPTY_QOS_UPDATE_REFUSED,
)
from fakeslurm.site import membership
from fakeslurm.site.database import Database
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State
from fakeslurm.vocabulary.updates import JobChanges

_WAIVED_BY_OPERATORS = {
    "time_limit": "time", "end": "time", "qos": "qos", "min_nodes": "node", "min_total_cpus": "cpu",
    "memory_per_node": "mem", "memory_per_cpu": "mem",
}  # fmt: skip


def with_account(cluster: ClusterState, request: JobRequest, partition: str) -> JobRequest:
    """Unless associations are enforced, an account that the user is not in gives way to their default."""
    account = request.account.lower()
    if not cluster.site.accounting:
        return replace(request, account=account)
    database, user = cluster.database, cluster.database_user(request.uid)
    found = membership.association_for(database, user, account, partition)
    if "associations" in cluster.site.enforced:
        if not found or request.details.asked_account == "":
            raise Refusal.ACCOUNT.error()
        if any(other and database.find(found.account, user, other) for other in _several(request)):
            raise Refusal.PARTITION_ASSOCIATION.error()
    found = found or membership.association_for(database, user, "", partition)
    return replace(request, account=found.account if found else "", association_id=found.id if found else 0)


def _several(request: JobRequest) -> tuple[str, ...]:
    return request.partitions if len(request.partitions) > 1 else ()


def with_qos(cluster: ClusterState, request: JobRequest, *, may_take_any: bool = False) -> JobRequest:
    """Unless QOS are enforced, an unknown one gives way to none, which is "". So does any without accounting.

    Of several, the job gets the one with the highest priority.
    """
    database, site = cluster.database, cluster.site
    if not site.accounting:
        return replace(request, qos="")
    association = database.associations.get(request.association_id)
    asked = request.qos.lower()
    if not asked and request.details.asked_qos != "":
        asked = membership.default_qos(database, association)
    names = asked.split(",") if site.release.has(ASKED_QOS_SHOWN) else [asked]
    known = [database.qos[name] for name in names if name in database.qos]
    if "qos" in site.enforced:
        allowed = database.qos if may_take_any or not association else database.inherited(association).qos
        if len(known) < len(names) or any(name not in allowed for name in names):
            raise Refusal.QOS.error()
        if not request.details.reservation and any("RequiresReservation" in qos.flags for qos in known):
            raise Refusal.QOS.error()
    return replace(request, qos=max(known, key=lambda qos: qos.priority).name if known else "")


def after_update(
    cluster: ClusterState, job: Job, request: JobRequest, changes: JobChanges, *, is_operator: bool
) -> JobRequest:
    """`request` is the job's with the changes put in as they were typed."""
    site, details = cluster.site, request.details
    if is_operator and site.enforced:
        waived = (what for key, what in _WAIVED_BY_OPERATORS.items() if key in changes)
        details = replace(details, beyond_limits=details.beyond_limits.union(waived))
    if "account" in changes or "partitions" in changes:
        request = replace(request, details=replace(details, asked_account=changes.get("account")))
        request = with_account(cluster, request, (changes.get("partitions") or job.partition.split(","))[0])
    request = replace(request, details=details)
    if (name := changes.get("qos")) is None:
        return request
    if (
        "qos" not in site.enforced and name.lower() not in cluster.database.qos
    ):  # it is passed over in silence
        return replace(request, qos=job.request.qos)
    has = site.release.has
    refuses_empty = has(EMPTY_QOS_UPDATE_REFUSED) and not has(EMPTY_QOS_UPDATE_IS_DEFAULT_AGAIN)
    details = replace(details, asked_qos=name if name or refuses_empty else None)
    request = with_qos(cluster, replace(request, details=details), may_take_any=is_operator)
    if request.qos != job.request.qos and not is_pending(job):
        raise Refusal.NOT_PENDING.error()
    return request


def adopt_database(cluster: SimulatedCluster, database: Database) -> None:
    """The controller hears of sacctmgr's changes at once."""
    cluster.database = database
    cluster.usage.recount(database)
    if not cluster.scheduler.limits.apply:
        return
    for job in [job for job in cluster.controller.unfinished.values() if not job.background]:
        request = job.request
        is_orphan = request.association_id not in database.associations or request.qos not in database.qos
        if job.state is not State.PENDING:
            cluster.budgets.watch(job)
        elif is_orphan and cluster.scheduler.limits.invalidity(request):
            job.begin_time = None
            cluster.controller.reconsider(job)
        elif job.queue_ticket:
            cluster.scheduler.consider(job)
