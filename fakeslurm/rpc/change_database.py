"""Changing accounts, users, associations and QOS."""

from collections.abc import Collection
from typing import ClassVar, NamedTuple

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import entitlement
from fakeslurm.model.seams import Daemon
from fakeslurm.releases import changes
from fakeslurm.rpc.database import DatabaseContents, database_contents
from fakeslurm.rpc.request import Context, Request
from fakeslurm.site import policy
from fakeslurm.site.database import Database
from fakeslurm.site.editing.edit import ActiveJob, Edit, Objection, Outcome, Refused
from fakeslurm.site.editing.removals import RemoveQos
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State


class Edited(NamedTuple):
    result: list[Outcome] | Refused  # one outcome for each edit
    contents: DatabaseContents


class ChangeDatabase(Request[Edited], frozen=True):
    """All of the edits take effect, or none does. Without `commit` it only tells what they would do."""

    daemon: ClassVar[Daemon] = "database"
    message: ClassVar[str] = "DBD_FINI"

    edits: tuple[Edit, ...]
    commit: bool = True

    def serve(self, context: Context) -> Edited:
        cluster, uid = context.cluster, context.caller.uid
        changed, outcomes = cluster.database.copy(), []
        try:
            for edit in self.edits:
                if not policy.is_operator(cluster.site, uid):
                    edit.check_rights(changed, cluster.site.release, cluster.database_user(uid))
                if isinstance(edit, RemoveQos):
                    _check_jobs(cluster, (), edit.names)
                outcomes.append(edit.apply(changed, cluster.site.release))
            if len(changed.associations) < len(cluster.database.associations):
                _check_jobs(cluster, cluster.database.associations.keys() - changed.associations.keys(), ())
        except Refused as refusal:
            cluster.database.last_association_id = changed.last_association_id  # a rollback frees no id
            return Edited(refusal, database_contents(context))
        if self.commit:
            _retire_used(cluster, changed)
            entitlement.adopt_database(cluster, changed)
        return Edited(outcomes, database_contents(context))


def _retire_used(cluster: SimulatedCluster, changed: Database) -> None:
    """Slurm forgets what is deleted, unless a job has used some of it."""
    before = cluster.database
    if len(changed.associations) >= len(before.associations) and len(changed.qos) >= len(before.qos):
        return
    requests = [attempts[-1].row.request for attempts in cluster.accounting.attempts.values()]
    gone = [each for each in before.associations.values() if each.id not in changed.associations]
    if not {each.id for each in gone}.isdisjoint(request.association_id for request in requests):
        ids = {(each.account, each.user, each.partition): each.id for each in gone}
        changed.retired_associations = {**changed.retired_associations, **ids}
    used = (before.qos.keys() - changed.qos.keys()) & {request.qos for request in requests}
    changed.retired_qos = {**changed.retired_qos, **{name: before.qos[name].id for name in used}}


def _check_jobs(cluster: SimulatedCluster, ids: Collection[int], qos: Collection[str]) -> None:
    """Refuse to take these associations and QOS from under jobs."""
    if not (ids or qos):
        return
    has, associations = cluster.site.release.has, cluster.database.associations
    jobs = [
        ActiveJob(job.id, associations[job.request.association_id], job.request.qos)
        for job in cluster.controller.unfinished.values()
        if (
            job.request.association_id in ids or (job.request.qos in qos and has(changes.JOBS_KEEP_THEIR_QOS))
        )
        and job.request.association_id in associations
        and (job.state is not State.PENDING or has(changes.PENDING_JOBS_KEEP_THEIR_ASSOCIATION))
    ]
    if jobs:
        raise Refused(Objection.JOBS_ACTIVE, Outcome(jobs=jobs))


class ResetUsage(Request[None], frozen=True):
    """Forget what the jobs of these associations, with those below them, and of these QOS have used."""

    message: ClassVar[str] = "ACCOUNTING_UPDATE_MSG"

    association_ids: tuple[int, ...]
    qos: tuple[str, ...]

    def serve(self, context: Context) -> None:
        context.require_operator(Refusal.ACCESS_DENIED.error())
        context.cluster.usage.forget(self.association_ids, self.qos)
        context.cluster.scheduler.wake()
