"""Polling: one round of questions for all jobs at once, and the pause before the next.

A round is one squeue call. sacct is asked only about jobs that have ended or that the controller did
not show, and scontrol only if neither could account for a job twice running. Jobs in a crowd are left
out of most rounds.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from .calls import SlurmCommands, log
from .cancellation import confirm_cancels, send_cancels, uncancelled, want_cancelled
from .crowd import Crowd
from .effects import Routine, Sleep, now
from .evidence import FinalState, TrackedJob, TrackedTask, is_final
from .identity import SIDE_QUERY_TIMEOUT, Examiner, Identity
from .pacing import Backoff, ClientSettings, Patience
from .rows import StatusRow

JOBS_PER_SECOND = 200  # with more jobs than this allows in an interval, rounds are spaced further
OUTAGE_CEILING = 30.0
FEW_JOBS = 200  # with fewer live jobs, longer rows in every round cost less than a second call


@dataclass(frozen=True)
class TaskEnd:
    job: TrackedJob
    task: TrackedTask
    final: FinalState
    at: float


class Tracker:
    def __init__(self, slurm: SlurmCommands, settings: ClientSettings, random: Random) -> None:
        self._slurm = slurm
        self._settings = settings
        self._examiner = Examiner(slurm)
        self._pace = Backoff(settings.min_interval, random)
        self._accounting_backoff = Backoff(settings.min_interval, random)
        self._accounting_retry_at = 0.0
        self._last_round = 0.0
        self._next_round = 0.0
        self.tracked_jobs: dict[TrackedJob, None] = {}  # an ordered set
        self.finished: dict[TrackedJob, None] = {}  # those that have left it, until the caller takes note
        self._crowd = Crowd()
        self._watched: dict[TrackedJob, None] = {}  # those of `tracked_jobs` that are not in the crowd
        self.surplus: dict[TrackedJob, None] = {}
        # Tags that may be on more than one job, with the copy to keep.
        self.doubted: dict[str, TrackedJob | None] = {}
        self.abandoned: set[str] = set()  # tags of submissions that the caller was told had failed
        self.endings: deque[TaskEnd] = deque()

    def follow(self, tracked: TrackedJob, now: float) -> None:
        if not self.tracked_jobs:
            self._last_round = now
        if tracked.id in self._crowd.members:  # the controller has lost its jobs, and uses their ids again
            self._call_the_roll()
        self.tracked_jobs[tracked] = self._watched[tracked] = None
        if tracked.tag is not None and tracked.tag in self.doubted:
            self.doubted[tracked.tag] = tracked
        # A new job is looked at soon, yet a burst of submissions is not interrupted for each.
        self._pace.reset()
        ceiling = self._ceiling()
        self._next_round = min(now + self._pace.next(ceiling), self._last_round + ceiling)

    def drop(self, tracked: TrackedJob) -> None:
        for jobs in self.tracked_jobs, self._watched, self.surplus:
            jobs.pop(tracked, None)
        if self._crowd.members.get(tracked.id) is tracked:
            del self._crowd.members[tracked.id]

    def _call_the_roll(self) -> None:
        """Have the next round look at every job."""
        if self._crowd.members:
            self._watched = self.tracked_jobs.copy()
            self._crowd.disperse()

    def hurry(self, now: float) -> None:
        self._call_the_roll()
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
        while self.tracked_jobs and self._next_round <= deadline:
            yield from self.poll_next(deadline)
        if (left := deadline - (yield from now())) > 0:
            yield Sleep(left)

    def _round(self) -> Routine[None]:
        yield from self._cancel_surplus_copies()
        yield from self._send_cancels()
        asked_at = yield from now()
        only_mine = all(tracked.mine for tracked in self._watched)
        if not (only_mine and self._crowd.holds(asked_at, self._slurm.config)):
            self._call_the_roll()
        answered, changed = yield from self._ask_squeue(only_mine)
        tasks = (task for tracked in changed for task in tracked.tasks.values())
        one_vanished = answered and any(task.has_just_vanished for task in tasks)
        moment = yield from now()
        ending = [job for job in changed if job in self.surplus or job.may_have_ended(moment)]
        yield from self._ask_output_names(ending, only_mine)
        if answered and self.tracked_jobs:
            yield from self._slurm.learn_config()
        for tracked in changed:
            if not (yield from self.release(tracked)):
                break
        usage_may_come = yield from self._ask_sacct(ending)
        yield from self._settle(ending, usage_may_come)
        if unaccounted := [job for job in ending if job in self.tracked_jobs and self._needs_scontrol(job)]:
            yield from self._ask_scontrol(unaccounted)
            yield from self._settle(unaccounted, usage_may_come=False)
        if answered and only_mine:
            unlisted = set(unaccounted)  # squeue may never show one that only scontrol has found
            for tracked in self._crowd.gather(
                [job for job in self._watched if job not in unlisted], asked_at
            ):
                del self._watched[tracked]
        if one_vanished:
            self._call_the_roll()  # a controller that has lost one job may have lost them all
        yield from self._schedule(answered, changed)

    def release(self, tracked: TrackedJob) -> Routine[bool]:
        """Returns False if the controller could not be reached. Each round tries again."""
        if tracked.id_reused:
            tracked.held = False
        elif tracked.held and not tracked.cancel_wanted and not tracked.unidentified:
            tracked.held = not (yield from self._slurm.release(tracked.id))
            return not tracked.held
        return True

    def _cancel_surplus_copies(self) -> Routine[None]:
        if not (self.doubted or self.abandoned) or (rows := (yield from self._slurm.squeue(None))) is None:
            return
        wanted = {
            (tracked.id, tracked.tag)
            for tracked in (*self.tracked_jobs, *self.doubted.values())
            if tracked is not None
        }
        unwanted_tags = self.abandoned | {tag for tag, kept in self.doubted.items() if kept is not None}
        for row in rows:
            if row.tag in unwanted_tags and not is_final(row.state) and (row.job, row.tag) not in wanted:
                log.warning("cancelling job %s, left by a call of sbatch that seemed to fail", row.job)
                wanted.add((row.job, row.tag))
                self.abandoned -= {row.tag}
                self.discard(TrackedJob.of(row.job, Identity(row.tag), None, None))
        self.doubted = {
            tag: kept for tag, kept in self.doubted.items() if kept is None or kept in self.tracked_jobs
        }

    def discard(self, tracked: TrackedJob) -> None:
        """Cancel a job whose outcome nobody wants."""
        self.tracked_jobs[tracked] = self._watched[tracked] = self.surplus[tracked] = None
        want_cancelled(tracked)

    def _send_cancels(self) -> Routine[None]:
        wanted = {job: None for job in self._watched for task in job.tasks.values() if task.cancel_wanted}
        if not (tracked_jobs := [*filter(uncancelled, wanted)]):
            return
        # An id may be another job's by now, even another user's. If squeue fails, they are cancelled unseen.
        asked_at = yield from now()
        rows = yield from self._slurm.squeue(_ids(tracked_jobs), only_mine=False, timeout=SIDE_QUERY_TIMEOUT)
        by_job = _by_job(rows or ())
        yield from self._identify(tracked_jobs, by_job)
        for tracked in tracked_jobs:
            tracked.read_controller(by_job[tracked.id], asked_at, (yield from now()))
        yield from send_cancels(self._slurm, tracked_jobs)

    def _ask_squeue(self, only_mine: bool) -> Routine[tuple[bool, list[TrackedJob]]]:
        """Returns whether it answered, and the jobs that may have changed since the last round."""
        asked_at = yield from now()
        rows = yield from self._list_all_but_the_crowd() if self._crowd.members else self._list(only_mine)
        answered_at = yield from now()
        by_job = _by_job(rows or ())
        changed = [job for job in self._watched if not job.read_repeat(by_job[job.id], asked_at)]
        yield from self._identify(changed, by_job)
        for tracked in changed:
            for task in tracked.tasks.values():
                task.misses += 1
                task.recorded = None
            tracked.read_controller(by_job[tracked.id], asked_at, answered_at)
            if rows is not None:
                confirm_cancels(tracked, self._slurm.config)
        return rows is not None, changed

    def _list(self, only_mine: bool) -> Routine[list[StatusRow] | None]:
        ids = _ids([tracked for tracked in self._watched if not tracked.only_in_accounting])
        # A job that was never seen does not count, as it may well have ended.
        live = (task for tracked in self._watched for task in tracked.tasks.values() if task.seen)
        are_few = len([*islice(live, FEW_JOBS)]) < FEW_JOBS
        return (yield from self._slurm.squeue(ids, only_mine, with_output=are_few))

    def _list_all_but_the_crowd(self) -> Routine[list[StatusRow] | None]:
        crowd = self._crowd
        if (rows := (yield from self._slurm.my_jobs_in(crowd.other_states))) is None:
            self._call_the_roll()
            return None
        shown = {row.job for row in rows}
        for job in sorted(shown & crowd.members.keys()):
            self._watched[crowd.members[job]] = None
            del crowd.members[job]
        crowd.note_strangers(len(shown) - len(self._watched), (yield from now()))
        # Some of an array's tasks may be in the crowd's state, so only a plain job's row is the whole answer.
        whole = {row.job for row in rows if row.indexes is None}
        rest = {job.id: None for job in self._watched if job.id not in whole and not job.only_in_accounting}
        more = yield from self._slurm.squeue([*rest])
        return None if more is None else [row for row in rows if row.job not in rest] + more

    def _identify(self, tracked_jobs: list[TrackedJob], by_job: dict[str, list[StatusRow]]) -> Routine[None]:
        """Examine the rows that lack a tag."""
        doubtful = [
            (tracked.identity, row)
            for tracked in tracked_jobs
            for row in by_job[tracked.id]
            if row.tag is None and tracked.identity.owns_listed(row) is None
        ]
        if doubtful:
            yield from self._examiner.examine(doubtful)

    def _ask_output_names(self, tracked_jobs: list[TrackedJob], only_mine: bool) -> Routine[None]:
        """Of the jobs that have ended, while the controller still has them."""
        ended = {
            (row.raw_id, row.submitted): (tracked, task)
            for tracked in tracked_jobs
            for task in tracked.tasks.values()
            if (row := task.listed) and is_final(row.state) and len(row.indexes or ()) < 2
        }
        undescribed = [
            tracked.name(task)
            for tracked, task in ended.values()
            if task.described is None or not is_final(task.described.state)
        ]
        for row in (yield from self._slurm.squeue(undescribed, only_mine, with_output=True)) or ():
            if (row.raw_id, row.submitted) in ended:
                ended[row.raw_id, row.submitted][1].described = row
        lacking = [
            (task, row, row.output)
            for tracked, task in ended.values()
            if (row := task.described) and row.output and row.output.lacks("S" if tracked.mine else "Su")
        ]
        found = yield from self._slurm.owners_and_sluids(list({row.raw_id: None for _, row, _ in lacking}))
        for task, row, names in lacking:
            user, sluid = found.get(row.raw_id, (None, None))
            task.described = row._replace(output=replace(names, user=user, sluid=sluid))

    def _ask_sacct(self, tracked_jobs: list[TrackedJob]) -> Routine[bool]:
        """Returns whether accounting is answering."""
        moment = yield from now()
        if not self._slurm.config.has_accounting or moment < self._accounting_retry_at:
            return False
        tracked_jobs = [tracked for tracked in tracked_jobs if tracked not in self.surplus]
        needed = [
            job
            for job in tracked_jobs
            if job.uncounted or any(task.needs_accounting(moment) for task in job.tasks.values())
        ]
        ended = [job for job in tracked_jobs if any(task.awaits_usage(moment) for task in job.tasks.values())]
        if not (asked := list(dict.fromkeys(needed + ended))):
            return True
        # Figures alone are not worth waiting out a hung daemon.
        timeout = None if needed else SIDE_QUERY_TIMEOUT
        rows = yield from self._slurm.sacct(_ids(job for job in asked if not job.needs_history), timeout)
        if rows is not None:
            ids = _ids(tracked for tracked in asked if tracked.needs_history)
            history = yield from self._slurm.sacct(ids, timeout, history=True)
            rows = None if history is None else rows + history
        moment = yield from now()
        by_job = _by_job(rows or ())
        for tracked in asked:
            tracked.read_accounting(by_job[tracked.id])
            if tracked.uncounted and tracked.count_patience is None:
                tracked.count_patience = Patience(self._settings.patience, moment)
            for patience in (tracked.count_patience, *(task.purged for task in tracked.tasks.values())):
                if patience is not None:
                    patience.note(rows is not None, moment)
        if rows is None:
            self._accounting_retry_at = moment + self._accounting_backoff.next(OUTAGE_CEILING)
        else:
            self._accounting_backoff.reset()
        return rows is not None

    def _needs_scontrol(self, tracked: TrackedJob) -> bool:
        if tracked.uncounted and "controller" not in tracked.counted_by:
            return True
        # One miss is usually a blip. Without accounting, though, the evidence is about to be purged.
        enough = 2 if self._slurm.config.has_accounting else 1
        return any(task.misses >= enough and task.purged is None for task in tracked.tasks.values())

    def _ask_scontrol(self, tracked_jobs: list[TrackedJob]) -> Routine[None]:
        asked_at = yield from now()
        if (rows := (yield from self._slurm.show_jobs(_ids(tracked_jobs)))) is None:
            return
        answered_at = yield from now()
        min_job_age = self._slurm.config.min_job_age if self._slurm.config_known else 0.0
        by_job = _by_job(rows)
        yield from self._identify(tracked_jobs, by_job)
        for tracked in tracked_jobs:
            tracked.read_scontrol(
                by_job[tracked.id], asked_at, answered_at, min_job_age, self._settings.patience
            )
            confirm_cancels(tracked, self._slurm.config)

    def _settle(self, tracked_jobs: list[TrackedJob], usage_may_come: bool) -> Routine[None]:
        moment = yield from now()
        config = self._slurm.config
        for tracked in tracked_jobs:
            for task in list(tracked.tasks.values()):
                verdict = task.verdict(moment, tracked.under(config), self._settings.patience, usage_may_come)
                if tracked in self.surplus:
                    if verdict or task.stopped:
                        del tracked.tasks[task.index]
                elif verdict:
                    self.endings.append(TaskEnd(tracked, task, verdict, moment))
                    del tracked.tasks[task.index]
            if not config.has_accounting or (tracked.count_patience and tracked.count_patience.spent):
                tracked.counted_by.add("accounting")
            if tracked.done or (tracked in self.surplus and not tracked.tasks):
                self.finished[tracked] = None
                self.drop(tracked)

    def _schedule(self, answered: bool, changed: list[TrackedJob]) -> Routine[None]:
        self._last_round = moment = yield from now()
        if answered:
            pause = self._pace.next(self._ceiling(), growth=1.5)
        else:
            pause = self._pace.next(self._ceiling(OUTAGE_CEILING))
        tasks = (task for tracked in changed for task in tracked.tasks.values())
        if answered and any(task.awaits_usage(moment) or task.misses == 1 for task in tasks):
            pause = min(pause, self._settings.min_interval)  # an outcome is one round away
        count = sum([len(tracked.tasks) for tracked in self._watched]) + len(self._crowd.members)
        self._next_round = moment + max(pause, min(count / JOBS_PER_SECOND, self._longest_safe()))

    def _ceiling(self, at_least: float = 0.0) -> float:
        # Rounds are close enough to catch each ended job while the controller still has it.
        usual = max(self._settings.max_interval, at_least)
        if not all(tracked.only_in_accounting for tracked in self.tracked_jobs):
            usual = min(usual, self._slurm.config.min_job_age / 3)
        crowded = min(len(self.tracked_jobs) / JOBS_PER_SECOND, self._longest_safe())
        return max(usual, crowded, self._settings.min_interval)

    def _longest_safe(self) -> float:
        return float("inf") if self._slurm.config.has_accounting else self._slurm.config.min_job_age / 3


def _ids(tracked_jobs: Iterable[TrackedJob]) -> list[str]:
    return list({tracked.id: None for tracked in tracked_jobs})


def _by_job(rows: Iterable[StatusRow]) -> dict[str, list[StatusRow]]:
    grouped: dict[str, list[StatusRow]] = defaultdict(list)
    for row in rows:
        grouped[row.job].append(row)
        if row.raw_id != row.job:
            grouped[row.raw_id].append(row)
    return grouped
