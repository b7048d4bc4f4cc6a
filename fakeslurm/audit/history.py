"""A journal, sorted by job: what was true of each, and what its client was told.

A manual clock gives many records the same time, so each answer is set against the truth as the
records arrive, and never afterwards by its time.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from fakeslurm.audit.job_lists import JobLists, job_lists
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
# Of a call's long lists, this much is kept for evidence; the rest lives on in each job's answers.
KEPT_PER_LIST = 12


def is_over(change: Changed) -> bool:
    return change.state in FINAL and not change.requeued


def has_failed(change: Changed) -> bool:
    return is_over(change) and change.state != "COMPLETED"


class Answer(Struct, gc=False):
    """What a command said of a job, from the call `first` to the call `last`. No state means no row."""

    command: str
    state: str | None
    true: bool
    first: Called
    last: Called
    truth: Changed  # at the time of `last`


class JobHistory(Struct, eq=False):
    label: str
    name: str
    changes: list[Changed]  # never empty: the first stands for the submission
    answers: list[Answer] = []
    latest: Answer | None = None
    client: int | None = None
    noticed: float | None = None  # when an answer first showed that it was over
    outcome_shown: bool = False  # an answer has shown its true final state
    submission: Called | None = None  # None until that call has ended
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


class Poll(Struct, gc=False):
    """A query that named a single job."""

    call: Called
    job: str
    live: bool
    jobs_so_far: int


class History:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.terms = read_terms(header.definition)
        self.jobs: dict[str, JobHistory] = {}
        self.calls: list[Called] = []
        self.whole_lists: dict[int, JobLists] = {}  # of the calls whose own lists were shortened
        # By call: the jobs of which it gave an untrue answer, by what it said and what was true.
        self.untruths: dict[int, dict[tuple[str | None, str], list[str]]] = {}
        self.single_polls: list[Poll] = []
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
        self._lists: dict[tuple[str, ...], list[str]] = {}
        self._listings: dict[tuple[object, ...], dict[str, list[str]]] = {}
        # By client: ended jobs that the next listing of the whole queue tells of, by leaving them out.
        self._unlisted: dict[int | None, dict[str, JobHistory]] = defaultdict(dict)

    def find(self, label: str) -> list[JobHistory]:
        """The job with this label, or the tasks of the array with this id."""
        job = self.jobs.get(label)
        return [job] if job else self._arrays.get(label, [])

    @property
    def own_calls(self) -> list[Called]:
        """The client's calls, without those of its jobs, in the order in which they began."""
        return sorted((call for call in self.calls if call.inside is None), key=lambda call: call.id)

    @property
    def interrupted(self) -> float | None:
        """When a fault sent the client a signal."""
        interrupts = (fault for fault in self.faults.values() if fault.kind == "client-interrupt")
        times = (firing.time for fault in interrupts for firing in fault.firings)
        return min((time for time in times if not self.exit or time <= self.exit.time), default=None)

    def since_start(self, time: float) -> float:
        return time - self.header.time

    def add(self, record: Record) -> None:
        self.end = max(self.end, record.time)
        match record:
            case Changed():
                self._changed(record)
            case Called():
                self._called(record)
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
        call = self._shortened(whole)
        self.calls.append(call)
        self.end = max(self.end, call.ended)
        for label in whole.cancelled:
            for job in self.find(label):
                job.cancelled = True
        if whole.cancelled:
            self.withdrawn.update(whole.asked)
        self._note_naming(whole)
        for job in self.find(call.submitted) if call.submitted else ():
            self._claim(job, call)
        if call.inside is not None or not is_query(call):
            return
        if len(set(whole.asked)) == 1 and (jobs := self.find(call.asked[0])):
            self.single_polls.append(Poll(call, call.asked[0], not is_over(jobs[-1].truth), len(self.jobs)))
        if call.failure is None and call.status is not None:
            for job, states in self._rows(whole).items():
                if job.client == call.client:
                    self._answer(job, states, call)

    def _note_naming(self, call: Called) -> None:
        signals = call.purpose == "signal" and call.status == 0
        named = [job for label in call.asked for job in self.find(label)]
        for job in named:
            job.last_named = max(job.last_named, call.id)
            job.signalled |= signals and not is_over(job.truth)
        if self._has_purged and call.controller_rpcs and is_query(call):
            self.asked_after_purge |= not call.asked or any(job.purged for job in named)

    def _shortened(self, call: Called) -> Called:
        """A poller repeats itself, so calls that are alike share their lists."""
        argv = call.argv
        if max(map(len, (call.asked, call.hidden, call.cancelled, *call.said.values()))) > KEPT_PER_LIST:
            self.whole_lists[call.id] = job_lists(call)
            argv = [word if len(word) <= 200 else f"{word[:200]}..." for word in argv[:40]]
            argv += ["..."] if len(call.argv) > len(argv) else []
        said = {state: self._shared(jobs[:KEPT_PER_LIST]) for state, jobs in call.said.items()}
        return replace(
            call,
            argv=self._shared(argv),
            asked=self._shared(call.asked[:KEPT_PER_LIST]),
            hidden=self._shared(call.hidden[:KEPT_PER_LIST]),
            cancelled=self._shared(call.cancelled[:KEPT_PER_LIST]),
            said=self._listings.setdefault((*said, *map(id, said.values())), said),
        )

    def _shared(self, words: list[str]) -> list[str]:
        return self._lists.setdefault(tuple(words), words)

    def _claim(self, job: JobHistory, call: Called) -> None:
        if self._unlisted[job.client].pop(job.label, None):
            self._unlisted[call.client][job.label] = job
        job.client, job.submission = call.client, call
        if call.said and call.status is not None and is_over(job.truth):  # srun, or sbatch --wait
            job.noticed, job.outcome_shown = call.ended, True

    def _rows(self, call: Called) -> dict[JobHistory, list[str]]:
        """The states that an answer gave each job. An empty list is a silence that says something."""
        rows: dict[JobHistory, list[str]] = {}
        for state, labels in call.said.items():
            for label in labels:
                for job in self.find(label):
                    rows.setdefault(job, []).append(state)
        silent = [job for label in call.hidden for job in self.find(label)]
        asked = [job for label in call.asked for job in self.find(label) if job not in rows]
        if call.purpose == "accounting":
            silent += [job for job in asked if call.status == 0 and self._row_is_withheld(job, call)]
        else:
            if not call.asked and call.purpose == "queue" and call.status == 0:
                unlisted = self._unlisted[call.client]
                asked = [unlisted.pop(label) for label, job in [*unlisted.items()] if job not in rows]
            silent += [job for job in asked if is_over(job.truth)]
        return {job: [] for job in silent} | rows

    def _row_is_withheld(self, job: JobHistory, call: Called) -> bool:
        """As opposed to being left out by the caller's own filter, or never having existed."""
        if call.by_state:
            return False
        if job.label != job.id and [change.state for change in job.changes] == ["PENDING", "CANCELLED"]:
            return False
        return any(kind.startswith("accounting-") for kind in self.causes(call, job))

    def causes(self, call: Called, job: JobHistory | None = None) -> list[str]:
        """The kinds of fault that struck this call or this job."""
        struck = self.faults_by_call.get(call.id, [])
        for label in (job.label, job.id) if job else ():
            struck = struck + self.faults_by_job.get(label, [])
        return list(dict.fromkeys(struck))

    def _answer(self, job: JobHistory, states: list[str], call: Called) -> None:
        command, truth = call.command, job.truth
        if states:
            fitting = [state for state in states if _fits(state, job, call)]
            state, true = (fitting or states)[-1], bool(fitting)
        else:
            state, true = None, call.purpose != "accounting" and is_over(truth)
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


def is_query(call: Called) -> bool:
    """The call asked a daemon something and was not meant to change anything."""
    return call.purpose in READING and bool(call.controller_rpcs or call.database_rpcs)


def _fits(state: str, job: JobHistory, call: Called) -> bool:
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
