"""Faults that make what a client reads about a job untrue for a while."""

import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct

from fakeslurm.faults.base import JobFault
from fakeslurm.faults.calls import NOT_EMPTY
from fakeslurm.faults.keys import BadKey, Count, Duration
from fakeslurm.faults.waiting import tells_of
from fakeslurm.journal.fault_defaults import ODD_STATE
from fakeslurm.model.accounting.queue import Update
from fakeslurm.model.accounting.rows import JobRow, StepRow
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Share
from fakeslurm.model.running.batch import new_batch_step
from fakeslurm.model.seams import Exchange
from fakeslurm.site.accounts import NORMAL_QOS, ROOT_ACCOUNT, ROOT_USERS_ASSOCIATION
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.states import LIVE, State, state_named

DEFAULT_LAG = 30
NOBODY = 65534
STALE_JOB_AGE = 30 * 86400
# Slurm shows these for jobs that wait, and the other odd states for jobs that have nodes.
WAITING_STATES = frozenset({"RESV_DEL_HOLD", "REQUEUE_FED", "REQUEUE_HOLD", "REQUEUED", "SPECIAL_EXIT"})

_WORD = "[A-Za-z][A-Za-z0-9_]{0,31}"
StateWords = Annotated[str, Meta(pattern=rf"^{_WORD}(\+{_WORD}){{0,30}}$")]


class _Unread(Struct):
    reads_left: int
    release: Callable[[], None]


class _LateRows(JobFault, kw_only=True):
    """Holds updates on their way to accounting."""

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._late: Counter[Update] = Counter()
        self._last_read: Callable[[JobRow], bool] = lambda _: False

    def hold_update(self, update: Update, seconds: float, calls: int = 0) -> Callable[[], None]:
        def release() -> None:
            self._late[update] -= 1
            if not self._late[update]:
                del self._late[update]
            self.cluster.accounting_queue.release(update)

        def meets(exchange: Exchange) -> bool:
            is_answered = exchange.purpose == "accounting" and not (exchange.failure or exchange.blind)
            return is_answered and self.is_asked_about(update.job, self._last_read)

        update.holds += 1
        self._late[update] += 1
        return self.last(calls, seconds, meets, release, stalls_jobs=False)

    def is_asked_about(self, job: Job, selects: Callable[[JobRow], bool]) -> bool:
        delivered = self.cluster.accounting.attempts.get(job.id)
        return selects(JobRow.of(job)) or bool(delivered and selects(delivered[-1].row))

    def accounting_read(self, selects: Callable[[JobRow], bool]) -> None:
        self._last_read = selects
        if not self.was_shown and any(self.is_asked_about(update.job, selects) for update in self._late):
            self.journal_showing()


class AccountingLag(_LateRows, kw_only=True):
    """sacct has no row for a job, or a stale one."""

    delay: Duration | None = None
    stale_reads: Count | None = None
    events: Annotated[tuple[Literal["submit", "start", "end"], ...], NOT_EMPTY] = ("submit", "start", "end")
    min_calls: Count = 0

    def __post_init__(self) -> None:
        if self.delay is not None and self.stale_reads is not None:
            raise BadKey("stale_reads", "give either delay or stale_reads, not both")
        if self.min_calls and self.stale_reads is not None:
            raise BadKey("min_calls", "goes with delay; stale_reads waits for the client already")

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._unread: dict[Job, list[_Unread]] = {}

    def update_queued(self, update: Update) -> None:
        if update.event not in self.events or self.stale_reads == 0 or not self.strikes(update.job):
            return
        delay = math.inf if self.stale_reads else DEFAULT_LAG if self.delay is None else self.delay
        release = self.hold_update(update, self.clock.scaled(delay), self.min_calls)
        if self.stale_reads:
            self._unread.setdefault(update.job, []).append(_Unread(self.stale_reads, release))

    def accounting_read(self, selects: Callable[[JobRow], bool]) -> None:
        super().accounting_read(selects)
        for job, updates in list(self._unread.items()):
            if not self.is_asked_about(job, selects):
                continue
            for unread in updates:
                unread.reads_left -= 1
                if not unread.reads_left:
                    self.clock.after(0, unread.release)  # once this read has been printed
            updates[:] = [unread for unread in updates if unread.reads_left]
            if not updates:
                del self._unread[job]


class StaleId(_LateRows, kw_only=True):
    """From submission, sacct shows someone's old COMPLETED job under the new id."""

    delay: Duration = 5.0
    stale_reads: Count = 0  # it lasts for this many reads too, however late they come

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._stale_until: dict[int, float] = {}
        self._reads_left: dict[int, int] = {}
        self._await_reads: dict[int, list[tuple[Job, Callable[[], None]]]] = {}

    def job_submitted(self, job: Job) -> None:
        if job.restarts or job.task_id is not None or not self.strikes(job):
            return
        self._stale_until[job.id] = self.clock.now + self.clock.scaled(self.delay)
        if self.stale_reads:
            self._reads_left[job.id], self._await_reads[job.id] = self.stale_reads, []
        old = self._old_job(job)
        step = new_batch_step(old)
        step.state, step.start_time, step.end_time = State.COMPLETED, old.submit_time, old.end_time
        self.cluster.accounting.store(old.id, JobRow.of(old))
        self.cluster.accounting.store(old.id, StepRow.of(step))

    def update_queued(self, update: Update) -> None:
        job = update.job
        job_id = job.array.id if job.array else job.id
        if (left := self._stale_until.get(job_id, 0) - self.clock.now) > 0:
            self.hold_update(update, left)
        if job_id in self._await_reads:
            self._await_reads[job_id].append((job, self.hold_update(update, math.inf)))

    def accounting_read(self, selects: Callable[[JobRow], bool]) -> None:
        super().accounting_read(selects)
        for job_id, held in list(self._await_reads.items()):
            self._reads_left[job_id] -= any(self.is_asked_about(job, selects) for job, _ in held)
            if not self._reads_left[job_id]:
                for _, release in self._await_reads.pop(job_id):
                    self.clock.after(0, release)  # once this read has been printed

    def _old_job(self, job: Job) -> Job:
        then = self.clock.now - STALE_JOB_AGE
        partition = self.cluster.inventory.partitions[job.partition.split(",")[0]]
        account, qos = ROOT_ACCOUNT, NORMAL_QOS.name
        request = JobRequest(
            name="old-job",
            uid=NOBODY,
            gid=NOBODY,
            account=account,
            qos=qos,
            association_id=ROOT_USERS_ASSOCIATION.id,
            script="",
            work_dir="/tmp",
        )
        return Job(
            job.id,
            request,
            then,
            partition.name,
            partition.max_time,
            priority=1,
            state=State.COMPLETED,
            eligible_time=then,
            start_time=then,
            end_time=then + 42,
            allocation=(Share(self.nodes_for(job)[0], 1, 1000, 1),),
        )


class OddState(JobFault, kw_only=True):
    """The controller shows a rare state, or one yet to be invented, in place of the true one."""

    state: Annotated[str, Meta(pattern=f"^{_WORD}$")] = ODD_STATE
    then: Annotated[tuple[StateWords, ...], Meta(max_length=30)] = ()
    delay: Duration = 30.0
    min_calls: Count = 0

    def __post_init__(self) -> None:
        words = "+".join((self.state, *self.then)).split("+")
        self.state, *later = (state_named(word) or word.upper() for word in words)
        self.then = tuple(later)

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._kept_pending: set[Job] = set()

    def keeps_waiting(self, job: Job) -> bool:
        return job in self._kept_pending

    def injected_live(self) -> None:
        for job in self.live_jobs():
            if job.state is State.RUNNING or (job.state is State.PENDING and self.state in WAITING_STATES):
                self._show_false_state(job)

    def job_submitted(self, job: Job) -> None:
        if self.state in WAITING_STATES:
            self._show_false_state(job)

    def job_starting(self, job: Job) -> None:
        if self.state not in WAITING_STATES:
            self._show_false_state(job)

    def _show_false_state(self, job: Job) -> None:
        if not self.strikes(job):
            return
        attempt, let_go = job.restarts, self._keep_in_sight(job)

        def show(states: tuple[str, ...]) -> None:
            job.false_state = states[0]
            seconds, meets = self.clock.scaled(self.delay), tells_of(job, "queue")
            self.last(self.min_calls, seconds, meets, partial(move_on, states))

        def move_on(states: tuple[str, ...]) -> None:
            if job.restarts == attempt and job.false_state == states[0]:
                if states[1:] and job.state in LIVE and not self.is_healed:
                    return show(states[1:])
                job.false_state = None
            return let_go()

        show((self.state, *self.then))

    def _keep_in_sight(self, job: Job) -> Callable[[], None]:
        """The job must not end before the client has looked. Gives the function that lets it get on."""
        if not self.waits(self.min_calls) or job.request.script is None or job.steps:
            return lambda: None
        if job.state is State.RUNNING:
            return self.cluster.execution.stall(job)
        self._kept_pending.add(job)

        def let_start() -> None:
            self._kept_pending.discard(job)
            if job.state is State.PENDING:
                self.cluster.scheduler.consider(job)

        return let_start


class SlowCompleting(JobFault, kw_only=True):
    """A job stays COMPLETING in squeue while sacct is final."""

    delay: Duration = 30.0
    min_calls: Count = 0

    def job_ended(self, job: Job) -> None:
        if self.strikes(job):
            job.completing_holds += 1
            release = partial(self.cluster.execution.release_completing, job)
            self.last(self.min_calls, self.clock.scaled(self.delay), tells_of(job), release)
