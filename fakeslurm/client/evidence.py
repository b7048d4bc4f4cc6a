"""What is known about each job, and when that amounts to an outcome.

Two witnesses speak of a job. The controller is current but forgets; accounting remembers but may be
behind, by a state, by an attempt, or by a whole job that once had the same id. So:

    the controller's row    accounting's row             verdict
    live, or unheard of     any                          none yet
    COMPLETING              final                        that, once it has lingered and no requeue can follow
    final                        that, once it has lingered
    final                   any                          the controller's
    none                    final for good               that
    none, proved purged     final unless requeued        that, once a later attempt would have shown
    none, proved purged     none, or live                UNKNOWN, once accounting will not catch up
    none, unproved          anything else                none yet

With an exit code that the site's RequeueExit lists, any end counts as "final unless requeued".
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from .configuration import ClusterConfig
from .identity import Identity
from .pacing import Patience
from .records import UNKNOWN
from .rows import AccountedUsage, StatusRow

# Closed lists of the ends: any other state, known or not, is live.
FINAL_FOR_GOOD = frozenset({"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "DEADLINE"})
FINAL_UNLESS_REQUEUED = frozenset({"NODE_FAIL", "PREEMPTED", "BOOT_FAIL"})

USAGE_WAIT = 4.0  # how long a known outcome is kept back for accounting's figures
COMPLETING_WAIT = 60.0  # twice the time that Slurm gives a killed job's processes
LOST_JOB_WAIT = 10.0  # for accounting to store what a controller sent just before it was killed


def is_final(state: str) -> bool:
    return state in FINAL_FOR_GOOD or state in FINAL_UNLESS_REQUEUED


@dataclass(frozen=True, slots=True)
class FinalState:
    state: str
    exit_code: int | None = None
    signal: int | None = None
    usage: AccountedUsage | None = None

    @classmethod
    def of(cls, row: StatusRow) -> "FinalState":
        if row.state in ("COMPLETED", "FAILED") and not row.signal:
            # Before 25.11, sacct shows `exit 128` as 0.
            exit_code = None if row.state == "FAILED" and not row.exit_code else row.exit_code
            return cls(row.state, exit_code=exit_code, usage=row.usage)
        # In the other states Slurm keeps a number of its own there, such as 125 for OUT_OF_MEMORY.
        signalled = row.state in ("FAILED", "CANCELLED", "TIMEOUT", "PREEMPTED")
        return cls(row.state, signal=row.signal if signalled and row.signal else None, usage=row.usage)


@dataclass(slots=True, eq=False)
class TrackedTask:
    """A job, or one task of an array, that has no outcome yet."""

    index: int | None
    alive_at: float | None  # the last time when it surely had not ended
    seen: StatusRow | None = None  # the controller's latest row
    seen_since: float = 0.0  # when that row's state first showed
    described: StatusRow | None = None  # squeue's latest row, which names the output files
    misses: int = 0  # rounds since the controller last showed it
    recorded: StatusRow | None = None  # accounting's row in this round
    purged: Patience | None = None  # runs from when scontrol proved it gone
    struck_off: bool = False
    cancel_wanted: bool = False
    cancel_acknowledged: bool = False
    requeued_to_cancel: bool = False
    stopped: bool = False  # its cancellation is confirmed

    @property
    def listed(self) -> StatusRow | None:
        """The controller's row in this round."""
        return None if self.misses else self.seen

    @property
    def has_just_vanished(self) -> bool:
        """The last round showed it live, and this one not at all."""
        return self.misses == 1 and self.seen is not None and not is_final(self.seen.state)

    @property
    def state(self) -> str:
        row = self.seen
        if row is None:
            return "PENDING"
        # Callers are told of an end only together with its outcome.
        return "COMPLETING" if is_final(row.state) else row.state

    def see(self, row: StatusRow, asked_at: float, now: float) -> None:
        if self.seen is None or self.seen.state != row.state:
            self.seen_since = now
        self.seen, self.misses, self.purged = row, 0, None
        if row.output is not None:
            self.described = row
        if not is_final(row.state):
            self.alive_at = asked_at

    def needs_accounting(self, now: float) -> bool:
        """Only accounting can settle it."""
        if self.listed is None:
            return True
        return self.listed.state == "COMPLETING" and now - self.seen_since >= COMPLETING_WAIT

    def awaits_usage(self, now: float) -> bool:
        return self.listed is not None and is_final(self.listed.state) and now - self.seen_since < USAGE_WAIT

    def verdict(
        self, now: float, config: ClusterConfig, patience: float, usage_may_come: bool
    ) -> FinalState | None:
        listed, recorded = self.listed, self.recorded
        if listed is not None and is_final(listed.state):
            if recorded is not None and recorded.state == listed.state:
                return replace(FinalState.of(listed), usage=recorded.usage)
            return None if usage_may_come and self.awaits_usage(now) else FinalState.of(listed)
        if not self.needs_accounting(now):
            return None
        if recorded is not None and self._is_last_word(recorded, config, now - self.seen_since >= patience):
            return FinalState.of(recorded)
        if self.seen is not None and is_final(self.seen.state):
            return FinalState.of(self.seen)
        if self.struck_off:
            return FinalState("CANCELLED")
        if self.purged is not None and (self.purged.spent or not config.has_accounting):
            return FinalState(UNKNOWN)
        return None

    def _is_last_word(self, recorded: StatusRow, config: ClusterConfig, stuck: bool) -> bool:
        if not is_final(recorded.state):
            return False
        if self.purged is not None and self.purged.spent:
            return True
        if config.requeues(recorded):
            return False
        if self.seen is not None and not self.seen.requeueable:
            return True
        if recorded.state in FINAL_UNLESS_REQUEUED:
            return False
        if self.purged is None and self.seen is not None and self.seen.state == "COMPLETING":
            # Its epilog may yet requeue it, or may have; accounting hears of that only afterwards.
            return stuck or (recorded.state in ("COMPLETED", "CANCELLED") and not self.seen.restarts)
        return True


@dataclass(eq=False)
class TrackedJob:
    """One job id: a job or an array that Slurm holds."""

    id: str
    identity: Identity
    tasks: dict[int | None, TrackedTask]
    mine: bool
    # If the tasks were not known beforehand, they are discovered from the rows.
    discovered: set[int] | None = None
    counted_by: set[str] = field(default_factory=set)
    count_patience: Patience | None = None
    held: bool = False  # by the client, which has yet to release it
    expedited: bool = False  # submitted with --requeue=expedite
    forgotten: bool = False  # scontrol had no record of it
    id_reused: bool = False  # the controller has given its id to another job
    unidentified: bool = False  # the controller's latest answer had a row that may or may not be its own
    needs_history: bool = False  # accounting's latest row of this id is not known to be its own
    cancel_wanted: bool = False

    @classmethod
    def of(
        cls,
        job: str,
        identity: Identity,
        indexes: Iterable[int] | None,
        sent_at: float | None,
        mine: bool = True,
    ) -> "TrackedJob":
        if indexes is None:
            return cls(job, identity, {None: TrackedTask(None, sent_at)}, mine, discovered=set())
        return cls(job, identity, {index: TrackedTask(index, sent_at) for index in indexes}, mine)

    @property
    def tag(self) -> str | None:
        return self.identity.tag

    @property
    def uncounted(self) -> bool:
        """An array of unknown size: live tasks may be missing from squeue, and old ones purged."""
        return bool(self.discovered) and self.counted_by != {"controller", "accounting"}

    @property
    def done(self) -> bool:
        return not self.tasks and not self.uncounted

    @property
    def only_in_accounting(self) -> bool:
        """The controller has purged every task that still lacks an outcome."""
        for task in self.tasks.values():
            if task.purged is None:
                return False
        return not self.uncounted

    def may_have_ended(self, now: float) -> bool:
        """In whole or in part. If not, the controller's rows in this round leave nothing to ask."""
        for task in self.tasks.values():
            if task.needs_accounting(now) or task.state == "COMPLETING":
                return True
        return not self.tasks or self.uncounted

    def under(self, config: ClusterConfig) -> ClusterConfig:
        """The settings as they apply to this job."""
        return replace(config, requeues_every_failure=True) if self.expedited else config

    def name(self, task: TrackedTask) -> str:
        return self.id if task.index is None else f"{self.id}_{task.index}"

    def want_task_cancelled(self, index: int) -> None:
        if self.discovered is not None and not self.mine:
            self._discover([index])
        if index in self.tasks:
            self.tasks[index].cancel_wanted = True

    @property
    def steady_state(self) -> str | None:
        """PENDING or RUNNING, if the controller has just said so of a plain job that needs nothing done."""
        task = self.tasks.get(None)
        if task is None or task.cancel_wanted or self.held or self.id_reused or self.unidentified:
            return None
        row = task.listed
        return row.state if row and row.state in ("PENDING", "RUNNING") else None

    def read_repeat(self, rows: list[StatusRow], asked_at: float) -> bool:
        """Whether it waits or runs just as in the last round. If so, this round has no more to do for it."""
        if not self.steady_state or rows != [self.tasks[None].seen]:
            return False
        self.tasks[None].alive_at = asked_at
        return True

    def read_controller(self, rows: Iterable[StatusRow], asked_at: float, now: float) -> None:
        self.unidentified = False
        for row, owned in [(row, self.identity.owns_listed(row)) for row in rows]:
            if owned is None:
                self.unidentified = True
                continue
            self.id_reused = not owned
            if owned:
                self.identity.remember(row)
                for task in self._tasks_in(row):
                    task.see(row, asked_at, now)

    def read_scontrol(
        self, rows: list[StatusRow], asked_at: float, now: float, min_job_age: float, patience: float
    ) -> None:
        self.read_controller(rows, asked_at, now)
        if self.unidentified:
            return
        self.counted_by.add("controller")
        self.forgotten = not rows or self.id_reused
        for task in self.tasks.values():
            if task.listed is None and task.purged is None:
                too_soon_for_a_purge = task.alive_at is not None and now - task.alive_at < min_job_age
                lost = self.id_reused and too_soon_for_a_purge  # with a controller that was killed
                task.purged = Patience(min(patience, LOST_JOB_WAIT) if lost else patience, now)
                # A waiting task that is cancelled alone is struck off its array's record, and no row
                # ever tells of it. Had it run instead, the controller would still have it.
                task.struck_off = (
                    task.index is not None
                    and not self.forgotten
                    and (task.seen is None or task.seen.state == "PENDING")
                    and too_soon_for_a_purge
                )

    def read_accounting(self, rows: Iterable[StatusRow]) -> None:
        own = []
        for row in sorted(rows, key=lambda row: row.submitted or 0):
            if self._is_this_job(row):
                own.append(row)
            elif self.tag is not None or self.identity.submit_times:
                self.needs_history = True
        # A stale row for an array's waiting tasks may still name one that has its own row by now.
        for row in sorted(own, key=lambda row: -len(row.indexes or ())):
            self.counted_by.add("accounting")
            for task in self._tasks_in(row):
                task.recorded = None if _is_earlier_attempt(row, task.seen) else row

    def _is_this_job(self, row: StatusRow) -> bool:
        """Ids are reused, and accounting may show the id's last owner, or its next."""
        if self.tag is None and not self.identity.submit_times:
            return self.forgotten
        return self.identity.owns_recorded(row)

    def _tasks_in(self, row: StatusRow) -> list[TrackedTask]:
        if row.indexes is None or row.job != self.id:  # the latter: a task attached by its own number
            return [self.tasks[None]] if None in self.tasks else []
        self._discover(row.indexes)
        return [self.tasks[index] for index in row.indexes if index in self.tasks]

    def _discover(self, indexes: Iterable[int]) -> None:
        if self.discovered is not None and (new := set(indexes) - self.discovered):
            self.discovered |= new
            self.tasks.pop(None, None)
            for index in sorted(new):
                self.tasks[index] = TrackedTask(index, None, misses=1, cancel_wanted=self.cancel_wanted)


def _is_earlier_attempt(row: StatusRow, seen: StatusRow | None) -> bool:
    if seen is None or seen.submitted is None or row.submitted is None:
        return False
    return row.submitted < seen.submitted
