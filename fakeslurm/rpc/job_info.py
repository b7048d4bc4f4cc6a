"""What the controller tells of a job. Every front end reads these fields, and derives none of its own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeVar

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import job_control
from fakeslurm.model.records.jobs import Job
from fakeslurm.releases import changes
from fakeslurm.rpc.info import lazy
from fakeslurm.vocabulary.states import State

T = TypeVar("T")


def _field(read: Callable[[JobInfo], T]) -> T:
    return lazy(read)


class JobInfo:
    """A job, a task of an array, or all of an array's tasks that still wait."""

    __slots__ = ("_cluster", "_job")

    def __init__(self, job: Job, cluster: SimulatedCluster) -> None:
        self._job = job
        self._cluster = cluster

    id: Final[int] = _field(lambda it: it._job.id)
    label: Final[str] = _field(lambda it: it._job.label)  # 7, or 7_2 for an array's task
    array_id: Final[int | None] = _field(lambda it: it._job.array.id if it._job.array else None)
    task_id: Final[int | None] = _field(lambda it: it._job.task_id)
    waiting_tasks: Final[tuple[int, ...]] = _field(lambda it: tuple(it._job.waiting_tasks or ()))
    array_throttle: Final[int | None] = _field(lambda it: it._job.array.throttle if it._job.array else None)
    name: Final[str] = _field(lambda it: it._job.request.name)
    uid: Final[int] = _field(lambda it: it._job.request.uid)
    account: Final[str] = _field(lambda it: it._job.request.account)
    wckey: Final[str | None] = _field(lambda it: it._job.request.details.wckey)
    partition: Final[str] = _field(lambda it: it._job.partition)  # while it waits, several with commas
    time_limit: Final[int] = _field(lambda it: it._job.time_limit)  # minutes
    is_background: Final[bool] = _field(lambda it: it._job.background)  # someone else's, and never journalled

    state: Final[State] = _field(lambda it: it._job.state)
    shown_state: Final[str] = _field(lambda it: it._job.shown_state)  # that, or a flag such as COMPLETING
    is_pending: Final[bool] = _field(lambda it: job_control.is_pending(it._job))  # or on its way back there
    is_over: Final[bool] = _field(lambda it: job_control.is_over(it._job))  # perhaps still completing
    is_finished: Final[bool] = _field(lambda it: it._job.finished)  # over, and off its nodes

    @property
    def labels(self) -> list[str]:
        """The label of each job that this record stands for."""
        return self._job.labels()

    @property
    def qos(self) -> str | None:
        job, site = self._job, self._cluster.site
        shows_asked = job.state is State.PENDING and site.release.has(changes.ASKED_QOS_SHOWN)
        asked = job.request.details.asked_qos if shows_asked else None
        return job.request.qos or asked or ("" if site.accounting else None)

    @property
    def allocated_nodes(self) -> tuple[str, ...]:
        """Those that it has or had."""
        return tuple(share.node.name for share in self._job.allocation)
