"""Findings on how the client ended, and on the jobs that it left behind or ran twice."""

import signal
from collections import Counter, defaultdict
from collections.abc import Iterator

from fakeslurm.audit.history import History, JobHistory, is_over
from fakeslurm.audit.kinds import Finding, found
from fakeslurm.audit.wording import at, count, first_lines, name_jobs, span, tell_answer, tell_call, truth_of
from fakeslurm.journal.records import Called

LEAK_GRACE = 5.0


def no_calls(history: History) -> Iterator[Finding]:
    if history.exit and not history.calls:
        yield found("no-calls", "The client never called Slurm, so nothing was checked.")


def unsupported(history: History) -> Iterator[Finding]:
    uses: dict[str, list[Called]] = defaultdict(list)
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
    return bool(end and (end.timed_out or (end.status and history.terms.expect.client_exit == "zero")))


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


def leaked_jobs(history: History) -> Iterator[Finding]:
    end = history.exit
    # A client that was killed at the time limit had no chance to clean up.
    if not end or end.timed_out or not (history.closed or history.end >= end.time + LEAK_GRACE):
        return
    deadline = end.time + LEAK_GRACE
    leaked = [
        job
        for job in history.jobs.values()
        if not job.cancelled and job.changes[0].time <= deadline and not is_over(job.truth_at(deadline))
    ]
    if leaked:
        labels = [job.label for job in leaked]
        yield found(
            "leaked-job",
            f"The client exited and left {name_jobs(labels)} in the queue, never cancelled.",
            labels,
            first_lines(_leak_evidence(history, leaked, end.time)),
        )


def _leak_evidence(history: History, leaked: list[JobHistory], exited: float) -> Iterator[str]:
    lost = {call.submitted: call for call in history.calls if _reply_was_lost(history, call)}
    yield at(history, exited, "the client exited")
    for job in leaked:
        state = truth_of(job.truth_at(exited + LEAK_GRACE))
        yield f"job {job.label} ({job.name}) was still {state} {span(LEAK_GRACE)} later"
        if job.latest:
            yield tell_answer(history, job, job.latest)
        elif call := lost.pop(job.id, None):
            yield tell_call(history, call, _tell_submission(history, call))


def duplicates(history: History) -> Iterator[Finding]:
    for chain in repeated_submissions(history):
        ids = [call.submitted for call in chain if call.submitted]
        yield found(
            "duplicate-submit",
            f"The same work was submitted {'twice' if len(ids) == 2 else f'{len(ids)} times'}, as "
            f"{name_jobs(ids)}: sbatch failed after creating job {ids[0]}, and the client tried again.",
            ids,
            first_lines(tell_call(history, call, _tell_submission(history, call)) for call in chain),
        )


def repeated_submissions(history: History) -> list[list[Called]]:
    """Each lost reply with the retries that followed it, if more than one of their jobs was let run."""
    chains: list[list[Called]] = []
    open_chains: dict[tuple[int | None, str | None, str], list[list[Called]]] = defaultdict(list)
    submissions = [call for call in history.calls if call.submitted]
    for call in sorted(submissions, key=lambda call: call.id):
        if not call.fingerprint:
            continue
        waiting = open_chains[call.client, call.inside, call.fingerprint]
        waiting[:] = [chain for chain in waiting if not _shown_before(history, chain[-1], call)]
        # A submission that began before the other had failed was no answer to that failure.
        chain = next((c for c in waiting if c[-1].status is None or c[-1].ended <= call.time), None)
        if chain:
            waiting.remove(chain)
            chain.append(call)
        if _reply_was_lost(history, call):
            if not chain:
                chains.append(chain := [call])
            waiting.append(chain)
    survivors = ([call for call in chain if call.submitted not in history.withdrawn] for chain in chains)
    return [chain for chain in (_overlapping(history, chain) for chain in survivors) if chain]


def _overlapping(history: History, chain: list[Called]) -> list[Called]:
    """The submissions with a job, or an array task, that another of them ran as well."""
    tasks = [
        {job.label.partition("_")[2] for job in history.find(call.submitted or "") if not job.cancelled}
        for call in chain
    ]
    copies = Counter(task for each in tasks for task in each)
    return [call for call, each in zip(chain, tasks, strict=True) if any(copies[task] > 1 for task in each)]


def _reply_was_lost(history: History, call: Called) -> bool:
    gave_up = call.status is None and call.id in history.faults_by_call
    if call.said:  # it had its id, and went on to wait for the job
        return False
    return bool(call.submitted) and (gave_up or (call.failure is not None and call.status != 0))


def _shown_before(history: History, submission: Called, later: Called) -> bool:
    answers = (answer for job in history.find(submission.submitted or "") for answer in job.answers)
    return any(a.state and a.first.id < later.id and a.first.ended <= later.time for a in answers)


def _tell_submission(history: History, call: Called) -> str:
    created = f"created job {call.submitted}"
    if not _reply_was_lost(history, call):
        return created
    return f"{created}, but reported: {call.failure}" if call.status else f"{created}, but was killed first"
