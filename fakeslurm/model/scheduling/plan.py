"""When and where backfill expects the first queued jobs to start.

No decision depends on it, so it is worked out only when someone looks, and then stands for as long as one
of Slurm's would.
"""

import heapq
import math
from collections.abc import Callable
from typing import NamedTuple

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import node_bits
from fakeslurm.model.scheduling import reserved
from fakeslurm.model.scheduling.forecast import Outlook, run_seconds
from fakeslurm.model.scheduling.placement import shape_of
from fakeslurm.model.scheduling.queues import Lane, Queues
from fakeslurm.model.state import ClusterState

WINDOW = 86_400  # bf_window: no nodes are planned further ahead
MOST_EFFORT = 100_000  # looks at a node; as under bf_max_time, the jobs that remain then get no start
RESOLUTION = 60  # bf_resolution: planned nodes are free again only on a full minute


class Expectation(NamedTuple):
    start: float
    end: float
    bits: int  # no nodes for a start beyond the window
    ticket: int  # of its job, with which it lapses


class Plan:
    def __init__(self, cluster: ClusterState, queues: Queues, outlook: Callable[[int], Outlook]) -> None:
        self._cluster = cluster
        self._queues = queues
        self._outlook = outlook
        self._expected: dict[Job, Expectation] = {}
        self._nodes = 0  # of all those
        self._expiry = -math.inf

    @property
    def delay(self) -> float:
        """How long a job waits for backfill's next pass, on average."""
        return self._cluster.clock.scaled(self._cluster.site.backfill_interval / 2)

    def of(self, job: Job) -> Expectation | None:
        now = self._cluster.clock.now
        if now < self._expiry and job not in self._expected:  # as for most of a long queue
            return None
        if not job.queue_ticket or self._first_seen(job) > now:
            return None
        found = self._current().get(job)
        return found if found and found.ticket == job.queue_ticket else None

    def has_node(self, bit: int) -> bool:
        expected = self._current()
        return bool(bit & self._nodes) and any(
            it.ticket == job.queue_ticket and it.bits & bit for job, it in expected.items()
        )

    def discard(self) -> None:
        """Call when nodes, partitions or reservations change."""
        self._expiry = -math.inf

    def _first_seen(self, job: Job) -> float:
        return (job.eligible_time or 0) + self.delay

    def _current(self) -> dict[Job, Expectation]:
        now, site = self._cluster.clock.now, self._cluster.site
        if now < self._expiry or not site.backfill:
            return self._expected
        self._expected, self._nodes, self._expiry = {}, 0, now + self.delay
        not_before: dict[object, float] = {}  # of two like jobs, the second cannot start sooner
        outlook = None
        for lane, job in self._queues.first(site.queue_depth):
            if (seen := self._first_seen(job)) > now:
                self._expiry = min(self._expiry, seen)
            elif job not in self._expected:
                kind = (lane, shape_of(job.request), job.request.constraint, job.time_limit)
                outlook = outlook or self._outlook(self._cluster.inventory.in_service)
                found = self._expect(outlook, job, lane, not_before.get(kind, now))
                not_before[kind] = found.start if found and found.bits else math.inf
                if found:
                    self._expected[job] = found
                    self._nodes |= found.bits
        return self._expected

    def _expect(self, outlook: Outlook, job: Job, lane: Lane, earliest: float) -> Expectation | None:
        cluster, inventory, now = self._cluster, self._cluster.inventory, self._cluster.clock.now
        horizon, run = now + cluster.clock.scaled(WINDOW), run_seconds(cluster, job)
        bits = inventory.partitions[lane.partition].bits & inventory.in_service
        ahead = [it for it in self._expected.values() if it.bits & bits and it.end > earliest]
        ends = [each.window(now)[1] for each in cluster.reservations.by_name.values()]
        moments = sorted({earliest, *(it.end for it in ahead), *(end for end in ends if end > earliest)})
        distant = math.inf
        while moments and (moment := heapq.heappop(moments)) <= horizon:
            if outlook.effort > MOST_EFFORT:
                return None
            left = reserved.nodes_left(cluster, lane.reservation, bits, moment, moment + run)
            for it in ahead:
                if it.start < moment + run and it.end > moment:
                    left &= ~it.bits
            if left.bit_count() < (job.request.min_nodes or 1) or not (
                found := outlook.forecast(job.request, left, moment)
            ):
                continue
            if found.start <= moment:
                step = cluster.clock.scaled(RESOLUTION)
                nodes = node_bits(found.allocation)
                return Expectation(moment, math.ceil((moment + run) / step) * step, nodes, job.queue_ticket)
            if found.start > horizon:
                distant = min(distant, found.start)
            elif found.start not in moments:
                heapq.heappush(moments, found.start)
        return Expectation(distant, distant, 0, job.queue_ticket) if distant < math.inf else None
