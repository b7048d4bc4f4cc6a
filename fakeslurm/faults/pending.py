"""Faults that keep a job in the queue."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from fakeslurm.faults.base import JobFault
from fakeslurm.faults.keys import Count, Duration
from fakeslurm.faults.waiting import tells_of
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import reservation_control
from fakeslurm.model.records.jobs import Job
from fakeslurm.syntax.durations import YEAR
from fakeslurm.vocabulary.states import State

NODES_UNAVAILABLE = "ReqNodeNotAvail"
IN_MAINTENANCE = f"{NODES_UNAVAILABLE}, Reserved for maintenance"


class _Waiting(JobFault, kw_only=True):
    """Counts the attempts that could start, and keeps each pending for `delay`."""

    delay: Duration = 3600.0
    min_calls: Count = 0

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._kept: set[Job] = set()
        self._have_waited: set[tuple[int, int]] = set()  # the tasks in an array's record wait only once

    def reason_for(self, job: Job) -> str:
        return "Priority"

    def time_is_up(self, job: Job) -> None:
        self.cluster.scheduler.consider(job)

    def keeps_waiting(self, job: Job) -> bool:
        if job not in self._kept:
            if (job.id, job.restarts) in self._have_waited or not self.strikes(job, next_task=True):
                return False
            self._keep(job)
        job.reason = self.reason_for(job)
        return True

    def _keep(self, job: Job) -> None:
        def release() -> None:
            self._kept.remove(job)
            if job.state is State.PENDING:
                self.time_is_up(job)

        self._kept.add(job)
        self._have_waited.add((job.id, job.restarts))
        self.last(self.min_calls, self.clock.scaled(self.delay), tells_of(job), release)


class QueueWait(_Waiting, kw_only=True):
    """The job waits, as behind other people's."""

    reason: Annotated[str, Meta(min_length=1, max_length=200)] = "Priority"

    def reason_for(self, job: Job) -> str:
        if self.reason != NODES_UNAVAILABLE:
            return self.reason
        return f"{self.reason}, UnavailableNodes:{self.nodes_for(job)[-1].name}"


class NeverStarts(_Waiting, kw_only=True):
    """After `delay` an administrator cancels the job, or gives it a deadline that it misses."""

    delay: Duration = 5.0
    state: Literal["CANCELLED", "DEADLINE"] = "CANCELLED"

    def time_is_up(self, job: Job) -> None:
        if self.is_healed:
            super().time_is_up(job)
        elif self.state == State.DEADLINE:
            job.request = replace(job.request, deadline=self.clock.now)
            super().time_is_up(job)
        else:
            self.cluster.controller.cancel_pending(job, by=0)


class Maintenance(JobFault, kw_only=True):
    """A submission finds every node reserved for `delay`. The jobs that run already go on."""

    times: Count | None = 1
    delay: Duration = 3600.0
    min_calls: Count = 0

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._kept: dict[Job, None] | None = None  # an ordered set, while it lasts

    def job_submitted(self, job: Job) -> None:
        if self._kept is not None or not self.strikes(job):
            return
        cluster, seconds = self.cluster, self.clock.scaled(self.delay)
        name = reservation_control.schedule_maintenance(cluster, self.clock.now, min(seconds, YEAR)).name
        kept = self._kept = {}

        def end() -> None:
            self._kept = None
            if name in cluster.reservations.by_name:
                reservation_control.delete(cluster, name)
            for waiting in kept:
                if waiting.state is State.PENDING:
                    cluster.scheduler.consider(waiting)

        self.last(self.min_calls, seconds, tells_of(job), end)

    def keeps_waiting(self, job: Job) -> bool:
        """The reservation does that, until the work overruns it to wait for the client."""
        if self._kept is None:
            return False
        self._kept[job] = None
        job.reason = IN_MAINTENANCE
        return True
