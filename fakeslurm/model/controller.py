"""The controller's table of jobs: how records enter it, change state, and leave it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING

from msgspec.structs import replace

from fakeslurm.journal.records import Changed, Purged, Submitted, journal_name
from fakeslurm.model.records.jobs import Array, Job, Requeue
from fakeslurm.model.scheduling import admission
from fakeslurm.model.scheduling.dependencies import Dependencies
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.states import TRANSITIONS, State

if TYPE_CHECKING:
    from fakeslurm.model.cluster import SimulatedCluster


class Controller:
    def __init__(self, cluster: SimulatedCluster) -> None:
        self._cluster = cluster
        self.jobs: dict[int, Job] = {}  # until they are purged
        self.unfinished: dict[int, Job] = {}
        self.unfinished_by_name: dict[str, dict[int, Job]] = {}
        self.unfinished_by_user: Counter[int] = Counter()  # counts array tasks, as the submit limit does
        self.arrays: dict[int, Array] = {}
        self.dependencies = Dependencies(cluster)
        self.upcoming_id = cluster.site.first_job_id

    def find(self, job_id: int, task_id: int | None = None) -> list[Job]:
        """The records that an id stands for. A task that still waits is found as its waiting record."""
        array = self.arrays.get(job_id)
        if array is None:
            return [self.jobs[job_id]] if task_id is None and job_id in self.jobs else []
        if task_id is None:
            return array.records()
        if task_id in array.tasks:
            return [array.tasks[task_id]]
        return [array.waiting] if array.waiting and task_id in (array.waiting.waiting_tasks or ()) else []

    def label_of(self, job_id: str | None) -> str | None:
        """The label for a value of SLURM_JOB_ID, if that is one of our jobs."""
        if job_id and job_id.isascii() and job_id.isdigit() and len(job_id) < 11:
            job = self.jobs.get(int(job_id))
            return job.label if job else None
        return None

    def next_id(self) -> int:
        """Use up a job id. Ids wrap around, and skip those still in the table."""
        start, site = self.upcoming_id, self._cluster.site
        while True:
            job_id = self.upcoming_id
            self.upcoming_id = job_id + 1 if job_id + 1 < site.max_job_id else site.first_job_id
            if job_id not in self.jobs and job_id not in self.arrays:
                return job_id
            if self.upcoming_id == start:  # every id from the first on is taken
                self.upcoming_id = 1

    def submit(self, request: JobRequest) -> Job:
        """Queue a job, or raise the SlurmError that refuses it."""
        cluster = self._cluster
        job = admission.admit(cluster, request)
        tasks = job.array.indices if job.array else ()
        if job.array:
            self.arrays[job.id] = job.array
        self._file(job)
        self._count(job, len(tasks) or 1)
        if cluster.journal:
            cluster.journal(
                Submitted(job.submit_time, str(job.id), journal_name(request, cluster.digest), tasks)
            )
        self.dependencies.watch(job)
        self._announce(job)
        return job

    def adopt(self, job: Job) -> None:
        """File a background job, which is only ever looked at."""
        self.jobs[job.id] = job
        if not job.finished:
            self._file(job)

    def split(self, waiting: Job, task_id: int) -> Job:
        """Give a waiting task a record of its own. The caller starts it, or calls `reconsider`."""
        array, tasks = waiting.array, waiting.waiting_tasks
        assert array and tasks
        tasks.remove(task_id)
        if tasks:
            job = replace(waiting, id=self.next_id(), waiting_tasks=None, timers=(), watchers=())
            self._file(job)
            self.dependencies.watch(job)
        else:
            job = waiting
            job.waiting_tasks = array.waiting = None
        job.task_id = task_id
        array.tasks[task_id] = job
        if job is not waiting:
            for seams in self._cluster.seams:
                seams.job_submitted(job)
        self._cluster.accounting.send(job, "submit")
        # A task that is left alone takes the record over. Under aftercorr, `dependencies` sees to that.
        conditions = waiting.dependency.conditions if waiting.dependency else ()
        if len(tasks) == 1 and all(condition.kind != "aftercorr" for condition in conditions):
            self.split(waiting, tasks[0])
        return job

    def reconsider(self, job: Job) -> None:
        """Call after changing a pending job: it works out anew why the job waits, and tells accounting."""
        if job.state is State.PENDING and not job.background:
            self._cluster.scheduler.consider(job)
            if job.state is State.PENDING:
                self._cluster.accounting.send(job, "change")

    def set_state(self, job: Job, state: State) -> None:
        if state not in TRANSITIONS[job.state]:
            raise AssertionError(f"job {job.label} cannot go from {job.state} to {state}")
        if job.state is State.PENDING and state is State.RUNNING:
            job.set_status(0)
        job.state = state
        if self._cluster.journal and not job.background:
            self._journal_change(job, job.labels(), state)
        self.notify(job)

    def notify(self, job: Job) -> None:
        watchers, job.watchers = job.watchers, ()
        for watcher in watchers:
            watcher()

    def cancel_pending(self, job: Job, *, by: int | None, state: State = State.CANCELLED) -> None:
        self._cluster.scheduler.withdraw(job)
        job.start_time = job.end_time = self._cluster.clock.now
        job.cancelled_by = by
        job.special_exit = False
        self.set_state(job, state)
        self._cluster.accounting.send(job, "end")
        self.retire(job)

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
        self._count(waiting, -len(dropped))
        self._journal_change(waiting, dropped, State.CANCELLED)
        self._cluster.accounting.send(waiting, "change")
        self.dependencies.job_changed(waiting)

    def retire(self, job: Job) -> None:
        """A job has ended for good and left its nodes."""
        del self.unfinished[job.id]
        self._unname(job)
        if not job.background:
            self._count(job, -len(job.waiting_tasks) if job.waiting_tasks else -1)
        self.dependencies.job_changed(job)
        self.notify(job)
        cluster = self._cluster
        if cluster.site.min_job_age:
            age = cluster.clock.scaled(cluster.site.min_job_age)
            job.timers = (cluster.clock.after(age, lambda: self._purge(job)),)

    def return_to_queue(self, job: Job, requeuing: Requeue) -> None:
        """Make a job that has ended and left its nodes pending again, under the same id."""
        cluster, now = self._cluster, self._cluster.clock.now
        if job.id in self.unfinished:
            job.set_status(0)
        else:  # it shows its last exit status until it starts again
            job.disarm()  # the purge
            job.waiting_tasks, job.forgotten_tasks = job.waiting_tasks or job.forgotten_tasks, None
            self._file(job)
            self._count(job, len(job.labels()))
        job.restarts += 1
        job.submit_time = now
        job.begin_time = now + cluster.clock.scaled(cluster.site.requeue_delay)
        job.eligible_time = job.start_time = job.end_time = job.suspend_time = None
        job.cancelled_by = job.requeuing = job.false_state = None
        job.ran_before_suspend = job.derived_status = job.next_step_id = 0
        job.allocation = ()
        job.partition = ",".join(job.request.partitions) or job.partition
        job.reason = requeuing.hold_reason or "None"
        if requeuing.hold_reason:
            job.priority = 0
        job.stopped, job.special_exit, job.resize_time = False, requeuing.special_exit, None
        self.set_state(job, State.PENDING)
        self._announce(job)
        for action in requeuing.deferred:
            if job.state is State.PENDING:
                action()

    def rename(self, job: Job, name: str) -> None:
        self._unname(job)
        job.request = replace(job.request, name=name)
        self._file(job)

    def _announce(self, job: Job) -> None:
        for seams in self._cluster.seams:
            seams.job_submitted(job)
        self._cluster.scheduler.consider(job)
        if job.state is State.PENDING:
            self._cluster.accounting.send(job, "submit")

    def _file(self, job: Job) -> None:
        self.jobs[job.id] = self.unfinished[job.id] = job
        self.unfinished_by_name.setdefault(job.request.name, {})[job.id] = job

    def _unname(self, job: Job) -> None:
        namesakes = self.unfinished_by_name[job.request.name]
        del namesakes[job.id]
        if not namesakes:
            del self.unfinished_by_name[job.request.name]

    def _count(self, job: Job, change: int) -> None:
        self.unfinished_by_user[job.request.uid] += change
        if job.array:
            job.array.unfinished += change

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

    def _purge(self, job: Job) -> None:
        del self.jobs[job.id]
        if array := job.array:
            if job.task_id is None:
                array.waiting = None
            else:
                del array.tasks[job.task_id]
            if not array.waiting and not array.tasks:
                del self.arrays[array.id]
        if self._cluster.journal and not job.background:
            for label in job.labels():
                self._cluster.journal(Purged(self._cluster.clock.now, label))
