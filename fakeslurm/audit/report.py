"""The HTML report: one file that needs no network. The page's script draws the timeline from plain data."""

import math
import shlex
from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2

from fakeslurm.audit.findings import Result
from fakeslurm.audit.history import FaultHistory, History, JobHistory
from fakeslurm.audit.outcomes import is_wrong
from fakeslurm.audit.terms import seconds
from fakeslurm.audit.wording import describe_load, result_of, span, truth_of
from fakeslurm.journal.records import Called

MAX_LANES = 20_000
MAX_CALLS = 20_000


def render_report(results: Sequence[Result]) -> str:
    timelines = [_timeline(result) for result in results]
    return _template().render(results=results, timelines=timelines)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fakeslurm.audit", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["span"] = span
    return environment.get_template("report.html")


def _timeline(result: Result) -> dict[str, Any]:
    history = result.history
    named = (label for finding in result.findings for label in finding.jobs)
    flagged = {job: None for label in named for job in history.find(label)}
    jobs = [*(flagged | dict.fromkeys(history.jobs.values()))][:MAX_LANES]
    claims: dict[JobHistory | None, list[object]] = {}
    for report in history.reports:
        said = "resubmitted" if report.claim.resubmitted else report.claim.state or "cannot know"
        claim = [_time(history, report.claim.time), said, not is_wrong(history, report)]
        claims.setdefault(report.job, []).append(claim)
    return {
        "verdict": result.verdict,
        "description": history.terms.description,
        "load": describe_load(result.load, history),
        "end": _time(history, history.end),
        "exit": history.exit and _time(history, history.exit.time),
        "faults": [_fault(history, fault) for fault in history.faults.values()],
        "traffic": _traffic(history),
        "jobCount": len(history.jobs),
        "jobs": [_lane(history, job, job in flagged, claims.get(job, [])) for job in jobs],
        "callCount": len(history.calls),
        "calls": [_call(history, call) for call in _notable_calls(history, jobs)],
    }


def _time(history: History, time: float) -> float:
    return round(history.since_start(time), 3)


def _lane(history: History, job: JobHistory, flagged: bool, claims: list[object]) -> dict[str, Any]:
    return {
        "id": job.label,
        "name": job.name,
        "flagged": flagged,
        "truth": [[_time(history, change.time), change.state, truth_of(change)] for change in job.changes],
        "told": [
            [a.command, _time(history, a.first.ended), a.state, a.true, a.first.id, a.last.id]
            for a in job.answers
        ],
        "claims": claims,
    }


def _fault(history: History, fault: FaultHistory) -> dict[str, Any]:
    keys = ", ".join(f"{key}={value}" for key, value in fault.definition.items() if key != "kind")
    window = _window(history, fault)
    return {
        "kind": fault.kind,
        "keys": keys,
        "window": window and [_time(history, min(time, history.end)) for time in window],
        "firings": [_time(history, firing.time) for firing in fault.firings],
    }


def _window(history: History, fault: FaultHistory) -> tuple[float, float] | None:
    """The fault's declared window, or else the stretch from the first call that it struck to the last."""
    terms, firings = fault.terms, fault.firings
    start = firings[0].time if firings else math.inf
    if terms.after is not None:
        origin = fault.injected
        if origin <= history.header.time:
            origin = next((job.changes[0].time for job in history.jobs.values()), math.inf)
        start = origin + seconds(terms.after)
    if start > min(fault.healed, history.end):
        return None
    if terms.duration is not None:
        return start, min(start + seconds(terms.duration), fault.healed)
    struck = [firing.time for firing in firings if firing.call is not None]
    return (struck[0], struck[-1]) if struck else None


def _traffic(history: History) -> dict[str, list[float]]:
    traffic: dict[str, list[float]] = {"slurmctld": [], "slurmdbd": [], "failed": []}
    for call in history.calls:
        if call.controller_rpcs or call.database_rpcs:
            series = "failed" if call.failure else "slurmdbd" if call.database_rpcs else "slurmctld"
            traffic[series].append(_time(history, call.time))
    return traffic


def _notable_calls(history: History, jobs: list[JobHistory]) -> list[Called]:
    """All of them, if they fit. Else those that changed what the client knew, then those that went wrong."""
    news = {call.id for job in jobs for answer in job.answers for call in (answer.first, answer.last)}

    def rank(call: Called) -> int:
        if call.id in news or call.submitted or call.cancelled:
            return 0
        return 1 if call.status != 0 or call.id in history.faults_by_call else 2

    return sorted(sorted(history.calls, key=rank)[:MAX_CALLS], key=lambda call: call.id)


def _call(history: History, call: Called) -> dict[str, Any]:
    said = "; ".join(f"{state}: {' '.join(jobs)}" for state, jobs in call.said.items() if jobs)
    details = {
        "took": span(call.ended - call.time),
        "faults": ", ".join(history.causes(call)),
        "not modelled": call.unsupported,
        "created": call.submitted,
        "fingerprint": call.fingerprint,
        "asked about": " ".join(call.asked),
        "said": said,
        "left out": " ".join(call.hidden),
        "cancelled": " ".join(call.cancelled),
        "RPCs": call.controller_rpcs + call.database_rpcs,
        "name lookups": call.lookups,
        "inside job": call.inside,
        "client": None if call.client is None else str(call.client),
    }
    return {
        "id": call.id,
        "time": _time(history, call.time),
        "line": shlex.join(call.argv),
        "result": result_of(call),
        "bad": call.status != 0 or call.id in history.faults_by_call,
        "details": {name: value for name, value in details.items() if value},
    }
