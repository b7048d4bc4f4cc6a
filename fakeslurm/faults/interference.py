"""Everyday ways in which a job that has started is ended or held up, and in which its client is."""

import signal
from typing import Annotated, Literal

from msgspec import Meta

from fakeslurm.faults.base import JobFault
from fakeslurm.faults.keys import Count, Duration
from fakeslurm.faults.steps import TimedFault
from fakeslurm.faults.waiting import tells_of
from fakeslurm.model.control import job_control
from fakeslurm.model.records.jobs import Job
from fakeslurm.site.description import Outcome
from fakeslurm.vocabulary.states import State


class JobExit(JobFault, kw_only=True):
    """The script fails after `at`. It is not run, since one that fails leaves no results."""

    at: Duration = 0.0
    exit_code: Annotated[int, Meta(ge=1, le=255)] = 1

    def job_starting(self, job: Job) -> None:
        if job.request.script is not None and not job.stand_in and self.strikes(job):
            job.stand_in = Outcome(runtime=self.at, exit_code=self.exit_code)
            job.scripted = True


class TimeLimit(TimedFault, kw_only=True):
    """The job runs out of time. One that asked for a warning gets it, and then has `delay` left."""

    delay: Duration | None = None  # None is as long as the job asked for

    def strike(self, job: Job) -> None:
        attempt, warning = job.restarts, job.request.warning

        def expire() -> None:
            if job.restarts == attempt and job.state is State.RUNNING and not self.is_healed:
                self.cluster.execution.end(job, State.TIMEOUT)

        if warning and self.cluster.execution.warn(job):
            self.hold(warning.seconds_before if self.delay is None else self.delay, expire)
        else:
            expire()


class AdminCancel(TimedFault, kw_only=True):
    """root cancels the job."""

    def strike(self, job: Job) -> None:
        job_control.cancel(self.cluster, job, by=0)


class Suspension(TimedFault, kw_only=True):
    """The job is suspended for `delay`, as to make way for another."""

    delay: Duration = 30.0
    min_calls: Count = 0

    def strike(self, job: Job) -> None:
        attempt = job.restarts

        def resume() -> None:
            if job.restarts == attempt and job.state is State.SUSPENDED:
                job_control.resume(self.cluster, job)

        job_control.suspend(self.cluster, job)
        self.last(self.min_calls, self.clock.scaled(self.delay), tells_of(job), resume)


class ClientInterrupt(TimedFault, kw_only=True):
    """The command under test gets a signal while one of its jobs runs."""

    times: Count | None = 1
    signal: Literal["INT", "TERM", "HUP"] = "INT"

    def can_strike(self, job: Job) -> bool:
        return self.cluster.signal_client is not None

    def strike(self, job: Job) -> None:
        assert self.cluster.signal_client
        self.cluster.signal_client(signal.Signals[f"SIG{self.signal}"])
