"""Waiting for a job that a failed submission never made."""

from collections.abc import Iterator

from fakeslurm.audit.history import History, is_over
from fakeslurm.audit.kinds import Finding, found
from fakeslurm.audit.wording import count, first_lines, span, tell_call
from fakeslurm.journal.records import Called

PHANTOM_POLLS = 3  # that name a job which never was
# A client may look for its job's tag after any failure, but not for this long after a plain refusal.
LONGEST_SEARCH = 600.0
LONGEST_SEARCH_POLLS = 10


def phantom_jobs(history: History) -> Iterator[Finding]:
    calls = history.own_calls
    last = next((call for call in reversed(calls) if call.purpose == "submit"), None)
    if not last or last.submitted or not last.status or last.unsupported or history.header.simulated:
        return
    polls = [call for call in calls if call.id > last.id and call.purpose in ("queue", "accounting")]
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


def _names_no_job(history: History, call: Called) -> bool:
    if call.asked:
        return not any(map(history.find, call.asked))
    # An id that is empty or no number is refused before any daemon is asked. So is sacct without accounting.
    was_refused = bool(call.status) and not (call.controller_rpcs or call.database_rpcs or call.unsupported)
    return was_refused and (call.purpose == "queue" or history.terms.cluster.accounting)


def _long_search(history: History, refused: Called, polls: list[Called]) -> list[Called]:
    """The answered polls from the time when the client had no other job to wait for."""
    jobs = history.jobs.values()
    if not all(is_over(job.truth) and (job.outcome_shown or job.cancelled) for job in jobs):
        return []
    idle_from = max([refused.ended, *(job.noticed or job.truth.time for job in jobs)])
    idle = [call for call in polls if call.time >= idle_from and not call.failure]
    is_long = len(idle) > LONGEST_SEARCH_POLLS and idle[-1].time - idle[0].time > LONGEST_SEARCH
    return idle if is_long else []
