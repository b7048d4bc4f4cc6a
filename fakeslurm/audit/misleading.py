"""The answers that can make a careless client think that a live job is gone."""

from bisect import bisect_left
from functools import cached_property

from fakeslurm.audit.calls import Call
from fakeslurm.audit.history import Answer, History, JobHistory, is_over, is_query
from fakeslurm.journal.records import Called

_FAMILIAR_STATES = ("PENDING", "RUNNING", "COMPLETING", "SUSPENDED")
_LOOKBACK = 20  # queries
# How soon after a query an exit counts as its result, in seconds. Clients that watch files often ask sacct
# on the side, and ignore its failures.
_RIGHT_AFTER = 2.0
_RIGHT_AFTER_SACCT = 0.5
_MOST_TRIES = 5  # a client that succeeds after more bad answers from sacct does not depend on it


class Queries:
    """The client's questions about jobs, in the order in which they began."""

    def __init__(self, history: History) -> None:
        self._own_calls = history.own_calls
        self._has_named = history.has_named
        self._has_succeeded = history.exit is not None and history.exit.status == 0

    @cached_property
    def _calls(self) -> list[Call]:
        return [call for call in self._own_calls if _asks_about_jobs(call.form)]

    def misleading(self, job: JobHistory, before: Call | None = None) -> Call | None:
        """The latest query that failed or gave a wrong idea of the job, unless its command did better."""
        end = bisect_left(self._calls, before.id, key=lambda call: call.id) if before else len(self._calls)
        heard_from = set()
        for call in reversed(self._calls[max(0, end - _LOOKBACK) : end]):
            if job.submission and call.id < job.submission.id:
                break
            is_about_job = not call.asked or self._has_named(call, job.label) or self._has_named(call, job.id)
            if is_about_job and call.command not in heard_from and (not before or call.ended <= before.time):
                if _is_bad(call, job):
                    return call
                heard_from.add(call.command)
        return None

    def parting(self, job: JobHistory, exited: float) -> Call | None:
        """A misleading query about the job, right after which the client exited."""
        if not (query := self.misleading(job)):
            return None
        if query.purpose != "accounting":
            return query if exited - query.ended <= _RIGHT_AFTER else None
        tries = (call for call in self._calls[-_LOOKBACK:] if call.purpose == "accounting")
        is_on_the_side = self._has_succeeded and sum(_is_bad(call, job) for call in tries) > _MOST_TRIES
        return query if exited - query.ended <= _RIGHT_AFTER_SACCT and not is_on_the_side else None


def _asks_about_jobs(call: Called) -> bool:
    if call.purpose == "accounting":  # with no accounting it fails before it asks anything
        return bool(call.database_rpcs or call.status)
    return is_query(call) and call.purpose == "queue"


def _is_bad(call: Call, job: JobHistory) -> bool:
    return _got_no_answer(call) or any(_misleads(answer, call) for answer in job.answers)


def _got_no_answer(call: Call) -> bool:
    return bool(call.failure) or call.status is None or (call.purpose == "accounting" and call.status != 0)


def _misleads(answer: Answer, call: Call) -> bool:
    if not answer.is_from(call):
        return False
    return not answer.true or not (is_over(answer.truth) or answer.state in _FAMILIAR_STATES)
