"""Faults that make a job's files show late, as a shared file system does."""

import math
import os.path
import re
from collections import Counter
from collections.abc import Callable
from string import Template

from fakeslurm.faults.base import JobFault
from fakeslurm.faults.keys import Count, Duration
from fakeslurm.faults.waiting import tells_of
from fakeslurm.journal.fault_defaults import LATENESS
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job, Step
from fakeslurm.model.running.batch import output_paths
from fakeslurm.model.running.environment import batch_environment

_LONGEST_PATH = 4096
_ASSIGNMENT = re.compile(r"(?:^|[\s;])([A-Za-z_]\w*)=([^\s;]+)", re.ASCII)
_WORD = re.compile(rf"[\w./+@%~-]{{1,{_LONGEST_PATH}}}")
_MOST_WORDS = 2000


class _Late(JobFault, kw_only=True):
    delay: Duration = LATENESS
    min_calls: Count = 0

    def show_later(self, job: Job, show: Callable[[], object]) -> None:
        self.last(self.min_calls, self.clock.scaled(self.delay), tells_of(job), show)


class LateOutput(_Late, kw_only=True):
    """The output file appears only after the job has ended."""

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._publishers: dict[Job, Callable[[], None]] = {}
        self._writers: Counter[str] = Counter()  # jobs can share a file

    def job_starting(self, job: Job) -> None:
        if job.request.script is None:
            return
        paths = sorted({path for path in output_paths(self.cluster, job) if not path.startswith("/dev/")})
        if not paths or not self.strikes(job):
            return
        for path in paths:
            if not self._writers[path]:
                self.cluster.machine.withhold(path)
            self._writers[path] += 1
        self._publishers[job] = self.hold(math.inf, lambda: self._publish(paths))

    def job_ended(self, job: Job) -> None:
        if publish := self._publishers.pop(job, None):
            self.show_later(job, publish)

    def _publish(self, paths: list[str]) -> None:
        for path in paths:
            self._writers[path] -= 1
            if not self._writers[path]:
                del self._writers[path]
                self.cluster.machine.publish(path)


class LateFiles(_Late, kw_only=True):
    """The new files that a script names go out of sight as it ends, and come back after `delay`.

    Other jobs are spared this: they may be writing to the same file, or waiting for it.
    """

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._absent: dict[Job, list[str]] = {}  # as the script began

    def job_launching(self, job: Job) -> None:
        self.release_all()
        if job.request.script is not None:
            exists = self.cluster.machine.exists
            self._absent[job] = [path for path in self._named_by(job) if not exists(path)]

    def step_ending(self, job: Job, step: Step) -> None:
        if step.id != "batch":
            return
        machine = self.cluster.machine
        made = [path for path in self._absent.pop(job, ()) if machine.exists(path)]
        others_run = any(other.steps for other in self.live_jobs() if other is not job)
        if made and not others_run and self.strikes(job):
            hidden = [path for path in made if machine.hide(path)]
            self.show_later(job, lambda: self._reveal(hidden))

    def _reveal(self, paths: list[str]) -> None:
        for path in paths:
            self.cluster.machine.reveal(path)

    def _named_by(self, job: Job) -> list[str]:
        request, variables = job.request, batch_environment(self.cluster, job)
        for name, value in _ASSIGNMENT.findall(request.script or "")[:_MOST_WORDS]:
            variables[name] = Template(value).safe_substitute(variables)[:_LONGEST_PATH]
        text = Template(" ".join([request.script or "", *request.arguments])).safe_substitute(variables)
        words = list(dict.fromkeys(_WORD.findall(re.sub("[\"']", "", text))))[:_MOST_WORDS]
        paths = {os.path.normpath(os.path.join(request.work_dir, word)) for word in words}
        return sorted(paths - {*output_paths(self.cluster, job)})
