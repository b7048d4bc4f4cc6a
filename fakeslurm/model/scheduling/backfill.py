"""What one pass of backfill holds back for the jobs that are first in line."""

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation
from fakeslurm.model.scheduling import reserved
from fakeslurm.model.scheduling.forecast import Forecast, run_seconds
from fakeslurm.model.scheduling.queues import Lane
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes


class Claims:
    def __init__(self, cluster: ClusterState) -> None:
        self._cluster = cluster
        self._now = cluster.clock.now
        self.plans: dict[Lane, tuple[float, int]] = {}  # a start and nodes, for the first job of each lane
        self._open: dict[tuple[Lane, float], tuple[int, int]] = {}

    def add(self, lane: Lane, forecast: Forecast) -> None:
        self.plans[lane] = (forecast.start, sum(share.node.bit for share in forecast.allocation))
        self._open.clear()

    def open_nodes(self, job: Job, lane: Lane) -> tuple[int, int]:
        """The nodes that no reservation needs while the job would run, and those that no plan does either."""
        seconds = run_seconds(self._cluster, job, job.request.time_min)
        if (found := self._open.get((lane, seconds))) is None:
            inventory, end = self._cluster.inventory, self._now + seconds
            bits = inventory.partitions[lane.partition].bits & inventory.in_service
            unplanned = bits = reserved.nodes_left(self._cluster, lane.reservation, bits, self._now, end)
            for start, nodes in self.plans.values():
                unplanned &= ~nodes if end > start else -1
            found = self._open[lane, seconds] = (bits, unplanned)
        return found

    def longest_limit(self, job: Job, lane: Lane, allocation: Allocation) -> int | None:
        """For a job with --time-min: the minutes until a plan or a reservation needs one of these nodes."""
        cluster, now, least = self._cluster, self._now, job.request.time_min
        if not least:
            return None
        bits, end = sum(share.node.bit for share in allocation), now + run_seconds(cluster, job)
        others = cluster.reservations.in_the_way(lane.reservation, now, end, now)
        starts = [each.window(now)[0] for each in others if each.bits & bits]
        if starts and not cluster.site.release.has(changes.TIME_MIN_GROWS_UP_TO_RESERVATION):
            return least
        starts += (start for start, nodes in self.plans.values() if nodes & bits)
        return max(int((min(starts) - now) / run_seconds(cluster, job, 1)), least) if starts else None
