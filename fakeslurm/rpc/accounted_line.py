"""A job's attempt, or one of its steps, as one reading of the accounting store shows it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from fakeslurm.releases import Release, changes
from fakeslurm.rpc.accounted_job import AccountedJob, AccountedStep, Resources
from fakeslurm.rpc.accounting_query import AccountingQuery
from fakeslurm.syntax.filenames import (
    Stream,
    batch_values,
    default_pattern,
    expand_pattern,
    in_folder,
    job_values,
)
from fakeslurm.vocabulary.machine import Usage
from fakeslurm.vocabulary.states import State

Direction = Literal["In", "Out"]

SAMPLE_INTERVAL = 30
SAMPLED: dict[Direction, tuple[str, ...]] = {
    "In": ("cpu", "energy", "fs/disk", "mem", "pages", "vmem"),
    "Out": ("energy", "fs/disk"),
}


class Reading(NamedTuple):
    """What all the lines of one listing share."""

    query: AccountingQuery
    release: Release
    now: float
    steps: bool = True
    truncate: bool = False  # times to the query's window

    def steps_of(self, job: AccountedJob) -> list[AccountedStep]:
        if not self.steps:
            return []
        query = self.query
        wanted = [selector.step for selector in query.selectors_of(job)]
        if None in wanted:  # Slurm stops reading the job's selectors at the first that names no step
            wanted = wanted[: wanted.index(None)]
        return [
            step
            for step in job.steps
            if (not wanted or step.id in wanted) and (query.nodes is None or query.covers(step.nodes))
        ]


class AccountedLine:
    """Times are whole seconds."""

    __slots__ = ("end", "job", "reading", "request", "start", "state", "step", "subject")

    def __init__(self, reading: Reading, job: AccountedJob, step: AccountedStep | None = None) -> None:
        self.reading, self.job, self.step, self.request = reading, job, step, job.request
        self.subject = step or job
        # A step that has not reported its end is taken to fare as its job does.
        ending = step if step and (step.end_time is not None or self._steps_outlast_record) else job
        self.state = ending.state
        start, end = self.subject.start_time, ending.end_time
        self.start = None if start is None else int(start)
        self.end = None if end is None else int(end)
        if reading.truncate:
            self._truncate(reading.query)

    @property
    def _steps_outlast_record(self) -> bool:
        job = self.job
        return job.state is State.PENDING or (
            job.is_resized and self.reading.release.has(changes.STEPS_END_AFTER_RESIZE)
        )

    def _truncate(self, query: AccountingQuery) -> None:
        self.end = min(self._until, query.end)
        self.start = self.end if self.start is None else max(self.start, query.start)
        if self.step and self.start > self.end:
            self.start = None

    @property
    def _until(self) -> int:
        return self.end or int(self.reading.now)

    @property
    def suspended(self) -> int:
        if self.start is None or not (spans := self.job.suspensions):
            return 0
        until = self._until
        return sum(
            max(min(int(end or until), until) - max(int(start), self.start), 0) for start, end in spans
        )

    @property
    def elapsed(self) -> int:
        return 0 if self.start is None else max(self._until - self.start - self.suspended, 0)

    @property
    def waited(self) -> int:
        """Seconds from becoming eligible to starting; negative while that lies ahead."""
        eligible = self.job.eligible_time
        return 0 if eligible is None else (self.start or self._until) - int(eligible)

    @property
    def cpus(self) -> int:
        return self.subject.allocated.cpus

    @property
    def steps(self) -> list[AccountedStep]:
        """Those whose figures the line adds up."""
        if self.step:
            return [self.step]
        return self.job.steps if self.reading.steps else []

    @property
    def step_lines(self) -> list[AccountedLine]:
        return [AccountedLine(self.reading, self.job, step) for step in self.reading.steps_of(self.job)]

    # Trackable resources, by name

    @property
    def requested_amounts(self) -> dict[str, int]:
        return self._amounts(self.job.requested, billed=True)

    @property
    def allocated_amounts(self) -> dict[str, int]:
        return self._amounts(self.subject.allocated, billed=not self.step or self.step.id == "extern")

    def _amounts(self, resources: Resources, *, billed: bool) -> dict[str, int]:
        counts = {
            "billing": self.job.billing(resources) if billed and resources.cpus else 0,
            "cpu": resources.cpus,
            **dict(resources.others),
            "mem": resources.memory,
            "node": resources.nodes,
        }
        return {name: count for name, count in counts.items() if count}

    # What it consumed. Only CPU time and resident memory are measured, and for a step as a whole.

    def cpu_seconds(self, *, user: bool, system: bool) -> float:
        usages = (step.usage for step in self.steps if step.usage)
        return sum(usage.user_seconds * user + usage.system_seconds * system for usage in usages)

    @property
    def sample(self) -> Usage | None:
        """CPU time comes with a step's end; the rest only if Slurm had time to take a sample."""
        step = self.step
        if not step or step.end_time is None:
            return None
        asked = re.search(r"(?:^|task=)([0-9]{1,9})", self.request.details.gather_frequency)
        interval = int(asked[1]) if asked else SAMPLE_INTERVAL
        return step.usage or Usage() if 0 < interval <= step.end_time - step.start_time else None

    def usage(self, direction: Direction, *, total: bool = False) -> dict[str, int]:
        """Of one task, or of all. CPU time is in milliseconds, and memory in bytes."""
        step, sample = self.step, self.sample
        if not (step and sample):
            return {"energy": 0} if step and step.end_time is not None else {}
        tasks = step.tasks or 1
        memory = sample.max_rss_kilobytes * 1024 * (tasks if total else 1)
        cpu = int((sample.user_seconds + sample.system_seconds) * 1000 / (1 if total else tasks))
        measured = {"cpu": cpu, "mem": memory, "vmem": memory}
        return {name: measured.get(name, 0) for name in SAMPLED[direction]}

    # Its files

    def file_name(self, stream: Stream, *, expanded_for: Callable[[int], str | None] | None = None) -> str:
        """A pattern, unless `expanded_for` is there to give a user's name."""
        has = self.reading.release.has
        pattern: str | None = getattr(self.step or self.request, stream)
        if self.step:
            if not pattern or not has(changes.SACCT_STEP_FILE_NAMES):
                return ""
            if pattern == "all" or pattern.isdigit():  # these name tasks, and no file
                return ""
            pattern = "/dev/null" if pattern == "none" else pattern
        elif self.request.script is None or (
            not pattern if stream == "stderr" else stream == "stdin" and pattern == ""
        ):
            return ""
        elif not pattern and stream == "stdout":
            pattern = default_pattern(is_array=self.job.array_id is not None)
            if has(changes.SACCT_DEFAULT_OUTPUT_IS_RELATIVE) and not expanded_for:
                return pattern
        elif pattern and pattern[0] != "/" and not self.request.submit_line:  # no sbatch made it absolute
            if not expanded_for:
                return pattern
            if not has(changes.RELATIVE_FILE_NAMES_EXPANDED_WITH_SLASH):
                return self._expanded(self.request.work_dir + pattern, expanded_for)
        path = in_folder(self.request.work_dir, pattern or "/dev/null")
        return self._expanded(path, expanded_for) if expanded_for else path

    def _expanded(self, pattern: str, user_name: Callable[[int], str | None]) -> str:
        job, uid = self.job, self.request.uid
        user = user_name(uid) or str(uid)
        values = job_values(job.id, job.array_id, job.task_id, user, job.name, task_digit=True)
        no_node = "None" if self.reading.release.has(changes.UNPLACED_JOBS_NODE_IS_NONE) else "(null)"
        values |= batch_values(job.id, next(iter(self.subject.nodes), no_node))
        if self.step:
            values |= {"s": self.step.id, "J": f"{job.id}.{self.step.id}"}
        return expand_pattern(pattern, values)
