"""A journal, sorted by job: what was true of each, and what its client was told.

A manual clock gives many records the same time, so each answer is set against the truth as the
records arrive, and never afterwards by its time.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import Any

from msgspec import Struct

from fakeslurm.audit.calls import Call, Forms, Poll, has_long_lists
from fakeslurm.audit.job_lists import JobLists, holds, job_lists
from fakeslurm.audit.repeats import Repeats, Steady, likeness
from fakeslurm.audit.terms import FaultTerms, read_fault, read_terms
from fakeslurm.journal.records import (
    READING,
    Baseline,
    Called,
    Changed,
    Closed,
    Exited,
    Finished,
    Fired,
    Header,
    Healed,
    Injected,
    Purged,
    Record,
    Reported,
    Shown,
    Submitted,
)
from fakeslurm.vocabulary.states import ENDED, LIVE, State

FINAL = frozenset(map(str, ENDED - {State.REQUEUED})) | {"BOOT_FAIL"}
DEADLY_FAULTS = frozenset(
    {"job-crash", "node-failure", "out-of-memory", "preemption", "prolog-failure"}
    | {"admin-cancel", "job-exit", "never-starts", "time-limit"}
)

NOISY_FAULTS = frozenset({"submit-noise", "submit-refusal"})  # at a full table, sbatch complains and goes on
WAITING_FAULTS = frozenset({"maintenance", "queue-wait"})  # the wait itself is their trouble


def is_over(change: Changed) -> bool:
    return change.state in FINAL and not change.requeued


def has_failed(change: Changed) -> bool:
    return is_over(change) and change.state != "COMPLETED"


class Answer(Struct, gc=False):
    """What a command said of a job, from the call `first` to the call `last`. No state means no row."""

    command: str
    state: str | None
    true: bool
    first: Call
    last: Call
    truth: Changed  # at the time of `last`

    def is_from(self, call: Call) -> bool:
        return self.command == call.command and self.first.id <= call.id <= self.last.id


class JobHistory(Struct, eq=False):
    label: str
    name: str
    changes: list[Changed]  # never empty: the first stands for the submission
    answers: list[Answer] = []
    latest: Answer | None = None
    client: int | None = None
    noticed: float | None = None  # when an answer first showed that it was over
    outcome_shown: bool = False  # an answer has shown its true final state
    submission: Call | None = None  # None until that call has ended
    last_named: int = 0  # the latest call that gave its id
    signalled: bool = False  # scancel named it while it lived
    cancelled: bool = False
    purged: bool = False
    finished: float | None = None  # when its script ended, if the controller heard of that only later

    @property
    def id(self) -> str:
        """What sbatch printed for it."""
        return self.label.partition("_")[0]

    @property
    def task(self) -> str:
        """Its index in an array; empty for any other job."""
        return self.label.partition("_")[2]

    @property
    def truth(self) -> Changed:
        return self.changes[-1]

    def truth_at(self, time: float) -> Changed:
        return next((change for change in reversed(self.changes) if change.time <= time), self.changes[0])


@dataclass(slots=True)
class FaultHistory:
    kind: str
    definition: dict[str, Any]
    terms: FaultTerms
    injected: float
    healed: float = math.inf
    firings: list[Fired] = field(default_factory=list)
    shown: bool = False


class Report(Struct, gc=False):
    """What a client reported or claimed of one job, and how things stood just then."""

    claim: Reported
    job: JobHistory | None
    truth: Changed | None = None
    purged: bool = False


class History:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.terms = read_terms(header.definition)
        self.jobs: dict[str, JobHistory] = {}
        self.calls: list[Call] = []
        self.submissions: list[Call] = []  # those calls that made a job, or tried to
        self.whole_lists: dict[int, JobLists] = {}  # of the calls whose own lists were shortened
        # By call: the jobs of which it gave an untrue answer, by what it said and what was true.
        self.untruths: dict[int, dict[tuple[str | None, str], list[str]]] = {}
        self.single_polls: list[Call] = []  # those that have a `poll`
        self.withdrawn: set[str] = set()  # ids that a cancel named, though some of their tasks may have ended
        self.faults: dict[int, FaultHistory] = {}
        self.faults_by_call: dict[int, list[str]] = {}
        self.faults_by_job: dict[str, list[str]] = {}
        self.reports: list[Report] = []
        self.exit: Exited | None = None
        self.closed = False
        self.tended: Collection[str] = ()  # ids of jobs whose submitter has outlived the client
        self.baseline: int | None = None  # how many sound jobs the client runs without faults
        self.asked_after_purge = False  # a query of the controller might have shown a job that was purged
        self._has_purged = False
        self.end = header.time
        self._arrays: dict[str, list[JobHistory]] = {}
        self._forms = Forms()
        self._own_calls: list[Call] = []
        self._calls_sorted = 0  # how many of `calls` have been looked at for `_own_calls`
        self._repeats = Repeats()
        # By client: ended jobs that the next listing of the whole queue tells of, by leaving them out.
        self._unlisted: dict[int | None, dict[str, JobHistory]] = defaultdict(dict)

    def find(self, label: str) -> list[JobHistory]:
        """The job with this label, or the tasks of the array with this id."""
        job = self.jobs.get(label)
        return [job] if job else self._arrays.get(label, [])

    def has_named(self, call: Call, label: str) -> bool:
        """Whether the call gave this id, though its own list may have been shortened."""
        whole = self.whole_lists.get(call.id)
        return holds(whole.asked, label) if whole else label in call.asked

    @property
    def own_calls(self) -> Sequence[Call]:
        """The client's calls, without those of its jobs, in the order in which they began."""
        if added := self.calls[self._calls_sorted :]:
            own = [call for call in added if call.form.inside is None]
            self._own_calls = sorted(self._own_calls + own, key=attrgetter("id"))
            self._calls_sorted = len(self.calls)
        return self._own_calls

    @property
    def interrupted(self) -> float | None:
        """When a fault sent the client a signal."""
        interrupts = (fault for fault in self.faults.values() if fault.kind == "client-interrupt")
        times = (firing.time for fault in interrupts for firing in fault.firings)
        return min((time for time in times if not self.exit or time <= self.exit.time), default=None)

    def since_start(self, time: float) -> float:
        return time - self.header.time

    def settle(self) -> None:
        """Call before reading the jobs' answers."""
        self._repeats.settle()

    def add(self, record: Record) -> None:
        if isinstance(record, Called):
            self._called(record)
            return
        self._repeats.forget()
        self.end = max(self.end, record.time)
        match record:
            case Changed():
                self._changed(record)
            case Submitted():
                self._submitted(record)
            case Finished():
                for job in self.find(record.job):
                    job.finished = record.time
            case Purged():
                self._has_purged = True
                for job in self.find(record.job):
                    job.purged = True
            case Injected(time, number, kind, definition):
                self.faults[number] = FaultHistory(kind, definition, read_fault(definition), time)
            case Fired():
                self._fired(record)
            case Shown() if record.fault in self.faults:
                self.faults[record.fault].shown = True
            case Healed() if record.fault in self.faults:
                self.faults[record.fault].healed = record.time
            case Reported():
                found = [Report(record, job, job.truth, job.purged) for job in self.find(record.job)]
                self.reports += found or [Report(record, None)]
            case Exited():
                self.exit = record
            case Closed():
                self.closed = True
            case Baseline():
                self.baseline = record.jobs

    def _submitted(self, record: Submitted) -> None:
        labels = record.labels()
        jobs = [JobHistory(label, record.name, [Changed(record.time, label, "PENDING")]) for label in labels]
        self.jobs.update(zip(labels, jobs, strict=True))
        if record.tasks:
            self._arrays[record.job] = jobs

    def _changed(self, change: Changed) -> None:
        if not (job := self.jobs.get(change.job)):
            return
        job.changes.append(change)
        job.noticed, job.outcome_shown = None, False
        if is_over(change):
            self._unlisted[job.client][job.label] = job
        else:
            job.finished = None
            job.cancelled &= change.state != "PENDING"  # someone brought it back
            self._unlisted[job.client].pop(job.label, None)

    def _fired(self, firing: Fired) -> None:
        if firing.fault not in self.faults:
            self.faults[firing.fault] = FaultHistory(firing.kind, {}, FaultTerms(firing.kind), firing.time)
        self.faults[firing.fault].firings.append(firing)
        if firing.call is not None:
            self.faults_by_call.setdefault(firing.call, []).append(firing.kind)
        if firing.job is not None:
            self.faults_by_job.setdefault(firing.job, []).append(firing.kind)

    def _called(self, whole: Called) -> None:
        repeats = self._repeats
        key = likeness(whole) if whole.purpose in READING else b""
        if (steady := repeats.find(key)) and whole.id not in self.faults_by_call:
            call = self._keep(whole, steady.form)
            repeats.put_off(steady, call)
            if steady.whole_lists:
                self.whole_lists[call.id] = steady.whole_lists
            if steady.poll:
                call.poll = steady.poll
                self.single_polls.append(call)
            return
        repeats.settle()
        call = self._keep(whole, self._forms.of(whole))
        if has_long_lists(whole):
            self.whole_lists[call.id] = job_lists(whole)
        named = self._find_all(whole.asked)
        self._note_naming(call, named)
        if whole.cancelled or whole.submitted or whole.fingerprint:
            self._acted(whole, call)
        if whole.inside is not None or not is_query(whole):
            return
        if len(set(whole.asked)) == 1 and named:
            call.poll = Poll(call.asked[0], not is_over(named[-1].truth), len(self.jobs))
            self.single_polls.append(call)
        if whole.failure is not None or whole.status is None:
            return
        rows = self._rows(whole, named)
        answers = [(job, self._answer(job, rows[job], call)) for job in rows if job.client == whole.client]
        if any(answer.first is call for _, answer in answers):
            self._repeats.forget()
        elif not (whole.cancelled or whole.submitted or whole.fingerprint) and _are_plainly_true(rows):
            effect = partial(_repeat, named, answers)
            repeats.remember(key, Steady(call.form, call.poll, self.whole_lists.get(call.id), effect))

    def _keep(self, whole: Called, form: Called) -> Call:
        time, ended = whole.time, whole.ended
        if ended > self.end or time > self.end:
            self.end = max(time, ended)
        # A number that is shared takes no room.
        call = Call(time, whole.id, time if ended == time else ended, whole.busy or 0, form)
        self.calls.append(call)
        return call

    def _find_all(self, labels: list[str]) -> list[JobHistory]:
        return [job for label in labels for job in self.find(label)]

    def _note_naming(self, call: Call, named: list[JobHistory]) -> None:
        _mark_named(named, call.id)
        if call.purpose == "signal" and call.status == 0:
            for job in named:
                job.signalled |= not is_over(job.truth)
        if self._has_purged and call.controller_rpcs and is_query(call.form):
            self.asked_after_purge |= not call.asked or any(job.purged for job in named)

    def _acted(self, whole: Called, call: Call) -> None:
        self._repeats.forget()
        for job in self._find_all(whole.cancelled):
            job.cancelled = True
        if whole.cancelled:
            self.withdrawn.update(whole.asked)
        if whole.submitted or whole.fingerprint:
            self.submissions.append(call)
        for job in self.find(whole.submitted) if whole.submitted else ():
            self._claim(job, call)

    def _claim(self, job: JobHistory, call: Call) -> None:
        if self._unlisted[job.client].pop(job.label, None):
            self._unlisted[call.client][job.label] = job
        job.client, job.submission = call.client, call
        if call.said and call.status is not None and is_over(job.truth):  # srun, or sbatch --wait
            job.noticed, job.outcome_shown = call.ended, True

    def _rows(self, call: Called, named: list[JobHistory]) -> dict[JobHistory, list[str]]:
        """The states that an answer gave each job. An empty list is a silence that says something."""
        rows: dict[JobHistory, list[str]] = {}
        for state, labels in call.said.items():
            for job in self._find_all(labels):
                rows.setdefault(job, []).append(state)
        silent = self._find_all(call.hidden)
        asked = [job for job in named if job not in rows]
        if call.purpose == "accounting":
            silent += [job for job in asked if call.status == 0 and self._row_is_withheld(job, call)]
        else:
            if not call.asked and call.purpose == "queue" and call.status == 0:
                unlisted = self._unlisted[call.client]
                asked = [unlisted.pop(label) for label, job in [*unlisted.items()] if job not in rows]
            silent += [job for job in asked if is_over(job.truth)]
        return {job: [] for job in silent} | rows if silent else rows

    def _row_is_withheld(self, job: JobHistory, call: Called) -> bool:
        """As opposed to being left out by the caller's own filter, or never having existed."""
        if call.by_state:
            return False
        if job.label != job.id and [change.state for change in job.changes] == ["PENDING", "CANCELLED"]:
            return False
        return any(kind.startswith("accounting-") for kind in self.causes(call, job))

    def causes(self, call: Call | Called, job: JobHistory | None = None) -> list[str]:
        """The kinds of fault that struck this call or this job."""
        struck = self.faults_by_call.get(call.id, [])
        for label in (job.label, job.id) if job else ():
            struck = struck + self.faults_by_job.get(label, [])
        return list(dict.fromkeys(struck))

    def _answer(self, job: JobHistory, states: list[str], call: Call) -> Answer:
        command, truth = call.command, job.changes[-1]
        state: str | None
        if states == [truth.state]:
            state, true = states[0], True
        elif states:
            fitting = [state for state in states if _fits(state, job, call)]
            state, true = (fitting or states)[-1], bool(fitting)
        else:
            state, true = None, call.purpose != "accounting" and is_over(truth)
        answer = job.latest
        if answer and answer.command != command:
            answer = next((answer for answer in reversed(job.answers) if answer.command == command), None)
        if answer and (answer.state, answer.true) == (state, true):
            answer.last, answer.truth = call, truth
        else:
            job.answers.append(answer := Answer(command, state, true, call, call, truth))
        job.latest = answer
        if not true:
            self.untruths.setdefault(call.id, {}).setdefault((state, truth.state), []).append(job.label)
        if true and is_over(truth) and state in (None, truth.state):
            job.outcome_shown |= state is not None
            if job.noticed is None:
                job.noticed = call.ended
        return answer


def _repeat(named: list[JobHistory], answers: list[tuple[JobHistory, Answer]], call: Call) -> None:
    _mark_named(named, call.id)
    for job, answer in answers:
        answer.last, job.latest = call, answer


def _mark_named(jobs: list[JobHistory], call_id: int) -> None:
    for job in jobs:
        if job.last_named < call_id:
            job.last_named = call_id


def _are_plainly_true(rows: dict[JobHistory, list[str]]) -> bool:
    """Whether each job is shown once, as it is now, so that the time of the call does not matter."""
    return all(len(states) == 1 and _describes(states[0], job.changes[-1]) for job, states in rows.items())


def is_query(call: Call | Called) -> bool:
    """The call asked a daemon something and was not meant to change anything."""
    return call.purpose in READING and bool(call.controller_rpcs or call.database_rpcs)


def _fits(state: str, job: JobHistory, call: Call) -> bool:
    """Whether the state was true at some moment of the call."""
    for truth in reversed(job.changes):
        if _describes(state, truth):
            return True
        if truth.time <= call.time:
            break
    return False


def _describes(state: str, truth: Changed) -> bool:
    if state == truth.state:
        return True
    if state in FINAL or state in LIVE:
        return truth.requeued and state == "PENDING"
    # The journal does not follow flags such as COMPLETING and CONFIGURING, so none contradicts a live job.
    return state == "COMPLETING" or not is_over(truth)
