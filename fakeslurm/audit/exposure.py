"""Whether a run tested anything: a scenario's trouble counts only if it changed what this client saw."""

from collections.abc import Iterator

from fakeslurm.audit.calls import Call
from fakeslurm.audit.history import (
    DEADLY_FAULTS,
    WAITING_FAULTS,
    FaultHistory,
    History,
    JobHistory,
    is_over,
    is_query,
)
from fakeslurm.audit.misleading import Queries
from fakeslurm.audit.terms import seconds
from fakeslurm.journal.fault_defaults import DATABASE_COMMANDS, LATENESS
from fakeslurm.journal.records import POLLING, Exited
from fakeslurm.site.description import DEFAULT_SITE

_NEVER_ASKED = "the client never asked sacct about a job while its row was late"
_WHY_UNSEEN = {
    "accounting-lag": _NEVER_ASKED,
    "stale-id": _NEVER_ASKED,
    "accounting-outage": "sacct had no row to leave out",
    "squeue-gap": "squeue had no live job to leave out",
    "submit-noise": "the noise came with no job id",
    "odd-state": "no answer showed the odd state",
    "slow-completing": "the client neither saw a job COMPLETING nor waited for one",
    "late-output": "the client did not wait for a job's output",
    "late-files": "the client did not wait for a file that a job's script names",
}
_WHY_UNFIRED = {
    "client-interrupt": "no job ran long enough, or there was no command under test to signal",
    "late-files": "no job made a new file that its script names",
    "rate-limit": "the client never went over the limit",
}
_USUAL_COMMANDS: dict[str, list[str]] = {
    "accounting-outage": [*DATABASE_COMMANDS],
    "hidden-accounts": ["sacctmgr"],
    "lost-reply": ["sbatch"],
    "port-exhaustion": [*DATABASE_COMMANDS],
    "squeue-gap": ["squeue"],
    "submit-refusal": ["sbatch"],
}
_LONG_STALL = 30.0


def why_untested(history: History) -> str | None:
    """The reason for the verdict `inconclusive`, as a sentence; None if the run can pass."""
    if not history.exit:
        return "The journal does not say how the client ended: the run was killed, or is still going."
    if not history.closed and not all(is_over(job.truth) or job.cancelled for job in history.jobs.values()):
        return "The journal stops before it says what became of the jobs that the client left."
    if not history.calls:
        return "The client never called Slurm."
    if query := _unresolved_query(history, history.exit.time):
        return (
            f"The client left right after a failed or misleading {query.command}, but its job was over by"
            " then, so taking that for the job's end would have done no harm. Use longer jobs."
        )
    reasons = [*(_fault_reasons(history) if history.faults else _setting_reasons(history))]
    if not reasons or None in reasons:
        return None
    text = "; ".join(dict.fromkeys(filter(None, reasons)))
    return f"{text[0].upper()}{text[1:]}."


def why_unfair(history: History) -> str | None:
    """Why it proves nothing that the client failed or hung: the scenario left it no way to succeed."""
    if not history.exit or history.exit.status == 0:
        return None
    return _why_never_admitted(history) or _why_stalled(history, history.exit)


def _why_never_admitted(history: History) -> str | None:
    limit = history.terms.cluster.max_submit_jobs
    last = next((call for call in reversed(history.own_calls) if call.fingerprint and call.status), None)
    if not limit or not last or last.submitted or last.failure or history.causes(last):
        return None
    for job in history.jobs.values():
        if not is_over(job.truth_at(last.time)):
            return None
    return f"The client's submission was refused with no job in the queue, as an array of over {limit:,} is."


def _why_stalled(history: History, end: Exited) -> str | None:
    if any(call.purpose in POLLING for call in history.own_calls):
        return None
    waiting = [fault for fault in history.faults.values() if fault.terms.min_calls]
    if not waiting or any(fault.kind in WAITING_FAULTS for fault in waiting):
        return None
    if not any(_stood_still(job, end.time) >= _LONG_STALL for job in history.jobs.values()):
        return None
    return f"The client never polls, and gave up while the fault {waiting[0].kind} waited for it to."


def _stood_still(job: JobHistory, exited: float) -> float:
    """For how long before its client gave it up, which a tidy client does by cancelling it."""
    live = [change for change in job.changes if change.time <= exited and not is_over(change)]
    last = job.truth_at(exited)
    if not live or (is_over(last) and not job.cancelled):
        return 0
    return (last.time if is_over(last) else exited) - live[-1].time


def _unresolved_query(history: History, exited: float) -> Call | None:
    """A failure can take seconds, so whether the job outlasts it is luck, and no merit of the client's."""
    if history.header.simulated or not history.faults or "leaked-job" in history.header.allow:
        return None
    queries = Queries(history)
    unseen = (job for job in history.jobs.values() if job.noticed is None and not job.cancelled)
    parting = filter(None, (queries.parting(job, exited) for job in unseen))
    return next((query for query in parting if query.purpose == "queue"), None)


def _fault_reasons(history: History) -> Iterator[str | None]:
    """None for a fault that the client met. Beside one that ends jobs, the others are only trimmings.

    But a script that merely fails is there to give the other faults something to hide.
    """
    faults = [*history.faults.values()]
    deadly = [fault for fault in faults if fault.kind in DEADLY_FAULTS]
    others = [fault for fault in faults if fault.kind not in DEADLY_FAULTS]
    reasons = [_why_unmet(history, fault) for fault in deadly or others]
    if others and None in reasons and deadly and all(fault.kind == "job-exit" for fault in deadly):
        reasons = [_why_unmet(history, fault) for fault in others]
    yield from reasons


def _why_unmet(history: History, fault: FaultHistory) -> str | None:
    if not fault.firings:
        return f"the fault {fault.kind} never fired, as {_why_unfired(history, fault)}"
    if _was_seen(history, fault):
        return None
    return _WHY_UNSEEN.get(fault.kind, f"the fault {fault.kind} struck only after the client's exit")


def _why_unfired(history: History, fault: FaultHistory) -> str:
    commands = fault.terms.commands or _USUAL_COMMANDS.get(fault.kind)
    if commands and not any(call.command in commands or call.endpoint for call in history.calls):
        return f"the client never called {' or '.join(commands)}"
    if fault.kind in DEADLY_FAULTS:
        return "no job met its triggers" if history.jobs else "the client ran no job"
    return _WHY_UNFIRED.get(fault.kind, "the client never did what sets it off")


def _was_seen(history: History, fault: FaultHistory) -> bool:
    assert history.exit
    firings = [firing for firing in fault.firings if firing.time <= history.exit.time]
    call_ids = {firing.call for firing in firings}
    calls = [call for call in history.calls if call.id in call_ids]
    jobs = [job for firing in firings for job in history.find(firing.job or "")]
    answers = (answer for job in jobs for answer in job.answers)
    match fault.kind:
        case "accounting-lag" | "stale-id":  # an older journal has only the answers
            return fault.shown or any(
                answer.first.purpose == "accounting" and not answer.true for answer in answers
            )
        case "squeue-gap":
            return any(call.hidden for call in calls)
        case "accounting-outage":
            return fault.terms.mode != "empty" or any(call.hidden for call in calls)
        case "submit-noise":
            return any(call.submitted for call in calls)
        case "odd-state":
            return any(answer.state == fault.terms.state for answer in answers)
        case "slow-completing":
            has_waited = any(job.submission and job.submission.said for job in jobs)
            return has_waited or any(answer.state == "COMPLETING" for answer in answers)
        case "late-output" | "late-files":
            return any(_could_have_read(history, fault, job) for job in jobs)
    return bool(firings)


def _could_have_read(history: History, fault: FaultHistory, job: JobHistory) -> bool:
    """Looking for a file leaves no trace, but a client that exits 0 before it appears does not need it.

    A simulated client is judged by what it reports, so there it is enough that the file was missing.
    """
    assert history.exit
    lateness = LATENESS if fault.terms.delay is None else seconds(fault.terms.delay)
    since = (fault.terms.min_calls and job.noticed) or job.truth.time
    appears = min(since + lateness / history.terms.cluster.speed, fault.healed)
    return history.header.simulated or appears <= history.exit.time


def _setting_reasons(history: History) -> Iterator[str | None]:
    """For a scenario without faults, whose trouble lies in how its cluster is set up."""
    cluster, calls = history.terms.cluster, history.calls
    if not cluster.accounting:
        met = any(call.purpose in ("accounting", "database", "config") for call in calls)
        yield None if met else "the client never called sacct, so it did not miss accounting"
    if cluster.max_submit_jobs is not None:
        met = any(call.fingerprint and not call.submitted and not call.failure for call in calls)
        yield None if met else f"the client never went over the limit of {cluster.max_submit_jobs:,} jobs"
    if seconds(cluster.min_job_age) < DEFAULT_SITE.min_job_age:
        met = history.asked_after_purge or any(call.purpose == "config" for call in calls)
        yield None if met else "the client never asked the controller about a job that it had purged"
    if history.terms.background.jobs:
        met = any(call.lookups or (is_query(call) and not call.asked) for call in calls)
        yield None if met else "the client never listed other users' jobs or looked up a name"
