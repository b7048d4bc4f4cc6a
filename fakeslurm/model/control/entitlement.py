"""The account and QOS that a job runs under, or Slurm's refusal of those that it asks for."""

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.site import membership
from fakeslurm.site.database import Database
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal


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
    names = asked.split(",") if site.release.has(changes.ASKED_QOS_SHOWN) else [asked]
    known = [database.qos[name] for name in names if name in database.qos]
    if "qos" in site.enforced:
        allowed = database.qos if may_take_any or not association else database.inherited(association).qos
        if len(known) < len(names) or any(name not in allowed for name in names):
            raise Refusal.QOS.error()
    return replace(request, qos=max(known, key=lambda qos: qos.priority).name if known else "")


def adopt_database(cluster: SimulatedCluster, database: Database) -> None:
    """The controller hears of sacctmgr's changes at once."""
    cluster.database = database
