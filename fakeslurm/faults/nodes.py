"""Faults that take a job's nodes from it. The job dies, or comes back under the same id."""

import math
from typing import ClassVar

from fakeslurm.faults.keys import Count, Duration
from fakeslurm.faults.steps import TimedFault
from fakeslurm.faults.waiting import tells_of
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import job_control, node_control
from fakeslurm.model.records.jobs import Job, Requeue
from fakeslurm.model.records.nodes import Node
from fakeslurm.model.running.batch import create_output, new_batch_step, output_paths
from fakeslurm.releases import changes
from fakeslurm.syntax.durations import YEAR
from fakeslurm.vocabulary.states import State

LAUNCH_FAILED = "launch failed requeued held"


class Eviction(TimedFault, kw_only=True):
    requeue: bool | None = None  # None leaves it to the job
    delay: Duration = 30.0

    def return_later(self, node: Node) -> None:
        """Unless someone has since given the node another reason to be out."""
        cause = node.reason, node.reason_time

        def resume() -> None:
            if (node.reason, node.reason_time) == cause:
                node_control.resume(self.cluster, node)

        self.hold(self.clock.scaled(self.delay), resume)


class NodeFailure(Eviction, kw_only=True):
    """The job's first node stops responding, and takes all its jobs with it."""

    def strike(self, job: Job) -> None:
        node = job.allocation[0].node
        node_control.set_down(self.cluster, node, "Not responding", responding=False, requeue=self.requeue)
        self.return_later(node)


class Preemption(Eviction, kw_only=True):
    """The job makes way for someone else's, which keeps it off its nodes for `delay`."""

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._kept_off_until: dict[Job, float] = {}

    def strike(self, job: Job) -> None:
        requeuing = Requeue() if node_control.comes_back(job, self.requeue) else None
        if requeuing:
            self._kept_off_until[job] = self.clock.now + self.clock.scaled(self.delay)
        self.cluster.execution.end(job, State.PREEMPTED, requeuing=requeuing)

    def job_submitted(self, job: Job) -> None:
        """Slurm's own requeue delay runs meanwhile, and is usually the longer."""
        until, usual = self._kept_off_until.pop(job, 0), job.begin_time
        if usual is None or until <= usual:
            return
        job.begin_time = extended = min(until, self.clock.now + YEAR)

        def make_way() -> None:
            if job.state is State.PENDING and job.begin_time == extended:
                job.begin_time = usual
                self.cluster.controller.reconsider(job)

        self.hold(math.inf, make_way)


class PrologFailure(Eviction, kw_only=True):
    """The prolog fails after `at`: the script never runs, the node drains, and the job is held."""

    stage: ClassVar[int] = 4

    min_calls: Count = 0

    def injected_live(self) -> None:
        """A job that runs is past its prolog."""

    def job_starting(self, job: Job) -> None:
        if not self.at and self.strikes(job):
            self.strike(job)

    def delays_launch(self, job: Job) -> bool:
        if not self.at or not self.strikes(job):
            return False
        attempt = job.restarts

        def prolog_ends() -> None:
            if job.restarts != attempt or job.state not in (State.RUNNING, State.SUSPENDED):
                return
            if self.is_healed:
                self.cluster.execution.launch(job)
            else:
                self.strike(job)

        self.hold(self.clock.scaled(self.at), prolog_ends)
        return True

    def strike(self, job: Job) -> None:
        node, attempt = job.allocation[0].node, job.restarts
        node_control.drain(self.cluster, node, "Prolog error")
        self.return_later(node)
        if job.request.script is not None:
            self._abort_batch_step(job)
        if not node_control.comes_back(job, self.requeue):
            self.cluster.execution.end(job, State.CANCELLED, by=0)
            return
        self.cluster.execution.end(job, State.REQUEUED, requeuing=Requeue(LAUNCH_FAILED))

        def release() -> None:
            if job.restarts == attempt + 1 and job.state is State.PENDING and job.reason == LAUNCH_FAILED:
                job_control.release(self.cluster, job)

        seconds = self.clock.scaled(self.delay)
        self.last(self.min_calls, seconds, tells_of(job), lambda: job_control.when_settled(job, release))

    def _abort_batch_step(self, job: Job) -> None:
        step = new_batch_step(job)
        step.state, step.status = State.CANCELLED, None
        step.start_time, step.end_time = job.start_time or 0, self.clock.now
        self.cluster.accounting_queue.send(job, "end", step)
        if not self.cluster.site.release.has(changes.PROLOG_FAILURE_LEAVES_NO_OUTPUT):
            path = output_paths(self.cluster, job)[1]
            if create_output(self.cluster, job, path):
                self.cluster.machine.append(path, "Error running slurm prolog: 1\n")
