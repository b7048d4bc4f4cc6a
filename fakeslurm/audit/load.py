"""What a client's calls cost the cluster, and how soon it learnt of its jobs' ends."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from fakeslurm.audit.history import History, is_over
from fakeslurm.audit.terms import seconds
from fakeslurm.journal.fault_defaults import TIME_WAIT


@dataclass(frozen=True, slots=True)
class DaemonLoad:
    calls: int
    rpcs: int
    calls_per_second: float | None  # None when no time passed, as on a manual clock
    rpcs_per_second: float | None


@dataclass(frozen=True, slots=True)
class Load:
    """Times are in seconds. Calls from inside jobs count, as the daemons serve them too."""

    duration: float
    jobs: int
    calls: int
    controller: DaemonLoad
    database: DaemonLoad
    peak_ports: int  # in TIME_WAIT on the client's host: each answered call to slurmdbd leaves one
    failed_calls: int  # those that got no answer
    failed_share: float
    first_failure: float | None
    name_lookups: int
    median_detection_delay: float | None
    p99_detection_delay: float | None


def measure(history: History) -> Load:
    calls = history.calls
    forms = [call.form for call in calls]
    last_call = max(map(attrgetter("ended"), calls), default=history.header.time)
    duration = history.since_start(max(history.exit.time, last_call) if history.exit else history.end)
    failures = [call.time for call in calls if call.form.failure]
    connections = sorted(call.ended for call in calls if call.form.database_rpcs and not call.form.failure)
    delays = sorted(detection_delays(history).values())
    return Load(
        duration=duration,
        jobs=len(history.jobs),
        calls=len(calls),
        controller=_daemon_load([form.controller_rpcs for form in forms], duration),
        database=_daemon_load([form.database_rpcs for form in forms], duration),
        peak_ports=len(connections[busiest(connections, _time_wait(history))]),
        failed_calls=len(failures),
        failed_share=len(failures) / len(calls) if calls else 0.0,
        first_failure=history.since_start(min(failures)) if failures else None,
        name_lookups=sum(map(attrgetter("lookups"), forms)),
        median_detection_delay=statistics.median(delays) if delays else None,
        p99_detection_delay=delays[math.ceil(0.99 * len(delays)) - 1] if delays else None,
    )


def detection_delays(history: History) -> dict[str, float]:
    """From each job's end to the client's report, or, with no reports, to the first answer that showed it."""
    if history.reports:
        return {
            report.job.label: report.claim.time - report.truth.time
            for report in reversed(history.reports)
            if report.job and report.truth and is_over(report.truth) and not report.claim.resubmitted
        }
    return {j.label: j.noticed - j.truth.time for j in history.jobs.values() if j.noticed is not None}


def busiest(times: Sequence[float], window: float) -> slice:
    """The longest run of these ascending times that spans less than `window`."""
    best, longest, start = 0, 0, 0
    for end, time in enumerate(times, 1):
        while start < end and times[start] + window <= time:
            start += 1
        if end - start > longest:
            best, longest = start, end - start
    return slice(best, best + longest)


def _daemon_load(rpcs_by_call: list[int], duration: float) -> DaemonLoad:
    calls, rpcs = sum(map(bool, rpcs_by_call)), sum(rpcs_by_call)
    if duration <= 0:
        return DaemonLoad(calls, rpcs, None, None)
    return DaemonLoad(calls, rpcs, calls / duration, rpcs / duration)


def _time_wait(history: History) -> float:
    budgets = (fault.terms for fault in history.faults.values() if fault.kind == "port-exhaustion")
    return max((seconds(budget.time_wait) for budget in budgets), default=TIME_WAIT)
