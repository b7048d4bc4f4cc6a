"""What the site's way of allocating CPUs adds to a request, or refuses in it."""

from msgspec.structs import replace

from fakeslurm.site.description import Site
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal


def adapted(site: Site, request: JobRequest) -> JobRequest:
    if site.allocation_unit == "node" and (
        request.gres_per_job or request.gres_per_socket or request.gres_per_task
    ):
        raise Refusal.GRES_UNSUPPORTED.error()
    has_chosen = request.ntasks_per_core or request.exclusive or request.details.wants_all_threads
    return replace(request, ntasks_per_core=1) if site.one_task_per_core and not has_chosen else request
