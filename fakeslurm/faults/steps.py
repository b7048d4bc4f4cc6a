"""Faults inside a job's steps: slurmstepd's noise, crashes and the OOM killer."""

import re
import signal
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta

from fakeslurm.faults.base import JobFault
from fakeslurm.faults.keys import Duration, Text
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job, Step
from fakeslurm.releases import changes
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.states import State

_HAS_PREFIX = re.compile(r"slurmstepd|srun: |\[\d{4}-\d\d-\d\dT")


class StepdNoise(JobFault, kw_only=True):
    """Harmless slurmstepd lines in the stderr of each of a job's steps."""

    message: Text | None = None
    lines: Annotated[int, Meta(ge=1, le=10_000)] = 1
    when: Literal["always", "failure"] = "always"

    def step_started(self, job: Job, step: Step) -> None:
        if self.when == "always":
            self._write(job, step)

    def step_ending(self, job: Job, step: Step) -> None:
        if self.when == "failure" and step.state is not State.COMPLETED:
            self._write(job, step)

    def _write(self, job: Job, step: Step) -> None:
        if not step.say or not self.strikes(job):
            return
        for line in range(self.lines):
            pid = 1000 + int(self.draw(job.id, step.id, line) * 300_000)
            text = self.message or f"_is_a_lwp: open() /proc/{pid}/status failed: No such file or directory"
            step.say(text if _HAS_PREFIX.match(text) else self.cluster.stepd_error(text))


class TimedFault(JobFault, kw_only=True):
    """Counts the attempts that still run `at` after their start."""

    at: Duration = 0.0

    def strike(self, job: Job) -> None:
        raise NotImplementedError

    def chances(self, job: Job) -> int:
        return 1

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._put_off: set[Job] = set()  # until their scripts start

    def job_starting(self, job: Job) -> None:
        attempt, unbilled = job.restarts, job.unbilled

        def when_due() -> None:
            if job.state is not State.RUNNING or job.restarts != attempt:
                return
            if job.stalls:
                self._put_off.add(job)
            elif job.unbilled != unbilled:
                self.job_starting(job)
            elif self.can_strike(job) and self.strikes(job, self.chances(job)):
                self.strike(job)

        left = (job.start_time or 0) + unbilled + self.time_to_strike(job) - self.clock.now
        # Going to the back of the queue spares a job whose own end falls on the same instant.
        self.clock.after(left, partial(self.clock.after, 0, when_due) if self.at else when_due)

    def job_launching(self, job: Job) -> None:
        if job in self._put_off:
            self._put_off.remove(job)
            self.job_starting(job)

    def can_strike(self, job: Job) -> bool:
        return True

    def time_to_strike(self, job: Job) -> float:
        """`speed` never scales what races a real process."""
        return self.clock.scaled(self.at) if job.scripted else self.at

    def injected_live(self) -> None:
        for job in self.live_jobs():
            if job.state is State.RUNNING:
                self.job_starting(job)


class StepFault(TimedFault, kw_only=True):
    def can_strike(self, job: Job) -> bool:
        return any(step.processes for step in job.steps)


def _current_step(job: Job) -> Step:
    """The latest to start, which is the script only while no srun runs."""
    return next(step for step in reversed(job.steps) if step.processes)


class JobCrash(StepFault, kw_only=True):
    """The current step, else the script, dies with slurmstepd's kill line."""

    per: Literal["job", "node"] = "job"

    def chances(self, job: Job) -> int:
        return len(job.allocation) if self.per == "node" else 1

    def strike(self, job: Job) -> None:
        self.cluster.execution.kill_step(job, _current_step(job), number=signal.SIGKILL)


class OutOfMemory(StepFault, kw_only=True):
    """The job ends as OUT_OF_MEMORY, with 0:125."""

    kill: bool = True

    def strike(self, job: Job) -> None:
        # srun fails with a step that ran out of memory, and the script might then stop short.
        current = _current_step(job) if self.kill else next(step for step in job.steps if step.processes)
        if current.say:
            current.say(self.cluster.stepd_error(self._report(f"StepId={job.id}.{current.id}")))
        for step in job.steps:
            if step.processes and (step is current or step.id == "batch"):
                step.verdict = (State.OUT_OF_MEMORY, wait_status.OUT_OF_MEMORY)
                if self.kill:
                    step.processes.signal(signal.SIGKILL)

    def _report(self, step: str) -> str:
        if not self.cluster.site.release.has(changes.OOM_KILL_LINE_REWORDED):
            return (
                f"Detected 1 oom-kill event(s) in {step}. "
                "Some of your processes may have been killed by the cgroup out-of-memory handler."
            )
        return f"Detected 1 oom_kill event in {step}. Some of the step tasks have been OOM Killed."
