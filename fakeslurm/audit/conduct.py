"""Findings on how the client ended."""

import signal
from collections import defaultdict
from collections.abc import Iterator

from fakeslurm.audit.calls import Call
from fakeslurm.audit.history import DEADLY_FAULTS, History, is_over
from fakeslurm.audit.kinds import Finding, found
from fakeslurm.audit.wording import count, first_lines, span, tell_answer, tell_call

_EXCUSES = DEADLY_FAULTS | {"client-interrupt"}


def no_calls(history: History) -> Iterator[Finding]:
    end = history.exit
    if end and (end.status is not None or end.timed_out) and not history.calls:
        yield found("no-calls", "The client never called Slurm, so nothing was checked.")


def unsupported(history: History) -> Iterator[Finding]:
    uses: dict[str, list[Call]] = defaultdict(list)
    for call in history.calls:
        if call.unsupported:
            uses[call.unsupported].append(call)
    for feature, calls in uses.items():
        yield found(
            "unsupported",
            f"In {count(len(calls), 'call')}, fakeslurm does not model {feature}.",
            dict.fromkeys(call.inside for call in calls if call.inside),
            first_lines(tell_call(history, call) for call in calls),
        )


def ended_badly(history: History) -> bool:
    end = history.exit
    return bool(end and (end.timed_out or (end.status and not _may_fail(history))))


def _may_fail(history: History) -> bool:
    """A scenario that accepts any exit because it ends jobs excuses nothing when it has ended none."""
    if history.interrupted is not None:
        return True
    deadly = [fault for fault in history.faults.values() if fault.kind in _EXCUSES]
    all_went_well = (
        deadly
        and not any(fault.firings for fault in deadly)
        and not any(call.failure or call.id in history.faults_by_call for call in history.calls)
        and all(job.truth.state == "COMPLETED" for job in history.jobs.values())
    )
    return history.terms.expect.client_exit != "zero" and not all_went_well


def client_ending(history: History) -> Iterator[Finding]:
    if not (end := history.exit) or not ended_badly(history):
        return
    lasted = span(history.since_start(end.time))
    if end.timed_out:
        message = f"The client was still running after {lasted}, and was killed."
        if history.jobs and all(is_over(job.truth_at(end.time)) for job in history.jobs.values()):
            idle = end.time - max(job.truth_at(end.time).time for job in history.jobs.values())
            message += f" Its last job had ended {span(idle)} before."
        yield found("client-timeout", message, evidence=_last_words(history))
    elif end.status:
        how = f"exited with status {end.status}" if end.status > 0 else f"died of {_signal_name(-end.status)}"
        message = f"The client {how} after {lasted}{f': {end.error}' if end.error else '.'}"
        yield found("client-failed", message, evidence=_last_words(history))


def _signal_name(number: int) -> str:
    return next((known.name for known in signal.Signals if known == number), f"signal {number}")


def _last_words(history: History) -> list[str]:
    """The calls that most likely explain the client's end: the last to go wrong, and the very last."""
    calls = history.own_calls
    told = {call.id: tell_call(history, call) for call in calls[-1:]}
    struck = [call for call in calls if call.status != 0 or call.id in history.faults_by_call]
    told |= {call.id: tell_call(history, call) for call in struck[-3:]}
    untrue = [(job, answer) for job in history.jobs.values() for answer in job.answers if not answer.true]
    for job, answer in sorted(untrue, key=lambda pair: pair[1].last.id)[-2:]:
        told[answer.last.id] = tell_answer(history, job, answer)
    return [told[number] for number in sorted(told)]
