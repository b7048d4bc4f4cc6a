"""What the controller tells of a step that is running."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple, TypeVar

from fakeslurm.model.clock import Clock
from fakeslurm.model.records.jobs import Step
from fakeslurm.model.records.nodes import totals
from fakeslurm.releases import Release, changes
from fakeslurm.rpc.info import Tres, lazy
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.site.tracking import tracked_amounts
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.syntax.filenames import expand_pattern, in_folder
from fakeslurm.vocabulary.machine import Sample
from fakeslurm.vocabulary.states import State

T = TypeVar("T")


class MeasuredTask(NamedTuple):
    node: str
    rank: int
    sample: Sample


def _field(read: Callable[[StepInfo], T]) -> T:
    return lazy(read)


class StepInfo:
    __slots__ = ("_clock", "_job", "_step")

    def __init__(self, step: Step, job: JobInfo, clock: Clock) -> None:
        self._step = step
        self._job = job
        self._clock = clock

    job: Final[JobInfo] = _field(lambda it: it._job)
    id: Final[int | str] = _field(lambda it: it._step.id)  # a number, "batch" or "extern"
    label: Final[str] = _field(lambda it: f"{it._job.label}.{it._step.id}")
    part: Final[int | None] = _field(lambda it: it._step.part)  # of `srun A : B` in an ordinary job
    is_from_srun: Final[bool] = _field(lambda it: isinstance(it._step.id, int))
    name: Final[str] = _field(lambda it: it._step.name)
    submit_line: Final[str] = _field(lambda it: it._step.submit_line)
    state: Final[State] = _field(lambda it: it._step.state)
    start_time: Final[float] = _field(lambda it: it._step.start_time)
    time_limit: Final[int] = _field(lambda it: it._step.time_limit or UNLIMITED)
    nodes: Final[tuple[str, ...]] = _field(lambda it: tuple(share.node.name for share in it._step.allocation))
    task_count: Final[int] = _field(lambda it: it._step.ntasks)
    srun_host: Final[str | None] = _field(lambda it: it._job.submit_host if it.is_from_srun else None)
    tres_per_node: Final[str | None] = _field(
        lambda it: it._job.tres_specs.per_node if it.is_from_srun else None
    )
    tres_per_task: Final[str | None] = _field(
        lambda it: it._job.tres_specs.per_task if it.is_from_srun else None
    )
    # Patterns, as they were given to srun.
    stdin: Final[str | None] = _field(lambda it: it._step.stdin)
    stdout: Final[str | None] = _field(lambda it: it._step.stdout)
    stderr: Final[str | None] = _field(lambda it: it._step.stderr)

    def path(self, pattern: str, user_name: Callable[[int], str | None]) -> str:
        """What a pattern gives for the step's first task."""
        job = self._job
        values = job.pattern_values((user_name(job.uid) or "") if "%u" in pattern else "")
        values |= {"J": f"{job.id}.{self.id}", "N": self.nodes[0], "n": 0, "s": self.id, "t": 0}
        return in_folder(job.work_dir, expand_pattern(pattern, values))

    def part_suffix(self, release: Release) -> str:
        """What listings put after the step's id."""
        is_shown = self.part is not None and not release.has(changes.STEP_PARTS_LISTED_WITHOUT_NUMBER)
        return f"+{self.part}" if is_shown else ""

    def measure(self, hear: Callable[[list[MeasuredTask]], None]) -> None:
        """Ask the step's nodes, past the controller. Their answer, in their order, comes now or later."""
        step = self._step
        ranks = step.ranks or [(rank,) for rank in range(len(step.allocation))]

        def place(samples: dict[int, Sample]) -> None:
            shares = zip(step.allocation, ranks, strict=True)
            hear([MeasuredTask(it.node.name, n, samples.get(n, Sample())) for it, own in shares for n in own])

        if step.processes:
            step.processes.measure(place)
        else:
            place({})

    @property
    def run_time(self) -> int:
        until = self._job.suspend_time if self._job.state is State.SUSPENDED else None
        return int(until or self._clock.now) - int(self._step.start_time)

    @property
    def cpu_count(self) -> int:
        return sum(share.cpus for share in self._step.allocation) if self.is_from_srun else 0

    @property
    def tres(self) -> Tres | None:
        if not self.is_from_srun:
            return None
        cpus, memory, nodes, gres = totals(self._step.allocation)
        return Tres(cpus, memory, nodes, others=tracked_amounts(self._job.site, gres))

    @property
    def distribution(self) -> str | None:
        """Of its tasks over its nodes."""
        step = self._step
        if not self.is_from_srun:
            return None
        return step.distribution or ("cyclic" if step.ntasks <= len(step.allocation) else "block")
