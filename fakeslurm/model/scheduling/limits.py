"""Holding jobs to the limits of their associations and QOS: refusing them, or making them wait."""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation, Partition
from fakeslurm.model.records.usage import WALL, allocated_amounts, job_amounts
from fakeslurm.model.scheduling import sizing
from fakeslurm.model.scheduling.keeper import JobKeeper
from fakeslurm.model.scheduling.partition_limits import time_limit_in
from fakeslurm.model.scheduling.placement import shape_of
from fakeslurm.model.scheduling.queues import Entry, Lane, Queues, entry_of
from fakeslurm.model.state import ClusterState
from fakeslurm.site.accounts import NORMAL_QOS
from fakeslurm.site.limit_rules import Rule, Rules, rules_for
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State

INVALID_ACCOUNT, INVALID_QOS = "InvalidAccount", "InvalidQOS"
_ON_NUMBERS_OF_JOBS = ("grp_jobs", "max_jobs", "max_jobs_per_account")
_ON_EACH_JOB = ("min_tres", "max_tres", "max_tres_per_node", "max_tres_mins")
_NO_RULES = Rules()


class Bar(NamedTuple):
    reason: str
    is_for_any_size: bool = False  # it holds for every job of this association and QOS


def is_limit(reason: str) -> bool:
    return reason.startswith(("Assoc", "QOS", "Max")) and reason != "MaxMemPerLimit"


def requested_amounts(cluster: ClusterState, request: JobRequest, partition: Partition) -> dict[str, int]:
    return job_amounts(
        cluster.site,
        partition.settings.billing_weights,
        sizing.requested_cpus(request),
        sizing.requested_memory(request),
        sizing.requested_nodes(request),
        sizing.requested_gres(request),
        cluster.licenses.choices(request.details.licenses)[0],
    )


class JobLimits:
    """A job that a limit bars leaves its lane and waits among its like, of which only the first is tried."""

    def __init__(self, cluster: ClusterState, controller: JobKeeper, queues: Queues) -> None:
        self._cluster = cluster
        self._controller = controller
        self._queues = queues
        self.apply = bool(cluster.site.enforced)  # if not, the scheduler need not ask
        self._rules: dict[tuple[int, str, str | None], Rules] = {}
        self._database = cluster.database  # from which those come
        self._barred: dict[tuple[Lane, Hashable], list[Entry]] = {}
        self._worth_a_look: set[tuple[Lane, Hashable]] = set()
        self._reliefs = 0

    def rules(self, request: JobRequest, partition: Partition) -> Rules:
        cluster, database = self._cluster, self._cluster.database
        if "limits" not in cluster.site.enforced:
            return _NO_RULES
        if database is not self._database:
            self._database, self._rules = database, {}
        key = request.association_id, request.qos, partition.settings.qos
        if key not in self._rules:
            self._rules[key] = rules_for(
                cluster.site,
                database,
                database.associations.get(request.association_id),
                database.qos.get(request.qos or NORMAL_QOS.name),
                database.qos.get((partition.settings.qos or "").lower()),
            )
        return self._rules[key]

    def admit(self, request: JobRequest, partition: Partition, count: int) -> JobRequest:
        """Raise the refusal of `count` such jobs, or give the request with the time limit that they get."""
        rules = self.rules(request, partition)
        amounts = requested_amounts(self._cluster, request, partition) if rules.at_submission else {}
        minutes = request.time_limit
        for rule in rules.at_submission:
            if "submit" in rule.key:
                is_over = self._submitted(rule) + count > rule.limit
            elif (most := _most_minutes(rule, amounts)) is None:
                is_over = rules.denies and _is_too_large(rule, amounts)
            elif request.time_limit:
                is_over = rules.denies and request.time_limit > most
            else:
                is_over = rules.denies and not most
                if rules.denies or not rule.resource:
                    minutes = min(minutes or most, most) or None
            if is_over:
                raise Refusal.POLICY.error(rule.reason)
        return request if minutes == request.time_limit else replace(request, time_limit=minutes)

    def _submitted(self, rule: Rule) -> int:
        holders_of = self._cluster.usage.holders_of
        return sum(
            count
            for (association_id, qos, partition), count in self._controller.unfinished_by_membership.items()
            if count and rule.holder in holders_of(association_id, qos or NORMAL_QOS.name, partition)
        )

    def capped(self, request: JobRequest, partition: Partition) -> JobRequest:
        """A job spreads over no more nodes than its limits let it have."""
        rules = _not_waived(self.rules(request, partition).on_nodes, request)
        caps = (rule.limit for rule in rules if rule.limit >= sizing.requested_nodes(request))
        qos = self._cluster.database.qos.get(request.qos)
        own = None if qos and "PartitionMaxNodes" in qos.flags else partition.max_nodes
        most = min(filter(None, (own, *caps)), default=None)
        if most == request.imposed.max_nodes:
            return request
        return replace(request, imposed=replace(request.imposed, max_nodes=most))

    def is_over(self, job: Job) -> bool:
        """Whether one of the limits that Slurm sees early would bar the job."""
        return bool(self._early_bar(job, self._partition(_first_lane(job))))

    def bars_entry(self, job: Job, lane: Lane) -> bool:
        """Whether a job that is being queued must wait apart. Slurm sees only some limits this early."""
        return self._puts_aside(job, lane, self._early_bar(job, self._partition(lane)))

    def bars_head(self, job: Job, lane: Lane, allocation: Allocation) -> bool:
        """Whether the lane's first job must wait apart. `allocation` is empty if it found no nodes."""
        if bar := self._bar(job, self._partition(lane), allocation):
            self._queues.drop_head(lane)
            job.reason = bar.reason
            self._cluster.accounting_queue.send(job, "change")  # sacct keeps the reason once the job has run
        return self._puts_aside(job, lane, bar)

    def recall(self) -> None:
        """Of each kind of job that may now have room, return the first to its lane."""
        if self._reliefs != self._cluster.usage.reliefs:
            self._reliefs, self._worth_a_look = self._cluster.usage.reliefs, set(self._barred)
        for kind in list(self._worth_a_look):
            lane, heap = kind[0], self._barred[kind]
            while heap and kind in self._worth_a_look:
                *_, ticket, job = heapq.heappop(heap)
                if ticket == job.queue_ticket and not self._puts_aside(
                    job, lane, self._bar(job, self._partition(lane))
                ):
                    job.reason = "Priority"
                    self._queues.push(lane, job)
                    break
            if not heap:
                del self._barred[kind]
                self._worth_a_look.remove(kind)

    def _partition(self, lane: Lane) -> Partition:
        return self._cluster.inventory.partitions[lane.partition]

    def _puts_aside(self, job: Job, lane: Lane, bar: Bar | None) -> bool:
        if not bar:
            return False
        request, job.reason = job.request, bar.reason
        size = None if bar.is_for_any_size else (shape_of(request), job.time_limit, request.details.licenses)
        kind: tuple[Lane, Hashable] = (
            lane,
            (request.association_id, request.qos, bar.reason, size, request.details.beyond_limits),
        )
        if job.components:
            kind = lane, job.id
        heapq.heappush(self._barred.setdefault(kind, []), entry_of(job))
        self._worth_a_look.discard(kind)
        return True

    def invalidity(self, request: JobRequest) -> str | None:
        """The reason of a job whose association or QOS has been taken away."""
        database, enforced = self._cluster.database, self._cluster.site.enforced
        association = database.associations.get(request.association_id)
        if not association and "associations" in enforced:
            return INVALID_ACCOUNT
        if association and "qos" in enforced:
            allowed = (
                database.qos
                if "qos" in request.details.beyond_limits
                else database.inherited(association).qos
            )
            return None if request.qos in allowed else INVALID_QOS
        return None

    def _early_bar(self, job: Job, partition: Partition) -> Bar | None:
        request = job.request
        if reason := self.invalidity(request):
            return Bar(reason, is_for_any_size=True)
        rules = self.rules(request, partition)
        for rule in _not_waived(rules.before_placing, request):
            if self._has_no_room(rule, time_limit_in(job.request, partition), 1 + len(_fellows(job))):
                return Bar(rule.reason, rule.key in _ON_NUMBERS_OF_JOBS)
        for rule in _not_waived(rules.on_nodes, request):
            if sizing.requested_nodes(request) > rule.limit:
                return Bar(rule.reason)
        return None

    def _has_no_room(self, rule: Rule, minutes: int, jobs: int) -> bool:
        usage = self._cluster.usage
        if rule.key == "grp_wall":
            return self._overdraws(rule, usage.spent(rule.holder, WALL), lambda: minutes * 60)
        return (
            minutes > rule.limit
            if rule.key == "max_wall"
            else len(usage.holding(rule.holder).jobs) + jobs > rule.limit
        )

    def _overdraws(self, rule: Rule, spent: float, foreseen: Callable[[], float]) -> bool:
        """Under `safe`, a job starts only if the budget has room for the whole of its time limit."""
        is_safe = "safe" in self._cluster.site.enforced
        return spent // 60 >= rule.limit or (is_safe and (spent + foreseen()) // 60 > rule.limit)

    def _bar(self, job: Job, partition: Partition, allocation: Allocation | None = None) -> Bar | None:
        """The components of a heterogeneous job wait for one another, and count together."""
        fellows = [(each, self._partition(_first_lane(each))) for each in _fellows(job)]
        bars = (self._own_bar(each, its, None) for each, its in fellows)
        return self._own_bar(job, partition, allocation) or next(filter(None, bars), None)

    def _own_bar(self, job: Job, partition: Partition, allocation: Allocation | None) -> Bar | None:
        request, rules = job.request, self.rules(job.request, partition)
        if (bar := self._early_bar(job, partition)) or not rules.after_placing:
            return bar
        together = Counter(amounts := self._amounts(request, partition, allocation))
        for each in _fellows(job):
            together.update(
                requested_amounts(self._cluster, each.request, self._partition(_first_lane(each)))
            )
        minutes = time_limit_in(job.request, partition) * rules.usage_factor
        for rule in _not_waived(rules.after_placing, request):
            is_undecided = rule.key == "min_tres" and request.exclusive and not allocation
            counted = amounts if rule.key in _ON_EACH_JOB else together
            if not is_undecided and self._is_exceeded(rule, counted, minutes, allocation):
                return Bar(rule.reason)
        return None

    def _amounts(
        self, request: JobRequest, partition: Partition, allocation: Allocation | None
    ) -> dict[str, int]:
        """A GPU of any type does not count as one of the type that the job would get."""
        cluster = self._cluster
        asked = requested_amounts(cluster, request, partition)
        if not allocation:
            return asked
        licenses = cluster.licenses.choices(request.details.licenses)[0]
        amounts = allocated_amounts(cluster.site, partition, allocation, licenses)
        return {name: n for name, n in amounts.items() if name in asked or request.exclusive}

    def _is_exceeded(
        self, rule: Rule, amounts: Mapping[str, int], minutes: float, allocation: Allocation | None
    ) -> bool:
        usage, key, holder, resource = self._cluster.usage, rule.key, rule.holder, rule.resource
        amount = amounts.get(resource, 0)
        if not amount or key in ("min_tres", "max_tres", "max_tres_per_node"):
            return _is_too_large(rule, amounts)
        if key == "max_tres_mins":
            return amount * minutes > rule.limit
        if "mins" in key:

            def foreseen() -> float:
                return usage.run_seconds(holder, resource) + amount * minutes * 60

            if key == "grp_tres_mins":
                return self._overdraws(rule, usage.spent(holder, resource), foreseen)
            return foreseen() // 60 > rule.limit
        holding = usage.holding(holder)
        if resource != "node":
            return holding.amounts[resource] + amount > rule.limit
        nodes = {name for name, jobs in holding.nodes.items() if jobs}  # one that jobs share counts once
        if allocation:
            return len(nodes.union(share.node.name for share in allocation)) > rule.limit
        return allocation is not None and len(nodes) + amount > rule.limit


def _fellows(job: Job) -> list[Job]:
    return [each for each in job.components if each is not job and each.state is State.PENDING]


def _first_lane(job: Job) -> Lane:
    return Lane(job.partition.partition(",")[0])


def _not_waived(rules: Iterable[Rule], request: JobRequest) -> Iterable[Rule]:
    """What an operator has set on a job is held to no limit."""
    if not (waived := request.details.beyond_limits):
        return rules
    return (
        rule
        for rule in rules
        if rule.resource not in waived and not ("time" in waived and rule.key.endswith(("wall", "mins")))
    )


def _most_minutes(rule: Rule, amounts: Mapping[str, int]) -> int | None:
    """The longest time limit that the rule leaves such a job. None if it says nothing of that."""
    if rule.key.endswith("wall"):
        return rule.limit
    amount = amounts.get(rule.resource, 0)
    return rule.limit // amount if amount and "mins" in rule.key else None


def _is_too_large(rule: Rule, amounts: Mapping[str, int]) -> bool:
    """Or too small, whatever else runs."""
    amount = amounts.get(rule.resource, 0)
    if rule.key == "min_tres":
        return amount < rule.limit
    return (amount // max(amounts["node"], 1) if rule.key == "max_tres_per_node" else amount) > rule.limit
