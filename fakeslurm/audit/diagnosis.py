"""The likely mistake behind a failure, from what the client was told last before it went wrong.

A diagnosis changes no verdict. It goes by what the client saw, and by the kind of fault only where that
leaves no trace in a call, so that one bug gets one name in all the scenarios that it fails.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from fakeslurm.audit import mistakes
from fakeslurm.audit.calls import Call
from fakeslurm.audit.history import (
    FINAL,
    NOISY_FAULTS,
    WAITING_FAULTS,
    Answer,
    History,
    JobHistory,
    has_failed,
    is_over,
)
from fakeslurm.audit.kinds import Finding
from fakeslurm.audit.mistakes import Mistake
from fakeslurm.audit.outcomes import is_wrong
from fakeslurm.audit.submissions import reply_was_lost
from fakeslurm.journal.records import POLLING, Changed

_SUBMITTING = ("submit", "allocate")
_LONG_WAIT = 300.0  # seconds in one state, after which a client may have run out of patience
_SILENCE = 0.5  # a client that made no call in this last part of its run had stopped asking
_UNSEEN_FAULTS = {
    "late-output": mistakes.LATE_FILES,
    "late-files": mistakes.LATE_FILES,
    "stepd-noise": mistakes.LOG_AS_OUTCOME,
    "hidden-accounts": mistakes.HIDDEN_ACCOUNTS,
}
_MANY_LOOKUPS = 100
_LAST_CALLS, _PAUSE, _SLOW_CALL = 3, 1.0, 5.0


class Diagnosis(NamedTuple):
    finding: Finding  # with the fix for the mistake
    mistake: Mistake


def diagnose(history: History, findings: Sequence[Finding]) -> tuple[tuple[Finding, ...], Diagnosis | None]:
    """The findings, each with the fix for its mistake, and the error from which the others likely follow."""
    known: dict[tuple[str, str], Mistake] = {}  # a thousand duplicates need only one explanation
    diagnoses = []
    for finding in findings:
        if (key := (finding.kind, finding.fix)) not in known:
            known[key] = _mistake_behind(history, finding)
        diagnoses.append(Diagnosis(replace(finding, fix=known[key].fix), known[key]))
    errors = [each for each in diagnoses if each.finding.severity == "error"]
    lead = min(errors, key=lambda each: each.finding.kind != "port-exhaustion", default=None)
    explained = (
        # A scenario's expectation is missed because of whatever else went wrong.
        replace(finding, fix=lead.finding.fix) if lead and mistake.name == "unmet-expectation" else finding
        for finding, mistake in diagnoses
    )
    return tuple(explained), lead


def _mistake_behind(history: History, finding: Finding) -> Mistake:
    explain = _EXPLAINERS.get(finding.kind)
    named = [job for label in finding.jobs for job in history.find(label)]
    return (explain(history, named) if explain else None) or mistakes.as_found(finding)


@dataclass(frozen=True)
class _Decision:
    """A moment at which the client went wrong about some jobs, and the calls that it had made by then."""

    history: History
    jobs: Sequence[JobHistory]
    time: float
    calls: Sequence[Call]

    def misled_by(self) -> Mistake | None:
        """The trouble in the last call of each command, latest first. Earlier trouble was got over."""
        if any(self.is_live(job) and self._saw_attempt_end(job) for job in self.jobs):
            return mistakes.REQUEUE
        latest = {(call.command, call.purpose): call for call in self.calls if self._concerns(call)}
        # A cancel is the client's reaction, so its failure explains the least.
        calls = sorted(latest.values(), key=lambda call: (call.purpose == "signal", -call.id))
        troubles = [trouble for call in calls if (trouble := self._trouble_in(call))]
        # A refusal and a purged job often follow from other trouble, such as a misread id.
        troubles.sort(key=lambda trouble: trouble in (mistakes.REFUSED_COMMAND, mistakes.PURGED))
        return next(iter(troubles), None)

    def unseen_cause(self) -> Mistake | None:
        """What leaves no mark on a call: requeues, the passing of time, and files."""
        live = [job for job in self.jobs if self.is_live(job)]
        if any(change.requeued and change.time <= self.time for job in live for change in job.changes):
            return mistakes.REQUEUE
        if self._is_amid_array():
            return mistakes.PART_OF_ARRAY
        fired = [
            fault.kind
            for fault in self.history.faults.values()
            if any(firing.time <= self.time for firing in fault.firings)
        ]
        for truth in map(self._truth, live):
            is_kept_waiting = truth.state == "PENDING" and not WAITING_FAULTS.isdisjoint(fired)
            if is_kept_waiting or self.time - truth.time > _LONG_WAIT:
                return mistakes.LONG_WAIT
        return next((_UNSEEN_FAULTS[kind] for kind in reversed(fired) if kind in _UNSEEN_FAULTS), None)

    def trouble_just_before(self) -> Mistake | None:
        """In the few calls since its last pause. A client may make up its mind, and then ask once more."""
        moment = self.time
        for call in reversed(self.calls[-_LAST_CALLS:]):
            if moment - call.ended > _PAUSE:
                break
            if trouble := self._trouble_in(call):
                return trouble
            # Its time limit may have killed only the shell, so that the call itself went on to succeed.
            if call.ended - call.time > _SLOW_CALL and call.id in self.history.faults_by_call:
                return mistakes.IMPATIENCE
            moment = call.time
        return None

    def is_live(self, job: JobHistory) -> bool:
        return not is_over(self._truth(job))

    def _truth(self, job: JobHistory) -> Changed:
        """The client's own cancel can bear the very time of the decision that led to it."""
        truth = job.truth_at(self.time)
        is_own_cancel = job.cancelled and truth is job.truth and truth.state == "CANCELLED"
        return job.changes[-2] if is_own_cancel and truth.time == self.time else truth

    def _is_amid_array(self) -> bool:
        tasks = [task for id in {job.id for job in self.jobs if job.task} for task in self.history.find(id)]
        return {*map(self.is_live, tasks)} == {True, False}

    def _concerns(self, call: Call) -> bool:
        if call.purpose in _SUBMITTING or not call.asked or call.id in self.history.whole_lists:
            return True
        named = {job for label in call.asked for job in self.history.find(label)}
        return not named or not named.isdisjoint(self.jobs)

    def _saw_attempt_end(self, job: JobHistory) -> bool:
        heard = [answer for answer in job.answers if answer.state and answer.first.ended <= self.time]
        last = max(heard, key=lambda answer: answer.last.id, default=None)
        attempt_ends = {change.state for change in job.changes if change.requeued}
        return bool(last and (last.state in attempt_ends or (last.true and last.truth.requeued)))

    def _trouble_in(self, call: Call) -> Mistake | None:
        if call.status and "token-expiry" in self.history.faults_by_call.get(call.id, ()):
            return mistakes.EXPIRED_TOKEN
        if call.purpose in _SUBMITTING:
            return self._trouble_in_submission(call)
        if call.purpose == "signal":
            return mistakes.UNCHECKED_CANCEL if call.failure else None
        asks_database = call.purpose in ("accounting", "database")
        if call.status is None and call.lookups > _MANY_LOOKUPS:
            return mistakes.NAME_LOOKUPS
        if call.status is None:
            return mistakes.IMPATIENCE if call.ended < self.time or not self._timed_out() else None
        if call.failure or (call.status and call.id in self.history.faults_by_call):
            return mistakes.FAILED_SACCT if asks_database else mistakes.FAILED_QUERY
        if call.status and asks_database and not self.history.terms.cluster.accounting:
            return mistakes.NO_ACCOUNTING
        if call.status:
            is_known = call.controller_rpcs and any(map(self.history.find, call.asked))
            return mistakes.PURGED if is_known else mistakes.REFUSED_COMMAND
        answers = (answer for job in self.jobs for answer in job.answers if answer.is_from(call))
        return next(filter(None, map(_trouble_in_answer, answers)), None)

    def _timed_out(self) -> bool:
        return bool(self.history.exit and self.history.exit.timed_out)

    def _trouble_in_submission(self, call: Call) -> Mistake | None:
        if reply_was_lost(call):
            return None if self._was_found(call) else mistakes.LOST_REPLY
        if call.submitted:
            is_noisy = not NOISY_FAULTS.isdisjoint(self.history.faults_by_call.get(call.id, ()))
            return mistakes.SUBMIT_NOISE if is_noisy and not self._was_found(call) else None
        if call.status == 0:
            return None
        if self._met_submit_limit(call):
            return mistakes.SUBMIT_LIMIT
        if call.failure or call.id in self.history.faults_by_call:
            return mistakes.PASSING_SUBMIT_ERROR
        has_limit = self.history.terms.cluster.max_submit_jobs is not None
        return mistakes.SUBMIT_LIMIT if has_limit and call.controller_rpcs else mistakes.REFUSED_COMMAND

    def _met_submit_limit(self, call: Call) -> bool:
        return any(
            fault.definition.get("reason", "limit") == "limit"
            and any(f.call == call.id for f in fault.firings)
            for fault in self.history.faults.values()
            if fault.kind == "submit-refusal"
        )

    def _was_found(self, submission: Call) -> bool:
        """The client went on to ask about the job by its id, and got an answer."""
        later = (call for call in self.calls if call.id > submission.id and call.status == 0)
        return any(self.history.has_named(call, submission.submitted or "") for call in later)


def _trouble_in_answer(answer: Answer) -> Mistake | None:
    if answer.true:
        if answer.state == "COMPLETING":
            return mistakes.COMPLETING
        is_plain = answer.state in (None, "PENDING", "RUNNING", *FINAL)
        return None if is_plain else mistakes.UNFAMILIAR_STATE
    if answer.first.purpose != "accounting":
        return mistakes.GAP if answer.state is None else mistakes.UNFAMILIAR_STATE
    if answer.state is None:
        return mistakes.NO_ROW
    return mistakes.FOREIGN_ROW if answer.state in FINAL else mistakes.STALE_ROW


def _before(
    history: History, jobs: Sequence[JobHistory], time: float, call_id: float = math.inf
) -> _Decision:
    clients = {job.client for job in jobs}
    calls = [
        call
        for call in history.own_calls
        if call.time <= time and call.id < call_id and (not clients or call.client in clients)
    ]
    return _Decision(history, jobs, time, calls)


def _at_exit(history: History, jobs: Sequence[JobHistory]) -> _Decision:
    """A client that cancels its jobs on the way out had made up its mind by the first of those cancels."""
    decision = _before(history, jobs, history.exit.time if history.exit else history.end)
    cancels = (call for call in decision.calls if call.cancelled)
    return _before(history, jobs, first.time, first.id) if (first := next(cancels, None)) else decision


def _duplicate(history: History, jobs: list[JobHistory]) -> Mistake | None:
    submissions = [*{job.submission.id: job.submission for job in jobs if job.submission}.values()]
    if len(submissions) < 2:
        return None
    first, second = submissions[:2]
    decision = _before(history, history.find(first.submitted or ""), second.time, second.id)
    if reply_was_lost(first):
        looks = (call for call in decision.calls if call.purpose in POLLING)
        return mistakes.WEAK_SEARCH if any(call.id > first.id for call in looks) else mistakes.BLIND_RETRY
    return decision.misled_by() or decision.unseen_cause()


def _wrong_outcome(history: History, _jobs: list[JobHistory]) -> Mistake | None:
    report = next(report for report in history.reports if is_wrong(history, report))
    decision = _before(history, [report.job] if report.job else [], report.claim.time)
    if mistake := decision.misled_by() or decision.unseen_cause():
        return mistake
    if report.job and report.truth and has_failed(report.truth) and report.claim.state == "COMPLETED":
        return mistakes.FAILURE_AS_SUCCESS if report.job.outcome_shown else mistakes.NEVER_ASKS
    return None


def _missed_failure(history: History, jobs: list[JobHistory]) -> Mistake:
    if history.interrupted is not None:
        return mistakes.INTERRUPT_AS_SUCCESS
    if not jobs:
        return mistakes.UNCHECKED_SUBMISSION
    job = jobs[0]
    if job.outcome_shown:
        has_sound_tasks = any(task.truth.state == "COMPLETED" for task in history.find(job.id))
        return mistakes.PART_OF_ARRAY if has_sound_tasks else mistakes.FAILURE_AS_SUCCESS
    return _at_exit(history, [job]).misled_by() or mistakes.NEVER_ASKS


def _leak(history: History, jobs: list[JobHistory]) -> Mistake:
    if history.interrupted is not None:
        return mistakes.NO_CLEAN_UP
    decision = _at_exit(history, jobs)
    if mistake := decision.misled_by():
        return mistake
    has_given_up = history.exit and history.exit.status
    if has_given_up and any(has_failed(job.truth_at(decision.time)) for job in history.jobs.values()):
        return mistakes.NO_CLEAN_UP
    otherwise = mistakes.NO_CLEAN_UP if has_given_up else mistakes.DOES_NOT_WAIT
    return decision.unseen_cause() or decision.trouble_just_before() or otherwise


def _failure(history: History, _jobs: list[JobHistory]) -> Mistake:
    decision = _at_exit(history, [*history.jobs.values()])
    mistake = decision.misled_by() or decision.unseen_cause() or decision.trouble_just_before()
    return mistake or mistakes.OWN_TROUBLE


def _unmet_expectation(history: History, _jobs: list[JobHistory]) -> Mistake | None:
    cancels = [call for call in history.own_calls if call.purpose == "signal"]
    return mistakes.UNCHECKED_CANCEL if cancels and cancels[-1].failure else None


def _timeout(history: History, _jobs: list[JobHistory]) -> Mistake:
    end = history.exit.time if history.exit else history.end
    return next(filter(None, _reasons_to_hang(_before(history, [*history.jobs.values()], end))))


def _reasons_to_hang(decision: _Decision) -> Iterator[Mistake | None]:
    history, last = decision.history, decision.calls[-1] if decision.calls else None
    live = [job for job in decision.jobs if decision.is_live(job)]
    failed = [job for job in decision.jobs if has_failed(job.truth_at(decision.time))]
    if last and decision.time - last.time > _SILENCE * history.since_start(decision.time):
        if last.status is None and last.purpose not in _SUBMITTING:
            yield mistakes.ENDLESS_CALL
        if last.failure:
            yield mistakes.STOPS_POLLING
    if not live and any(job.outcome_shown for job in failed):
        yield mistakes.UNKNOWN_END
    misled_by = decision.misled_by()
    is_lost = not live and misled_by in (mistakes.STALE_ROW, mistakes.NO_ROW)
    yield mistakes.WAITS_FOR_SACCT if is_lost else misled_by
    if live:
        is_stuck = all(job.truth.state == "PENDING" for job in live)
        yield mistakes.STUCK_JOB if is_stuck else mistakes.TOO_SLOW
    yield mistakes.WAITS_FOR_RESULT if failed else mistakes.OWN_TROUBLE


_EXPLAINERS: dict[str, Callable[[History, list[JobHistory]], Mistake | None]] = {
    "duplicate-submit": _duplicate,
    "wrong-outcome": _wrong_outcome,
    "missed-failure": _missed_failure,
    "leaked-job": _leak,
    "client-failed": _failure,
    "client-timeout": _timeout,
    "overlooked-end": lambda _history, _jobs: mistakes.UNKNOWN_END,
    "unmet-expectation": _unmet_expectation,
}
