"""Reading jobs from the accounting store. It never looks at the controller."""

import itertools
from collections.abc import Iterable, Iterator
from typing import ClassVar

from fakeslurm.journal.records import Purpose
from fakeslurm.model.accounting.rows import JobRow
from fakeslurm.model.accounting.store import Accounting, Attempt
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.seams import Daemon
from fakeslurm.rpc.accounted_job import AccountedJob
from fakeslurm.rpc.accounting_query import AccountingQuery
from fakeslurm.rpc.load_jobs import JobId
from fakeslurm.rpc.request import Context, Request
from fakeslurm.rpc.visibility import may_see
from fakeslurm.site import policy


class GetAccountedJobs(Request[list[AccountedJob]], frozen=True):
    daemon: ClassVar[Daemon] = "database"
    purpose: ClassVar[Purpose] = "accounting"
    message: ClassVar[str] = "REQUEST_PERSIST_INIT"

    query: AccountingQuery

    def asked(self, cluster: SimulatedCluster) -> Iterable[str]:
        for each in itertools.chain.from_iterable(self.query.selectors.values()):
            yield from (
                JobId(0, sluid=each.job).labels(cluster)
                if each.is_sluid
                else JobId(each.job, each.task).labels(cluster)
            )

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        """Those of jobs whose rows are still in the queue too."""
        stored = (attempts[-1].row for attempts in self._candidates(cluster.accounting))
        rows = itertools.chain(stored, cluster.accounting_queue.undelivered())
        return (row.request.name for row in rows if not row.background and self._asks_about(cluster, row))

    def serve(self, context: Context) -> list[AccountedJob]:
        cluster = context.cluster
        context.record.by_state = bool(self.query.states)
        jobs = sorted(self._found(cluster), key=_listing_order) if self._is_about(cluster) else []
        if policy.is_private(cluster.site, context.caller.uid, "jobs"):
            jobs = [job for job in jobs if may_see(context, job.request)]
        cluster.accounting_queue.note_read(lambda row: self._asks_about(cluster, row))
        if not context.exchange.blind:
            return jobs
        context.record.hidden += (label for job in jobs if not job.is_background for label in job.labels)
        return []

    def _is_about(self, cluster: SimulatedCluster) -> bool:
        return self.query.clusters is None or cluster.site.name.lower() in self.query.clusters

    def _asks_about(self, cluster: SimulatedCluster, row: JobRow) -> bool:
        return self._is_about(cluster) and self.query.asks_about(AccountedJob(Attempt(row, {}, 0), cluster))

    def _found(self, cluster: SimulatedCluster) -> Iterator[AccountedJob]:
        query = self.query
        for attempts in self._candidates(cluster.accounting):
            has_latest = False
            for attempt in reversed(attempts):
                if has_latest and not attempt.is_resized:
                    break
                job = AccountedJob(attempt, cluster)
                if query.matches(job):
                    if query.nodes is None or query.covers(job.nodes):
                        yield job
                    has_latest = not query.duplicates

    def _candidates(self, accounting: Accounting) -> Iterable[list[Attempt]]:
        if self.query.has_sluids:
            return accounting.attempts.values()
        if self.query.selectors:
            ids = set(self._selected_ids(accounting))
        elif self.query.names is not None:
            ids = {job_id for name in self.query.names for job_id in accounting.ids_by_name.get(name, ())}
        else:
            return accounting.attempts.values()
        return [accounting.attempts[job_id] for job_id in ids if job_id in accounting.attempts]

    def _selected_ids(self, accounting: Accounting) -> Iterator[int]:
        for job_id, selectors in self.query.selectors.items():
            for attempt in accounting.attempts.get(job_id, ())[-1:]:
                yield from (
                    accounting.components.get(attempt.row.het_place[0], ()) if attempt.row.het_place else ()
                )
            tasks = accounting.array_tasks.get(job_id, {})
            wanted = {selector.task for selector in selectors}
            if None in wanted:
                yield job_id
                yield from tasks.values()
            else:
                yield from (tasks[task] for task in wanted if task in tasks)


def _listing_order(job: AccountedJob) -> tuple[float, int, float, int, int]:
    """Slurm compares whole seconds first; exact times keep the order from changing between runs."""
    task = job.task_id
    return job.submit_time, job.array_id or 0, float("inf") if task is None else task, job.id, job.index
