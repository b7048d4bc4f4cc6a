"""What a test can learn from its cluster's journal: the true jobs, and the calls made."""

import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from fakeslurm.journal.records import Called, Changed, Fired, Submitted
from fakeslurm.vocabulary.states import LIVE, State

_CALLS_SHOWN = 20
_WIDEST_CALL = 150


@dataclass(frozen=True, kw_only=True)
class Job:
    """A job as it truly is, whatever squeue and sacct say. Times are seconds since the Unix epoch."""

    id: str  # "7", or "7_2" for an array's task
    name: str
    state: str = "PENDING"
    exit_code: int = 0
    signal: int = 0
    restarts: int = 0
    submit_time: float
    start_time: float | None = None
    end_time: float | None = None


@dataclass(frozen=True, kw_only=True)
class Call:
    """A Slurm command that has ended. Arguments that may hold secrets appear as digests."""

    time: float
    duration: float
    argv: tuple[str, ...]
    status: int | None  # None if the caller was killed first
    inside: str | None  # the id of the job that made the call

    @property
    def command(self) -> str:
        return self.argv[0]


def jobs_in(records: Iterable[object]) -> list[Job]:
    jobs: dict[str, Job] = {}
    for record in records:
        if isinstance(record, Submitted):
            for label in record.labels():
                jobs[label] = Job(id=label, name=record.name, submit_time=record.time)
        elif isinstance(record, Changed):
            jobs[record.job] = _changed(jobs[record.job], record)
    return list(jobs.values())


def _changed(job: Job, change: Changed) -> Job:
    if change.state == State.PENDING:
        return Job(id=job.id, name=job.name, submit_time=job.submit_time, restarts=job.restarts + 1)
    if change.state in LIVE:
        return replace(job, state=change.state, start_time=job.start_time or change.time)
    return replace(
        job, state=change.state, exit_code=change.exit_code, signal=change.signal, end_time=change.time
    )


def calls_in(records: Iterable[object]) -> list[Call]:
    called = sorted((record for record in records if isinstance(record, Called)), key=lambda call: call.id)
    return [
        Call(time=c.time, duration=c.ended - c.time, argv=tuple(c.argv), status=c.status, inside=c.inside)
        for c in called
    ]


def recap(records: Sequence[object]) -> str:
    """The last calls and the faults that fired, for someone whose test has failed."""
    calls = calls_in(records)
    lines = [
        f"Slurm calls (the last {_CALLS_SHOWN} of {len(calls)}):" if calls[_CALLS_SHOWN:] else "Slurm calls:"
    ]
    for call in calls[-_CALLS_SHOWN:]:
        ending = "killed" if call.status is None else f"exit {call.status}"
        lines.append(
            f"  {call.time - calls[0].time:8.2f}s  {ending:8}  {shlex.join(call.argv)[:_WIDEST_CALL]}"
        )
    fired = Counter((record.fault, record.kind) for record in records if isinstance(record, Fired))
    firings = [f"  {kind} (id {number}): {count}" for (number, kind), count in fired.items()]
    return "\n".join([*lines, *["  none"] * (not calls), "Faults that fired:", *(firings or ["  none"])])
