"""What a controller does as it starts again."""

import signal
from collections.abc import Callable

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import job_control
from fakeslurm.model.records.jobs import Job
from fakeslurm.vocabulary.states import State


def come_back(cluster: SimulatedCluster) -> None:
    cluster.inventory.boot_time = cluster.clock.now


def lose_jobs(cluster: SimulatedCluster, note_loss: Callable[[Job], object]) -> None:
    """As after `slurmctld -c`: every job is forgotten, and accounting closes the live ones as CANCELLED."""
    controller = cluster.controller
    jobs = [job for job in controller.jobs.values() if not job.background]
    for job in sorted(jobs, key=lambda job: job.state is not State.PENDING):
        if not job_control.is_over(job):
            note_loss(job)
            job_control.cancel(cluster, job, by=None)
        for step in job.steps:  # the nodes kill what the controller does not know, and nobody hears how
            if step.processes:
                step.processes.signal(signal.SIGKILL)
            if step.id != "extern":
                step.verdict = (State.CANCELLED, 0)
                cluster.execution.finish_step(job, step, 0)
    for job in jobs:
        if job.finished and job.id in controller.jobs:
            controller.purge(job)
