"""Findings on what the client believed about its jobs."""

import math
from collections import Counter
from collections.abc import Iterator

from fakeslurm.audit.conduct import ended_badly
from fakeslurm.audit.duplicates import repeated_submissions
from fakeslurm.audit.history import History, Report, is_over
from fakeslurm.audit.kinds import Finding, found
from fakeslurm.audit.load import detection_delays
from fakeslurm.audit.terms import seconds
from fakeslurm.audit.wording import at, count, ending, first_lines, name_jobs, span, tell_answer, truth_of
from fakeslurm.journal.records import Changed


def stale_outcomes(history: History) -> Iterator[Finding]:
    # An outage also holds back the rows of jobs and calls that it never struck.
    outage = any(fault.kind == "accounting-outage" and fault.firings for fault in history.faults.values())
    known = {report.job for report in history.reports if not is_wrong(history, report)}
    stale = [
        (job, job.latest)
        for job in history.jobs.values()
        if job.latest and not job.latest.true and not job.outcome_shown and job not in known
        if outage or history.causes(job.latest.last, job)
    ]
    if not stale:
        return
    labels = [job.label for job, _ in stale]
    job, answer = stale[0]
    said = f"said {answer.state}" if answer.state else "had no row"
    yield found(
        "stale-outcome",
        f"The last answer that the client got about {name_jobs(labels)} was untrue: "
        f"{answer.command} {said} when job {job.label} was {truth_of(answer.truth)}.",
        labels,
        first_lines(tell_answer(history, job, answer) for job, answer in stale),
    )


def wrong_outcomes(history: History) -> Iterator[Finding]:
    if not (wrong := [report for report in history.reports if is_wrong(history, report)]):
        return
    labels = list(dict.fromkeys(_label(report) for report in wrong))
    yield found(
        "wrong-outcome",
        f"The client reported a wrong outcome for {name_jobs(labels)}: {_contrast(wrong[0])}.",
        labels,
        first_lines(line for report in wrong for line in _report_evidence(history, report)),
    )


def _label(report: Report) -> str:
    return report.job.label if report.job else report.claim.job


def is_wrong(history: History, report: Report) -> bool:
    claim, truth = report.claim, report.truth
    if truth is None:
        return True
    if claim.resubmitted:
        return not is_over(truth) or truth.state == "COMPLETED"
    if claim.state is None:
        return _could_be_known(history, report)
    if claim.state != truth.state or not is_over(truth):
        return True
    if truth.state not in ("COMPLETED", "FAILED"):
        return False  # Slurm's own commands disagree on the numbers that go with the other states
    if not history.header.simulated:  # `fakeslurm claim` may leave the numbers out
        return claim.exit_code not in (None, *_exit_codes(truth)) or claim.signal not in (None, truth.signal)
    if truth.signal:
        return bool(claim.exit_code) or claim.signal != truth.signal
    return bool(claim.signal) or (claim.exit_code or 0) not in _exit_codes(truth)


def _exit_codes(truth: Changed) -> tuple[int, int]:
    """sacct takes 128 off an exit code that has it."""
    return truth.exit_code, truth.exit_code % 128


def _could_be_known(history: History, report: Report) -> bool:
    """Whether a daemon had the outcome, or would have, and would answer again some day."""
    lasting = [fault.terms for fault in history.faults.values() if fault.firings and fault.healed == math.inf]
    controller_lost = report.purged or any(
        fault.kind == "controller-outage" and fault.endless and not fault.commands for fault in lasting
    )
    accounting_lost = not history.terms.cluster.accounting or any(
        (fault.kind == "accounting-outage" and fault.endless)
        or (fault.kind in ("accounting-lag", "stale-id") and fault.delay == "forever")
        for fault in lasting
    )
    return not (controller_lost and accounting_lost)


def _contrast(report: Report) -> str:
    claim, label = report.claim, _label(report)
    said = ending(claim.state, claim.exit_code, claim.signal) if claim.state else '"cannot know"'
    if report.truth is None:
        return f"it said {said} of {label!r}, which is not one of its jobs"
    if claim.resubmitted:
        return f"it submitted job {label} again, which was {truth_of(report.truth)}"
    if not is_over(report.truth):
        return f"it gave {said} as the outcome of job {label}, which had not ended"
    contrast = f"it said {said} when job {label} was {truth_of(report.truth)}"
    return contrast if claim.state else f"{contrast}, which Slurm could still have told it"


def _report_evidence(history: History, report: Report) -> Iterator[str]:
    if job := report.job:
        heard = [answer for answer in job.answers if answer.last.ended <= report.claim.time]
        if heard:
            yield tell_answer(history, job, max(heard, key=lambda answer: answer.last.id))
    yield at(history, report.claim.time, _contrast(report))


def missing_outcomes(history: History) -> Iterator[Finding]:
    if not (history.header.simulated and history.exit) or ended_badly(history) or history.interrupted:
        return
    reported = {report.job for report in history.reports}
    copies = {call.submitted for chain in repeated_submissions(history) for call in chain[:-1]}
    silent = [
        j for j in history.jobs.values() if j not in reported and not j.cancelled and j.id not in copies
    ]
    if silent:
        labels = [job.label for job in silent]
        yield found(
            "no-outcome",
            f"The client never reported on {name_jobs(labels)}.",
            labels,
            first_lines(
                at(history, j.truth.time, f"job {j.label} became {truth_of(j.truth)}") for j in silent
            ),
        )
    wanted = sum(work.clients * work.count for work in history.terms.workload)
    if (unsent := wanted - len({job.id for job in history.jobs.values()})) > 0:
        yield found("no-outcome", f"The client never submitted {unsent:,} of its {count(wanted, 'job')}.")


def unmet_expectations(history: History) -> Iterator[Finding]:
    if not (history.header.simulated and history.exit):
        return
    expect = history.terms.expect
    reported = Counter(r.claim.state or "UNKNOWN" for r in history.reports if not r.claim.resubmitted)
    if missed := {state: number for state, number in expect.states.items() if reported[state] != number}:
        yield found(
            "unmet-expectation",
            f"The scenario expects {_tally(missed)}; the client reported {_tally(reported) or 'nothing'}.",
        )
    limit = math.inf if expect.max_detection_delay is None else seconds(expect.max_detection_delay)
    if late := {label: delay for label, delay in detection_delays(history).items() if delay > limit}:
        yield found(
            "unmet-expectation",
            f"The client took up to {span(max(late.values()))} to notice the end of {name_jobs([*late])}; "
            f"the scenario allows {span(limit)}.",
            late,
            first_lines(
                at(
                    history,
                    history.jobs[label].truth.time,
                    f"job {label} ended, {span(delay)} unseen",
                )
                for label, delay in late.items()
            ),
        )


def _tally(states: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {state}" for state, number in states.items())
