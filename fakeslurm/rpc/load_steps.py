"""Reading the steps that are running."""

from collections.abc import Iterable
from typing import ClassVar

from fakeslurm.journal.records import Purpose
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.rpc.job_info import describe
from fakeslurm.rpc.job_sizes import JobSizes
from fakeslurm.rpc.load_jobs import JobId, in_table_order
from fakeslurm.rpc.request import Context, Request
from fakeslurm.rpc.step_info import StepInfo
from fakeslurm.rpc.visibility import visible_jobs
from fakeslurm.vocabulary.refusals import Refusal

_MESSAGES = ("REQUEST_FED_INFO", "REQUEST_JOB_STEP_INFO")


class LoadSteps(Request[list[StepInfo]], frozen=True):
    """Those of all jobs. `ids` tells the journal which the caller is after."""

    purpose: ClassVar[Purpose] = "read"

    ids: tuple[JobId, ...] = ()

    @property
    def messages(self) -> tuple[str, ...]:
        return _MESSAGES

    def asked(self, cluster: SimulatedCluster) -> Iterable[str]:
        return (label for each in self.ids for label in each.labels(cluster))

    def serve(self, context: Context) -> list[StepInfo]:
        jobs = visible_jobs(context, [*context.cluster.controller.unfinished.values()])
        return _steps_of(in_table_order(jobs), context.cluster)


class LoadStepsOfJob(Request[list[StepInfo]], frozen=True):
    """Those of one job, array or task. It refuses a job id that is unknown."""

    purpose: ClassVar[Purpose] = "read"

    id: JobId

    @property
    def messages(self) -> tuple[str, ...]:
        return _MESSAGES

    def asked(self, cluster: SimulatedCluster) -> Iterable[str]:
        return self.id.labels(cluster)

    def serve(self, context: Context) -> list[StepInfo]:
        if not (jobs := visible_jobs(context, self.id.records(context.cluster))):
            raise Refusal.JOB_ID.error()
        jobs = jobs[:1] if jobs[0].components else jobs
        return _steps_of([job for job in jobs if self.id.task_id in (None, job.task_id)], context.cluster)


def _steps_of(jobs: list[Job], cluster: SimulatedCluster) -> list[StepInfo]:
    jobs = [job for job in jobs if job.steps]
    owners = zip(jobs, describe(jobs, JobSizes(cluster)), strict=True)
    return [StepInfo(step, info, cluster.clock) for job, info in owners for step in job.steps]
