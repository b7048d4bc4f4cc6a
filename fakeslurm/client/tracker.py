"""Polling: one round of questions for all jobs at once, and the pause before the next.

A round is one squeue call. sacct is asked only about jobs that have ended or that the controller did
not show, and scontrol only if neither could account for a job twice running.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from .calls import SlurmCommands, log
from .effects import Routine, Sleep, now
from .evidence import FinalState, TrackedJob, TrackedTask, is_final
from .pacing import Backoff, ClientSettings, Patience
from .rows import StatusRow

JOBS_PER_SECOND = 200  # with more jobs than this allows in an interval, rounds are spaced further
USAGE_TIMEOUT = 10.0
OUTAGE_CEILING = 30.0


@dataclass(frozen=True)
class TaskEnd:
    copy: TrackedJob
    task: TrackedTask
    verdict: FinalState
    at: float


class Tracker:
    def __init__(self, slurm: SlurmCommands, settings: ClientSettings, random: Random) -> None:
        self._slurm = slurm
        self._settings = settings
        self._pace = Backoff(settings.min_interval, random)
        self._accounting_backoff = Backoff(settings.min_interval, random)
        self._accounting_retry_at = 0.0
        self._last_round = 0.0
        self._next_round = 0.0
        self.copies: dict[TrackedJob, None] = {}  # an ordered set
        self.surplus: dict[TrackedJob, None] = {}
        # Tags that may be on more than one job, with the copy to keep.
        self.doubted: dict[str, TrackedJob | None] = {}
        self.abandoned: set[str] = set()  # tags of submissions that the caller was told had failed
        self.endings: deque[TaskEnd] = deque()

    def follow(self, copy: TrackedJob, now: float) -> None:
        if not self.copies:
            self._last_round = now
        self.copies[copy] = None
        if copy.tag is not None and copy.tag in self.doubted:
            self.doubted[copy.tag] = copy
        # A new job is looked at soon, yet a burst of submissions is not interrupted for each.
        self._pace.reset()
        self._next_round = min(now + self._pace.next(self._ceiling()), self._last_round + self._ceiling())

    def hurry(self, now: float) -> None:
        self._pace.reset()
        self._next_round = now

    def poll_if_due(self) -> Routine[None]:
        if (yield from now()) >= self._next_round:
            yield from self._round()

    def poll_next(self, deadline: float) -> Routine[None]:
        """Sleep until the next round and make it, unless the deadline comes first."""
        due = self._next_round
        if (pause := min(due, deadline) - (yield from now())) > 0:
            yield Sleep(pause)
        if due <= deadline:
            yield from self._round()

    def pause(self, seconds: float) -> Routine[None]:
        """Sleep, without losing sight of the jobs meanwhile."""
        deadline = (yield from now()) + seconds
        while self.copies and self._next_round <= deadline:
            yield from self.poll_next(deadline)
        if (left := deadline - (yield from now())) > 0:
            yield Sleep(left)

    def _round(self) -> Routine[None]:
        yield from self._cancel_surplus_copies()
        yield from self._send_cancels()
        for copy in self.copies:
            if not (yield from self.release(copy)):
                break
        copies = list(self.copies)
        answered = yield from self._ask_squeue(copies)
        if answered and copies:
            yield from self._slurm.learn_config()
        usage_may_come = yield from self._ask_sacct(copies)
        yield from self._settle(copies, usage_may_come)
        if unaccounted := [copy for copy in self.copies if self._needs_scontrol(copy)]:
            yield from self._ask_scontrol(unaccounted)
            yield from self._settle(unaccounted, usage_may_come=False)
        yield from self._schedule(answered)

    def release(self, copy: TrackedJob) -> Routine[bool]:
        """Returns False if the controller could not be reached. Each round tries again."""
        if copy.held and not copy.cancel_wanted:
            copy.held = not (yield from self._slurm.release(copy.id))
            return not copy.held
        return True

    def _cancel_surplus_copies(self) -> Routine[None]:
        if not (self.doubted or self.abandoned) or (rows := (yield from self._slurm.squeue(None))) is None:
            return
        wanted = {(copy.id, copy.tag) for copy in (*self.copies, *self.doubted.values()) if copy is not None}
        unwanted_tags = self.abandoned | {tag for tag, kept in self.doubted.items() if kept is not None}
        for row in rows:
            if row.tag in unwanted_tags and not is_final(row.state) and (row.job, row.tag) not in wanted:
                log.warning("cancelling job %s, left by a call of sbatch that seemed to fail", row.job)
                wanted.add((row.job, row.tag))
                self.abandoned -= {row.tag}
                self.discard(TrackedJob.of(row.job, row.tag, None, None))
        self.doubted = {
            tag: kept for tag, kept in self.doubted.items() if kept is None or kept in self.copies
        }

    def discard(self, copy: TrackedJob) -> None:
        """Cancel a job whose outcome nobody wants."""
        self.copies[copy] = self.surplus[copy] = None
        want_cancelled(copy)

    def _send_cancels(self) -> Routine[None]:
        targets: dict[str, list[TrackedTask]] = defaultdict(list)
        for copy in self.copies:
            for task in copy.tasks.values():
                if task.cancel_wanted and not task.cancel_acknowledged and not task.stopped:
                    targets[copy.id if copy.cancel_wanted else copy.name(task)].append(task)
        for target in (yield from self._slurm.scancel(list(targets))):
            for task in targets[target]:
                task.cancel_acknowledged = True

    def _ask_squeue(self, copies: list[TrackedJob]) -> Routine[bool]:
        asked_at = yield from now()
        ids = _ids(copy for copy in copies if not copy.only_in_accounting)
        rows = yield from self._slurm.squeue(ids, only_mine=all(copy.mine for copy in copies))
        answered_at = yield from now()
        by_job = _by_job(rows or ())
        for copy in copies:
            for task in copy.tasks.values():
                task.misses += 1
                task.recorded = None
            copy.read_controller(by_job[copy.id], asked_at, answered_at)
            if rows is not None:
                _confirm_cancels(copy)
        return rows is not None

    def _ask_sacct(self, copies: list[TrackedJob]) -> Routine[bool]:
        """Returns whether accounting is answering."""
        moment = yield from now()
        if not self._slurm.has_accounting or moment < self._accounting_retry_at:
            return False
        copies = [copy for copy in copies if copy not in self.surplus]
        needed = [
            c for c in copies if c.uncounted or any(t.needs_accounting(moment) for t in c.tasks.values())
        ]
        ended = [c for c in copies if any(t.awaits_usage(moment) for t in c.tasks.values())]
        if not (asked := list(dict.fromkeys(needed + ended))):
            return True
        # Figures alone are not worth waiting out a hung daemon.
        rows = yield from self._slurm.sacct(_ids(asked), None if needed else USAGE_TIMEOUT)
        moment = yield from now()
        by_job = _by_job(rows or ())
        for copy in asked:
            copy.read_accounting(by_job[copy.id])
            if copy.uncounted and copy.count_patience is None:
                copy.count_patience = Patience(self._settings.patience, moment)
            for patience in (copy.count_patience, *(task.purged for task in copy.tasks.values())):
                if patience is not None:
                    patience.note(rows is not None, moment)
        if rows is None:
            self._accounting_retry_at = moment + self._accounting_backoff.next(OUTAGE_CEILING)
        else:
            self._accounting_backoff.reset()
        return rows is not None

    def _needs_scontrol(self, copy: TrackedJob) -> bool:
        if copy.uncounted and "controller" not in copy.counted_by:
            return True
        # One miss is usually a blip. Without accounting, though, the evidence is about to be purged.
        enough = 2 if self._slurm.has_accounting else 1
        return any(task.misses >= enough and task.purged is None for task in copy.tasks.values())

    def _ask_scontrol(self, copies: list[TrackedJob]) -> Routine[None]:
        asked_at = yield from now()
        if (rows := (yield from self._slurm.show_jobs(_ids(copies)))) is None:
            return
        answered_at = yield from now()
        min_job_age = self._slurm.min_job_age if self._slurm.config_known else 0.0
        by_job = _by_job(rows)
        for copy in copies:
            copy.read_scontrol(by_job[copy.id], asked_at, answered_at, min_job_age, self._settings.patience)
            _confirm_cancels(copy)

    def _settle(self, copies: list[TrackedJob], usage_may_come: bool) -> Routine[None]:
        moment = yield from now()
        has_accounting = self._slurm.has_accounting
        for copy in copies:
            for task in list(copy.tasks.values()):
                verdict = task.verdict(moment, has_accounting, usage_may_come)
                if copy in self.surplus:
                    if verdict or task.stopped:
                        del copy.tasks[task.index]
                elif verdict:
                    self.endings.append(TaskEnd(copy, task, verdict, moment))
                    del copy.tasks[task.index]
            if not has_accounting or (copy.count_patience and copy.count_patience.spent):
                copy.counted_by.add("accounting")
            if copy.done or (copy in self.surplus and not copy.tasks):
                del self.copies[copy]
                self.surplus.pop(copy, None)

    def _schedule(self, answered: bool) -> Routine[None]:
        self._last_round = moment = yield from now()
        if answered:
            pause = self._pace.next(self._ceiling(), growth=1.5)
        else:
            pause = self._pace.next(self._ceiling(OUTAGE_CEILING))
        tasks = [task for copy in self.copies for task in copy.tasks.values()]
        if answered and any(task.awaits_usage(moment) or task.misses == 1 for task in tasks):
            pause = min(pause, self._settings.min_interval)  # an outcome is one round away
        self._next_round = moment + max(pause, min(len(tasks) / JOBS_PER_SECOND, self._longest_safe()))

    def _ceiling(self, at_least: float = 0.0) -> float:
        # Rounds are close enough to catch each ended job while the controller still has it.
        usual = max(self._settings.max_interval, at_least)
        if not all(copy.only_in_accounting for copy in self.copies):
            usual = min(usual, self._slurm.min_job_age / 3)
        crowded = min(len(self.copies) / JOBS_PER_SECOND, self._longest_safe())
        return max(usual, crowded, self._settings.min_interval)

    def _longest_safe(self) -> float:
        return float("inf") if self._slurm.has_accounting else self._slurm.min_job_age / 3


def want_cancelled(copy: TrackedJob) -> None:
    copy.cancel_wanted = True
    for task in copy.tasks.values():
        task.cancel_wanted = True


def _confirm_cancels(copy: TrackedJob) -> None:
    """To be called with a fresh answer from the controller."""
    for task in copy.tasks.values():
        if not task.cancel_wanted:
            continue
        row = task.listed
        if row is None or row.state == "COMPLETING":
            # Neither proves anything alone: the row may be missing, the job about to be requeued.
            task.stopped = task.cancel_acknowledged or task.purged is not None
        else:
            task.stopped = is_final(row.state)
            task.cancel_acknowledged &= task.stopped  # it lives on, so cancel it again


def _ids(copies: Iterable[TrackedJob]) -> list[str]:
    return list(dict.fromkeys(copy.id for copy in copies))


def _by_job(rows: Iterable[StatusRow]) -> dict[str, list[StatusRow]]:
    grouped: dict[str, list[StatusRow]] = defaultdict(list)
    for row in rows:
        grouped[row.job].append(row)
        if row.raw_id != row.job:
            grouped[row.raw_id].append(row)
    return grouped
