"""Work that failed, or never became a job, under a client that exited 0."""

from collections.abc import Iterator

from fakeslurm.audit.history import History, JobHistory, has_failed
from fakeslurm.audit.kinds import Finding, found
from fakeslurm.audit.leaks import leaks
from fakeslurm.audit.remedies import Attempt, AttemptId, find_remedies, was_struck
from fakeslurm.audit.submissions import (
    PARTS,
    Retry,
    Submissions,
    reply_was_lost,
    sound_jobs,
    tell_baseline,
    work_key,
)
from fakeslurm.audit.wording import at, count, first_lines, name_jobs, tell_answer, tell_call, truth_of

_CLEAN_UP_SECONDS = 5.0


def missed_failures(history: History) -> Iterator[Finding]:
    if not (missed := _missed(history)):
        return
    labels = [failure.job.label for failure in missed if failure.job]
    states = " or ".join(dict.fromkeys(failure.job.truth.state for failure in missed if failure.job))
    troubles = [f"{name_jobs(labels)} ended as {states}"] if labels else []
    if unborn := len(missed) - len(labels):
        troubles.append(f"{count(unborn, 'submission')} made no job")
    yield found(
        "missed-failure",
        f"The client exited 0, though {' and '.join(troubles)}, and no later job made that good.",
        labels,
        (*first_lines(line for each in missed for line in _evidence(history, each)), *tell_baseline(history)),
    )


def needs_baseline(history: History) -> bool:
    """A run without faults has the client's own failures too, so it settles only those that a fault made."""
    submissions = Submissions(history)
    failures = _failures(submissions)
    remedies = find_remedies(submissions, failures)
    return any(failure.id in remedies and was_struck(history, failure) for failure in failures)


def _missed(history: History) -> list[Attempt]:
    """The failures whose line of retries ends in a failure."""
    submissions = Submissions(history)
    failures = _failures(submissions)
    remedies = find_remedies(submissions, failures)
    shortfall = None if history.baseline is None else history.baseline - sound_jobs(history)
    missed: set[AttemptId] = set()
    for failure in reversed(failures):
        remedy = remedies.get(failure.id)
        if not remedy or remedy.attempt.id in missed:
            is_made_good = False
        elif shortfall is not None and was_struck(history, failure):
            is_made_good = shortfall <= 0
        else:
            is_made_good = remedy.retry is Retry.LIKELY
        if not is_made_good:
            missed.add(failure.id)
    return [failure for failure in failures if failure.id in missed]


def _failures(submissions: Submissions) -> list[Attempt]:
    history = submissions.history
    # A simulated client reports each outcome, and its exit status says only that it did not crash.
    if history.header.simulated or not history.exit or history.exit.status != 0:
        return []
    failures = [*_failed_jobs(history), *_failed_submissions(submissions)]
    return sorted(failures, key=lambda failure: failure.submission.id)


def _failed_jobs(history: History) -> Iterator[Attempt]:
    # What the client claimed of a job says more than its exit status, and is judged in its place.
    judged = {*leaks(history), *(report.job for report in history.reports)}
    failed = {
        job: Attempt(job.submission, job)
        for job in history.jobs.values()
        if job.submission and has_failed(job.truth) and job not in judged
        if not job.cancelled or _was_abandoned(history, job)
    }
    counted = [
        job
        for job in failed
        if was_struck(history, failed[job]) or _was_abandoned(history, job) or not _was_killed_by_client(job)
    ]
    # Slurm cancels a job whose dependency cannot be met, such as a handler for a failure that never came.
    if any(was_struck(history, failed[job]) or not _lost_its_dependency(job) for job in counted):
        yield from (failed[job] for job in counted)


def _failed_submissions(submissions: Submissions) -> Iterator[Attempt]:
    # The work of a retry that was refused is done if the first try got through after all.
    first_lost = {
        work_key(call, *PARTS): call.id for call in reversed(submissions.all) if reply_was_lost(call)
    }
    last_accepted = submissions.accepted[-1].id if submissions.accepted else -1
    for call in submissions.history.calls:
        if call.submitted or call.status == 0 or call.unsupported:
            continue
        if call.fingerprint:
            if first_lost.get(work_key(call, *PARTS), call.id) >= call.id:
                yield Attempt(call, None)
        elif call.purpose == "submit" and not call.controller_rpcs and call.id > last_accepted:
            yield Attempt(call, None)  # a bad option, or no script


def _was_abandoned(history: History, job: JobHistory) -> bool:
    """The client gave the job up because it was interrupted, and not as part of its work."""
    interrupted = history.interrupted
    if interrupted is None or not job.cancelled:
        return False
    return interrupted <= job.truth.time <= interrupted + _CLEAN_UP_SECONDS


def _was_killed_by_client(job: JobHistory) -> bool:
    if job.signalled:
        return job.truth.state in ("FAILED", "CANCELLED")
    # Killing srun is how its job is cancelled.
    return (
        job.truth.state == "CANCELLED" and job.submission is not None and job.submission.purpose == "allocate"
    )


def _lost_its_dependency(job: JobHistory) -> bool:
    work = job.submission.work if job.submission else {}
    never_ran = [change.state for change in job.changes] == ["PENDING", "CANCELLED"]
    return never_ran and (not work or "dependency" in work)


def _evidence(history: History, failure: Attempt) -> Iterator[str]:
    if not (job := failure.job):
        yield tell_call(history, failure.submission)
        return
    faults = ", ".join(dict.fromkeys(history.faults_by_job.get(job.label, ())))
    ended = f"job {job.label} ({job.name}) ended as {truth_of(job.truth)}"
    yield at(history, job.truth.time, f"{ended} [{faults}]" if faults else ended)
    if job.latest:
        yield tell_answer(history, job, job.latest)
    elif failure.submission.said:
        yield tell_call(history, failure.submission)
