"""The numbered steps that srun makes: what each holds of its job, and its tasks from launch to exit."""

from __future__ import annotations

import signal
from collections.abc import Callable
from typing import Protocol

from msgspec.structs import replace

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job, Step, StepBook
from fakeslurm.model.running.step_placement import Layout, Patience, place_step
from fakeslurm.releases import Release, changes
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.machine import Launch, OnSamples, Processes, Usage
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State
from fakeslurm.vocabulary.step_request import NodesBusy, StepRequest


class StepListener(Protocol):
    """The srun that made a step, as the cluster sees it."""

    def task_exited(self, rank: int, status: int) -> None: ...

    def step_aborted(self) -> None:
        """Someone else has begun to kill the step."""

    def write_error(self, line: str) -> None:
        """Deliver a line that the step's own processes cannot."""


def create_step(cluster: SimulatedCluster, job: Job, request: StepRequest) -> StepRun:
    """Set resources aside for a step. The caller then launches it or not, and in the end abandons it."""
    if job.state is State.SUSPENDED:
        raise NodesBusy(Refusal.DISABLED.reason)
    if job.state is not State.RUNNING:
        raise Refusal.ALREADY_DONE.error()
    if request.ntasks > request.max_nodes * cluster.site.max_tasks_per_node:
        raise Refusal.TASK_COUNT.error()
    if request.is_async:  # no job here has a step manager
        raise Refusal.FEATURE.error()
    nodes = cluster.inventory.nodes.values()
    checks_feature = request.feature and cluster.site.release.has(changes.UNKNOWN_STEP_FEATURE_REFUSED)
    if checks_feature and not any(request.feature in node.features for node in nodes):
        raise Refusal.FEATURE.error()
    if request.feature and not any(request.feature in share.node.features for share in job.allocation):
        raise NodesBusy(Refusal.BUSY.reason)  # so srun waits, for as long as the job lasts

    request = _on_hardware(cluster, job, request)
    book = cluster.execution.step_books.setdefault(job.id, StepBook())
    held = (share for shares in book.held.values() for share in shares)
    release = cluster.site.release
    per_node = request.memory_per_node is not None and job.request.memory_per_node is not None
    patience = Patience(
        cpus=release.has(changes.STEP_WAITS_FOR_CPUS_PER_TASK),
        memory=release.has(changes.STEP_WAITS_FOR_MEMORY) and not per_node,
    )
    first_choice = 0 if request.excluded_nodes else book.first_choice
    narrowed = replace(request, excluded_nodes=request.excluded_nodes + request.taken_nodes)
    layout = place_step(job.allocation, narrowed, held, first_choice, patience)
    book.first_choice = _next_first_choice(release, job, request, layout, book.first_choice)

    counter = job.components[0] if job.components else job
    number = counter.next_step_id if request.number is None else request.number
    counter.next_step_id = max(counter.next_step_id, number + 1)
    if layout.lacks_memory:  # Slurm finds that out only once the step has its number
        raise Refusal.TOO_MUCH_MEMORY.error()
    if not request.overlap:
        takes_memory = request.memory_per_node or request.memory_per_cpu or request.memory_per_gpu
        book.held[number, request.part] = tuple(
            s if takes_memory else replace(s, memory=0) for s in layout.shares
        )
    step = Step(
        number,
        request.name,
        layout.shares,
        ranks=layout.ranks,
        part=request.part,
        submit_line=request.submit_line,
    )
    step.time_limit, step.distribution = request.time_limit, request.distribution
    step.stdin, step.stdout, step.stderr = request.stdin, request.stdout, request.stderr
    return StepRun(cluster, job, step, layout, lambda: book.held.pop((number, request.part), None))


def _on_hardware(cluster: SimulatedCluster, job: Job, request: StepRequest) -> StepRequest:
    """A step uses no more threads of a core than its job does, and no memory where none is allocated."""
    of_job = job.request.threads_per_core
    most = of_job or max(share.node.config.threads_per_core for share in job.allocation)
    if (request.threads_per_core or 1) > most:
        raise Refusal.THREADS_PER_CORE.error()
    if not cluster.site.allocates_memory:
        request = replace(request, memory_per_node=None, memory_per_cpu=None, memory_per_gpu=0)
    return replace(request, threads_per_core=request.threads_per_core or of_job, job_threads_per_core=of_job)


def _next_first_choice(release: Release, job: Job, request: StepRequest, layout: Layout, first: int) -> int:
    """Among the job's nodes, the number of the one from which the next step's are chosen."""
    if not release.has(changes.STEPS_TAKE_NODES_IN_TURN):
        return 0
    names = {share.node.name for share in layout.shares}
    if not release.has(changes.STEP_TURNS_WRAP_AROUND):
        return max(n for n, share in enumerate(job.allocation, 1) if share.node.name in names)
    chosen = set() if request.excluded_nodes else names.difference(request.required_nodes)
    after = [n for n, share in enumerate(job.allocation, 1) if share.node.name in chosen]
    return max(after, key=lambda n: (n <= first, n), default=first)


class StepRun:
    """A step's tasks. It is the step's `Processes`, so that srun hears of what others do to them."""

    def __init__(
        self, cluster: SimulatedCluster, job: Job, step: Step, layout: Layout, release: Callable[[], object]
    ) -> None:
        self.job = job
        self.step = step
        self.layout = layout
        self._cluster = cluster
        self._release = release
        self._statuses: dict[int, int] = {}
        self._usages: list[Usage] = []
        self._processes: Processes | None = None
        self._listener: StepListener | None = None

    def launch(self, launch: Launch, listener: StepListener) -> None:
        cluster, step = self._cluster, self.step
        self._listener = listener
        self._processes = cluster.machine.run(launch, self._task_exited)
        step.processes, step.say = self, self.say
        cluster.execution.begin_step(self.job, step)
        cluster.execution.arm_step_timer(self.job, step)

    def abandon(self, status: int | None, *, at_once: bool) -> None:
        """srun is done with the step. If it runs, it is killed; if it never ran, it ends with `status`."""
        execution = self._cluster.execution
        if self._processes and at_once:
            self._processes.signal(signal.SIGKILL)
        elif self._processes and not self.job.completing:
            execution.kill_step(self.job, self.step)
        elif not self._listener and self.job.state is State.RUNNING:
            execution.begin_step(self.job, self.step)
            self.step.verdict = (State.COMPLETED if status == 0 else State.CANCELLED, status)
            self._finish(0)
        elif not self._listener:
            self._release()

    def kill(self, number: int, *, by: int) -> None:
        """With SIGKILL, or SIGTERM since a task has failed. The controller sees to a job that is ending."""
        if not self._processes or self.job.completing:
            return
        if number == signal.SIGKILL:
            self._cluster.execution.signal_step(self.job, self.step, number, by=by)
        else:
            is_named = self._cluster.site.release.has(changes.KILL_LINE_NAMES_TASK_FAILURE)
            self._cluster.execution.kill_step(self.job, self.step, "TASK FAILURE" if is_named else "")

    def signal(self, number: int, *, leaders_only: bool = False) -> None:
        if self._listener and self._processes:
            if self.job.completing or self.step.cancelled_by is not None:
                self._listener.step_aborted()
            self._processes.signal(number, leaders_only=leaders_only)

    def say(self, line: str) -> None:
        """Only the first node's slurmstepd speaks, and it is gone once its own tasks are."""
        if self._listener and (line.startswith("srun: ") or not self._processes):
            self._listener.write_error(line)
        elif self._processes and any(rank not in self._statuses for rank in self.layout.ranks[0]):
            self._processes.say(line)

    def measure(self, on_samples: OnSamples) -> None:
        if self._processes:
            self._processes.measure(on_samples)
        else:
            on_samples({})

    def _task_exited(self, rank: int, status: int, usage: Usage | None) -> None:
        self._statuses[rank] = status
        if usage:
            self._usages.append(usage)
        if self._listener:
            self._listener.task_exited(rank, status)
        if len(self._statuses) == self.step.ntasks:
            self._processes = None
            self.step.usage = _total(self._usages)
            self._finish(max(self._status_on_node(ranks) for ranks in self.layout.ranks))

    def _status_on_node(self, ranks: tuple[int, ...]) -> int:
        """The first death by signal, or else the last task's. If that is 0, any failure."""
        found = [self._statuses[rank] for rank in ranks]
        plain = found[-1]
        if not plain and self._cluster.site.release.has(changes.ANY_FAILED_TASK_FAILS_STEP):
            plain = next(filter(None, found), 0)
        return next(filter(wait_status.signal_of, found), plain)

    def _finish(self, status: int) -> None:
        self._release()
        self._cluster.execution.finish_step(self.job, self.step, status)


def _total(usages: list[Usage]) -> Usage | None:
    if not usages:
        return None
    return Usage(
        sum(usage.user_seconds for usage in usages),
        sum(usage.system_seconds for usage in usages),
        max(usage.max_rss_kilobytes for usage in usages),
    )
