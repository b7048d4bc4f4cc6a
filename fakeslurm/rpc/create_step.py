"""Making a step in a running job."""

from collections.abc import Iterable
from typing import ClassVar

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control.steps import StepListener, StepRun, create_step
from fakeslurm.model.records.nodes import node_to_blame
from fakeslurm.rpc.allocations import names_of, node_shares
from fakeslurm.rpc.request import Context, Request
from fakeslurm.vocabulary.machine import Launch
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State
from fakeslurm.vocabulary.step_request import StepRequest


class StepHandle:
    """srun's live link with its step's nodes. srun launches the step or not, and in the end abandons it."""

    def __init__(self, run: StepRun, uid: int) -> None:
        self.id = run.step.id
        self.shares = node_shares(run.layout.shares)
        self.ranks = run.layout.ranks  # for each share
        self._run = run
        self._uid = uid

    @property
    def is_out_of_memory(self) -> bool:
        step = self._run.step
        return (step.verdict[0] if step.verdict else step.state) is State.OUT_OF_MEMORY

    @property
    def failed_node(self) -> str:
        """The node to blame, once the job has met a node failure."""
        return node_to_blame(self._run.layout.shares)

    def launch(self, launch: Launch, listener: StepListener) -> None:
        self._run.launch(launch, listener)

    def signal(self, number: int) -> None:
        """Pass a signal on to the tasks."""
        self._run.signal(number)

    def kill(self, number: int) -> None:
        """End the step with SIGTERM or SIGKILL."""
        self._run.kill(number, by=self._uid)

    def mark_cancelled(self) -> None:
        self._run.step.cancelled_by = self._uid

    def abandon(self, status: int | None, *, at_once: bool) -> None:
        """If the step runs, it is killed. If it never ran, it ends with `status`."""
        self._run.abandon(status, at_once=at_once)


class CreateStep(Request[StepHandle], frozen=True):
    """Raises NodesBusy while the job's other steps leave no room."""

    message: ClassVar[str] = "REQUEST_JOB_STEP_CREATE"

    job_id: int
    step: StepRequest

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return names_of(cluster, self.job_id)

    def serve(self, context: Context) -> StepHandle:
        if not (job := context.cluster.controller.jobs.get(self.job_id)):
            raise Refusal.ALREADY_DONE.error()
        return StepHandle(create_step(context.cluster, job, self.step), context.caller.uid)
