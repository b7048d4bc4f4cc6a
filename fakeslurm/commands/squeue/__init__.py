"""squeue: the controller's jobs, or their steps."""

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.layout import render
from fakeslurm.commands.listing import fetch_jobs, in_lookup_order, in_table_order, unless_hidden
from fakeslurm.commands.squeue.formats import compile_layout
from fakeslurm.commands.squeue.job_fields import JOB_FIELDS
from fakeslurm.commands.squeue.options import OPTIONS, Query, read_query
from fakeslurm.commands.squeue.ordering import DEFAULT_JOB_ORDER, DEFAULT_STEP_ORDER, sort_jobs, sort_steps
from fakeslurm.commands.squeue.selection import by_task, select_jobs, select_steps
from fakeslurm.commands.squeue.step_fields import STEP_FIELDS
from fakeslurm.commands.squeue.view import View
from fakeslurm.commands.viewing import repeat_listing
from fakeslurm.model.records.jobs import Job
from fakeslurm.rpc.waiting import Run

TABLES = {
    "Options": OPTIONS,
    "Format letters": JOB_FIELDS.letters,
    "Fields": JOB_FIELDS.names,
    "Format letters for steps": STEP_FIELDS.letters,
    "Fields for steps": STEP_FIELDS.names,
}


def main(call: Invocation) -> Run[int]:
    query = read_query(call)
    given = query.given
    call.record.asked = [
        str(each.job_id) if each.task_id is None else f"{each.job_id}_{each.task_id}"
        for each in query.jobs or ()
    ]
    listing, failure = _list_jobs, "slurm_load_jobs error"
    if "steps" in given:
        listing, failure = _list_steps, "slurm_get_job_steps error"
    return (yield from repeat_listing(call, given, query.iterate, failure, lambda: listing(call, query)))


def _view(call: Invocation, query: Query) -> View:
    return View(
        call, convert="noconvert" not in query.given, expand_patterns="expand-patterns" in query.given
    )


def _list_jobs(call: Invocation, query: Query) -> Run[None]:
    given = query.given
    ids = [each.job_id for each in query.jobs or ()]
    only_states = "only-job-state" in given
    records = yield from fetch_jobs(call, ids, finished=query.states is not None, lenient=only_states)
    call.record.controller_rpcs += not only_states  # for the partitions; the listing is right even without
    view = _view(call, query)
    layout = compile_layout(call, query, JOB_FIELDS)
    if len(ids) == 1 and not only_states:
        records = in_lookup_order(records)
    else:
        records = in_table_order(sorted(records, key=lambda job: job.id) if ids else records)
    jobs = unless_hidden(call, select_jobs(view, query, records))
    try:
        jobs = sort_jobs(view, jobs, given.get("sort", DEFAULT_JOB_ORDER))
    except Exit:  # Slurm has printed the header by then
        call.stdout.append(render(layout, view, [], header="noheader" not in given))
        raise
    rows = list(by_task(view, jobs)) if "array" in given else jobs
    if call.gateway.is_journalled:
        _journal(call, rows)
    call.stdout.append(render(layout, view, rows, header="noheader" not in given))


def _list_steps(call: Invocation, query: Query) -> Run[None]:
    unfinished = call.cluster.controller.unfinished
    records = yield from call.ask(("REQUEST_JOB_STEP_INFO",), lambda: list(unfinished.values()))
    view = _view(call, query)
    layout = compile_layout(call, query, STEP_FIELDS)
    rows = select_steps(call, query, in_table_order(records))
    rows = sort_steps(view, rows, query.given.get("sort", DEFAULT_STEP_ORDER))
    if call.gateway.is_journalled:
        _journal(call, list(dict.fromkeys(row.job for row in rows)))
    call.stdout.append(render(layout, view, rows, header="noheader" not in query.given))


def _journal(call: Invocation, jobs: list[Job]) -> None:
    for job in jobs:
        if not job.background:
            call.said(job.shown_state, job.labels())
