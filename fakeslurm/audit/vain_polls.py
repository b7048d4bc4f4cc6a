"""Polling that can lead nowhere: for a job that was never made, or for one that is known to have failed."""

from collections.abc import Iterator

from fakeslurm.audit.calls import Call
from fakeslurm.audit.history import Answer, History, JobHistory, is_over
from fakeslurm.audit.kinds import Finding, found
from fakeslurm.audit.wording import count, first_lines, name_jobs, span, tell_answer, tell_call
from fakeslurm.journal.records import POLLING

PHANTOM_POLLS = 3  # that name a job which never was
# A client may look for its job's tag after any failure, but not for this long after a plain refusal.
LONGEST_SEARCH = 600.0
LONGEST_SEARCH_POLLS = 10
# After NODE_FAIL or PREEMPTED a client may rightly wait to see whether the job comes back.
_FAILED_FOR_GOOD = ("FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "DEADLINE")
LONGEST_DOUBT = 270.0
LONGEST_DOUBT_POLLS = 4


def phantom_jobs(history: History) -> Iterator[Finding]:
    if history.header.simulated:
        return
    calls = history.own_calls
    last = next((call for call in reversed(calls) if call.purpose == "submit"), None)
    if not last or last.submitted or not last.status or last.unsupported:
        return
    polls = [call for call in calls if call.id > last.id and call.purpose in POLLING]
    phantom = [call for call in polls if _names_no_job(history, call)]
    if len(phantom) < PHANTOM_POLLS:
        phantom = [] if last.failure else _long_search(history, last, polls)
    if phantom:
        yield found(
            "phantom-job",
            f"{last.command} made no job, yet the client went on to poll for one: "
            f"{count(len(phantom), 'call')} in {span(phantom[-1].time - last.ended)}.",
            evidence=first_lines(tell_call(history, call) for call in (last, *phantom)),
        )


def _names_no_job(history: History, call: Call) -> bool:
    if call.asked:
        return not any(map(history.find, call.asked))
    # An id that is empty or no number is refused before any daemon is asked. So is sacct without accounting.
    was_refused = bool(call.status) and not (call.controller_rpcs or call.database_rpcs or call.unsupported)
    return was_refused and (call.purpose == "queue" or history.terms.cluster.accounting)


def _long_search(history: History, refused: Call, polls: list[Call]) -> list[Call]:
    """The answered polls from the time when the client had no other job to wait for."""
    jobs = history.jobs.values()
    if not all(is_over(job.truth) and (job.outcome_shown or job.cancelled) for job in jobs):
        return []
    idle_from = max([refused.ended, *(job.noticed or job.truth.time for job in jobs)])
    idle = [call for call in polls if call.time >= idle_from and not call.failure]
    is_long = len(idle) > LONGEST_SEARCH_POLLS and idle[-1].time - idle[0].time > LONGEST_SEARCH
    return idle if is_long else []


def overlooked_ends(history: History) -> Iterator[Finding]:
    """A client that does not know a final state, but gives up in the end, exits as if it had understood."""
    end = history.exit
    if not end or not end.status or end.timed_out or history.header.simulated:
        return
    told = {job: answer for job in history.jobs.values() if (answer := _outcome_answer(job))}
    if not told or len(told) < len(history.jobs):
        return
    all_known = max(answer.first.ended for answer in told.values())
    polls = [call for call in history.own_calls if call.time >= all_known and call.said]
    overlooked = {
        job: answer
        for job, answer in told.items()
        if answer.state in _FAILED_FOR_GOOD and not job.cancelled
        if answer.last.time - all_known >= LONGEST_DOUBT and len(polls) >= LONGEST_DOUBT_POLLS
    }
    if overlooked:
        labels = [job.label for job in overlooked]
        states = " or ".join(dict.fromkeys(str(answer.state) for answer in overlooked.values()))
        yield found(
            "overlooked-end",
            f"Slurm said that {name_jobs(labels)} had ended as {states}, yet the client polled on "
            f"for {span(polls[-1].time - all_known)} before it gave up.",
            labels,
            first_lines(tell_answer(history, job, answer) for job, answer in overlooked.items()),
        )


def _outcome_answer(job: JobHistory) -> Answer | None:
    """The latest run of answers that gave the job's true final state."""
    truth = job.truth
    final = (answer for answer in reversed(job.answers) if answer.true and answer.state == truth.state)
    return next(final, None) if is_over(truth) else None
