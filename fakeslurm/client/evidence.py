"""What is known about each job, and when that amounts to an outcome.

Two witnesses speak of a job. The controller is current but forgets; accounting remembers but may be
behind, by a state, by an attempt, or by a whole job that once had the same id. So:

    the controller's row    accounting's row             verdict
    live, or unheard of     any                          none yet
    COMPLETING              final                        that, once it has lingered
    final                   any                          the controller's
    none                    final for good               that
    none, proved purged     final unless requeued        that, once a later attempt would have shown
    none, proved purged     none, or live                UNKNOWN, once accounting will not catch up
    none, unproved          anything else                none yet
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from .pacing import Patience
from .records import UNKNOWN
from .rows import AccountedUsage, StatusRow

# Closed lists of the ends: any other state, known or not, is live.
FINAL_FOR_GOOD = frozenset({"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "DEADLINE"})
FINAL_UNLESS_REQUEUED = frozenset({"NODE_FAIL", "PREEMPTED", "BOOT_FAIL"})

USAGE_WAIT = 4.0  # how long a known outcome is kept back for accounting's figures
COMPLETING_WAIT = 60.0  # twice the time that Slurm gives a killed job's processes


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
            return cls(row.state, exit_code=row.exit_code, usage=row.usage)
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
    misses: int = 0  # rounds since the controller last showed it
    recorded: StatusRow | None = None  # accounting's row in this round
    purged: Patience | None = None  # runs from when scontrol proved it gone
    struck_off: bool = False
    cancel_wanted: bool = False
    cancel_acknowledged: bool = False
    stopped: bool = False  # its cancellation is confirmed

    @property
    def listed(self) -> StatusRow | None:
        """The controller's row in this round."""
        return None if self.misses else self.seen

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
        if not is_final(row.state):
            self.alive_at = asked_at

    def needs_accounting(self, now: float) -> bool:
        """Only accounting can settle it."""
        if self.listed is None:
            return True
        return self.listed.state == "COMPLETING" and now - self.seen_since >= COMPLETING_WAIT

    def awaits_usage(self, now: float) -> bool:
        return self.listed is not None and is_final(self.listed.state) and now - self.seen_since < USAGE_WAIT

    def verdict(self, now: float, has_accounting: bool, usage_may_come: bool) -> FinalState | None:
        listed, recorded = self.listed, self.recorded
        if listed is not None and is_final(listed.state):
            if recorded is not None and recorded.state == listed.state:
                return replace(FinalState.of(listed), usage=recorded.usage)
            return None if usage_may_come and self.awaits_usage(now) else FinalState.of(listed)
        if not self.needs_accounting(now):
            return None
        if recorded is not None and self._is_last_word(recorded):
            return FinalState.of(recorded)
        if self.seen is not None and is_final(self.seen.state):
            return FinalState.of(self.seen)
        if self.struck_off:
            return FinalState("CANCELLED")
        if self.purged is not None and (self.purged.spent or not has_accounting):
            return FinalState(UNKNOWN)
        return None

    def _is_last_word(self, recorded: StatusRow) -> bool:
        if recorded.state in FINAL_UNLESS_REQUEUED:
            never_requeued = self.seen is not None and not self.seen.requeueable
            return never_requeued or (self.purged is not None and self.purged.spent)
        return recorded.state in FINAL_FOR_GOOD


@dataclass(eq=False)
class TrackedJob:
    """One job id: a job or an array that Slurm holds."""

    id: str
    tag: str | None
    tasks: dict[int | None, TrackedTask]
    mine: bool
    # If the tasks were not known beforehand, they are discovered from the rows.
    discovered: set[int] | None = None
    counted_by: set[str] = field(default_factory=set)
    count_patience: Patience | None = None
    first_submitted: int | None = None
    held: bool = False  # by the client, which has yet to release it
    forgotten: bool = False  # scontrol had no record of it
    cancel_wanted: bool = False

    @classmethod
    def of(
        cls,
        job: str,
        tag: str | None,
        indexes: Iterable[int] | None,
        sent_at: float | None,
        mine: bool = True,
    ) -> "TrackedJob":
        if indexes is None:
            return cls(job, tag, {None: TrackedTask(None, sent_at)}, mine, discovered=set())
        return cls(job, tag, {index: TrackedTask(index, sent_at) for index in indexes}, mine)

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
        return not self.uncounted and all(task.purged is not None for task in self.tasks.values())

    def name(self, task: TrackedTask) -> str:
        return self.id if task.index is None else f"{self.id}_{task.index}"

    def want_task_cancelled(self, index: int) -> None:
        if self.discovered is not None and not self.mine:
            self._discover([index])
        if index in self.tasks:
            self.tasks[index].cancel_wanted = True

    def read_controller(self, rows: Iterable[StatusRow], asked_at: float, now: float) -> None:
        for row in rows:
            # A site's plugin may rewrite comments, so only another tag disowns a row.
            if self._has_other_tag(row):
                continue
            if row.submitted is not None:
                self.first_submitted = min(row.submitted, self.first_submitted or row.submitted)
            for task in self._tasks_in(row):
                task.see(row, asked_at, now)

    def read_scontrol(
        self, rows: list[StatusRow], asked_at: float, now: float, min_job_age: float, patience: float
    ) -> None:
        self.read_controller(rows, asked_at, now)
        self.counted_by.add("controller")
        self.forgotten = all(self._has_other_tag(row) for row in rows)
        for task in self.tasks.values():
            if task.listed is None and task.purged is None:
                task.purged = Patience(patience, now)
                # A waiting task that is cancelled alone is struck off its array's record, and no row
                # ever tells of it. Had it run instead, the controller would still have it.
                task.struck_off = (
                    task.index is not None
                    and not self.forgotten
                    and (task.seen is None or task.seen.state == "PENDING")
                    and task.alive_at is not None
                    and now - task.alive_at < min_job_age
                )

    def read_accounting(self, rows: Iterable[StatusRow]) -> None:
        # A stale row for an array's waiting tasks may still name one that has its own row by now.
        for row in sorted(rows, key=lambda row: -len(row.indexes or ())):
            if self._is_this_job(row):
                self.counted_by.add("accounting")
                for task in self._tasks_in(row):
                    task.recorded = None if _is_earlier_attempt(row, task.seen) else row

    def _has_other_tag(self, row: StatusRow) -> bool:
        return self.tag is not None and row.tag is not None and row.tag != self.tag

    def _is_this_job(self, row: StatusRow) -> bool:
        """Ids are reused, and accounting may still show the id's last owner."""
        if self.tag is not None and row.tag is not None:
            return row.tag == self.tag
        if self.first_submitted is not None:
            return row.submitted is not None and row.submitted >= self.first_submitted
        return self.tag is None and self.forgotten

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
