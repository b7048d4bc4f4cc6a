"""The data for a run's chart: its faults, and a lane for each job. Times are seconds since the start."""

import math
from typing import Any

from fakeslurm.audit.findings import Result
from fakeslurm.audit.history import FaultHistory, History, JobHistory, Report, is_over
from fakeslurm.audit.outcomes import is_wrong
from fakeslurm.audit.terms import seconds
from fakeslurm.audit.wording import ending, truth_of

MAX_LANES = 20_000
_MAX_FIRINGS = 2_000  # of one fault; past that, those that lie close together are drawn as one


def chart_data(result: Result) -> dict[str, Any]:
    history = result.history
    named = (label for finding in result.findings for label in finding.jobs)
    flagged = {job: None for label in named for job in history.find(label)}
    jobs = [*(flagged | dict.fromkeys(history.jobs.values()))][:MAX_LANES]
    claims: dict[JobHistory | None, list[object]] = {}
    for report in history.reports:
        claims.setdefault(report.job, []).append(_claim(history, report))
    return {
        "end": _time(history, history.end),
        "exit": history.exit and _time(history, history.exit.time),
        "faults": [_fault(history, fault) for fault in history.faults.values()],
        "jobCount": len(history.jobs),
        "jobs": [_lane(history, job, job in flagged, claims.get(job, [])) for job in jobs],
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
            [
                answer.command,
                _time(history, answer.first.ended),
                _time(history, answer.last.ended),
                answer.state,
                answer.true,
                answer.first.id,
                answer.last.id,
            ]
            for answer in job.answers
        ],
        "claims": claims,
    }


def _claim(history: History, report: Report) -> list[object]:
    claim, wrong = report.claim, is_wrong(history, report)
    said = ending(claim.state, claim.exit_code, claim.signal) if claim.state else "cannot know"
    if claim.resubmitted:
        said = "submitted again"
    if wrong and report.truth:
        said += ": wrong" if is_over(report.truth) else ": too early, the job had not ended"
    return [_time(history, claim.time), said, not wrong]


def _fault(history: History, fault: FaultHistory) -> dict[str, Any]:
    window = _window(history, fault)
    times = [_time(history, firing.time) for firing in fault.firings]
    if len(times) > _MAX_FIRINGS:
        step = max(max(times) - min(times), 0.001) / _MAX_FIRINGS
        times = [*{time // step: time for time in times}.values()]
    return {
        "kind": fault.kind,
        "keys": ", ".join(f"{key}={value}" for key, value in fault.definition.items() if key != "kind"),
        "window": window and [_time(history, min(time, history.end)) for time in window],
        "fired": len(fault.firings),
        "firings": times,
    }


def _window(history: History, fault: FaultHistory) -> tuple[float, float] | None:
    """The fault's declared window, or else the stretch from the first call that it struck to the last."""
    terms, firings = fault.terms, fault.firings
    struck = [firing.time for firing in firings if firing.call is not None]
    start = firings[0].time if firings else math.inf
    if terms.after is not None:
        origin = fault.injected
        if origin <= history.header.time:
            origin = next((job.changes[0].time for job in history.jobs.values()), math.inf)
        start = origin + seconds(terms.after)
    if start > min(fault.healed, history.end):
        return None
    if terms.duration is not None:
        # A window that waits for its client lasts longer than it says.
        return start, max([min(start + seconds(terms.duration), fault.healed), *struck[-1:]])
    return (struck[0], struck[-1]) if struck else None
