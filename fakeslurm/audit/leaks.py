"""Jobs that the client left behind.

A client may learn of a result from a file or a socket a moment before Slurm ends the job. So a job that
is live at the exit has leaked only if something shows that the client cannot have had its result.
"""

from collections.abc import Iterator
from dataclasses import replace

from fakeslurm.audit.history import History, JobHistory, is_over
from fakeslurm.audit.kinds import Finding, found
from fakeslurm.audit.misleading import Queries
from fakeslurm.audit.submissions import reply_was_lost, tell_submission
from fakeslurm.audit.wording import at, first_lines, name_jobs, span, tell_answer, tell_call, truth_of

LEAK_WATCH = 5.0  # how long jobs are watched after their client has exited
LEAK_GRACE = 2.5  # no job may outlive its client by more
_GRACE_IN_FIRST_HALF = 1.5  # for a job that then had most of its run still to go
_GRACE_WHEN_MISLED = 0.25  # for a client that left right after a failed or misleading query


def leaked_jobs(history: History) -> Iterator[Finding]:
    if history.exit and (leaked := leaks(history)):
        labels = [job.label for job in leaked]
        left = "The test ended with" if history.exit.status is None else "The client exited and left"
        was_interrupted = history.interrupted is not None and history.exit.status != 0
        left = "The client was interrupted, and left" if was_interrupted else left
        finding = found(
            "leaked-job",
            f"{left} {name_jobs(labels)} in the queue, never cancelled.",
            labels,
            first_lines(_evidence(history, leaked, history.exit.time)),
        )
        yield replace(finding, severity="warning") if was_interrupted else finding


def leaks(history: History) -> list[JobHistory]:
    end = history.exit
    # A client that was killed at the time limit had no chance to clean up.
    if not end or end.timed_out:
        return []
    left = (job for job in history.jobs.values() if not job.cancelled and job.id not in history.tended)
    queries = Queries(history)
    return [job for job in left if _leaked(history, queries, job, end.time)]


def _leaked(history: History, queries: Queries, job: JobHistory, exited: float) -> bool:
    if job.finished is not None and not queries.parting(job, exited):
        overrun = job.finished - exited
    elif not is_over(job.truth):
        if history.closed:
            return True
        overrun = history.end - exited
    else:
        overrun = job.truth.time - exited
    if overrun <= _GRACE_WHEN_MISLED:
        return False
    latest = job.truth_at(exited)
    if latest.state == "PENDING" and job.truth.state != "CANCELLED":  # it had no result to show yet
        return True
    has_run = exited - latest.time if latest.state == "RUNNING" else 0
    return (
        overrun > LEAK_GRACE
        or overrun > max(_GRACE_IN_FIRST_HALF, has_run)
        or latest.requeued
        or queries.parting(job, exited) is not None
    )


def _evidence(history: History, leaked: list[JobHistory], exited: float) -> Iterator[str]:
    queries, told = Queries(history), set()
    if history.exit and history.exit.status is not None:
        yield at(history, exited, "the client exited")
    for job in leaked:
        if is_over(job.truth):
            yield f"job {job.label} ({job.name}) ended only {span(job.truth.time - exited)} later"
        else:
            later = f" {span(history.end - exited)} later" if history.end - exited >= 0.1 else ""
            yield f"job {job.label} ({job.name}) was still {truth_of(job.truth)}{later}"
        query = queries.parting(job, exited)
        if query and (query.failure or query.status != 0):
            yield tell_call(history, query)
        elif job.latest:
            yield tell_answer(history, job, job.latest)
        elif job.submission and reply_was_lost(job.submission) and job.id not in told:
            told.add(job.id)
            yield tell_submission(history, job.submission)
