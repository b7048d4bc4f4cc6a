"""Reading the controller's jobs."""

from collections.abc import Callable, Container, Iterable
from operator import attrgetter, itemgetter
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from fakeslurm.journal.records import Purpose
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.rpc.job_info import JobInfo, describe
from fakeslurm.rpc.job_sizes import JobSizes
from fakeslurm.rpc.request import Context, Request
from fakeslurm.rpc.resource_text import NULL
from fakeslurm.rpc.visibility import hidden_partitions, visible_jobs
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal

_NO_REQUEST = JobRequest(
    name=NULL, uid=0, gid=0, account=NULL, qos=NULL, min_nodes=0, memory_per_node=0, work_dir=NULL
)


class JobId(Struct, frozen=True, gc=False):
    """A job with its followers, an array, or one task. The answer for a task has all its array's records."""

    job_id: int
    task_id: int | None = None
    sluid: int | None = None  # in place of both

    def records(self, cluster: SimulatedCluster) -> list[Job]:
        if self.sluid is not None:
            return [job for job in cluster.controller.jobs.values() if job.sluid(cluster.site) == self.sluid]
        found = cluster.controller.find(self.job_id)
        if found and found[0].components:
            found += (each for each in found[0].followers if cluster.controller.jobs.get(each.id) is each)
        return found

    def labels(self, cluster: SimulatedCluster) -> list[str]:
        if self.sluid is not None:
            return [job.label for job in self.records(cluster)]
        return [str(self.job_id) if self.task_id is None else f"{self.job_id}_{self.task_id}"]


class LoadedJobs:
    """The records of one answer, in the order in which Slurm sends them."""

    __slots__ = ("_context", "_jobs")

    def __init__(self, jobs: list[JobInfo], context: Context) -> None:
        self._jobs = jobs
        self._context = context

    def select(self, choose: Callable[[list[JobInfo]], list[JobInfo]] = list) -> list[JobInfo]:
        """All of them, or those that the front end's filters leave.

        A fault may have taken the live jobs out. The journal gets only those that the caller would have seen.
        """
        jobs = choose(self._jobs)
        if not self._context.exchange.blind:
            return jobs
        hidden = (job for job in jobs if not job.is_finished and not job.is_background)
        self._context.record.hidden += (label for job in hidden for label in job.labels)
        return [job for job in jobs if job.is_finished or job.is_background]


class LoadJobs(Request[LoadedJobs], frozen=True):
    """Slurm sends its whole table. The first four fields only spare what the caller would drop."""

    purpose: ClassVar[Purpose] = "queue"

    ids: tuple[JobId, ...] = ()
    name: str | None = None
    finished: bool = True  # whether to include the jobs that have ended and left their nodes
    states: Container[str] | None = None  # as shown
    asks_federation: bool = False  # first, as scancel does
    with_partitions: bool = False  # it asks for them afterwards, as squeue does
    hidden_too: bool = True  # whether to include the jobs of partitions that are hidden from the caller

    @property
    def messages(self) -> tuple[str, ...]:
        return ("REQUEST_FED_INFO", "REQUEST_JOB_INFO") if self.asks_federation else ("REQUEST_JOB_INFO",)

    def asked(self, cluster: SimulatedCluster) -> Iterable[str]:
        return [label for each in self.ids for label in each.labels(cluster)]

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return _names(self._records(cluster)) if self.name is None else (self.name,)

    def serve(self, context: Context) -> LoadedJobs:
        jobs = self._records(context.cluster)
        if (states := self.states) is not None:  # an array's records take their order from each other
            jobs = [job for job in jobs if job.array or job.shown_state in states]
        jobs = in_table_order(jobs)
        if not self.hidden_too and (hidden := hidden_partitions(context)):
            jobs = [job for job in jobs if not hidden.issuperset(job.partition.split(","))]
        return _reply(visible_jobs(context, jobs), context, with_partitions=self.with_partitions)

    def _records(self, cluster: SimulatedCluster) -> list[Job]:
        controller = cluster.controller
        controller.dependencies.split_corresponding()
        if self.ids:
            found = {job.id: job for each in self.ids for job in each.records(cluster)}
            jobs = [found[key] for key in sorted(found) if self.finished or not found[key].finished]
        elif self.finished:
            jobs = list(controller.jobs.values())
        elif self.name is None:
            jobs = list(controller.unfinished.values())
        else:
            jobs = list(controller.unfinished_by_name.get(self.name, {}).values())
        return jobs if self.name is None else [job for job in jobs if job.request.name == self.name]


class LoadJob(Request[LoadedJobs], frozen=True):
    """One job, or the records of one array. Unlike `LoadJobs`, it refuses an id that is unknown."""

    purpose: ClassVar[Purpose] = "queue"

    id: JobId
    with_partitions: bool = False

    @property
    def messages(self) -> tuple[str, ...]:
        return ("REQUEST_FED_INFO", "REQUEST_JOB_INFO_SINGLE")

    def asked(self, cluster: SimulatedCluster) -> Iterable[str]:
        return self.id.labels(cluster)

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return _names(self.id.records(cluster))

    def serve(self, context: Context) -> LoadedJobs:
        """Of an array, the record that has its id comes first, and then the newest."""
        context.cluster.controller.dependencies.split_corresponding()
        jobs = visible_jobs(context, self.id.records(context.cluster))
        if not jobs:
            raise Refusal.JOB_ID.error()
        if not jobs[0].components:
            jobs = sorted(jobs, key=lambda job: job.id == self.id.job_id)[::-1]
        return _reply(jobs, context, with_partitions=self.with_partitions)


class LoadJobStates(LoadJobs, frozen=True):
    """A lighter answer, whose records have only their ids and states. PrivateData hides none of them."""

    @property
    def messages(self) -> tuple[str, ...]:
        return ("REQUEST_JOB_STATE",)

    def serve(self, context: Context) -> LoadedJobs:
        return _reply([*map(_state_alone, in_table_order(self._records(context.cluster)))], context)


def _state_alone(job: Job) -> Job:
    times = dict.fromkeys(("begin_time", "eligible_time", "accrue_time", "start_time", "end_time"))
    bare = replace(job, request=_NO_REQUEST, partition=NULL, allocation=(), dependency=None, **times)
    bare.submit_time = bare.time_limit = bare.priority = 0
    bare.reason = "None"
    return bare


def _names(jobs: list[Job]) -> Iterable[str]:
    return (job.request.name for job in jobs if not job.background)


def _reply(jobs: list[Job], context: Context, *, with_partitions: bool = False) -> LoadedJobs:
    if with_partitions:  # the listing is right even if that message fails
        context.note_message("REQUEST_PARTITION_INFO")
    context.cluster.scheduler.recalculate_priorities()
    return LoadedJobs(describe(jobs, JobSizes(context.cluster)), context)


def in_table_order(jobs: list[Job]) -> list[Job]:
    """Records in the order of Slurm's own list.

    There a task that leaves its array takes the place of the waiting record, which moves to the end.
    """
    places: dict[int, list[int]] = {}
    for place, array in filter(itemgetter(1), enumerate(map(attrgetter("array"), jobs))):
        places.setdefault(array.id, []).append(place)
    ordered = list(jobs)
    for array_id, taken in places.items():
        records = sorted((jobs[place] for place in taken), key=lambda job: job.id == array_id)
        for place, job in zip(taken, records, strict=True):
            ordered[place] = job
    return ordered
