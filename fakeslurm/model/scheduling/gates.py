"""What can take the job at the head of a lane out of line, besides a lack of nodes."""

from collections.abc import Container

from fakeslurm.model.accounting.rows import THROTTLED
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation
from fakeslurm.model.scheduling import reasons, reserved
from fakeslurm.model.scheduling.forecast import run_seconds
from fakeslurm.model.scheduling.limits import JobLimits
from fakeslurm.model.scheduling.partition_defaults import fitted
from fakeslurm.model.scheduling.placement import Placement
from fakeslurm.model.scheduling.queues import Lane, Queues
from fakeslurm.model.state import ClusterState
from fakeslurm.syntax.licenses import LicenseCounts


class Gates:
    def __init__(
        self, cluster: ClusterState, queues: Queues, placement: Placement, limits: JobLimits
    ) -> None:
        self._cluster = cluster
        self._placement = placement
        self._limits = limits
        self.queues = queues
        self.parked: dict[int, Job] = {}  # waiting for a node or a partition to change
        self.depth = 0  # how many jobs this pass has looked at

    def next_in_line(self, closed: Container[Lane] = ()) -> Lane | None:
        """Jobs that a gate would now let through return to their lanes first."""
        if self._cluster.licenses.totals:
            self.queues.recall_licensed(lambda job, lane: self.licenses_for(job, lane) is not None)
        if self._limits.apply:
            self._limits.recall()
        return self.queues.next_in_line(closed)

    def look_at_head(self, lane: Lane) -> Job:
        """A job with several partitions has the defaults of the one that it is being tried in."""
        job, partition = self.queues.head(lane), self._cluster.inventory.partitions[lane.partition]
        self.depth += 1
        if "," in job.partition:
            job.request = fitted(job.request, partition, self._cluster.site)
        if self._limits.apply:
            job.request = self._limits.capped(job.request, partition)
        return job

    def is_barred(self, job: Job, lane: Lane, allocation: Allocation | None) -> bool:
        """If so, the job leaves its lane until its association and QOS have room, and holds up no other."""
        return self._limits.apply and self._limits.bars_head(job, lane, allocation or ())

    def span(self, job: Job) -> tuple[float, float]:
        now = self._cluster.clock.now
        return now, now + run_seconds(self._cluster, job)

    def licenses_for(self, job: Job, lane: Lane) -> LicenseCounts | None:
        return reserved.licenses_left(self._cluster, job, lane.reservation, self.span(job)[1])

    def lacks_licenses(self, job: Job, lane: Lane) -> bool:
        """If so, the job leaves its lane until they are free, and holds up no other."""
        if not job.request.details.licenses or self.licenses_for(job, lane) is not None:
            return False
        job.reason = "Licenses"
        self.queues.await_licenses(lane)
        return True

    def is_reserved_out(self, job: Job, lane: Lane, bits: int, unreserved: int) -> bool:
        """Whether only reservations keep the job from fitting. If so, it holds up no other."""
        cluster, request = self._cluster, job.request
        if self._placement.fits_when_idle(request, unreserved) or not self._placement.fits_when_idle(
            request, bits
        ):
            return False
        if reserved.meets_maintenance(cluster, lane.reservation, bits, self.span(job)[1]):
            job.reason = reasons.MAINTENANCE
        else:
            job.reason = reasons.unavailable(cluster, reasons.named_nodes(cluster, job) & ~unreserved)
        if request.time_min and self.queues.passed_over < cluster.site.queue_depth:
            self.queues.pass_over(lane)  # backfill may fit it in with less time
        else:
            self.queues.await_reservations(lane)
            self.parked[job.id] = job
        return True

    def is_throttled(self, job: Job) -> bool:
        """If so, the job leaves the queue until its array has room."""
        array = job.array
        if not array or not array.throttle or array.running < array.throttle:
            return False
        job.reason = THROTTLED
        job.queue_ticket = 0
        array.throttled.append(job)
        return True

    def is_kept_waiting(self, job: Job) -> bool:
        """By a fault. If so, the job leaves the queue."""
        if is_kept := any(seams.keeps_waiting(job) for seams in self._cluster.seams):
            job.queue_ticket = 0
        return is_kept
