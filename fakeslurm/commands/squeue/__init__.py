"""squeue: the controller's jobs, or their steps."""

from functools import partial

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.job_listing import journal_states
from fakeslurm.commands.layout import render
from fakeslurm.commands.squeue.formats import compile_layout
from fakeslurm.commands.squeue.job_fields import JOB_FIELDS
from fakeslurm.commands.squeue.options import OPTIONS, Query, read_query
from fakeslurm.commands.squeue.ordering import DEFAULT_JOB_ORDER, DEFAULT_STEP_ORDER, sort_jobs, sort_steps
from fakeslurm.commands.squeue.selection import by_task, select_jobs, select_steps
from fakeslurm.commands.squeue.step_fields import STEP_FIELDS
from fakeslurm.commands.squeue.view import View
from fakeslurm.commands.viewing import repeat_listing
from fakeslurm.rpc.load_jobs import LoadedJobs, LoadJob, LoadJobs, LoadJobStates
from fakeslurm.rpc.load_steps import LoadSteps
from fakeslurm.rpc.request import Request
from fakeslurm.rpc.waiting import Run
from fakeslurm.site import policy
from fakeslurm.vocabulary.errors import Unreachable
from fakeslurm.vocabulary.refusals import Refusal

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
    listing, failure = _list_jobs, "slurm_load_jobs error"
    if "steps" in given:
        listing, failure = _list_steps, "slurm_get_job_steps error"
    elif "only-job-state" in given:
        failure = "squeue: error: slurm_load_job_state: Unable to query jobs state"
    return (yield from repeat_listing(call, given, query.iterate, failure, lambda: listing(call, query)))


def _request(query: Query) -> Request[LoadedJobs]:
    ids, finished = tuple(query.jobs or ()), query.states is not None
    if "only-job-state" in query.given:
        return LoadJobStates(ids, finished=finished or bool(query.serialization))
    if len(ids) == 1:
        return LoadJob(ids[0], with_partitions=True)
    hidden_too = bool(ids) or "all" in query.given or "partitions" in query.given
    states = None if query.serialization else query.chosen_states
    return LoadJobs(ids, finished=finished, states=states, with_partitions=True, hidden_too=hidden_too)


def _list_jobs(call: Invocation, query: Query) -> Run[None]:
    given = query.given
    try:
        loaded = yield from call.send(_request(query))
    except Unreachable as error:
        raise (Refusal.UNSPECIFIED.unreachable() if "only-job-state" in given else error) from None
    if query.serialization:
        from fakeslurm.commands.squeue.documents import print_jobs

        return print_jobs(call, query, query.serialization, loaded)
    if "only-job-state" not in given and policy.is_private(call.site, call.caller.uid, "partitions"):
        call.err(f"slurm_load_partitions: {Refusal.ACCESS_DENIED.reason}")
    view = View(call, given)
    layout = compile_layout(call, query, JOB_FIELDS)
    jobs = loaded.select(partial(select_jobs, view, query))
    try:
        jobs = sort_jobs(view, jobs, given.get("sort", DEFAULT_JOB_ORDER))
    except Exit:  # Slurm has printed the header by then
        call.stdout.append(render(layout, view, [], header="noheader" not in given))
        raise
    rows = list(by_task(view, jobs)) if "array" in given else jobs
    journal_states(call, rows)
    call.stdout.append(render(layout, view, rows, header="noheader" not in given))


def _list_steps(call: Invocation, query: Query) -> Run[None]:
    steps = yield from call.send(LoadSteps(tuple(query.jobs or ())))
    if not query.serialization:  # a document has them all, whatever the filters
        steps = select_steps(call, query, steps)
    journal_states(call, dict.fromkeys(step.job for step in steps))
    if query.serialization:
        from fakeslurm.commands.squeue.documents import print_steps

        return print_steps(call, query, query.serialization, steps)
    view = View(call, query.given)
    layout = compile_layout(call, query, STEP_FIELDS)
    steps = sort_steps(view, steps, query.given.get("sort", DEFAULT_STEP_ORDER))
    call.stdout.append(render(layout, view, steps, header="noheader" not in query.given))
