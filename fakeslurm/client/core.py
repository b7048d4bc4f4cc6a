"""The client without its I/O: what Client offers, as generators of effects."""

import math
import os.path
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from random import Random

from . import diagnosis
from .calls import SlurmCommands, log
from .effects import Login, ReadText, Routine, now
from .evidence import TrackedJob, TrackedTask
from .pacing import Backoff, ClientSettings
from .records import CancelError, Diagnosis, Job, ListedJob, Outcome, SlurmError, SubmitError
from .request import JobSpec, is_script_text, make_spec
from .submission import Submitter
from .tracker import OUTAGE_CEILING, TaskEnd, Tracker, want_cancelled

OUTPUT_WAIT = 60.0  # how long NFS may cache that a file does not exist
DIAGNOSED_BYTES = 1 << 20
_JOB_ID = re.compile(r"([1-9]\d*)(?:_(\d+))?", re.ASCII)


@dataclass(eq=False)
class Submission:
    """What one call of submit or attach stands for, through any resubmissions."""

    job: Job
    request: JobSpec | None  # None if attached
    copies: list[TrackedJob]
    retries: int = 0
    cancelled: bool = False
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    earlier_attempts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    next_tags: dict[str, str] = field(default_factory=dict)  # of resubmissions under way
    endings: dict[str, TaskEnd] = field(default_factory=dict)  # the latest for each id

    def id_of(self, task: TrackedTask) -> str:
        return self.copies[0].name(task)


class ClientCore:
    def __init__(self, settings: ClientSettings, caller: Login, random: Random) -> None:
        self._settings = settings
        self._caller = caller
        self._random = random
        self._slurm = SlurmCommands(settings, caller, random)
        self._tracker = Tracker(self._slurm, settings, random)
        self._submitter = Submitter(self._slurm, self._tracker, settings, caller, random)
        self._works: dict[Job, Submission] = {}
        self._work_of: dict[TrackedJob, Submission] = {}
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
        request = make_spec(script, text, args, options, cwd, self._caller.env)
        deadline = yield from _deadline(timeout)
        if self._tracker.copies:
            yield from self._tracker.poll_if_due()
        tag = self._submitter.new_tag()
        try:
            copy = yield from self._submitter.submit(request, tag, deadline)
        except (TimeoutError, SubmitError):
            if tag in self._submitter.in_doubt:
                self._tracker.abandoned.add(tag)
            raise
        job = self._add(Submission(Job(copy.id, copy.tag), request, [copy], retries))
        yield from self._tracker.release(copy)
        return job

    def attach(self, job: Job) -> Routine[Job]:
        if not (match := _JOB_ID.fullmatch(job.id)):
            raise ValueError(f"{job.id!r} is not a job id such as '7' or '7_2'")
        if job not in self._works:
            indexes = None if match[2] is None else [int(match[2])]
            copy = TrackedJob.of(match[1], job.tag, indexes, None, mine=False)
            self._tracker.follow(copy, (yield from now()))
            self._add(Submission(job, None, [copy]))
        return job

    def detach(self, jobs: Sequence[Job]) -> Routine[None]:
        selected = self._select(jobs)
        if any(task_id is not None for _, task_id in selected):
            raise ValueError("an array is detached as a whole, not task by task")
        while any(copy.held and not copy.cancel_wanted for work, _ in selected for copy in work.copies):
            yield from self._tracker.poll_next(math.inf)
        for work, _ in selected:
            self._works.pop(work.job, None)
            self._unfinished.pop(work, None)
            for copy in work.copies:
                self._tracker.copies.pop(copy, None)
                self._work_of.pop(copy, None)

    def poll(self) -> Routine[dict[str, str]]:
        yield from self._tracker.poll_if_due()
        yield from self._collect()
        states: dict[str, str] = {}
        for work in self._works.values():
            states |= dict.fromkeys(work.endings, "COMPLETING")
            states |= {work.id_of(task): task.state for copy in work.copies for task in copy.tasks.values()}
            states |= {name: outcome.state for name, outcome in work.outcomes.items()}
        return states

    def results(self, jobs: Sequence[Job]) -> Iterator[Outcome | None]:
        """Outcomes as they come. None means that there is no new one until after `advance`."""
        wanted: dict[Submission, set[str | None]] = {}
        for work, task_id in self._select(jobs):
            wanted.setdefault(work, set()).add(task_id)
        return self._results(wanted if jobs else None)

    def _results(self, wanted: dict[Submission, set[str | None]] | None) -> Iterator[Outcome | None]:
        position = 0 if wanted is None else len(self.outcomes)
        waiting = dict(wanted or {})
        yield from [
            outcome
            for work, ids in waiting.items()
            for outcome in work.outcomes.values()
            if None in ids or outcome.id in ids
        ]
        while True:
            while position < len(self.outcomes):
                outcome = self.outcomes[position]
                position += 1
                if (work := self._works.get(outcome.job)) is not None:
                    ids = {None} if wanted is None else wanted.get(work, set())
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
            if (yield from now()) >= deadline:
                raise TimeoutError(
                    f"jobs without an outcome yet: {_some([w.job.id for w in self._unfinished])}"
                )
            yield from self._tracker.poll_next(deadline)
        yield from self._collect(deadline)

    def cancel(self, jobs: Sequence[Job], timeout: float | None = None) -> Routine[None]:
        selected = self._select(jobs)
        for work, task_id in selected:
            self._want_cancelled(work, task_id)
        deadline = yield from _deadline(self._settings.cancel_timeout if timeout is None else timeout)
        yield from self._confirm_cancels([copy for work, _ in selected for copy in work.copies], deadline)

    def close(self) -> Routine[None]:
        """Cancel what was submitted here and has not ended, even if its id never came back."""
        deadline = yield from _deadline(self._settings.cancel_timeout)
        for work in self._unfinished:
            if work.request is not None:
                self._want_cancelled(work, None)
        # An interrupt may have come between a job's submission and its bookkeeping.
        for copy in self._tracker.copies:
            if copy.mine:
                want_cancelled(copy)
        try:
            if self._submitter.in_doubt or self._tracker.doubted:
                self._tracker.hurry((yield from now()))
                yield from self._tracker.poll_if_due()
            for attempt in list(self._submitter.in_doubt.values()):
                if job := (yield from self._submitter.search(attempt, deadline)):
                    self._tracker.discard(TrackedJob.of(job, attempt.tag, None, attempt.sent_at))
                del self._submitter.in_doubt[attempt.tag]
            yield from self._confirm_cancels([copy for copy in self._tracker.copies if copy.mine], deadline)
        except (TimeoutError, CancelError):
            raise CancelError(self.left_behind()) from None

    def left_behind(self) -> tuple[str, ...]:
        """What was submitted here and may still be queued or running."""
        copies = [c for c in self._tracker.copies if c.mine and not all(t.stopped for t in c.tasks.values())]
        return (*(copy.id for copy in copies), *self._submitter.in_doubt)

    def output(
        self, outcome: Outcome, stderr: bool, timeout: float, tail: int | None = None
    ) -> Routine[str | None]:
        work = self._works.get(outcome.job)
        if work is None or outcome.id not in work.outcomes:
            raise ValueError(f"job {outcome.id} is not one of this client's")
        if (path := self._output_path(work, work.endings[outcome.id], stderr)) is None:
            return None
        deadline = yield from _deadline(timeout)
        backoff = Backoff(0.25, self._random)
        while (text := (yield ReadText(path, tail))) is None and (left := deadline - (yield from now())) > 0:
            yield from self._tracker.pause(min(left, backoff.next(self._settings.min_interval)))
        return None if text is None else str(text)

    def diagnose(self, outcome: Outcome) -> Routine[Diagnosis]:
        timeout = OUTPUT_WAIT if diagnosis.needs_output(outcome) else 0.0
        text = yield from self.output(outcome, True, timeout, DIAGNOSED_BYTES)
        return diagnosis.diagnose(outcome, text or "")

    def list_jobs(self, timeout: float) -> Routine[list[ListedJob]]:
        deadline = yield from _deadline(timeout)
        backoff = Backoff(self._settings.min_interval, self._random)
        while (jobs := (yield from self._slurm.everyones_jobs())) is None:
            if (left := deadline - (yield from now())) <= 0:
                raise SlurmError(self._slurm.last_error)
            yield from self._tracker.pause(min(left, backoff.next(OUTAGE_CEILING)))
        return jobs

    def _add(self, work: Submission) -> Job:
        self._works[work.job] = self._work_of[work.copies[0]] = work
        self._unfinished[work] = None
        return work.job

    def _select(self, jobs: Sequence[Job]) -> list[tuple[Submission, str | None]]:
        """Each job's work, with the task's id if only one task is meant. No jobs means all."""
        if not jobs:
            return [(work, None) for work in self._works.values()]
        selected: list[tuple[Submission, str | None]] = []
        for job in jobs:
            if not isinstance(job, Job):
                raise TypeError(f"expected a Job from submit() or attach(), not {job!r}")
            if job in self._works:
                selected.append((self._works[job], None))
                continue
            array, _, index = job.id.partition("_")
            work = self._works.get(Job(array, job.tag))
            # The tasks of an attached array are not known beforehand.
            if (
                work is None
                or not index.isdigit()
                or (work.request and int(index) not in (work.request.indexes or ()))
            ):
                raise ValueError(f"job {job.id} is not one of this client's")
            selected.append((work, job.id))
        return selected

    def _want_cancelled(self, work: Submission, task_id: str | None) -> None:
        work.cancelled |= task_id is None
        if task_id is None and "_" not in work.job.id:
            for copy in work.copies:
                want_cancelled(copy)
            return
        task_id = task_id or work.job.id
        index = int(task_id.partition("_")[2])
        if task_id in work.endings:
            work.endings[task_id].task.cancel_wanted = True  # so that it is not resubmitted
        for copy in work.copies:
            copy.want_task_cancelled(index)

    def _confirm_cancels(self, copies: list[TrackedJob], deadline: float) -> Routine[None]:
        def unconfirmed() -> tuple[str, ...]:
            names = (
                copy.id if copy.cancel_wanted else copy.name(task)
                for copy in copies
                for task in copy.tasks.values()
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
        busy = {self._work_of.get(ending.copy) for ending in (*self._undecided, *self._tracker.endings)}
        busy |= {self._work_of.get(copy) for copy in self._tracker.copies}
        self._unfinished = {work: None for work in self._unfinished if work in busy}

    def _decide(self, ending: TaskEnd, deadline: float) -> Routine[bool]:
        """Returns False if that has to wait for the job's output."""
        if (work := self._work_of.get(ending.copy)) is None:
            return True  # detached
        name, verdict = work.id_of(ending.task), ending.verdict
        work.endings[name] = ending
        outcome = Outcome(
            job=work.job,
            id=name,
            state=verdict.state,
            exit_code=verdict.exit_code,
            signal=verdict.signal,
            attempts=(*work.earlier_attempts.get(name, ()), ending.copy.name(ending.task)),
            **(asdict(verdict.usage) if verdict.usage else {}),
        )
        wanted = not (work.cancelled or ending.task.cancel_wanted)
        if work.request is not None and wanted and len(outcome.attempts) <= work.retries:
            text = ""
            if diagnosis.needs_output(outcome) and (path := self._output_path(work, ending, stderr=True)):
                text = yield ReadText(path, DIAGNOSED_BYTES)
                if text is None and (yield from now()) - ending.at < OUTPUT_WAIT:
                    return False
            if diagnosis.diagnose(outcome, text or "").transient:
                request = work.request.for_task(ending.task.index)
                tag = work.next_tags.setdefault(name, self._submitter.new_tag())
                try:
                    copy = yield from self._submitter.submit(request, tag, deadline)
                except SubmitError as error:
                    log.warning(
                        "job %s ended as %s, and cannot be resubmitted: %s", name, outcome.state, error
                    )
                else:
                    log.warning("job %s ended as %s, and is resubmitted as %s", name, outcome.state, copy.id)
                    del work.next_tags[name]
                    work.copies.append(copy)
                    work.earlier_attempts[name] = outcome.attempts
                    self._work_of[copy] = work
                    return True
        work.outcomes[name] = outcome
        self.outcomes.append(outcome)
        return True

    def _output_path(self, work: Submission, ending: TaskEnd, stderr: bool) -> str | None:
        if work.request is None:
            return None
        row = ending.task.listed or ending.task.recorded or ending.task.seen
        raw_id = row.raw_id if row else ending.copy.id
        return work.request.output_path(self._caller, ending.copy.id, ending.task.index, raw_id, stderr)


def _deadline(timeout: float | None) -> Routine[float]:
    return math.inf if timeout is None else (yield from now()) + timeout


def _some(names: list[str], shown: int = 10) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown} more" if len(names) > shown else "")
