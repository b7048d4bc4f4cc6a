"""Which pending job starts next.

After every change, jobs start strictly by priority in each partition. A little later, backfill starts those
further back that do not delay the first. Only jobs that could start are queued: the others wait on whatever
holds them back, so no event looks at every job.
"""

import heapq
import itertools
from collections.abc import Callable

from fakeslurm.model.records.jobs import Array, Job
from fakeslurm.model.records.nodes import Allocation
from fakeslurm.model.scheduling.dependencies import Dependencies
from fakeslurm.model.scheduling.forecast import Forecast, forecast, longest_run
from fakeslurm.model.scheduling.keeper import JobKeeper
from fakeslurm.model.scheduling.partition_limits import default_time_limit, obstacle
from fakeslurm.model.scheduling.placement import Placement
from fakeslurm.model.scheduling.sizing import requested_nodes
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.states import State

NODES_OUT = "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions"

Entry = tuple[int, int, int, Job]  # minus priority, job or array id, ticket
StartJob = Callable[[Job, Allocation], None]

FIRST_BASIC_PRIORITY = 4294901759


class Scheduler:
    def __init__(
        self, cluster: ClusterState, controller: JobKeeper, dependencies: Dependencies, start: StartJob
    ) -> None:
        self._cluster = cluster
        self._controller = controller
        self._dependencies = dependencies
        self._start_job = start
        self.placement = Placement(cluster.site, cluster.inventory, controller.jobs)
        self._queues: dict[str, list[Entry]] = {}
        self._parked: dict[int, Job] = {}  # waiting for a node or a partition to change
        self._blocked: dict[str, Job] = {}  # the job at which the last pass left each partition
        self._shrunk: dict[int, Job] = {}  # arrays' waiting records that this pass took tasks from
        self._tickets = itertools.count(1)
        self._priorities = itertools.count(FIRST_BASIC_PRIORITY, -1)
        self._pass_is_due = self._backfill_is_due = False

    def new_priority(self, request: JobRequest) -> int:
        base = (
            0
            if self._cluster.site.release.has(changes.MULTIFACTOR_PRIORITY_BY_DEFAULT)
            else next(self._priorities)
        )
        return min(max(base - request.nice, 1), UNLIMITED - 2)

    def consider(self, job: Job) -> None:
        """Queue a pending job, or give it the reason why it cannot be queued."""
        clock = self._cluster.clock
        self.withdraw(job)
        if not job.priority:
            begins_later = job.begin_time == job.request.begin and (job.begin_time or 0) > clock.now
            job.eligible_time = job.begin_time if begins_later else None
            return
        if deadline := job.request.deadline:
            needed = (job.request.time_min or job.request.time_limit or 1) * 60
            job.timers = (clock.after(deadline - needed - clock.now, lambda: self._miss_deadline(job)),)
        self._dependencies.catch_up(job)
        if job.dependency:
            job.eligible_time = None
            job.reason = self._dependencies.reason(job)
        elif job.begin_time and job.begin_time > clock.now:
            job.eligible_time = job.begin_time
            job.reason = "BeginTime"
            job.timers += (clock.after(job.begin_time - clock.now, lambda: self._begin(job)),)
        else:
            job.eligible_time = min(job.eligible_time or clock.now, clock.now)
            job.accrue_time = job.accrue_time or job.eligible_time
            self._enqueue(job)

    def withdraw(self, job: Job) -> None:
        if job.queue_ticket:
            job.queue_ticket = 0
            self._parked.pop(job.id, None)
            self.wake()
        job.disarm()

    def resources_changed(self) -> None:
        """Call when a node returns to service, or a node or a partition is changed."""
        self.placement.survey()
        for job in [*self._parked.values(), *self._blocked.values()]:
            if job.queue_ticket:
                self.consider(job)
        self.wake()

    def array_has_room(self, array: Array) -> None:
        """Call when one of an array's tasks leaves its nodes, or its throttle is changed."""
        throttled, array.throttled = array.throttled, []
        for job in throttled:
            if job.state is State.PENDING:
                self.consider(job)

    def forecast(self, request: JobRequest, bits: int) -> Forecast | None:
        return forecast(self._cluster, self.placement, self._controller.jobs, request, bits)

    def wake(self) -> None:
        if not self._pass_is_due:
            self._pass_is_due = True
            self._cluster.backlog.after(0, self._schedule)

    def _enqueue(self, job: Job) -> None:
        job.reason = "Priority"
        job.queue_ticket = next(self._tickets)
        entry = (-job.priority, job.array.id if job.array else job.id, job.queue_ticket, job)
        obstacles = []
        names = job.partition.split(",")
        for name in names:
            if reason := obstacle(job, self._cluster.inventory.partitions[name]):
                obstacles.append(reason)
                self._parked[job.id] = job
            else:
                heapq.heappush(self._queues.setdefault(name, []), entry)
        if len(obstacles) == len(names):
            job.reason = obstacles[-1]
        self.wake()

    def _begin(self, job: Job) -> None:
        job.begin_time = min(job.begin_time or 0, self._cluster.clock.now)  # against rounding
        self._controller.reconsider(job)

    def _miss_deadline(self, job: Job) -> None:
        job.reason = "DeadLine"
        job.set_status(wait_status.ENDED_BY_SLURM)
        self._controller.cancel_pending(job, by=None, state=State.DEADLINE)

    def _schedule(self) -> None:
        passed_over: list[tuple[str, Entry]] = []
        try:
            self._start_in_order(passed_over)
        finally:
            self._pass_is_due = False
            self._end_pass(passed_over)
        inventory = self._cluster.inventory
        if self._blocked and not self._backfill_is_due and inventory.with_free_cpus & inventory.in_service:
            self._backfill_is_due = True
            mean_wait = self._cluster.site.backfill_interval / 2
            self._cluster.backlog.after(self._cluster.clock.scaled(mean_wait), self._backfill)

    def _start_in_order(self, passed_over: list[tuple[str, Entry]]) -> None:
        inventory = self._cluster.inventory
        for job in self._blocked.values():
            if job.queue_ticket:
                job.reason = "Priority"
        self._blocked = {}
        claimed = 0  # by jobs further ahead
        closed: set[str] = set()
        excuses: dict[int, str] = {}  # for jobs that name the same claimed nodes
        while name := self._next_in_line(closed):
            job = self._queues[name][0][-1]
            bits = inventory.partitions[name].bits
            available = bits & inventory.in_service & ~claimed
            if self._is_throttled(job):
                continue
            named = self._named_nodes(job)
            if named & claimed and named in excuses:
                job.reason = excuses[named]
            elif allocation := self.placement.place(job.request, available):
                self._start(job, name, allocation)
                continue
            else:
                job.reason = self._why_not(job, named, bits, available)
                if named & claimed and job.reason != "BadConstraints":
                    excuses[named] = job.reason
            if job.reason == "BadConstraints" or named & ~inventory.in_service:
                self._set_aside(job, name)
            elif named and len(passed_over) < self._cluster.site.queue_depth:
                claimed |= named  # it holds up only the nodes that it names
                passed_over.append((name, heapq.heappop(self._queues[name])))
            else:
                claimed |= bits
                self._blocked[name] = job
                closed.add(name)

    def _named_nodes(self, job: Job) -> int:
        """The nodes of a job whose --nodelist names as many as it needs."""
        names = job.request.required_nodes
        complete = names and len(names) == requested_nodes(job.request)
        return self._cluster.inventory.bits_of(names) if complete else 0

    def _why_not(self, job: Job, named: int, bits: int, available: int) -> str:
        if not self.placement.fits_when_idle(job.request, bits):
            return "BadConstraints"
        if missing := named & ~available:
            only_down = self._cluster.site.release.has(changes.ONLY_DOWN_NODES_CALLED_UNAVAILABLE)
            nodes = self._cluster.inventory.among(missing)
            names = [node.name for node in nodes if node.down or not only_down]
            cause = f"UnavailableNodes:{hostlist.fold(names)}" if names else "May be reserved for other job"
            return f"ReqNodeNotAvail, {cause}"
        return "Resources" if self.placement.fits_when_idle(job.request, available) else NODES_OUT

    def _set_aside(self, job: Job, partition: str) -> None:
        heapq.heappop(self._queues[partition])
        self._parked[job.id] = job
        if job.reason == "BadConstraints" and "," not in job.partition:
            job.priority = 0
            self.consider(job)

    def _backfill(self) -> None:
        """Start jobs that keep off the nodes planned for those ahead, or are gone before these need them."""
        self._backfill_is_due = False
        cluster, inventory = self._cluster, self._cluster.inventory
        plans: dict[str, tuple[float, int]] = {}  # for the first job of each partition that can run at all
        passed_over: list[tuple[str, Entry]] = []
        while len(passed_over) < self._cluster.site.queue_depth and (name := self._next_in_line(set())):
            job = self._queues[name][0][-1]
            if self._is_throttled(job):
                continue
            bits = inventory.partitions[name].bits & inventory.in_service
            end = cluster.clock.now + longest_run(cluster, job, scripted=bool(job.outcome(cluster.site)))
            available = bits
            for start, nodes in plans.values():
                available &= ~nodes if end > start else -1
            if allocation := self.placement.place(job.request, available):
                self._start(job, name, allocation)
                continue
            passed_over.append((name, heapq.heappop(self._queues[name])))
            if name not in plans and (plan := self.forecast(job.request, bits)):
                plans[name] = (plan.start, sum(share.node.bit for share in plan.allocation))
        self._end_pass(passed_over)

    def _end_pass(self, passed_over: list[tuple[str, Entry]]) -> None:
        for name, entry in passed_over:
            heapq.heappush(self._queues[name], entry)
        while self._shrunk:
            self._controller.report_waiting_tasks(self._shrunk.popitem()[1])

    def _is_throttled(self, job: Job) -> bool:
        """If so, the job leaves the queue until its array has room."""
        array = job.array
        if not array or not array.throttle or array.running < array.throttle:
            return False
        job.reason = "JobArrayTaskLimit"
        job.queue_ticket = 0
        array.throttled.append(job)
        return True

    def _start(self, job: Job, partition: str, allocation: Allocation) -> None:
        cluster = self._cluster
        if any(seams.keeps_waiting(job) for seams in cluster.seams):
            job.queue_ticket = 0
            return
        if job.waiting_tasks:
            self._shrunk[job.id] = job
            job = self._controller.split(job, job.waiting_tasks[0], to_start=True)
        self.withdraw(job)
        if job.partition != partition and not job.request.time_limit:
            job.time_limit = default_time_limit(cluster.inventory.partitions[partition])
        job.partition = partition
        if deadline := job.request.deadline:
            job.time_limit = min(job.time_limit, max(int(deadline - cluster.clock.now) // 60, 1))
        self._start_job(job, allocation)

    def _next_in_line(self, closed: set[str]) -> str | None:
        first, best = None, None
        for name, queue in self._queues.items():
            while queue and queue[0][2] != queue[0][3].queue_ticket:
                heapq.heappop(queue)
            if queue and name not in closed:
                # A job tries its partitions in the order in which it names them.
                rank = (*queue[0][:3], queue[0][3].partition.split(",").index(name))
                if best is None or rank < best:
                    first, best = name, rank
        return first
