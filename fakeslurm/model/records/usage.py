"""What the jobs of each association and QOS hold now, and what they have used in the past.

Past usage is worked out only when someone asks, as it would stand had the controller done so every
PriorityCalcPeriod and at the end of each job. So a cluster on which nothing reads it pays next to nothing.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct, field

from fakeslurm.model.clock import Clock
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation, Inventory, Partition, totals
from fakeslurm.site import fair_tree
from fakeslurm.site.billing import billing
from fakeslurm.site.database import Database
from fakeslurm.site.description import Gres, Site
from fakeslurm.site.limit_rules import Holder, holders
from fakeslurm.site.tracking import by_name, tracked_amounts
from fakeslurm.syntax.licenses import LicenseCounts
from fakeslurm.vocabulary.job_request import JobRequest

WALL = "wall"  # in past usage, beside the resources: the seconds themselves
_MOST_UNCHARGED = 1000


def job_amounts(
    site: Site,
    weights: str | None,
    cpus: int,
    memory: int,
    nodes: int,
    gres: Iterable[Gres],
    licenses: LicenseCounts,
) -> dict[str, int]:
    """A job's trackable resources, by their names. `weights` are its partition's TRESBillingWeights."""
    amounts = by_name(cpus, memory, nodes, tracked_amounts(site, gres, licenses))
    return amounts | {"billing": billing(weights, site, amounts)}


def allocated_amounts(
    site: Site, partition: Partition | None, shares: Allocation, licenses: LicenseCounts
) -> dict[str, int]:
    weights = partition.settings.billing_weights if partition else None
    return job_amounts(site, weights, *totals(shares), licenses)


class Run(NamedTuple):
    """One attempt of a job."""

    job: Job
    request: JobRequest
    partition: str
    allocation: Allocation
    licenses: LicenseCounts
    since: float  # its start, or the moment up to which it has been charged


class Holding(Struct):
    """What the running jobs of one association, or of one QOS, have together."""

    jobs: dict[Job, Mapping[str, int]] = field(default_factory=dict)
    amounts: Counter[str] = field(default_factory=Counter)
    nodes: Counter[str] = field(default_factory=Counter)  # how many of the jobs are on each


class Ledger:
    def __init__(self, site: Site, clock: Clock, inventory: Inventory, database: Database) -> None:
        self._site, self._clock, self._inventory, self._database = site, clock, inventory, database
        self._has_limits = "limits" in site.enforced
        self._running: dict[Job, Run] = {}
        self._ended: list[tuple[Run, float]] = []  # and yet to be charged
        self._holdings: defaultdict[Holder, Holding] = defaultdict(Holding)
        self._counted: dict[Job, list[Holding]] = {}
        self._spent: defaultdict[Holder, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._origin = self._calculated = clock.now
        self._basis: tuple[Database, Mapping[int, float]] = database, {}  # as of the last calculation
        self._standings: dict[int, fair_tree.Standing] | None = None
        self.reliefs = 0  # grows whenever a limit may have more room

    @property
    def period(self) -> float:
        return self._clock.scaled(max(self._site.priority.calc_period, 1))

    @property
    def last_calculation(self) -> float:
        return self._origin + (self._clock.now - self._origin) // self.period * self.period

    def begin(self, job: Job, licenses: LicenseCounts) -> None:
        run = self._running[job] = Run(
            job, job.request, job.partition, job.allocation, licenses, self._clock.now
        )
        if self._has_limits:
            self._hold(run)

    def end(self, job: Job) -> None:
        """The job has left its nodes."""
        if run := self._running.pop(job, None):
            self._ended.append((run, self._clock.now))
            if len(self._ended) > _MOST_UNCHARGED:
                self._catch_up()
        for holding in self._counted.pop(job, ()):
            assert run
            holding.amounts.subtract(holding.jobs.pop(job))
            holding.nodes.subtract(share.node.name for share in run.allocation)
        self.reliefs += 1

    def recount(self, database: Database) -> None:
        """Call when the database, a partition's QOS, or the size of a running job has changed."""
        if database is not self._database:
            self._catch_up()
            self._database = database
        self._holdings.clear()
        for job, run in self._running.items():
            self._running[job] = run = run._replace(request=job.request, allocation=job.allocation)
            if self._has_limits:
                self._hold(run)
        self.reliefs += 1

    def holding(self, holder: Holder) -> Holding:
        return self._holdings[holder]

    def run_seconds(self, holder: Holder, resource: str) -> float:
        """What its running jobs may yet use, until their time limits."""
        self._catch_up()
        return sum(
            amounts.get(resource, 0)
            * max(job.time_limit * 60 - (self._running[job].since - (job.start_time or 0)), 0)
            * self._usage_factor(job.request)
            for job, amounts in self._holdings[holder].jobs.items()
        )

    def spent(self, holder: Holder, resource: str) -> float:
        """In seconds, as PriorityDecayHalfLife has left them."""
        self._catch_up()
        return self._spent[holder][resource] if holder in self._spent else 0

    def forget(self, association_ids: Collection[int], qos: Collection[str]) -> None:
        """What is taken from an association is taken from those above it too."""
        self._catch_up()
        database = self._database
        for top in filter(None, map(database.associations.get, association_ids)):
            for resource, amount in self._spent[top.id].items():
                for above in database.lineage(top)[1:]:
                    self._spent[above.id][resource] = max(self._spent[above.id][resource] - amount, 0)
            for _, each in database.nested(top):
                self._spent.pop(each.id, None)
        for name in qos:
            self._spent.pop((name,), None)
        self.reliefs += 1

    def standings(self) -> Mapping[int, fair_tree.Standing]:
        """By the association's id. One that is newer than the last calculation has none."""
        self._catch_up()
        if self._standings is None:
            self._standings = fair_tree.standings(*self._basis)
        return self._standings

    def calculate_shares(self) -> None:
        self._catch_up()
        own = {
            number: spent["billing"]
            for number, spent in self._spent.items()
            if isinstance(number, int) and (each := self._database.associations.get(number)) and each.user
        }
        self._basis, self._standings = (self._database, fair_tree.with_descendants(self._database, own)), None

    def holders_of(self, association_id: int, qos: str, partition: str) -> list[Holder]:
        known = self._inventory.partitions.get(partition)
        partitions_qos = (known.settings.qos or "") if known else ""
        names = dict.fromkeys(filter(None, (qos, partitions_qos.lower())))
        return holders(self._database, self._database.associations.get(association_id), list(names))

    def _hold(self, run: Run) -> None:
        amounts = self._amounts(run)
        counted = [self._holdings[holder] for holder in self._holders(run)]
        for holding in counted:
            holding.jobs[run.job] = amounts
            holding.amounts.update(amounts)
            holding.nodes.update(share.node.name for share in run.allocation)
        self._counted[run.job] = counted

    def _holders(self, run: Run) -> list[Holder]:
        return self.holders_of(run.request.association_id, run.request.qos, run.partition)

    def _amounts(self, run: Run) -> dict[str, int]:
        partition = self._inventory.partitions.get(run.partition)
        return allocated_amounts(self._site, partition, run.allocation, run.licenses)

    def _usage_factor(self, request: JobRequest) -> float:
        return qos.usage_factor if (qos := self._database.qos.get(request.qos)) else 1

    def _catch_up(self) -> None:
        ended, self._ended = self._ended, []
        if (moment := self.last_calculation) > self._calculated:
            decay = self._left_after(moment - self._calculated)
            for holder, spent in self._spent.items():
                if self._decays(holder):
                    spent.update({resource: amount * decay for resource, amount in spent.items()})
            self._calculated = moment
            for run, end in ended:
                self._charge(run, min(end, moment))
            for job, run in self._running.items():
                self._charge(run, moment)
                self._running[job] = run._replace(since=max(run.since, moment))
            self.calculate_shares()
            self.reliefs += 1
            ended = [(run._replace(since=max(run.since, moment)), end) for run, end in ended]
        for run, end in ended:
            self._charge(run, end)

    def _charge(self, run: Run, until: float) -> None:
        if (seconds := int(until) - int(run.since)) <= 0:
            return
        # What was used before the last calculation has begun to decay.
        older, newer = (self._left_after(max(self._calculated - moment, 0)) for moment in (run.since, until))
        mean_left = (newer - older) / math.log(newer / older) if newer > older > 0 else newer
        factor, amounts = self._usage_factor(run.request), self._amounts(run)
        for holder in self._holders(run):
            spent, weight = self._spent[holder], seconds * (mean_left if self._decays(holder) else 1)
            spent[WALL] += weight
            for resource, amount in amounts.items():
                spent[resource] += amount * weight * factor

    def _left_after(self, seconds: float) -> float:
        half_life = self._clock.scaled(self._site.priority.decay_half_life)
        return float(0.5 ** (seconds / half_life)) if half_life else 1

    def _decays(self, holder: Holder) -> bool:
        qos = None if isinstance(holder, int) else self._database.qos.get(holder[0])
        return not (qos and "NoDecay" in qos.flags)
