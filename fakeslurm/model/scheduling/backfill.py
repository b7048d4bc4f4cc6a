"""Starting jobs that keep off the nodes planned for those ahead, or are gone before these need them."""

from collections.abc import Callable
from typing import Protocol

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation, node_bits
from fakeslurm.model.scheduling import het_placement, reserved
from fakeslurm.model.scheduling.forecast import Forecast, run_seconds
from fakeslurm.model.scheduling.gates import Gates
from fakeslurm.model.scheduling.placement import Placement
from fakeslurm.model.scheduling.queues import Lane
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.vocabulary.job_request import JobRequest


class Start(Protocol):
    def __call__(
        self,
        job: Job,
        lane: Lane,
        allocation: Allocation,
        *,
        backfilled: bool,
        most_minutes: int | None = None,
    ) -> None: ...


class Backfill:
    """One pass."""

    def __init__(
        self,
        cluster: ClusterState,
        gates: Gates,
        placement: Placement,
        forecast: Callable[[JobRequest, int], Forecast | None],
        start: Start,
    ) -> None:
        self._cluster = cluster
        self._gates = gates
        self._placement = placement
        self._forecast = forecast
        self._start = start
        self._claims = Claims(cluster)

    def run(self) -> None:
        gates, inventory = self._gates, self._cluster.inventory
        while (
            gates.queues.passed_over < self._cluster.site.queue_depth
            and inventory.with_free_cpus & inventory.in_service
            and (lane := gates.next_in_line())
        ):
            job = gates.look_at_head(lane)
            if job.components:
                self._try_together(job, lane)
            elif not gates.is_throttled(job):
                self._try(job, lane)

    def _try(self, job: Job, lane: Lane) -> None:
        gates, claims = self._gates, self._claims
        if job.request.details.licenses and gates.licenses_for(job, lane) is None:
            gates.queues.pass_over(lane)
            return
        bits, available = claims.open_nodes(job, lane)
        partition = self._cluster.inventory.partitions[lane.partition]
        allocation = self._placement.place(job.request, available, partition)
        if gates.is_barred(job, lane, allocation):
            return
        if allocation:
            most_minutes = claims.longest_limit(job, lane, allocation)
            self._start(job, lane, allocation, backfilled=True, most_minutes=most_minutes)
            return
        gates.queues.pass_over(lane)
        if lane not in claims.plans and (plan := self._forecast(job.request, bits)):
            claims.add(lane, plan)

    def _try_together(self, job: Job, lane: Lane) -> None:
        """The leader comes last, so that its script finds the other components running."""
        if self._gates.is_barred(job, lane, None):
            return
        if not job.is_follower:
            plans = self._claims.plans.values()
            placed = het_placement.place_components(self._cluster, self._placement, job, plans)
            if placed and not self._gates.is_kept_waiting(job):
                for each in *placed[1:], placed[0]:
                    self._start(*each, backfilled=True)
        if job.queue_ticket:
            self._gates.queues.pass_over(lane)


class Claims:
    """What a pass holds back for the jobs that are first in line."""

    def __init__(self, cluster: ClusterState) -> None:
        self._cluster = cluster
        self._now = cluster.clock.now
        self.plans: dict[Lane, tuple[float, int]] = {}  # a start and nodes, for the first job of each lane
        self._open: dict[tuple[Lane, float], tuple[int, int]] = {}

    def add(self, lane: Lane, forecast: Forecast) -> None:
        self.plans[lane] = (forecast.start, node_bits(forecast.allocation))
        self._open.clear()

    def open_nodes(self, job: Job, lane: Lane) -> tuple[int, int]:
        """The nodes that no reservation needs while the job would run, and those that no plan does either."""
        seconds = run_seconds(self._cluster, job, job.request.time_min)
        if (found := self._open.get((lane, seconds))) is None:
            inventory, end = self._cluster.inventory, self._now + seconds
            bits = inventory.partitions[lane.partition].bits & inventory.in_service
            bits = reserved.nodes_left(self._cluster, lane.reservation, bits, self._now, end)
            found = self._open[lane, seconds] = (
                bits,
                het_placement.unplanned(bits, self.plans.values(), end),
            )
        return found

    def longest_limit(self, job: Job, lane: Lane, allocation: Allocation) -> int | None:
        """For a job with --time-min: the minutes until a plan or a reservation needs one of these nodes."""
        cluster, now, least = self._cluster, self._now, job.request.time_min
        if not least:
            return None
        bits, end = node_bits(allocation), now + run_seconds(cluster, job)
        others = cluster.reservations.in_the_way(lane.reservation, now, end, now)
        starts = [each.window(now)[0] for each in others if each.bits & bits]
        if starts and not cluster.site.release.has(changes.TIME_MIN_GROWS_UP_TO_RESERVATION):
            return least
        starts += (start for start, nodes in self.plans.values() if nodes & bits)
        return max(int((min(starts) - now) / run_seconds(cluster, job, 1)), least) if starts else None
