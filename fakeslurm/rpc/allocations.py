"""The job that salloc holds, or that srun runs its step in: getting one, finding one, and giving it back."""

from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar, NamedTuple

from msgspec.structs import replace

from fakeslurm.journal.records import Purpose
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import job_control
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation
from fakeslurm.model.running.environment import job_variables, task_variables
from fakeslurm.model.scheduling.limits import is_limit
from fakeslurm.model.scheduling.partition_limits import is_partitions
from fakeslurm.model.scheduling.reasons import MAINTENANCE, NODES_OUT
from fakeslurm.model.scheduling.reserved import AWAITS_RESERVATION
from fakeslurm.releases import changes
from fakeslurm.rpc.request import Context, Request
from fakeslurm.rpc.submit_job import queue_job
from fakeslurm.site.description import Gres
from fakeslurm.syntax.filenames import Values
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import LIVE, State


class NodeShare(NamedTuple):
    """What a job or a step has of one node."""

    node: str
    cpus: int
    tasks: int
    gres: tuple[Gres, ...]
    held_cpus: int  # all the threads of its cores, of which it can use `cpus`


def node_shares(allocation: Allocation) -> list[NodeShare]:
    return [
        NodeShare(share.node.name, share.usable_cpus, share.tasks, share.gres, share.held_cpus)
        for share in allocation
    ]


class JobHandle:
    """srun's live link with its job. In Slurm the controller calls srun back, so this costs no request."""

    def __init__(self, job: Job, context: Context) -> None:
        self.id = job.id
        self._job = job
        self._context = context
        self._cluster = context.cluster
        self._uid = context.caller.uid

    @property
    def request(self) -> JobRequest:
        return self._job.request

    @property
    def components(self) -> list["JobHandle"]:
        """Of a heterogeneous job, with the leader first. An ordinary job is its own only component."""
        return [JobHandle(job, self._context) for job in self._job.components] or [self]

    @property
    def labels(self) -> list[str]:
        return self._job.labels()

    @property
    def state(self) -> State:
        return self._job.state

    @property
    def reason(self) -> str:
        return self._job.reason

    @property
    def shares(self) -> list[NodeShare]:
        return node_shares(self._job.allocation)

    @property
    def has_had_steps(self) -> bool:
        return self._job.next_step_id > 0

    @property
    def obstacle(self) -> Refusal:
        """Why the job, which is pending, has not started."""
        job = self._job
        if not job.priority:
            return Refusal.HELD
        if job.reason == AWAITS_RESERVATION:
            return Refusal.RESERVATION_NOT_NOW
        if job.reason == MAINTENANCE:
            return Refusal.RESERVATION_BUSY
        if job.reason == "Licenses":
            is_newer = self._cluster.site.release.has(changes.LICENSE_WAIT_IS_LOW_PRIORITY)
            return Refusal.NOT_TOP_PRIORITY if is_newer else Refusal.DEPENDENCY
        if job.eligible_time is None or job.eligible_time > self._cluster.clock.now:
            return Refusal.DEPENDENCY
        if is_limit(job.reason):
            return Refusal.POLICY
        if is_partitions(job.reason):
            return Refusal.PARTITION_NOT_NOW
        if job.reason == NODES_OUT or job.reason.startswith("ReqNodeNotAvail"):
            return Refusal.NODE_OUT
        return Refusal.BUSY

    def variables(self) -> dict[str, object]:
        return job_variables(self._cluster, self._job)

    def task_variables(self) -> dict[str, object]:
        return task_variables(self._job, self._cluster.site.release)

    @property
    def failed_node(self) -> str:
        """The node to blame, if the job has met a node failure."""
        return self._job.failed_node

    def listen(self, hear: Callable[[str], None]) -> None:
        """For the messages of `scontrol notify`."""
        self._job.on_message = hear

    def pattern_values(self) -> Values:
        """For the names of output files."""
        user = self._cluster.users.user_name(self.request.uid) or "nobody"
        return self._job.pattern_values(user, self._cluster.site)

    def fail_pending(self) -> None:
        """End a job that had to start at once or not at all."""
        self._job.set_status(wait_status.exited(1))
        self._cluster.controller.cancel_pending(self._job, by=None, state=State.FAILED)

    def release(self, status: int | None) -> None:
        """What the controller makes of a job whose srun has gone, once it notices. None cancels the job."""
        _release(self._cluster, self._job, status, self._uid)


def _release(cluster: SimulatedCluster, job: Job, status: int | None, uid: int) -> None:
    if status is None:
        job_control.cancel(cluster, job, by=uid)
    elif job.state in LIVE:
        cluster.execution.complete(job, status)
    elif job.state is not State.NODE_FAIL:
        job.shown_status = status


def names_of(cluster: SimulatedCluster, job_id: int) -> list[str]:
    return [job.request.name for job in cluster.controller.find(job_id)]


class AllocateResources(Request[JobHandle], frozen=True):
    """Queue a job that has no script."""

    purpose: ClassVar[Purpose] = "allocate"

    job: JobRequest
    # What will run in it, which tells the journal a retry from other work.
    command: tuple[str, ...]
    environment: Mapping[str, str]
    followers: tuple[JobRequest, ...] = ()  # the further components of a heterogeneous job

    @property
    def messages(self) -> tuple[str, ...]:
        return ("REQUEST_HET_JOB_ALLOCATION" if self.followers else "REQUEST_RESOURCE_ALLOCATION",)

    def fingerprinted(self) -> JobRequest:
        return replace(self.job, arguments=self.command, environment=self.environment)

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return (self.job.name,)

    def serve(self, context: Context) -> JobHandle:
        return JobHandle(queue_job(context, self.job, *self.followers), context)


class ConfirmAllocation(Request[JobHandle], frozen=True):
    """Find a job that has, or has had, its nodes."""

    message: ClassVar[str] = "REQUEST_HET_JOB_ALLOC_INFO"

    job_id: int
    task_id: int | None = None

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return names_of(cluster, self.job_id)

    def serve(self, context: Context) -> JobHandle:
        controller = context.cluster.controller
        if self.task_id is None:
            job = controller.jobs.get(self.job_id)
        else:
            job = next(iter(controller.find(self.job_id, self.task_id)), None)
        if not job:
            raise Refusal.JOB_ID.error()
        job_control.check_access(context.cluster.site, job, context.caller.uid)
        if job.is_follower:
            raise Refusal.NOT_LEADER.error()
        if job_control.is_pending(job):
            raise Refusal.PENDING.error()
        return JobHandle(job, context)


class CompleteAllocation(Request[None], frozen=True):
    message: ClassVar[str] = "REQUEST_COMPLETE_JOB_ALLOCATION"

    job_id: int
    status: int | None  # the worst of the tasks' wait statuses; None cancels the job

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        return names_of(cluster, self.job_id)

    def serve(self, context: Context) -> None:
        if job := context.cluster.controller.jobs.get(self.job_id):
            _release(context.cluster, job, self.status, context.caller.uid)
