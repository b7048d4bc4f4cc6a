"""A client's submissions side by side: how two of them differ, and how its submissions usually do."""

import itertools
from collections.abc import Hashable
from enum import IntEnum
from functools import cached_property

from fakeslurm.audit.calls import Call
from fakeslurm.audit.history import History, JobHistory, has_failed
from fakeslurm.audit.misleading import Queries
from fakeslurm.audit.wording import count, tell_call

PARTS = ("program", "folder", "environment", "label", "resources", "dependency")
NO_DIFFERENCE: frozenset[str] = frozenset()
ONLY_FRESH_WORDS = frozenset({"verbatim"})  # such as a timestamp in the script, or a temporary folder


class Retry(IntEnum):
    """Whether one submission repeats another. Without a baseline, LIKELY is taken for yes."""

    NO = 0
    LIKE_A_SWEEP = 1  # they differ as the client's other submissions do, perhaps only by a counter
    UNLIKELY = 2
    LIKELY = 3


def work_key(call: Call, *parts: str) -> Hashable:
    """Equal for submissions that agree in these parts. An older journal has only the fingerprint."""
    return tuple(map(call.work.get, parts)) if call.work else call.fingerprint


def difference(first: Call, second: Call) -> frozenset[str]:
    if parts := frozenset(part for part in PARTS if work_key(first, part) != work_key(second, part)):
        return parts
    return NO_DIFFERENCE if work_key(first, "verbatim") == work_key(second, "verbatim") else ONLY_FRESH_WORDS


def came_after(later: Call, earlier: Call) -> bool:
    """One that began before the other had failed was no answer to that failure.

    A request that lies with a hung controller ends in the journal long after its caller was killed.
    """
    was_hung = earlier.status is None and earlier.failure is not None
    return later.id > earlier.id and (was_hung or earlier.ended <= later.time)


def reply_was_lost(call: Call) -> bool:
    """It made a job, and its caller saw a failure or gave up on it."""
    if not call.submitted or call.said:  # `said` means that it had its id, and waited for the job
        return False
    return call.status is None or (call.failure is not None and call.status != 0)


def tell_submission(history: History, call: Call) -> str:
    what = f"created job {call.submitted}"
    if reply_was_lost(call):
        what += f", but reported: {call.failure}" if call.status else ", but was killed first"
    return tell_call(history, call, what)


def sound_jobs(history: History) -> int:
    """How many jobs neither failed nor were cancelled."""
    return sum(not job.cancelled and not has_failed(job.truth) for job in history.jobs.values())


def tell_baseline(history: History) -> list[str]:
    if history.baseline is None:
        return []
    return [
        f"without faults the client runs {count(history.baseline, 'job')}, and here {sound_jobs(history):,}"
    ]


class Submissions:
    def __init__(self, history: History) -> None:
        self.history = history
        self.queries = Queries(history)
        self.all = sorted(history.submissions, key=lambda call: call.id)
        self.accepted = [call for call in self.all if call.submitted]

    def jobs(self, call: Call) -> list[JobHistory]:
        return self.history.find(call.submitted or "")

    def misleading_query(self, first: Call, second: Call) -> Call | None:
        """What may have made the client think that the first's job was gone when it made the second."""
        jobs = self.jobs(first)
        return next(
            filter(None, (self.queries.misleading(job, second) for job in jobs[:1] + jobs[-1:])), None
        )

    def had_failed(self, first: Call, second: Call) -> bool:
        return any(has_failed(job.truth_at(second.time)) for job in self.jobs(first))

    @cached_property
    def habits(self) -> set[frozenset[str]]:
        """How one submission differs from the next when nothing is wrong: the mark of a sweep."""
        return {
            difference(first, second)
            for first, second in itertools.pairwise(self.accepted)
            if not reply_was_lost(first)
            and not self.had_failed(first, second)
            and not self.misleading_query(first, second)
        }

    def likeness(self, first: Call, second: Call) -> Retry:
        """Whether the second is the first over again, going only by what was submitted."""
        differs = difference(first, second)
        if differs == NO_DIFFERENCE:  # not certain, as a client can submit identical replicates on purpose
            return Retry.LIKELY
        if differs == ONLY_FRESH_WORDS:
            return Retry.UNLIKELY if differs in self.habits else Retry.LIKELY
        return Retry.LIKE_A_SWEEP if differs in self.habits else Retry.UNLIKELY
