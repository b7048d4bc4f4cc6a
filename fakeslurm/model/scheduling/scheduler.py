"""Which pending job starts next.

After every change, jobs start strictly by priority in each partition. A little later, backfill starts those
further back that do not delay the first. Only jobs that could start are queued: the others wait on whatever
holds them back, so no event looks at every job.
"""

import itertools
from collections.abc import Callable

from msgspec.structs import replace

from fakeslurm.model.records.jobs import Array, Job
from fakeslurm.model.records.nodes import Allocation
from fakeslurm.model.scheduling import het_placement, reasons, reserved
from fakeslurm.model.scheduling.backfill import Backfill
from fakeslurm.model.scheduling.dependencies import Dependencies
from fakeslurm.model.scheduling.forecast import Forecast, Outlook
from fakeslurm.model.scheduling.gates import Gates
from fakeslurm.model.scheduling.keeper import JobKeeper
from fakeslurm.model.scheduling.limits import JobLimits
from fakeslurm.model.scheduling.partition_limits import TOO_LONG, obstacle, time_limit_in
from fakeslurm.model.scheduling.placement import Placement
from fakeslurm.model.scheduling.plan import Plan
from fakeslurm.model.scheduling.priorities import Priorities
from fakeslurm.model.scheduling.queues import Lane, Queues
from fakeslurm.model.state import ClusterState
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.states import State

StartJob = Callable[[Job, Allocation], None]


class Scheduler:
    def __init__(
        self, cluster: ClusterState, controller: JobKeeper, dependencies: Dependencies, start: StartJob
    ) -> None:
        self._cluster = cluster
        self._controller = controller
        self._dependencies = dependencies
        self._start_job = start
        self.placement = Placement(cluster.site, cluster.inventory, controller.jobs)
        self._queues = Queues(cluster.inventory.partitions)
        self.plan = Plan(cluster, self._queues, self._outlook)
        self._blocked: dict[Lane, Job] = {}  # the job at which the last pass left each lane
        self._shrunk: dict[int, Job] = {}  # arrays' waiting records that this pass took tasks from
        self._tickets = itertools.count(1)
        self.priorities = Priorities(cluster)
        self.limits = JobLimits(cluster, controller, self._queues)
        self._gates = Gates(cluster, self._queues, self.placement, self.limits)
        self._pass_is_due = False
        self._backfills_due: set[float] = set()  # by the delay that each was set with

    def recalculate_priorities(self) -> None:
        """Call before using or showing them. They follow age and usage once in each PriorityCalcPeriod."""
        if self.priorities.are_weighted:
            pending = (job for job in self._controller.unfinished.values() if job.state is State.PENDING)
            for job in self.priorities.recalculate(pending):
                if job.queue_ticket:
                    reason = job.reason
                    self.consider(job)
                    job.reason = reason

    def consider(self, job: Job) -> None:
        """Queue a pending job, or give it the reason why it cannot be queued."""
        clock = self._cluster.clock
        self.withdraw(job)
        if job.reservation or job.request.details.reservation:
            job.reservation = reserved.only_choice(self._cluster, job.request)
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
        elif job.request.details.reservation and not reserved.open_to(self._cluster, job):
            job.eligible_time = None
            job.reason = reserved.AWAITS_RESERVATION
        else:
            job.eligible_time = min(job.eligible_time or clock.now, clock.now)
            job.accrue_time = job.accrue_time or job.eligible_time
            self._enqueue(job)

    def withdraw(self, job: Job) -> None:
        if job.queue_ticket:
            job.queue_ticket = 0
            self._gates.parked.pop(job.id, None)
            self.wake()
        job.disarm()

    def resources_changed(self) -> None:
        """Call when a node returns to service, or a node or a partition is changed."""
        self.placement.survey()
        if self.limits.apply:
            self._cluster.usage.recount(self._cluster.database)
        self.plan.discard()
        for job in [*self._gates.parked.values(), *self._blocked.values()]:
            if job.queue_ticket:
                self.consider(job)
        self.wake()

    def reservations_changed(self) -> None:
        """Call when one is made, changed or deleted, and when it begins or ends."""
        self.plan.discard()
        for job in list(self._controller.jobs.values()):
            if job.state is State.PENDING and job.reason == reserved.AWAITS_RESERVATION:
                self._controller.reconsider(job)
            elif job.queue_ticket:
                self.consider(job)

    def array_has_room(self, array: Array) -> None:
        """Call when one of an array's tasks leaves its nodes, or its throttle is changed."""
        throttled, array.throttled = array.throttled, []
        for job in throttled:
            if job.state is State.PENDING:
                self.consider(job)

    def forecast(self, request: JobRequest, bits: int) -> Forecast | None:
        return self._outlook(bits).forecast(request, bits)

    def _outlook(self, bits: int) -> Outlook:
        return Outlook(self._cluster, self.placement, self._controller.jobs, bits)

    def wake(self) -> None:
        if not self._pass_is_due:
            self._pass_is_due = True
            self._cluster.backlog.after(0, self._schedule)

    def _enqueue(self, job: Job) -> None:
        job.reason = "None" if job.components else "Priority"
        job.queue_ticket = next(self._tickets)
        reservations = reserved.open_to(self._cluster, job) if self._cluster.reservations.by_name else (None,)
        obstacles = []
        names = job.partition.split(",")
        for name in names:
            if reason := obstacle(self._cluster, job.request, self._cluster.inventory.partitions[name]):
                obstacles.append(reason)
                self._gates.parked[job.id] = job
            else:
                for reservation in reservations:
                    lane = Lane(name, reservation)
                    if not (self.limits.apply and self.limits.bars_entry(job, lane)):
                        self._queues.push(lane, job)
        if len(obstacles) == len(names):
            job.reason = obstacles[-1]
            if job.request.time_min and job.reason == TOO_LONG and self._cluster.site.backfill:
                job.timers += (self._cluster.backlog.after(self.plan.delay, lambda: self._shorten(job)),)
        self.wake()

    def _shorten(self, job: Job) -> None:
        """Backfill goes by --time-min, and gives the job as long as its partitions allow."""
        longest = max(self._cluster.inventory.partitions[name].max_time for name in job.partition.split(","))
        if (job.request.time_min or 0) <= longest < job.time_limit:
            job.request, job.time_limit = replace(job.request, time_limit=longest), longest
            self._controller.reconsider(job)

    def _begin(self, job: Job) -> None:
        job.begin_time = min(job.begin_time or 0, self._cluster.clock.now)  # against rounding
        self._controller.reconsider(job)

    def _miss_deadline(self, job: Job) -> None:
        job.reason = "DeadLine"
        job.set_status(wait_status.ENDED_BY_SLURM)
        self._controller.cancel_pending(job, by=None, state=State.DEADLINE)

    def _schedule(self) -> None:
        try:
            self.recalculate_priorities()
            self._start_in_order()
        finally:
            self._pass_is_due = False
            waiting = self._blocked or self._queues.passed_over
            self._end_pass()
        inventory = self._cluster.inventory
        has_room = inventory.with_free_cpus & inventory.in_service
        if any(job.components for job in self._blocked.values()):
            self._backfill_after(min(self.plan.delay, self._cluster.clock.scaled(het_placement.LONGEST_WAIT)))
        elif waiting and has_room and self._cluster.site.backfill:
            self._backfill_after(self.plan.delay)

    def _backfill_after(self, delay: float) -> None:
        if delay not in self._backfills_due:
            self._backfills_due.add(delay)
            self._cluster.backlog.after(delay, lambda: self._backfill(delay))

    def _start_in_order(self) -> None:
        cluster, inventory, queues, gates = self._cluster, self._cluster.inventory, self._queues, self._gates
        for job in self._blocked.values():
            if job.queue_ticket and not job.components:
                job.reason = "Priority"
        self._blocked = {}
        claimed = 0  # by jobs further ahead
        excuses: dict[int, str] = {}  # for jobs that name the same claimed nodes
        while lane := gates.next_in_line(self._blocked):
            job = gates.look_at_head(lane)
            if job.components and gates.is_barred(job, lane, None):
                continue
            if job.components:  # it holds up those behind it, until backfill starts it
                claimed |= inventory.partitions[lane.partition].bits
                self._blocked[lane] = job
                continue
            if gates.is_throttled(job) or gates.lacks_licenses(job, lane):
                continue
            bits = unreserved = inventory.partitions[lane.partition].bits
            if cluster.reservations.by_name:
                unreserved = reserved.nodes_left(cluster, lane.reservation, bits, *gates.span(job))
                if unreserved != bits and gates.is_reserved_out(job, lane, bits, unreserved):
                    continue
            available = unreserved & inventory.in_service & ~claimed
            named = reasons.named_nodes(cluster, job)
            partition = inventory.partitions[lane.partition]
            is_excused = named & claimed and named in excuses
            allocation = None if is_excused else self.placement.place(job.request, available, partition)
            if gates.is_barred(job, lane, allocation):
                continue
            if is_excused:
                job.reason = excuses[named]
            elif allocation:
                self._start(job, lane, allocation)
                continue
            else:
                job.reason = reasons.lack_of_nodes(cluster, self.placement, job, bits, available)
                if named & claimed and job.reason != "BadConstraints":
                    excuses[named] = job.reason
            if job.reason == "BadConstraints" or named & ~inventory.in_service:
                self._set_aside(job, lane)
            elif named and queues.passed_over < cluster.site.queue_depth:
                claimed |= named  # it holds up only the nodes that it names
                queues.pass_over(lane)
            else:
                claimed |= lane.reservation.bits if lane.reservation else bits
                self._blocked[lane] = job

    def _set_aside(self, job: Job, lane: Lane) -> None:
        self._queues.drop_head(lane)
        self._gates.parked[job.id] = job
        if job.reason == "BadConstraints" and "," not in job.partition:
            job.priority = 0
            self.consider(job)

    def _backfill(self, delay: float) -> None:
        self._backfills_due.discard(delay)
        Backfill(self._cluster, self._gates, self.placement, self.forecast, self._start).run()
        self._end_pass(is_backfill=True)

    def _end_pass(self, *, is_backfill: bool = False) -> None:
        self._cluster.statistics.note_cycle(self._gates.depth, is_backfill=is_backfill)
        self._gates.depth = 0
        self._queues.end_pass()
        while self._shrunk:
            self._controller.report_waiting_tasks(self._shrunk.popitem()[1])

    def _start(
        self,
        job: Job,
        lane: Lane,
        allocation: Allocation,
        *,
        backfilled: bool = False,
        most_minutes: int | None = None,
    ) -> None:
        cluster, partition = self._cluster, lane.partition
        if not job.components and self._gates.is_kept_waiting(job):
            return
        if backfilled:
            cluster.statistics.note_backfilled(is_component=bool(job.components))
        if job.waiting_tasks:
            self._shrunk[job.id] = job
            job = self._controller.split(job, job.waiting_tasks[0], to_start=True)
        self.withdraw(job)
        if job.partition != partition and not job.request.time_limit:
            job.time_limit = time_limit_in(job.request, cluster.inventory.partitions[partition])
        job.partition, job.reservation, job.backfilled = partition, lane.reservation, backfilled
        if job.request.details.licenses:
            cluster.licenses.take(job.id, self._gates.licenses_for(job, lane) or (), cluster.clock.now)
        if most_minutes:
            job.time_limit = min(job.time_limit, most_minutes)
        if deadline := job.request.deadline:
            job.time_limit = min(job.time_limit, max(int(deadline - cluster.clock.now) // 60, 1))
        self._start_job(job, allocation)
