"""Which later submission took up the work of each failure. One retry makes good one failure."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from fakeslurm.audit.calls import Call
from fakeslurm.audit.history import DEADLY_FAULTS, History, JobHistory
from fakeslurm.audit.leaks import LEAK_GRACE
from fakeslurm.audit.submissions import PARTS, Retry, Submissions, came_after, difference, work_key

# A retry often has a new name, more memory or time, or new jobs to wait for.
_FREE_TO_CHANGE = frozenset({"label", "resources", "dependency"})
# Ever wider circles in which to look for a retry, by the parts that must agree.
_CIRCLES = ((*PARTS, "verbatim"), PARTS, ("program", "folder", "environment"), ())
_TAKE_JOBS = DEADLY_FAULTS | {"controller-restart"}  # which names a job only if it has lost it
_TRIED = 50  # later submissions, in each circle

AttemptId = tuple[int, str]


class Attempt(NamedTuple):
    """One try at a piece of work: a job, an array's task, or a submission that made no job."""

    submission: Call
    job: JobHistory | None

    @property
    def id(self) -> AttemptId:
        return self.submission.id, self.job.task if self.job else ""


class Remedy(NamedTuple):
    retry: Retry
    attempt: Attempt  # which may have failed too


def was_struck(history: History, failure: Attempt) -> bool:
    """A fault struck the submission, or ended the job or the node that it shared with the fault's victim."""
    if not (job := failure.job):
        call = failure.submission
        return call.failure is not None or "submit-refusal" in history.causes(call)
    faults = history.faults_by_job.get(job.label, ())
    return job.truth.state == "NODE_FAIL" or not _TAKE_JOBS.isdisjoint(faults)


def find_remedies(submissions: Submissions, failures: list[Attempt]) -> dict[AttemptId, Remedy]:
    search = _Search(submissions)
    for parts in _CIRCLES:
        search.match(failures, parts, Retry.UNLIKELY)
    # Last, or the next job of a sweep would be taken for the retry that comes after it.
    struck = [failure for failure in failures if was_struck(submissions.history, failure)]
    search.match(struck, (), Retry.LIKE_A_SWEEP)
    return search.remedies


class _Search:
    def __init__(self, submissions: Submissions) -> None:
        self._submissions = submissions
        self._history = submissions.history
        self._taken: set[AttemptId] = set()
        self.remedies: dict[AttemptId, Remedy] = {}

    def match(self, failures: list[Attempt], parts: tuple[str, ...], at_least: Retry) -> None:
        unmatched = [
            each for each in failures if each.submission.fingerprint and each.id not in self.remedies
        ]
        circles: dict[Hashable, list[Call]] = defaultdict(list)
        for call in self._submissions.all if unmatched else ():
            circles[work_key(call, *parts) if parts else None].append(call)
        for failure in unmatched:
            circle = circles[work_key(failure.submission, *parts) if parts else None]
            for attempt in islice(self._free_attempts(failure, circle), _TRIED):
                if (retry := self._likeness(failure.submission, attempt.submission)) >= at_least:
                    self.remedies[failure.id] = Remedy(retry, attempt)
                    self._taken.add(_share(failure, attempt))
                    break

    def _free_attempts(self, failure: Attempt, circle: list[Call]) -> Iterator[Attempt]:
        """Others that failed at about the same time may have taken the nearest."""
        first, job = failure
        known = self._known_from(failure)
        for index in range(bisect_right(circle, first.id, key=lambda call: call.id), len(circle)):
            call = circle[index]
            is_later = call.time >= known if job else came_after(call, first)
            attempt = self._attempt(failure, call) if is_later else None
            if attempt and _share(failure, attempt) not in self._taken:
                yield attempt

    def _known_from(self, failure: Attempt) -> float:
        """A script that fails by itself can tell its client so, in a file, a moment before it ends."""
        if not (job := failure.job):
            return failure.submission.time
        if job.truth.state != "FAILED" or was_struck(self._history, failure):
            return job.truth.time
        return job.truth.time - min(LEAK_GRACE, (job.truth.time - job.changes[-2].time) / 4)

    def _attempt(self, failure: Attempt, call: Call) -> Attempt | None:
        """The job of this submission that would do the failed one's work."""
        if not failure.job or not call.submitted:
            return Attempt(call, None)
        jobs = self._history.jobs
        job = jobs.get(f"{call.submitted}_{failure.job.task}") or jobs.get(call.submitted)
        return Attempt(call, job) if job and not job.cancelled else None

    def _likeness(self, first: Call, second: Call) -> Retry:
        if not first.work:  # an older journal cannot tell a retry under a new name from other work
            return Retry.LIKELY
        retry = self._submissions.likeness(first, second)
        if retry is Retry.UNLIKELY and difference(first, second) <= _FREE_TO_CHANGE:
            return Retry.LIKELY
        return retry


def _share(failure: Attempt, retry: Attempt) -> AttemptId:
    """What one failure takes of a retry. An array that is refused would have retried several tasks."""
    return retry.id if retry.job else (retry.submission.id, failure.id[1])
