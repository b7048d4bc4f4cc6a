"""The account and QOS that a job runs under, or Slurm's refusal of those that it asks for."""

from msgspec.structs import replace

from fakeslurm.model.state import ClusterState
from fakeslurm.site import membership
from fakeslurm.vocabulary.job_request import JobRequest


def with_account(cluster: ClusterState, request: JobRequest, partition: str) -> JobRequest:
    """An account that the user is not in gives way to their default."""
    account = request.account.lower()
    if not cluster.site.accounting:
        return replace(request, account=account)
    database, user = cluster.database, cluster.database_user(request.uid)
    found = membership.association_for(database, user, account, partition)
    found = found or membership.association_for(database, user, "", partition)
    return replace(request, account=found.account if found else "", association_id=found.id if found else 0)


def with_qos(cluster: ClusterState, request: JobRequest) -> JobRequest:
    """An unknown QOS gives way to none, which is "", and so does any without accounting."""
    database = cluster.database
    name = request.qos.lower() or membership.default_qos(
        database, database.associations.get(request.association_id)
    )
    known = cluster.site.accounting and name in database.qos and request.details.asked_qos != ""
    return replace(request, qos=name if known else "")
