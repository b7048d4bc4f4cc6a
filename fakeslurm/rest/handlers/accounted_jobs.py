"""Reading jobs from accounting."""

from typing import Any

from fakeslurm.commands.sacct.arguments import settle_window
from fakeslurm.documents.api_changes import V44
from fakeslurm.documents.envelope import Listing
from fakeslurm.rest import api_changes as changes
from fakeslurm.rest.call import RestCall
from fakeslurm.rest.handlers.common import named_job, read_strictly
from fakeslurm.rest.handlers.database import ask_database, function_called, warn_if_none
from fakeslurm.rest.reading import COUNT32, NAMES, SWITCH, TEXT, Form, Key, each_of
from fakeslurm.rest.slurm_values import GROUP, JOB_ID, JOB_STATES, MOMENT, USER, hosts_in
from fakeslurm.rpc.accounted_line import AccountedLine, Reading
from fakeslurm.rpc.accounting_query import AccountingQuery, Choice, Measure, Selector
from fakeslurm.rpc.database import OpenDatabase
from fakeslurm.rpc.get_accounted_jobs import GetAccountedJobs
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.refusals import Refusal

_OLD_BOUND = Key(COUNT32, until=changes.FEWER_ACCOUNTING_FILTERS)
_FLAGS = {
    "scheduled_on_submit": "SchedSubmit",
    "scheduled_by_main": "SchedMain",
    "scheduled_by_backfill": "SchedBackfill",
    "job_started": "StartReceived",
}
JOBS_CONDITION = Form(
    "JOB_CONDITION",
    {
        **dict.fromkeys(("account", "association", "cluster", "constraints"), NAMES),
        **dict.fromkeys(("cpus_max", "cpus_min"), _OLD_BOUND),
        **dict.fromkeys(("scheduler_unset", *_FLAGS), SWITCH),
        "job_altered": Key(SWITCH, since=V44),
        "exit_code": COUNT32,  # which Slurm passes over
        **dict.fromkeys(("show_duplicates", "skip_steps", "disable_truncate_usage_time"), SWITCH),
        **dict.fromkeys(("whole_hetjob", "disable_whole_hetjob", "disable_wait_for_result"), SWITCH),
        **dict.fromkeys(("usage_time_as_submit_time", "show_batch_script", "show_job_environment"), SWITCH),
        "format": Key(NAMES, until=changes.FORMAT_AND_POWER_FLAGS_REMOVED),
        "groups": each_of(GROUP),
        "job_name": NAMES,
        **dict.fromkeys(("nodes_max", "nodes_min"), _OLD_BOUND),
        **dict.fromkeys(("partition", "qos", "reason", "reservation", "reservation_id"), NAMES),
        "state": each_of(JOB_STATES),
        "step": each_of(JOB_ID),
        **dict.fromkeys(("timelimit_max", "timelimit_min"), _OLD_BOUND),
        "end_time": MOMENT,
        "start_time": MOMENT,
        "submit_time": Key(MOMENT, until=changes.FEWER_ACCOUNTING_FILTERS),
        "node": TEXT,
        "users": each_of(USER),
        "wckey": NAMES,
    },
)
_NOT_MODELLED = (
    "job_altered", "reservation", "reservation_id", "scheduler_unset", "show_batch_script",
    "show_job_environment", "submit_time", "usage_time_as_submit_time",
)  # fmt: skip
_NAMED_CHOICES: tuple[Choice, ...] = ("account", "partition", "reason", "wckey")
_MEASURES: dict[Measure, str] = {"cpus": "cpus", "nodes": "nodes", "time_limit": "timelimit"}


def get_accounted_job(call: RestCall) -> Run[Listing[AccountedLine]]:
    return (
        yield from _fetch(call, _query(call, {"step": [named_job(call, "query parameters")]}), truncate=False)
    )


def list_accounted_jobs(call: RestCall) -> Run[Listing[AccountedLine]]:
    given = read_strictly(call, JOBS_CONDITION, "op_handler_jobs", "query parameters")
    for key in _NOT_MODELLED:
        if given.get(key):
            raise NotModelled(f"`{key}` in a query for accounted jobs")
    query = _query(call, given)
    if "qos" in given:
        query.one_of = {**query.one_of, "qos": (yield from _qos_names(call, given["qos"]))}
    truncate = not given.get("disable_truncate_usage_time")
    return (yield from _fetch(call, query, steps=not given.get("skip_steps"), truncate=truncate))


def _query(call: RestCall, given: dict[str, Any]) -> AccountingQuery:
    def lower(key: str) -> set[str] | None:
        return {name.lower() for name in given[key]} if key in given else None

    selectors: dict[int, list[Selector]] = {}
    for each in given.get("step", ()):
        selectors.setdefault(each.job, []).append(each)
    one_of: dict[Choice, Any] = {choice: lower(choice) for choice in _NAMED_CHOICES}
    one_of |= {"uid": given.get("users"), "gid": given.get("groups")}
    one_of["association"] = [
        int(id) if id.isdecimal() and len(id) < 19 else id for id in given.get("association", ())
    ]
    query = AccountingQuery(
        selectors=selectors,
        has_sluids=any(each.is_sluid for each in given.get("step", ())),
        names=lower("job_name"),
        nodes=set(hosts_in(call, given["node"])) if given.get("node") else None,
        clusters=lower("cluster"),
        flags=[flag for key, flag in _FLAGS.items() if given.get(key)] or None,
        constraints=sorted(lower("constraints") or ()),
        one_of={choice: wanted for choice, wanted in one_of.items() if wanted},
        between={
            measure: (least, given.get(f"{key}_max") or least)
            for measure, key in _MEASURES.items()
            if (least := given.get(f"{key}_min"))
        },
        states=[words[-1] if words else "PENDING" for words in given.get("state", ())],
        start=given.get("start_time", 0),
        end=given.get("end_time", 0),
        duplicates=given.get("show_duplicates", False),
    )
    settle_window(query, int(call.now), call.invocation.zone)
    return query


def _qos_names(call: RestCall, ids: list[str]) -> Run[list[str]]:
    """Slurm puts the words into its SQL as they are, so a name in place of an id is an error."""
    records = (yield from ask_database(call, OpenDatabase())).records
    if not all(map(str.isdecimal, ids)):
        call.fail(
            Refusal.UNSPECIFIED, f"{function_called(call, 'jobs').removesuffix('()')} failed", "_dump_jobs"
        )
    return [qos.name for qos in records.qos.values() if str(qos.id) in ids]


def _fetch(
    call: RestCall, query: AccountingQuery, *, steps: bool = True, truncate: bool
) -> Run[Listing[AccountedLine]]:
    jobs = yield from ask_database(call, GetAccountedJobs(query))
    reading = Reading(query, call.release, call.now, steps=steps, truncate=truncate)
    lines = [AccountedLine(reading, job) for job in jobs]
    # With duplicates a job has several lines, and its last says where it stands.
    states = {label: line.state for line in lines if not line.job.is_background for label in line.job.labels}
    for label, state in states.items():
        call.invocation.said(state, [label])
    return Listing(warn_if_none(call, lines, "jobs", "_dump_jobs"))
