"""Reading the controller's jobs."""

from datetime import datetime

from fakeslurm.commands.job_listing import journal_states
from fakeslurm.documents.envelope import Listing
from fakeslurm.rest.call import RestCall
from fakeslurm.rest.handlers.common import is_up_to_date, listing_query, named_job, read, read_strictly
from fakeslurm.rest.reading import Form, each_of
from fakeslurm.rest.replies import NO_JOB_STATES
from fakeslurm.rest.slurm_values import JOB_ID
from fakeslurm.rpc.accounting_query import Selector
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.load_jobs import JobId, LoadedJobs, LoadJob, LoadJobs, LoadJobStates
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.refusals import Refusal

JOBS_QUERY = listing_query("OPENAPI_JOB_INFO_QUERY")
STATES_QUERY = Form("OPENAPI_JOB_STATE_QUERY", {"job_id": each_of(JOB_ID)})


def list_jobs(call: RestCall) -> Run[Listing[JobInfo]]:
    query = read_strictly(call, JOBS_QUERY, "op_handler_jobs")
    loaded = yield from call.ask(LoadJobs(), "Unable to query jobs", "slurm_load_jobs()")
    if is_up_to_date(call, query):
        since = datetime.fromtimestamp(query["update_time"], call.invocation.zone)
        call.warn(
            f"No job changes since update_time[{query['update_time']}]={since:%FT%T}", "op_handler_jobs"
        )
        return Listing()
    return _listing(call, loaded)


def get_job(call: RestCall) -> Run[Listing[JobInfo]]:
    job, source = named_job(call), "_handle_job_get"
    read(call, JOBS_QUERY, source)
    if job.task is not None:
        instead = "Showing all jobs in array instead."
        call.warn(f"Job array Ids are not currently supported for job searches. {instead}", source)
    if job.step is not None:
        call.warn("Job steps are not supported for job searches. Showing whole job instead.", source)
    failure = f"Unable to query JobId={call.subject.strip()}"
    loaded = yield from call.ask(LoadJob(_whole(job)), failure, source, silence=Refusal.UNSPECIFIED)
    return _listing(call, loaded)


def list_job_states(call: RestCall) -> Run[Listing[JobInfo]]:
    query = read(call, STATES_QUERY, "op_handler_job_states", "query")
    request = LoadJobStates(tuple(map(_whole, query.get("job_id", ()))))
    call.failure_document = NO_JOB_STATES
    failure, source = "Unable to query job states", "slurm_load_job_state()"
    return _listing(call, (yield from call.ask(request, failure, source, silence=Refusal.UNSPECIFIED)))


def _whole(job: Selector) -> JobId:
    return JobId(0, sluid=job.job) if job.is_sluid else JobId(job.job + (job.component or 0))


def _listing(call: RestCall, loaded: LoadedJobs) -> Listing[JobInfo]:
    jobs = loaded.select()
    journal_states(call.invocation, jobs)
    return Listing(jobs, call.now)
