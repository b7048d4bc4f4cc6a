"""Submitting a batch job, trying one out, and waiting for its end."""

import re
from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from msgspec.structs import replace

from fakeslurm.journal.records import Purpose
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import admission, het_jobs
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import node_list
from fakeslurm.model.scheduling.sizing import requested_gpus
from fakeslurm.releases import changes
from fakeslurm.rpc.request import Context, Reply, Request
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State

_BINDING = r"gres/[^:+]+:(?:verbose|(?:verbose,)?(?:closest|none|(?:single|per_task|map\w*|mask\w*):[^+]+))"
_BINDINGS = re.compile(rf"{_BINDING}(?:\+{_BINDING})*", re.IGNORECASE)


class JobEnd(NamedTuple):
    labels: list[str]
    state: State
    status: int  # a wait status


class SubmittedJob:
    """A new job's id. It also follows the job, so that a caller who waits need not sleep past the end."""

    __slots__ = ("_job", "_seen", "id", "names_cluster")

    def __init__(self, job: Job, *, names_cluster: bool) -> None:
        self.id = job.id
        self.names_cluster = names_cluster  # a fault has the answer read as if --clusters had been given
        self._job = job
        self._seen: dict[int, Job] = {}  # an array's tasks can be purged before the last one ends

    def unfinished_id(self) -> int | None:
        """The id of the job, or of one of its tasks, that is yet to end for good."""
        return next((each.id for each in reversed(self._records()) if not each.finished), None)

    def ends(self) -> list[JobEnd]:
        return [JobEnd(each.labels(), each.state, each.shown_status) for each in self._records()]

    def _records(self) -> list[Job]:
        job = self._job
        self._seen.update((each.id, each) for each in (job.array.records() if job.array else [job]))
        return list(self._seen.values())


class JobSubmission(Request[Reply], frozen=True):
    purpose: ClassVar[Purpose] = "submit"
    outlives_timeout: ClassVar[bool] = True

    job: JobRequest
    followers: tuple[JobRequest, ...] = ()  # the further components of a heterogeneous job

    @property
    def messages(self) -> tuple[str, ...]:
        return ("REQUEST_SUBMIT_BATCH_HET_JOB" if self.followers else "REQUEST_SUBMIT_BATCH_JOB",)

    def fingerprinted(self) -> JobRequest:
        return self.job

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return (self.job.name,)


class SubmitJob(JobSubmission[SubmittedJob], frozen=True):
    def serve(self, context: Context) -> SubmittedJob:
        return SubmittedJob(
            queue_job(context, self.job, *self.followers), names_cluster=context.exchange.names_cluster
        )


def queue_job(context: Context, *components: JobRequest) -> Job:
    cluster = context.cluster
    requests = [_as_received(cluster, request) for request in components]
    job = het_jobs.submit(cluster, requests) if requests[1:] else admission.submit(cluster, requests[0])
    context.record.submitted = str(job.id)
    return job


def _as_received(cluster: SimulatedCluster, request: JobRequest) -> JobRequest:
    if request.details.expedited_requeue:  # which the site has not switched on
        raise Refusal.NOT_SUPPORTED.error()
    binding = cluster.site.release.has(changes.TRES_OPTIONS) and request.tres.binding
    if binding and not _BINDINGS.fullmatch(binding):
        raise Refusal.TRES.error()
    if request.cpus_per_gpu and cluster.site.release.has(changes.CPUS_PER_GPU_COUNTED):
        return replace(request, min_total_cpus=request.cpus_per_gpu * requested_gpus(request))
    return request


class StartEstimate(NamedTuple):
    job_id: int
    start: float
    cpus: int
    nodes: str  # a host list
    partition: str


class TestJob(Request[StartEstimate], frozen=True):
    """When and where a job would start. It uses up an id, and queues nothing."""

    purpose: ClassVar[Purpose] = "test"

    job: JobRequest

    @property
    def messages(self) -> tuple[str, ...]:
        return ("REQUEST_FED_INFO", "REQUEST_JOB_WILL_RUN")

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return (self.job.name,)

    def serve(self, context: Context) -> StartEstimate:
        cluster = context.cluster
        job_id, partition, (start, shares) = admission.try_out(cluster, _as_received(cluster, self.job))
        return StartEstimate(job_id, start, sum(share.cpus for share in shares), node_list(shares), partition)


class PollJob(Request[bool], frozen=True):
    """Whether a job, with all its tasks, has ended for good. One that is purged has."""

    message: ClassVar[str] = "REQUEST_JOB_INFO_SINGLE"
    purpose: ClassVar[Purpose] = "queue"

    job_id: int
    name: str  # which the controller forgets when it purges the job

    @property
    def is_repeat(self) -> bool:
        return True

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return (self.name,)

    def serve(self, context: Context) -> bool:
        return all(job.finished for job in context.cluster.controller.find(self.job_id))
