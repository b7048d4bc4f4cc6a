"""squeue: the controller's jobs, or their steps."""

from fakeslurm.commands.call import Call, Run, Wait
from fakeslurm.commands.layout import render
from fakeslurm.commands.listing import choose_cluster, in_table_order, load_jobs
from fakeslurm.commands.squeue.formats import compile_layout
from fakeslurm.commands.squeue.job_fields import JOB_FIELDS
from fakeslurm.commands.squeue.options import OPTIONS, Query, read_query
from fakeslurm.commands.squeue.ordering import DEFAULT_JOB_ORDER, DEFAULT_STEP_ORDER, sort_jobs, sort_steps
from fakeslurm.commands.squeue.selection import select_jobs, select_steps
from fakeslurm.commands.squeue.step_fields import STEP_FIELDS
from fakeslurm.commands.squeue.view import View
from fakeslurm.model.errors import SlurmError
from fakeslurm.model.jobs import Job
from fakeslurm.syntax.times import format_date_line

TABLES = {
    "Options": OPTIONS,
    "Format letters": JOB_FIELDS.letters,
    "Fields": JOB_FIELDS.names,
    "Format letters for steps": STEP_FIELDS.letters,
    "Fields for steps": STEP_FIELDS.names,
}


def main(call: Call) -> Run[int]:
    query = read_query(call)
    given = query.given
    call.record.asked = [
        str(each.job_id) if each.task_id is None else f"{each.job_id}_{each.task_id}"
        for each in query.jobs or ()
    ]
    if "clusters" in given:
        yield from choose_cluster(call, given["clusters"])
    while True:
        if "noheader" not in given:
            if query.iterate or query.verbosity or "long" in given:
                call.out(format_date_line(call.now, call.zone))
            if "clusters" in given:
                call.out(f"CLUSTER: {call.cluster.config.name}")
        view = View(call, convert="noconvert" not in given, expand_patterns="expand-patterns" in given)
        try:
            yield from (_list_steps if "steps" in given else _list_jobs)(view, query)
        except SlurmError as error:
            call.err(
                f"{'slurm_get_job_steps' if 'steps' in given else 'slurm_load_jobs'} error: {error.reason}"
            )
            if not query.iterate:
                return 1
        if not query.iterate:
            return 0
        call.out("")
        yield Wait(timeout=query.iterate)


def _list_jobs(view: View, query: Query) -> Run[None]:
    call = view.call
    ids = [each.job_id for each in query.jobs or ()]
    records = yield from load_jobs(call, ids, finished=query.states is not None)
    view.now = call.now
    layout = compile_layout(call, query, JOB_FIELDS)
    call.record.controller_rpcs += 1  # for the partitions; the listing is right even if it fails
    jobs = select_jobs(call, query, in_table_order(records))
    jobs = sort_jobs(view, jobs, query.given.get("sort", DEFAULT_JOB_ORDER))
    call.stdout.append(render(layout, view, jobs, header="noheader" not in query.given))
    if call.cluster.journal:
        _journal(call, jobs)


def _list_steps(view: View, query: Query) -> Run[None]:
    call = view.call
    unfinished = call.cluster.controller.unfinished
    records = yield from call.ask(("REQUEST_JOB_STEP_INFO",), lambda: list(unfinished.values()))
    view.now = call.now
    layout = compile_layout(call, query, STEP_FIELDS)
    rows = select_steps(call, query, in_table_order(records))
    rows = sort_steps(view, rows, query.given.get("sort", DEFAULT_STEP_ORDER))
    call.stdout.append(render(layout, view, rows, header="noheader" not in query.given))


def _journal(call: Call, jobs: list[Job]) -> None:
    for job in jobs:
        if not job.background:
            call.said(job.shown_state, job.labels())
