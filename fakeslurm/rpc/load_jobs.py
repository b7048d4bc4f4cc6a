"""Reading the controller's jobs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.request import Context, Request
from fakeslurm.vocabulary.refusals import Refusal


class JobId(NamedTuple):
    """A job or a whole array, or one task. The answer for a task has all the records of its array."""

    job_id: int
    task_id: int | None = None

    @property
    def label(self) -> str:
        return str(self.job_id) if self.task_id is None else f"{self.job_id}_{self.task_id}"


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


@dataclass(frozen=True, slots=True)
class LoadJobs(Request[LoadedJobs]):
    """Slurm sends its whole table. `ids`, `name` and `finished` only spare what the caller would drop."""

    is_query: ClassVar[bool] = True

    ids: tuple[JobId, ...] = ()
    name: str | None = None
    finished: bool = True  # whether to include the jobs that have ended and left their nodes
    asks_federation: bool = False  # first, as scancel does

    @property
    def messages(self) -> tuple[str, ...]:
        return ("REQUEST_FED_INFO", "REQUEST_JOB_INFO") if self.asks_federation else ("REQUEST_JOB_INFO",)

    def asked(self, cluster: SimulatedCluster) -> Iterable[str]:
        return (each.label for each in self.ids)

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return _names(self._records(cluster)) if self.name is None else (self.name,)

    def serve(self, context: Context) -> LoadedJobs:
        return _reply(in_table_order(self._records(context.cluster)), context)

    def _records(self, cluster: SimulatedCluster) -> list[Job]:
        controller = cluster.controller
        controller.dependencies.split_corresponding()
        if self.ids:
            found = {job.id: job for each in self.ids for job in controller.find(each.job_id)}
            jobs = [job for _, job in sorted(found.items()) if self.finished or not job.finished]
        elif self.finished:
            jobs = list(controller.jobs.values())
        elif self.name is None:
            jobs = list(controller.unfinished.values())
        else:
            jobs = list(controller.unfinished_by_name.get(self.name, {}).values())
        return jobs if self.name is None else [job for job in jobs if job.request.name == self.name]


@dataclass(frozen=True, slots=True)
class LoadJob(Request[LoadedJobs]):
    """One job, or the records of one array. Unlike `LoadJobs`, it refuses an id that is unknown."""

    is_query: ClassVar[bool] = True

    id: JobId

    @property
    def messages(self) -> tuple[str, ...]:
        return ("REQUEST_FED_INFO", "REQUEST_JOB_INFO_SINGLE")

    def asked(self, cluster: SimulatedCluster) -> Iterable[str]:
        return (self.id.label,)

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return _names(cluster.controller.find(self.id.job_id))

    def serve(self, context: Context) -> LoadedJobs:
        """Of an array, the record that has its id comes first, and then the newest."""
        controller = context.cluster.controller
        controller.dependencies.split_corresponding()
        jobs = controller.find(self.id.job_id)
        if not jobs:
            raise Refusal.JOB_ID.error()
        return _reply(sorted(jobs, key=lambda job: job.id == self.id.job_id)[::-1], context)


def _names(jobs: list[Job]) -> Iterable[str]:
    return (job.request.name for job in jobs if not job.background)


def _reply(jobs: list[Job], context: Context) -> LoadedJobs:
    cluster = context.cluster
    return LoadedJobs([JobInfo(job, cluster) for job in jobs], context)


def in_table_order(jobs: list[Job]) -> list[Job]:
    """Records in the order of Slurm's own list.

    There a task that leaves its array takes the place of the waiting record, which moves to the end.
    """
    places: dict[int, list[int]] = {}
    for place, job in enumerate(jobs):
        if job.array:
            places.setdefault(job.array.id, []).append(place)
    ordered = list(jobs)
    for array_id, taken in places.items():
        records = sorted((jobs[place] for place in taken), key=lambda job: job.id == array_id)
        for place, job in zip(taken, records, strict=True):
            ordered[place] = job
    return ordered
