"""Work that failed, or never became a job, under a client that exited 0."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from fakeslurm.audit.history import DEADLY_FAULTS, History, JobHistory, has_failed
from fakeslurm.audit.kinds import Finding, found
from fakeslurm.audit.leaks import leaks
from fakeslurm.audit.submissions import (
    PARTS,
    Retry,
    Submissions,
    came_after,
    difference,
    key,
    sound_jobs,
    tell_baseline,
)
from fakeslurm.audit.wording import at, count, first_lines, name_jobs, tell_answer, tell_call, truth_of
from fakeslurm.journal.records import Called

# A retry often has a new name, more memory or time, or new jobs to wait for.
_FREE_TO_CHANGE = frozenset({"label", "resources", "dependency"})
# Ever wider circles in which to look for a retry, by the parts that must agree.
_CIRCLES = ((*PARTS, "verbatim"), PARTS, ("program", "folder", "environment"), ())
_TRIED = 50  # later submissions, in each circle


class Failure(NamedTuple):
    submission: Called
    job: JobHistory | None  # None if the submission made none


class Remedy(NamedTuple):
    retry: Retry
    failure: Failure  # the retry's own, if it failed too


def missed_failures(history: History) -> Iterator[Finding]:
    if not (missed := _Ledger(history).missed()):
        return
    labels = [failure.job.label for failure in missed if failure.job]
    states = " or ".join(dict.fromkeys(failure.job.truth.state for failure in missed if failure.job))
    troubles = [f"{name_jobs(labels)} ended as {states}"] if labels else []
    if unborn := len(missed) - len(labels):
        troubles.append(f"{count(unborn, 'submission')} made no job")
    yield found(
        "missed-failure",
        f"The client exited 0, though {' and '.join(troubles)}, and no later job made that good.",
        labels,
        (*first_lines(line for each in missed for line in _evidence(history, each)), *tell_baseline(history)),
    )


def needs_baseline(history: History) -> bool:
    ledger = _Ledger(history)
    return any(ledger.is_in_doubt(failure) for failure in ledger.failures)


class _Ledger:
    """Each failure, and the later submission that took up its work. One retry makes good one failure."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._remedies: dict[tuple[int, str], Remedy] = {}
        self.failures: list[Failure] = []
        # A simulated client reports each outcome, and its exit status says only that it did not crash.
        if history.header.simulated or not history.exit or history.exit.status != 0:
            return
        self._submissions = Submissions(history)
        self.failures = sorted([*self._failed_jobs(), *self._unborn()], key=lambda each: each.submission.id)
        self._taken: set[tuple[int, str]] = set()
        for parts in _CIRCLES:
            self._match(self.failures, parts, Retry.UNLIKELY)
        # Last, or the next job of a sweep would be taken for the retry that comes after it.
        self._match([*filter(self._is_our_doing, self.failures)], (), Retry.LIKE_A_SWEEP)

    def missed(self) -> list[Failure]:
        """Those whose line of retries ends in a failure."""
        history = self._history
        lost: set[tuple[int, str]] = set()
        shortfall = None if history.baseline is None else history.baseline - sound_jobs(history)
        for failure in reversed(self.failures):
            remedy = self._remedies.get(_name(failure))
            if not remedy or _name(remedy.failure) in lost:
                lost.add(_name(failure))
            elif shortfall is not None and self.is_in_doubt(failure):
                if shortfall > 0:
                    lost.add(_name(failure))
            elif remedy.retry < Retry.LIKELY:
                lost.add(_name(failure))
        return [failure for failure in self.failures if _name(failure) in lost]

    def is_in_doubt(self, failure: Failure) -> bool:
        """Whether a run without faults would settle it. That has a client's own failures too."""
        return _name(failure) in self._remedies and self._is_our_doing(failure)

    def _is_our_doing(self, failure: Failure) -> bool:
        if failure.job:
            return _has_been_harmed(self._history, failure.job)
        return failure.submission.failure is not None

    def _failed_jobs(self) -> Iterator[Failure]:
        leaked = set(leaks(self._submissions))
        failed = [
            job
            for job in self._history.jobs.values()
            if has_failed(job.truth) and job not in leaked and not _ended_by_client(self._history, job)
        ]
        # Slurm cancels a job whose dependency cannot be met, such as a handler for a failure that never came.
        if not all(map(_lost_its_dependency, failed)):
            yield from (Failure(job.submission, job) for job in failed if job.submission)

    def _unborn(self) -> Iterator[Failure]:
        submissions = self._submissions
        # The work of a retry that was refused is done if the first try got through after all.
        first_lost = {
            key(call, *PARTS): call.id
            for call in reversed(submissions.all)
            if submissions.reply_was_lost(call)
        }
        for call in self._history.calls:
            if call.submitted or call.status == 0 or call.unsupported:
                continue
            if call.fingerprint:
                if first_lost.get(key(call, *PARTS), call.id) >= call.id:
                    yield Failure(call, None)
            elif call.purpose == "submit" and not call.controller_rpcs:  # a bad option, or no script
                later = submissions.accepted[-1:]
                if not later or later[0].id < call.id:
                    yield Failure(call, None)

    def _match(self, failures: list[Failure], parts: tuple[str, ...], at_least: Retry) -> None:
        if not (
            unmatched := [f for f in failures if f.submission.fingerprint and _name(f) not in self._remedies]
        ):
            return
        circles: dict[Hashable, list[Called]] = defaultdict(list)
        for call in self._submissions.all:
            circles[key(call, *parts) if parts else None].append(call)
        for failure in unmatched:
            circle = circles[key(failure.submission, *parts) if parts else None]
            offers = (offer for offer in self._offers(failure, circle) if offer.retry >= at_least)
            if remedy := next(offers, None):
                self._remedies[_name(failure)] = remedy
                self._taken.add(_claim(failure, remedy.failure))

    def _offers(self, failure: Failure, circle: list[Called]) -> Iterator[Remedy]:
        first, job = failure
        start = bisect_right(circle, first.id, key=lambda call: call.id)
        # Others that failed at about the same time may have taken the nearest retries.
        later = (circle[index] for index in range(start, len(circle)))
        after = (call for call in later if (call.time >= job.truth.time if job else came_after(call, first)))
        attempts = (attempt for call in after if (attempt := self._attempt(failure, call)))
        free = (attempt for attempt in attempts if _claim(failure, attempt) not in self._taken)
        return (Remedy(self._likeness(failure, attempt), attempt) for attempt in islice(free, _TRIED))

    def _attempt(self, failure: Failure, call: Called) -> Failure | None:
        """The job of this submission that would do the failed one's work."""
        if not failure.job or not call.submitted:
            return Failure(call, None)
        job = self._history.jobs.get(f"{call.submitted}_{_task(failure.job)}")
        job = job or self._history.jobs.get(call.submitted)
        return Failure(call, job) if job and not job.cancelled else None

    def _likeness(self, failure: Failure, attempt: Failure) -> Retry:
        first, second = failure.submission, attempt.submission
        if not first.work:  # an older journal cannot tell a retry under a new name from other work
            return Retry.LIKELY
        retry = self._submissions.likeness(first, second)
        if retry is Retry.UNLIKELY and difference(first, second) <= _FREE_TO_CHANGE:
            return Retry.LIKELY
        return retry


def _has_been_harmed(history: History, job: JobHistory) -> bool:
    """A fault ended it, or the node that it shared with the fault's victim."""
    return job.truth.state == "NODE_FAIL" or not DEADLY_FAULTS.isdisjoint(
        history.faults_by_job.get(job.label, ())
    )


def _ended_by_client(history: History, job: JobHistory) -> bool:
    if job.cancelled:
        return True
    if _has_been_harmed(history, job):
        return False
    if job.signalled:
        return job.truth.state in ("FAILED", "CANCELLED")
    # Killing srun is how its job is cancelled.
    return (
        job.truth.state == "CANCELLED" and job.submission is not None and job.submission.purpose == "allocate"
    )


def _lost_its_dependency(job: JobHistory) -> bool:
    work = job.submission.work if job.submission else {}
    never_ran = [change.state for change in job.changes] == ["PENDING", "CANCELLED"]
    return never_ran and (not work or "dependency" in work)


def _task(job: JobHistory | None) -> str:
    return job.label.partition("_")[2] if job else ""


def _name(failure: Failure) -> tuple[int, str]:
    return failure.submission.id, _task(failure.job)


def _claim(failure: Failure, attempt: Failure) -> tuple[int, str]:
    """An array that is refused would have retried several tasks at once."""
    return _name(attempt) if attempt.job else (attempt.submission.id, _task(failure.job))


def _evidence(history: History, failure: Failure) -> Iterator[str]:
    if not (job := failure.job):
        yield tell_call(history, failure.submission)
        return
    faults = ", ".join(dict.fromkeys(history.faults_by_job.get(job.label, ())))
    ended = f"job {job.label} ({job.name}) ended as {truth_of(job.truth)}"
    yield at(history, job.truth.time, f"{ended} [{faults}]" if faults else ended)
    if job.latest:
        yield tell_answer(history, job, job.latest)
    elif failure.submission.said:
        yield tell_call(history, failure.submission)
