"""What sprio and sshare show: the factors of waiting jobs' priorities, and the associations' fair shares."""

from collections.abc import Collection, Iterator
from typing import ClassVar, NamedTuple

from fakeslurm.journal.records import Purpose
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.rpc.request import Context, Request
from fakeslurm.site import fair_tree, policy
from fakeslurm.site.accounts import Association
from fakeslurm.site.priority import Factors
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.states import State


class JobPriority(NamedTuple):
    """A job has one for each of its partitions."""

    job_id: int
    array_id: int | None
    request: JobRequest
    priority: float
    factors: Factors
    is_fixed: bool  # by an operator, so that no factor counts


class LoadPriorities(Request[list[JobPriority]], frozen=True):
    """Those of the jobs that could start."""

    purpose: ClassVar[Purpose] = "read"
    message: ClassVar[str] = "REQUEST_PRIORITY_FACTORS"

    def serve(self, context: Context) -> list[JobPriority]:
        cluster, uid = context.cluster, context.caller.uid
        cluster.scheduler.recalculate_priorities()
        sees_all = not policy.is_private(cluster.site, uid, "jobs")
        return [
            each
            for job in cluster.controller.unfinished.values()
            if job.state is State.PENDING and job.priority and (sees_all or job.request.uid == uid)
            if job.eligible_time is not None and job.eligible_time <= cluster.clock.now
            for each in priorities_of(cluster, job)
        ]


def priorities_of(cluster: SimulatedCluster, job: Job) -> Iterator[JobPriority]:
    known = () if job.fixed_priority else job.factors
    for factors in known or map(Factors, job.partition.split(",")):
        total = factors.weighted(cluster.site.priority) + job.request.details.site_factor - job.request.nice
        priority = min(max(total, 1), UNLIMITED - 2) if known else job.priority
        array_id = job.array.id if job.array else None
        yield JobPriority(job.id, array_id, job.request, priority, factors, job.fixed_priority)


class FairShare:
    """Usage is in seconds."""

    def __init__(self, cluster: SimulatedCluster, association: Association, shares: float) -> None:
        self._cluster = cluster
        self.association = association
        self.normalised_shares = shares

    @property
    def standing(self) -> fair_tree.Standing:
        return self._cluster.usage.standings().get(self.association.id, fair_tree.Standing())

    def spent(self, resource: str) -> float:
        return self._cluster.usage.spent(self.association.id, resource)

    def yet_to_run(self, resource: str) -> float:
        return self._cluster.usage.run_seconds(self.association.id, resource)


class LoadShares(Request[list[FairShare]], frozen=True):
    """Names are in lower case. The reply is in the order of the tree."""

    purpose: ClassVar[Purpose] = "read"
    message: ClassVar[str] = "REQUEST_SHARE_INFO"

    accounts: Collection[str]  # none means all
    users: Collection[str] | None  # None means the caller
    all_users: bool

    def serve(self, context: Context) -> list[FairShare]:
        cluster, uid = context.cluster, context.caller.uid
        if not cluster.site.accounting:
            return []
        database, caller = cluster.database, cluster.database_user(uid)
        users = [caller] if self.users is None else self.users
        sees_all, coordinated = (
            not policy.is_private(cluster.site, uid, "usage"),
            database.coordinated(caller),
        )
        shares = fair_tree.normalised_shares(database)
        return [
            FairShare(cluster, each, shares[each.id])
            for each in database.in_listed_order(cluster.site.release)
            if (not each.user or self.all_users or each.user in users)
            and (not self.accounts or each.account in self.accounts)
            and (sees_all or each.user == caller or each.account in coordinated)
        ]
