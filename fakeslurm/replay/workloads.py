"""A workload as a client sees it, and the machine that stands in for its scripts."""

import math
import re
from typing import Protocol

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.running.memory_machine import MemoryMachine
from fakeslurm.model.running.scripted import ScriptedProcesses
from fakeslurm.model.seams import Seams
from fakeslurm.scenario.format import Workload
from fakeslurm.vocabulary.machine import Launch, OnExit, Processes

_SCRIPT = re.compile(r"#!/bin/sh\nsleep (\S+)\n(touch .*\n)?exit (\d+)\n")


class ReportOutcome(Protocol):
    """How a client tells its user of one job or task. No state means "cannot know"."""

    def __call__(
        self,
        job: str,
        state: str | None = None,
        exit_code: int | None = None,
        signal: int | None = None,
        *,
        resubmitted: bool = False,
    ) -> None: ...


def options(work: Workload) -> list[str]:
    """For sbatch."""
    limit = work.time_limit
    minutes = None if limit is None else "UNLIMITED" if limit == math.inf else math.ceil(limit / 60)
    values = {"job-name": work.job_name, "array": work.array, "nodes": work.nodes, "time": minutes}
    return [f"--{name}={value}" for name, value in values.items() if value is not None]


def script(runtime: float, exit_code: int = 0, *, writes_file: bool = False) -> str:
    """A job script that a SleepingMachine can run."""
    touch = "touch result-$SLURM_JOB_ID\n" if writes_file else ""
    return f"#!/bin/sh\nsleep {runtime!r}\n{touch}exit {exit_code}\n"


class SleepingMachine(MemoryMachine):
    """Runs what `script` wrote, in model time. Any other script succeeds at once."""

    def run(self, launch: Launch, on_exit: OnExit) -> Processes:
        if match := _SCRIPT.match(launch.script or ""):
            if match[2]:
                self.files[f"{launch.work_dir}/result-{launch.tasks[0].environment['SLURM_JOB_ID']}"] = ""
            return ScriptedProcesses(self._clock, self._clock.scaled(float(match[1])), int(match[3]), on_exit)
        return super().run(launch, on_exit)


class ScaledLimits(Seams):
    """Here every script is scripted, so `speed` divides its time limit as it does its run time."""

    def __init__(self, cluster: SimulatedCluster) -> None:
        self._cluster = cluster

    def job_starting(self, job: Job) -> None:
        job.scripted = True
        self._cluster.execution.arm_timers(job)
