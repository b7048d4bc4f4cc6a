"""Signalling and cancelling jobs. A job that the controller refuses is no error: it is listed in `status`."""

import signal
from typing import Any

from fakeslurm.documents import shapes
from fakeslurm.documents.shapes import Json
from fakeslurm.releases import changes
from fakeslurm.rest.call import Abandoned, RestCall
from fakeslurm.rest.handlers.common import named_job, read
from fakeslurm.rest.problems import Problem
from fakeslurm.rest.reading import JOINED, TEXT, Form, Kind, Unreadable, refuse, type_name
from fakeslurm.rest.replies import Signalled
from fakeslurm.rest.slurm_values import JOB_STATES, SIGNAL, SIGNAL_FLAGS, USER, hosts_in, job_text
from fakeslurm.rpc.signal_jobs import JobFilter, Signal, SignalJobs
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.integers import leading_integer
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.refusals import Refusal

MAX_TASK_RANGES = 100  # each is spelt out, while every other caller waits

_FAILURE, _SOURCE = "Signal request failed", "slurm_kill_jobs()"


def _job_names(call: RestCall, value: Json, at: str) -> list[str]:
    if not isinstance(value, list):
        reworded = call.release.has(changes.REST_MESSAGES_REWORDED)
        source = f"{'' if reworded else f'_v{call.api.number}'}_parse_KILL_JOBS_MSG_JOBS_ARRAY"
        refuse(call, Problem.CONVERSION, f"Unexpected type {type_name(value)} when expecting a list", source)
    return [TEXT.read(call, each, at) or "" for each in value]


SIGNAL_QUERY = Form("OPENAPI_JOB_INFO_DELETE_QUERY", {"signal": SIGNAL, "flags": SIGNAL_FLAGS})
SIGNAL_ORDER = Form(
    "KILL_JOBS_MSG",
    {
        "account": TEXT,
        "flags": SIGNAL_FLAGS,
        "job_name": TEXT,
        "jobs": Kind(_job_names, shapes.TEXTS, list),
        "partition": TEXT,
        "qos": TEXT,
        "reservation": TEXT,
        "signal": SIGNAL,
        "job_state": JOB_STATES,
        "user_id": USER,
        "user_name": TEXT,
        "wckey": TEXT,
        "nodes": JOINED,
    },
)


def signal_job(call: RestCall) -> Run[list[Signalled]]:
    job = named_job(call)
    return (yield from _signal(call, [job_text(job)], None, read(call, SIGNAL_QUERY, "_handle_job_delete")))


def signal_jobs(call: RestCall) -> Run[list[Signalled]]:
    try:
        order = SIGNAL_ORDER.read(call, call.values)
    except Unreadable:
        raise Abandoned from None
    jobs, wanted = order.get("jobs", []), _filter(call, order)
    if not jobs and not wanted:
        call.fail(Problem.NOTHING_TO_SIGNAL, _FAILURE, _SOURCE)
    if not all(leading_integer(job)[0] or job.startswith("s") for job in jobs):
        call.fail(Problem.JOB_ID_ZERO, _FAILURE, _SOURCE)
    if sum("-" in job for job in jobs) > MAX_TASK_RANGES:
        raise NotModelled(f"a signal to more than {MAX_TASK_RANGES} ranges of tasks at once")
    return (yield from _signal(call, jobs, wanted, order))


def _filter(call: RestCall, order: dict[str, Any]) -> JobFilter | None:
    uid = order.get("user_id")
    if (name := order.get("user_name")) and (uid := call.invocation.users.find_user(name)) is None:
        call.fail(Refusal.UNSPECIFIED, f"Unable to resolve {name} to numeric user id", "uid_from_string()")
    wanted = JobFilter(
        **{key: order.get(key) or None for key in ("account", "partition", "qos", "reservation", "wckey")},
        name=order.get("job_name") or None,
        nodes=frozenset(hosts_in(call, order["nodes"])) if order.get("nodes") else None,
        state=order["job_state"][-1] if order.get("job_state") else None,
        uid=uid,
    )
    return None if wanted == JobFilter() else wanted


def _signal(
    call: RestCall, jobs: list[str], wanted: JobFilter | None, order: dict[str, Any]
) -> Run[list[Signalled]]:
    flags = order.get("flags", ())
    sent = Signal(order.get("signal", signal.SIGKILL), batch="BATCH_JOB" in flags, full="FULL_JOB" in flags)
    request = SignalJobs(tuple(jobs), wanted, sent)
    refused = dict((yield from call.ask(request, _FAILURE, _SOURCE, silence=Problem.NOT_PERMITTED)))
    listed = [*refused]
    if "VERBOSE" in flags:
        listed += (
            job for job in (call.invocation.record.cancelled if wanted else jobs) if job not in refused
        )
    outcomes = [(job, refused.get(job, Problem.NONE)) for job in listed]
    return [
        Signalled(job, None if outcome.errno == Refusal.JOB_ID.errno else leading_integer(job)[0], outcome)
        for job, outcome in outcomes
    ]
