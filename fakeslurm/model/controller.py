"""A job's life off its nodes: how it enters the queue, changes state, and is retired, requeued or purged."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from fakeslurm.journal.records import Changed, Purged, Submitted, journal_name
from fakeslurm.model.records.job_table import JobTable
from fakeslurm.model.records.jobs import Job, Requeue
from fakeslurm.model.scheduling.dependencies import Dependencies
from fakeslurm.model.scheduling.scheduler import Scheduler, StartJob
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.states import TRANSITIONS, State


class Controller(JobTable):
    def __init__(self, cluster: ClusterState, start: StartJob) -> None:
        super().__init__(cluster.site)
        self._cluster = cluster
        self.dependencies = Dependencies(cluster, self)
        self.scheduler = Scheduler(cluster, self, self.dependencies, start)

    def queue(self, job: Job) -> None:
        """Take in a job that has been admitted."""
        cluster, size = self._cluster, job.size
        self.file(job)
        self.count(job, size)
        cluster.statistics.note_submitted(size)
        if cluster.journal and not job.is_follower:
            name = journal_name(job.request, cluster.digest)
            tasks = job.array.indices if job.array else ()
            cluster.journal(Submitted(job.submit_time, str(job.id), name, tasks))
        self.dependencies.watch(job)
        self._announce(job)

    def keep_refused(self, job: Job) -> None:
        """Keep the record of a job that ended as it was submitted. It is in no journal."""
        self._cluster.accounting_queue.send(job, "end")
        self.file(job)
        self._cluster.statistics.period().submitted += 1
        self._after_min_job_age(job, self._forget)

    def split(self, waiting: Job, task_id: int, *, to_start: bool = False) -> Job:
        """Give a waiting task a record of its own. The caller starts it, or calls `reconsider`.

        After its last split, it also calls `report_waiting_tasks`.
        """
        array, tasks, release = waiting.array, waiting.waiting_tasks, self._cluster.site.release
        assert array and tasks
        tasks.remove(task_id)
        if tasks:
            job = replace(waiting, id=self.next_id(), waiting_tasks=None, timers=(), watchers=())
            job.is_accounted = to_start or not release.has(changes.SPLIT_TASKS_RECORDED_ONLY_WHEN_CHANGED)
            self.file(job)
            self.dependencies.watch(job)
        else:
            job = waiting
            job.waiting_tasks = array.waiting = None
        job.task_id = task_id
        array.tasks[task_id] = job
        if job is not waiting:
            for seams in self._cluster.seams:
                seams.job_submitted(job)
        self._cluster.accounting_queue.send(job, "submit")
        if len(tasks) == 1 and not release.has(changes.LAST_TASK_STAYS_IN_ARRAY_RECORD):
            # It takes the record over. Under aftercorr, `dependencies` sees to that.
            conditions = waiting.dependency.conditions if waiting.dependency else ()
            if all(condition.kind != "aftercorr" for condition in conditions):
                self.split(waiting, tasks[0])
        return job

    def report_waiting_tasks(self, waiting: Job) -> None:
        """Tell accounting which tasks an array's record still stands for, if any."""
        if waiting.waiting_tasks and waiting.state is State.PENDING:
            self._cluster.accounting_queue.send(waiting, "change")

    def reconsider(self, job: Job) -> None:
        """Call after changing a pending job: it works out anew why the job waits, and tells accounting."""
        if job.state is State.PENDING and not job.background:
            self.scheduler.consider(job)
            if job.state is State.PENDING:
                self._cluster.accounting_queue.send(job, "change")

    def set_state(self, job: Job, state: State) -> None:
        if state not in TRANSITIONS[job.state]:
            raise AssertionError(f"job {job.label} cannot go from {job.state} to {state}")
        if job.state is State.PENDING and state is State.RUNNING:
            job.set_status(0)
        if not job.background:
            tasks = job.waiting_tasks or job.forgotten_tasks
            self._cluster.statistics.note_change(
                job.state, state, len(tasks) if tasks else 1, is_follower=job.is_follower
            )
        job.state = state
        self._cluster.clock.last_change = self._cluster.clock.now
        if self._cluster.journal and not job.background:
            self._journal_change(job, job.labels(), state)
        self.notify(job)

    def notify(self, job: Job) -> None:
        watchers, job.watchers = job.watchers, ()
        for watcher in watchers:
            watcher()

    def cancel_pending(self, job: Job, *, by: int | None, state: State = State.CANCELLED) -> None:
        self.scheduler.withdraw(job)
        job.start_time = job.end_time = self._cluster.clock.now
        job.cancelled_by = by
        job.special_exit = False
        job.set_status(job.shown_status)
        self.set_state(job, state)
        self._cluster.accounting_queue.send(job, "end")
        self.retire(job)
        for other in job.components:
            if other.state is State.PENDING:
                other.reason = job.reason if state is State.DEADLINE else other.reason
                self.cancel_pending(other, by=by, state=state)

    def cancel_waiting_tasks(self, waiting: Job, task_ids: Collection[int], *, by: int | None) -> None:
        """Unless they are its last, tasks vanish from the waiting record without a row in accounting."""
        assert waiting.waiting_tasks
        kept = [task for task in waiting.waiting_tasks if task not in task_ids]
        if not kept:
            self.cancel_pending(waiting, by=by)
            # Accounting has been told which tasks they were; the controller forgets.
            waiting.forgotten_tasks, waiting.waiting_tasks = waiting.waiting_tasks, None
            return
        dropped = [f"{waiting.id}_{task}" for task in waiting.waiting_tasks if task in task_ids]
        waiting.waiting_tasks = kept
        self.count(waiting, -len(dropped))
        self._cluster.statistics.note_change(State.PENDING, State.CANCELLED, len(dropped))
        self._journal_change(waiting, dropped, State.CANCELLED)
        self._cluster.accounting_queue.send(waiting, "change")
        self.dependencies.job_changed(waiting)

    def retire(self, job: Job) -> None:
        """A job has ended for good and left its nodes."""
        self._list_as_finished(job)
        if not job.background:
            self.count(job, -job.size)
        self.dependencies.job_changed(job)
        self.notify(job)
        self._after_min_job_age(job, self.purge)

    def return_to_queue(self, job: Job, requeuing: Requeue) -> None:
        """Make a job that has ended and left its nodes pending again, under the same id."""
        cluster, now = self._cluster, self._cluster.clock.now
        if job.id in self.unfinished:
            job.recorded_status = 0
            job.shown_status = job.shown_status if requeuing.keeps_status else 0
        else:  # the controller shows its last exit status until it starts again
            job.recorded_status = 0
            job.disarm()  # the purge
            job.waiting_tasks, job.forgotten_tasks = job.waiting_tasks or job.forgotten_tasks, None
            self._list_as_unfinished(job)
            self.count(job, job.size)
        job.restarts += 1
        job.submit_time = now
        job.begin_time = now + cluster.clock.scaled(cluster.site.requeue_delay)
        job.eligible_time = job.accrue_time = job.start_time = job.end_time = job.suspend_time = None
        job.cancelled_by = job.requeuing = job.false_state = None
        job.ran_before_suspend = job.derived_status = job.next_step_id = 0
        job.allocation = ()
        job.partition = ",".join(job.returns_to)
        job.reason = requeuing.hold_reason or "None"
        if requeuing.hold_reason:
            job.priority = 0
        job.stopped, job.special_exit, job.resize_time = False, requeuing.special_exit, None
        self.set_state(job, State.PENDING)
        self._announce(job)
        self.dependencies.release_singleton(job.request)
        for action in requeuing.deferred:
            if job.state is State.PENDING:
                action()

    def _announce(self, job: Job) -> None:
        for seams in () if job.is_follower else self._cluster.seams:
            seams.job_submitted(job)
        self.scheduler.consider(job)
        if job.state is State.PENDING:
            self._cluster.accounting_queue.send(job, "submit")

    def _journal_change(self, job: Job, labels: list[str], state: State) -> None:
        if journal := self._cluster.journal:
            code, number = (
                wait_status.code_of(job.recorded_status),
                wait_status.signal_of(job.recorded_status),
            )
            for label in labels:
                journal(
                    Changed(self._cluster.clock.now, label, state.value, code, number, bool(job.requeuing))
                )

    def _after_min_job_age(self, job: Job, action: Callable[[Job], None]) -> None:
        clock = self._cluster.clock
        if age := self._cluster.site.min_job_age:
            job.timers = (self._cluster.backlog.after(clock.scaled(age), lambda: action(job)),)

    def purge(self, job: Job) -> None:
        """Forget a job that has finished."""
        job.disarm()
        self._forget(job)
        if self._cluster.journal and not job.background:
            for label in job.labels():
                self._cluster.journal(Purged(self._cluster.clock.now, label))
