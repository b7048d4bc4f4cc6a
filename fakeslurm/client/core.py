"""The client without its I/O: what Client offers, as generators of effects."""

import math
import os.path
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from . import diagnosis
from .calls import SlurmCommands, log
from .cancellation import want_cancelled
from .effects import Login, ReadText, Routine, now
from .evidence import TrackedJob, TrackedTask
from .identity import Identity
from .job_spec import JobSpec, is_script_text, make_spec
from .output import OutputFinder, read_first
from .pacing import Backoff, ClientSettings
from .records import CancelError, Diagnosis, Job, ListedJob, Outcome, SlurmError, SubmitError
from .rows import AccountedUsage
from .submission import Submitter
from .tracker import OUTAGE_CEILING, TaskEnd, Tracker

OUTPUT_WAIT = 60.0  # how long NFS may cache that a file does not exist
DIAGNOSED_BYTES = 1 << 20
_JOB_ID = re.compile(r"([1-9]\d*)(?:_(\d+))?", re.ASCII)


@dataclass(eq=False)
class Submission:
    """What one call of submit or attach stands for, through any resubmissions."""

    job: Job
    spec: JobSpec | None  # None if attached
    tracked_jobs: list[TrackedJob]
    retries: int = 0
    cancelled: bool = False
    cancelled_tasks: set[str] = field(default_factory=set)  # by id; these are not resubmitted either
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    earlier_attempts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    next_tags: dict[str, str] = field(default_factory=dict)  # of resubmissions under way
    endings: dict[str, TaskEnd] = field(default_factory=dict)  # the latest for each id

    def id_of(self, task: TrackedTask) -> str:
        return self.tracked_jobs[0].name(task)


class ClientCore:
    def __init__(self, settings: ClientSettings, login: Login, random: Random) -> None:
        self._settings = settings
        self._login = login
        self._random = random
        self._slurm = SlurmCommands(settings, login, random)
        self._tracker = Tracker(self._slurm, settings, random)
        self._submitter = Submitter(self._slurm, self._tracker, settings, login, random)
        self._outputs = OutputFinder(self._slurm, login)
        self._submissions: dict[Job, Submission] = {}
        self._submission_of: dict[TrackedJob, Submission] = {}
        self._unfinished: dict[Submission, None] = {}  # an ordered set
        self._undecided: deque[TaskEnd] = deque()  # failures that may yet be resubmitted
        self.outcomes: list[Outcome] = []  # as they came

    def submit(
        self,
        script: str,
        args: Sequence[str] = (),
        *,
        options: Sequence[str] = (),
        cwd: str,
        retries: int = 0,
        timeout: float | None = None,
    ) -> Routine[Job]:
        text = script if is_script_text(script) else (yield ReadText(os.path.join(cwd, script)))
        if text is None:
            raise SubmitError(f"cannot read the script {script!r}; a script given as text must start with #!")
        spec = make_spec(script, text, args, options, cwd, self._login.env)
        self._adopt_environment()
        deadline = yield from _deadline(timeout)
        if self._tracker.tracked_jobs:
            yield from self._tracker.poll_if_due()
        tag = self._submitter.new_tag()
        try:
            tracked = yield from self._submitter.submit(spec, tag, deadline)
        except (TimeoutError, SubmitError):
            if tag in self._submitter.in_doubt:
                self._tracker.abandoned.add(tag)
            raise
        job = self._add(Submission(Job(tracked.id, tracked.tag), spec, [tracked], retries))
        yield from self._tracker.release(tracked)
        return job

    def attach(self, job: Job) -> Routine[Job]:
        if not (match := _JOB_ID.fullmatch(job.id)):
            raise ValueError(f"{job.id!r} is not a job id such as '7' or '7_2'")
        if job not in self._submissions:
            self._adopt_environment()
            indexes = None if match[2] is None else [int(match[2])]
            tracked = TrackedJob.of(match[1], Identity(job.tag), indexes, None, mine=False)
            self._tracker.follow(tracked, (yield from now()))
            self._add(Submission(job, None, [tracked]))
        return job

    def detach(self, jobs: Sequence[Job]) -> Routine[None]:
        selected = self._select(jobs)
        if any(task_id is not None for _, task_id in selected):
            raise ValueError("an array is detached as a whole, not task by task")
        while any(
            tracked.held and not tracked.cancel_wanted
            for submission, _ in selected
            for tracked in submission.tracked_jobs
        ):
            yield from self._tracker.poll_next(math.inf)
        for submission, _ in selected:
            self._submissions.pop(submission.job, None)
            self._unfinished.pop(submission, None)
            for tracked in submission.tracked_jobs:
                self._tracker.drop(tracked)
                self._submission_of.pop(tracked, None)

    def poll(self) -> Routine[dict[str, str]]:
        yield from self._tracker.poll_if_due()
        yield from self._collect()
        states: dict[str, str] = {}
        for submission in self._submissions.values():
            states |= dict.fromkeys(submission.endings, "COMPLETING")
            states |= {
                submission.id_of(task): task.state
                for tracked in submission.tracked_jobs
                for task in tracked.tasks.values()
            }
            states |= {name: outcome.state for name, outcome in submission.outcomes.items()}
        return states

    def results(self, jobs: Sequence[Job]) -> Iterator[Outcome | None]:
        """Outcomes as they come. None means that there is no new one until after `advance`."""
        wanted: dict[Submission, set[str | None]] = {}
        for submission, task_id in self._select(jobs):
            wanted.setdefault(submission, set()).add(task_id)
        return self._results(wanted if jobs else None)

    def _results(self, wanted: dict[Submission, set[str | None]] | None) -> Iterator[Outcome | None]:
        position = 0 if wanted is None else len(self.outcomes)
        waiting = dict(wanted or {})
        yield from [
            outcome
            for submission, ids in waiting.items()
            for outcome in submission.outcomes.values()
            if None in ids or outcome.id in ids
        ]
        while True:
            while position < len(self.outcomes):
                outcome = self.outcomes[position]
                position += 1
                submission = self._submissions.get(outcome.job)
                if submission and submission.outcomes.get(outcome.id) is outcome:  # not from before a detach
                    ids = {None} if wanted is None else wanted.get(submission, set())
                    if None in ids or outcome.id in ids:
                        yield outcome
            waiting = {
                w: ids for w, ids in waiting.items() if w in self._unfinished and ids - w.outcomes.keys()
            }
            if not (self._unfinished if wanted is None else waiting):
                return
            yield None

    def take_in(self) -> Routine[None]:
        """Turn what polling has found so far into outcomes, without waiting for more."""
        if self._tracker.endings:
            yield from self._collect()

    def advance(self, deadline: float = math.inf) -> Routine[None]:
        """Wait for the next round of polling, and take in what it found."""
        if not self._tracker.endings:
            if (yield from now()) < deadline:
                yield from self._tracker.poll_next(deadline)
            else:  # a caller who always gives a timeout of 0 must still get on
                yield from self._tracker.poll_if_due()
                if not self._tracker.endings:
                    ids = [submission.job.id for submission in self._unfinished]
                    raise TimeoutError(f"jobs without an outcome yet: {_some(ids)}")
        yield from self._collect(deadline)

    def cancel(self, jobs: Sequence[Job]) -> Routine[None]:
        selected = self._select(jobs)
        for submission, task_id in selected:
            self._want_cancelled(submission, task_id)
        deadline = yield from _deadline(self._settings.cancel_timeout)
        yield from self._confirm_cancels(
            [tracked for submission, _ in selected for tracked in submission.tracked_jobs], deadline
        )

    def close(self) -> Routine[None]:
        """Cancel what was submitted here and has not ended, even if its id never came back."""
        deadline = yield from _deadline(self._settings.cancel_timeout)
        for submission in self._unfinished:
            if submission.spec is not None:
                self._want_cancelled(submission, None)
        # An interrupt may have come between a job's submission and its bookkeeping.
        for tracked in self._tracker.tracked_jobs:
            if tracked.mine:
                want_cancelled(tracked)
        try:
            if self._submitter.in_doubt or self._tracker.doubted:
                self._tracker.hurry((yield from now()))
                yield from self._tracker.poll_if_due()
            for attempt in list(self._submitter.in_doubt.values()):
                if job := (yield from self._submitter.search(attempt, deadline)):
                    self._tracker.discard(TrackedJob.of(job, Identity(attempt.tag), None, attempt.sent_at))
                del self._submitter.in_doubt[attempt.tag]
            yield from self._confirm_cancels(
                [tracked for tracked in self._tracker.tracked_jobs if tracked.mine], deadline
            )
        except (TimeoutError, CancelError):
            raise CancelError(self.left_behind()) from None

    def left_behind(self) -> tuple[str, ...]:
        """What was submitted here and may still be queued or running."""
        tracked_jobs = [
            c for c in self._tracker.tracked_jobs if c.mine and not all(t.stopped for t in c.tasks.values())
        ]
        return (*(tracked.id for tracked in tracked_jobs), *self._submitter.in_doubt)

    def output(
        self, outcome: Outcome, stderr: bool, timeout: float, tail: int | None = None
    ) -> Routine[str | None]:
        submission = self._submission_with(outcome)
        if not (
            paths := (yield from self._outputs.paths(submission.endings[outcome.id], submission.spec, stderr))
        ):
            return None
        deadline = yield from _deadline(timeout)
        backoff = Backoff(0.25, self._random)
        while (text := (yield from read_first(paths, tail))) is None and (
            left := deadline - (yield from now())
        ) > 0:
            yield from self._tracker.pause(min(left, backoff.next(self._settings.min_interval)))
        return text

    def diagnose(self, outcome: Outcome) -> Routine[Diagnosis]:
        timeout = OUTPUT_WAIT if diagnosis.needs_output(outcome) else 0.0
        text = yield from self.output(outcome, True, timeout, DIAGNOSED_BYTES)
        submission = self._submission_with(outcome)
        return diagnosis.diagnose(
            outcome, text or "", _circumstances(submission, submission.endings[outcome.id])
        )

    def list_jobs(self, timeout: float) -> Routine[list[ListedJob]]:
        deadline = yield from _deadline(timeout)
        backoff = Backoff(self._settings.min_interval, self._random)
        while (jobs := (yield from self._slurm.everyones_jobs())) is None:
            if (left := deadline - (yield from now())) <= 0:
                raise SlurmError(self._slurm.last_error)
            yield from self._tracker.pause(min(left, backoff.next(OUTAGE_CEILING)))
        return jobs

    def _adopt_environment(self) -> None:
        self._slurm.adopt_environment(
            following_jobs=bool(self._tracker.tracked_jobs or self._submitter.in_doubt)
        )

    def _submission_with(self, outcome: Outcome) -> Submission:
        submission = self._submissions.get(outcome.job)
        if submission is None or outcome.id not in submission.outcomes:
            raise ValueError(f"job {outcome.id} is not one of this client's")
        return submission

    def _add(self, submission: Submission) -> Job:
        self._submissions[submission.job] = self._submission_of[submission.tracked_jobs[0]] = submission
        self._unfinished[submission] = None
        return submission.job

    def _select(self, jobs: Sequence[Job]) -> list[tuple[Submission, str | None]]:
        """Each job's work, with the task's id if only one task is meant. No jobs means all."""
        if not jobs:
            return [(submission, None) for submission in self._submissions.values()]
        selected: list[tuple[Submission, str | None]] = []
        for job in jobs:
            if not isinstance(job, Job):
                raise TypeError(f"expected a Job from submit() or attach(), not {job!r}")
            if job in self._submissions:
                selected.append((self._submissions[job], None))
                continue
            array, _, index = job.id.partition("_")
            submission = self._submissions.get(Job(array, job.tag))
            # The tasks of an attached array are not known beforehand.
            if (
                submission is None
                or not index.isdigit()
                or (submission.spec and int(index) not in (submission.spec.indexes or ()))
            ):
                raise ValueError(f"job {job.id} is not one of this client's")
            selected.append((submission, job.id))
        return selected

    def _want_cancelled(self, submission: Submission, task_id: str | None) -> None:
        submission.cancelled |= task_id is None
        if task_id is None and "_" not in submission.job.id:
            for tracked in submission.tracked_jobs:
                want_cancelled(tracked)
            return
        task_id = task_id or submission.job.id
        index = int(task_id.partition("_")[2])
        submission.cancelled_tasks.add(task_id)
        for tracked in submission.tracked_jobs:
            tracked.want_task_cancelled(index)

    def _confirm_cancels(self, tracked_jobs: list[TrackedJob], deadline: float) -> Routine[None]:
        def unconfirmed() -> tuple[str, ...]:
            names = (
                tracked.id if tracked.cancel_wanted else tracked.name(task)
                for tracked in tracked_jobs
                for task in tracked.tasks.values()
                if task.cancel_wanted and not task.stopped
            )
            return tuple(dict.fromkeys(names))

        if unconfirmed():
            self._tracker.hurry((yield from now()))
            yield from self._tracker.poll_if_due()
        while names := unconfirmed():
            if (yield from now()) >= deadline:
                raise CancelError(names)
            yield from self._tracker.poll_next(deadline)

    def _collect(self, deadline: float = math.inf) -> Routine[None]:
        """Turn endings into outcomes, or into new submissions."""
        self._undecided += self._tracker.endings
        self._tracker.endings.clear()
        for _ in range(len(self._undecided)):
            # It stays in the queue until it has been dealt with, in case of an interrupt.
            if (yield from self._decide(self._undecided[0], deadline)):
                self._undecided.popleft()
            else:
                self._undecided.rotate(-1)
        self._note_finished()

    def _note_finished(self) -> None:
        tracker = self._tracker
        undecided = {ending.job for ending in (*self._undecided, *tracker.endings)}
        for tracked in [job for job in tracker.finished if job not in undecided]:
            submission = self._submission_of.get(tracked)
            if submission and not any(
                job in tracker.tracked_jobs or job in undecided for job in submission.tracked_jobs
            ):
                self._unfinished.pop(submission, None)
            del tracker.finished[tracked]

    def _decide(self, ending: TaskEnd, deadline: float) -> Routine[bool]:
        """Returns False if that has to wait for the job's output."""
        if (submission := self._submission_of.get(ending.job)) is None:
            return True  # detached
        name, verdict = submission.id_of(ending.task), ending.final
        submission.endings[name] = ending
        usage = verdict.usage or AccountedUsage()
        outcome = Outcome(
            job=submission.job,
            id=name,
            state=verdict.state,
            exit_code=verdict.exit_code,
            signal=verdict.signal,
            attempts=(*submission.earlier_attempts.get(name, ()), ending.job.name(ending.task)),
            elapsed=usage.elapsed,
            cpu_time=usage.cpu_time,
            max_rss=usage.max_rss,
        )
        wanted = not (submission.cancelled or name in submission.cancelled_tasks or ending.task.cancel_wanted)
        if submission.spec is not None and wanted and len(outcome.attempts) <= submission.retries:
            text = None
            if diagnosis.needs_output(outcome):
                paths = yield from self._outputs.paths(ending, submission.spec, stderr=True)
                text = yield from read_first(paths, DIAGNOSED_BYTES)
                if paths and text is None and (yield from now()) - ending.at < OUTPUT_WAIT:
                    return False
            if diagnosis.diagnose(outcome, text or "", _circumstances(submission, ending)).transient:
                spec = submission.spec.for_task(ending.task.index)
                tag = submission.next_tags.setdefault(name, self._submitter.new_tag())
                try:
                    tracked = yield from self._submitter.submit(spec, tag, deadline)
                except SubmitError as error:
                    log.warning(
                        "job %s ended as %s, and cannot be resubmitted: %s", name, outcome.state, error
                    )
                else:
                    log.warning(
                        "job %s ended as %s, and is resubmitted as %s", name, outcome.state, tracked.id
                    )
                    del submission.next_tags[name]
                    submission.tracked_jobs.append(tracked)
                    submission.earlier_attempts[name] = outcome.attempts
                    self._submission_of[tracked] = submission
                    return True
        submission.outcomes[name] = outcome
        self.outcomes.append(outcome)
        return True


def _circumstances(submission: Submission, ending: TaskEnd) -> diagnosis.Circumstances:
    task = ending.task
    row = task.listed or task.recorded
    return diagnosis.Circumstances(
        raw_id=row.raw_id if row else None,
        was_requeued=task.seen is not None and task.seen.restarts > 0,
        warning_signal=submission.spec.warning_signal if submission.spec else None,
    )


def _deadline(timeout: float | None) -> Routine[float]:
    return math.inf if timeout is None else (yield from now()) + timeout


def _some(names: list[str], shown: int = 10) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown} more" if len(names) > shown else "")
