"""Counts, times, jobs and calls as findings mention them."""

import re
import shlex
from collections.abc import Iterable, Sequence

from fakeslurm.audit.calls import Call
from fakeslurm.audit.history import Answer, History, JobHistory
from fakeslurm.audit.load import DaemonLoad, Load
from fakeslurm.journal.records import Changed

# What a terminal would obey, and what XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NAMED = 5
_EVIDENCE_LINES = 5
_COMMAND_WIDTH = 100


def visible(line: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], line)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.3g} s" if seconds >= 1 else f"{round(seconds, 2):g} s"
    if seconds < 7200:
        return f"{seconds / 60:.3g} min"
    return f"{seconds / 3600:.1f} h" if seconds < 2 * 86400 else f"{seconds / 86400:,.1f} days"


def moment(seconds: float) -> str:
    """A time since the cluster's start, as the report's axis has it."""
    if seconds < 600:
        return f"{seconds:.2f} s"
    minutes, rest = divmod(round(seconds, 2), 60)
    parts = (minutes // 1440, "d"), (minutes // 60 % 24, "h"), (minutes % 60, "min"), (round(rest, 2), "s")
    return " ".join(f"{number:g} {unit}" for number, unit in parts if number)


def name_jobs(labels: Sequence[str]) -> str:
    if len(labels) == 1:
        return f"job {labels[0]}"
    if len(labels) <= _NAMED + 1:
        return f"jobs {', '.join(labels[:-1])} and {labels[-1]}"
    return f"jobs {', '.join(labels[:_NAMED])} and {len(labels) - _NAMED:,} more"


def command_line(call: Call) -> str:
    line = shlex.join(call.argv)
    return line if len(line) <= _COMMAND_WIDTH else f"{line[:_COMMAND_WIDTH]}..."


def ending(state: str, exit_code: int | None, signal: int | None) -> str:
    if state == "FAILED" and signal:
        return f"{state} (signal {signal})"
    return f"{state} (exit code {exit_code})" if state in ("FAILED", "COMPLETED") and exit_code else state


def truth_of(change: Changed) -> str:
    described = ending(change.state, change.exit_code, change.signal)
    return f"{described}, to be requeued" if change.requeued else described


def at(history: History, time: float, what: str) -> str:
    return f"at {moment(history.since_start(time))}, {what}"


def result_of(call: Call) -> str:
    if call.failure:
        return f"failed: {call.failure}"
    if call.http_status and call.status is not None:
        return f"was answered with status {call.http_status}"
    return "was killed" if call.status is None else f"exited {call.status}"


def tell_call(history: History, call: Call, what: str | None = None, job: JobHistory | None = None) -> str:
    """The faults that struck the call, or `job`, follow in brackets."""
    faults = ", ".join(history.causes(call, job))
    told = f"call {call.id} `{command_line(call)}` {what or result_of(call)}"
    return at(history, call.time, f"{told} [{faults}]" if faults else told)


def tell_answer(history: History, job: JobHistory, answer: Answer) -> str:
    what = f"showed job {job.label} as {answer.state}" if answer.state else f"had no row for job {job.label}"
    if not answer.true:
        what += f", which was {truth_of(answer.truth)}"
    return tell_call(history, answer.last, what, job)


def describe_load(load: Load, history: History) -> list[tuple[str, str]]:
    delay = "none"
    if load.median_detection_delay is not None and load.p99_detection_delay is not None:
        delay = f"median {span(load.median_detection_delay)}, p99 {span(load.p99_detection_delay)}"
    return [
        ("Run", f"{count(load.jobs, 'job')} and {count(load.calls, 'call')} in {span(load.duration)}"),
        ("slurmctld", _describe_daemon(load.controller)),
        ("slurmdbd", _describe_daemon(load.database)),
        ("Ports in TIME_WAIT", f"{load.peak_ports:,} at the peak"),
        *_describe_failures(load, history),
        *([("Name lookups", f"{load.name_lookups:,}")] if load.name_lookups else []),
        ("Detection delay", delay),
    ]


def _describe_failures(load: Load, history: History) -> list[tuple[str, str]]:
    """Calls that got no answer, that got an error for an answer, and that were killed while they waited."""
    refusals = [history.since_start(call.time) for call in history.calls if call.status and not call.failure]
    killed = [history.since_start(c.time) for c in history.calls if c.status is None and not c.failure]
    tallies = [
        ("Failed calls", load.failed_calls, load.first_failure),
        ("Refused calls", len(refusals), min(refusals, default=None)),
        ("Killed calls", len(killed), min(killed, default=None)),
    ]
    return [
        (name, f"{number:,} ({number / load.calls:.1%}), the first after {span(first)}")
        for name, number, first in tallies
        if first is not None
    ] or [("Failed calls", "none")]


def _describe_daemon(load: DaemonLoad) -> str:
    calls, rpcs = count(load.calls, "call"), count(load.rpcs, "RPC")
    if not load.calls or load.calls_per_second is None:
        return f"{calls}, {rpcs}"
    return f"{calls} ({load.calls_per_second:,.2f}/s), {rpcs} ({load.rpcs_per_second:,.2f}/s)"


def first_lines(lines: Iterable[str]) -> tuple[str, ...]:
    """Enough evidence to read at a glance. Pass a generator: the rest is never worded."""
    kept: list[str] = []
    for line in lines:
        if len(kept) == _EVIDENCE_LINES:
            return (*kept, "...")
        kept.append(line)
    return tuple(kept)
