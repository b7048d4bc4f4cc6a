"""Updating a job's licences and its reservation, which can be done even while it runs."""

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.scheduling import reserved
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.states import State


def check(cluster: SimulatedCluster, job: Job, request: JobRequest) -> None:
    cluster.licenses.choices(request.details.licenses)
    if request.details.reservation != job.request.details.reservation:
        reserved.check(cluster, request)


def follow(cluster: SimulatedCluster, job: Job, before: JobRequest) -> None:
    """A running job gets its new licences at once, even if they are taken. The scheduler sees to others."""
    if job.state is State.PENDING:
        return
    details, licenses, now = job.request.details, cluster.licenses, cluster.clock.now
    if details.reservation != before.details.reservation:
        job.reservation = reserved.only_choice(cluster, job.request)
    if details.licenses != before.details.licenses:
        licenses.give_back(job.id, now)
        licenses.take(job.id, licenses.choices(details.licenses)[0], now)
        cluster.scheduler.wake()
