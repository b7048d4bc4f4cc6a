"""Submitting and updating jobs."""

from typing import Any

from fakeslurm.releases import changes
from fakeslurm.rest.call import Abandoned, RestCall
from fakeslurm.rest.handlers.common import named_job, read
from fakeslurm.rest.job_fields import job_changes, job_request
from fakeslurm.rest.job_form import JOB, SUBMISSION
from fakeslurm.rest.problems import Problem
from fakeslurm.rest.reading import Unreadable
from fakeslurm.rest.slurm_values import job_text
from fakeslurm.rpc.job_actions import TaskOutcomes, UpdateJob
from fakeslurm.rpc.submit_unchecked_job import QueuedJob, SubmitUncheckedJob
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import NotModelled
from fakeslurm.vocabulary.refusals import Refusal

MAX_COMPONENTS = 128

_SUBMIT = "slurm_submit_batch_job()"


def submit_job(call: RestCall) -> Run[QueuedJob]:
    call.invocation.gateway.note_purpose("submit")
    try:
        given = SUBMISSION.read(call, call.values)
    except Unreadable:
        raise Abandoned from None  # with status 200, unless the value's kind gave an error
    components, script = _components_and_script(call, given)
    leader, *followers = (job_request(call, each, script) for each in components)
    is_het = "jobs" in given
    source = "slurm_submit_batch_het_job()" if is_het else _SUBMIT
    failure = f"{'HetJob' if is_het else 'Batch job'} submission failed"
    job = yield from call.ask(SubmitUncheckedJob(leader, tuple(followers)), failure, source)
    if job.caveat:
        kind = "HetJob" if is_het else "Job"
        call.warn(f"{kind} submission resulted in non-zero return code: {job.caveat.reason}", source)
        call.warn(job.caveat.reason, _SUBMIT)
    return job


def _components_and_script(call: RestCall, given: dict[str, Any]) -> tuple[list[dict[str, Any]], str]:
    if "jobs" not in given and not given.get("script") and "script" not in given.get("job", {}):
        call.fail(Problem.QUERY, 'Populated "script" field is required for job submission', "_job_post")
    if "job" in given and "jobs" in given:
        call.fail(Problem.QUERY, 'Specify only one "job" or "jobs" fields but never both', "_job_post")
    if "job" not in given and "jobs" not in given:
        word = "Specifying" if call.release.has(changes.REST_MESSAGES_REWORDED) else "Specifing"
        call.fail(
            Problem.QUERY, f'{word} either "job" or "jobs" fields are required to submit job', "_job_post"
        )
    components = given.get("jobs", [given.get("job")])
    if not components:
        call.fail(Problem.NONE, "Refusing HetJob submission without any components", "_job_post_het_submit")
    if len(components) > MAX_COMPONENTS:
        raise NotModelled(f"a heterogeneous job of more than {MAX_COMPONENTS} components")
    if not (script := given.get("script") or components[0].get("script")):
        call.fail(Refusal.NO_SCRIPT, "Batch job script empty or missing", "script")
    return components, script


def update_job(call: RestCall) -> Run[tuple[()]]:
    job, source = named_job(call), "_job_post_update"
    given = read(call, JOB, source, "job update request.")
    if job.task is not None:
        call.reject("Submit job update against Array Job's JobID instead of array task id.", source)
    failure, source = "Job update requested failed", "slurm_update_job2()"
    request = UpdateJob(job_text(job), job_changes(given))
    _require_success(
        call, (yield from call.ask(request, failure, source, silence=Refusal.UNSPECIFIED)), failure, source
    )
    return ()


def _require_success(call: RestCall, outcomes: TaskOutcomes, failure: str, source: str) -> None:
    """For an array, the refusal of some tasks goes untold if any other was changed."""
    if outcomes and None not in outcomes:
        reason = str(next(iter(outcomes)))
        refusal = next((each for each in Refusal if reason.startswith(each.reason)), Refusal.UNSPECIFIED)
        call.fail(refusal, failure, source)
