"""A job's priority: by its turn under priority/basic, and by weighted factors under priority/multifactor."""

import itertools
from collections.abc import Iterable
from functools import cached_property

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Partition
from fakeslurm.model.scheduling import sizing
from fakeslurm.model.scheduling.limits import requested_amounts
from fakeslurm.model.state import ClusterState
from fakeslurm.site.database import Database
from fakeslurm.site.priority import Factors, is_multifactor
from fakeslurm.site.tracking import total_amounts
from fakeslurm.syntax.durations import UNLIMITED

FIRST_BASIC_PRIORITY = 4294901759


class Priorities:
    def __init__(self, cluster: ClusterState) -> None:
        self._cluster = cluster
        self._settings = settings = cluster.site.priority
        self.are_multifactor = is_multifactor(settings, cluster.site.release)
        self.are_weighted = self.are_multifactor and settings.has_weights
        self._turns = itertools.count(FIRST_BASIC_PRIORITY, -1)
        self._calculated = cluster.usage.last_calculation
        self._highest: tuple[Database, int, int] | None = None  # the priorities of an association and a QOS
        self._totals: dict[tuple[str, int], dict[str, int]] = {}

    def assign(self, job: Job) -> None:
        """Give the job the priority that it has now. In several partitions, it is that of the first."""
        request = job.request
        if self.are_weighted:
            known = self._cluster.inventory.partitions
            job.factors = tuple(self._factors(job, known[name]) for name in job.partition.split(","))
        if self.are_multifactor:
            base = request.details.site_factor + (
                job.factors[0].weighted(self._settings) if job.factors else 0
            )
        else:
            base = next(self._turns)
        job.priority = min(max(int(base - request.nice), 1), UNLIMITED - 2)

    def recalculate(self, pending: Iterable[Job]) -> list[Job]:
        """Work the priorities out anew if a PriorityCalcPeriod has passed, and give the jobs that change."""
        if not self.are_weighted or self._calculated == (moment := self._cluster.usage.last_calculation):
            return []
        self._calculated = moment
        before = {
            job: job.priority
            for job in pending
            if job.priority and not (job.fixed_priority or job.background)
        }
        for job in before:
            self.assign(job)
        return [job for job, priority in before.items() if job.priority != priority]

    def _factors(self, job: Job, partition: Partition) -> Factors:
        cluster, request, settings = self._cluster, job.request, self._settings
        association, qos = (
            cluster.database.associations.get(request.association_id),
            cluster.database.qos.get(request.qos),
        )
        standing = (
            cluster.usage.standings().get(request.association_id) if settings.weight_fairshare else None
        )
        _, highest_association, highest_qos = self._highest_priorities()
        highest_partition = max(
            each.settings.priority_job_factor for each in cluster.inventory.partitions.values()
        )
        own_priority = cluster.database.inherited(association).priority if association else 0
        return Factors(
            partition.name,
            self._age(job),
            self._normalised(own_priority or 0, highest_association, "ASSOC"),
            standing.factor if standing else 0,
            self._size(job),
            self._normalised(partition.settings.priority_job_factor, highest_partition, "PART"),
            self._normalised(qos.priority if qos else 0, highest_qos, "QOS"),
            self._resources(job, partition) if settings.weight_tres else {},
        ).where_weighted(settings)

    def _normalised(self, value: int, whole: int, what: str) -> float:
        is_raw = not {"NO_NORMAL_ALL", f"NO_NORMAL_{what}"}.isdisjoint(self._settings.flags)
        return value if is_raw else whole and value / whole

    def _highest_priorities(self) -> tuple[Database, int, int]:
        database = self._cluster.database
        if not self._highest or self._highest[0] is not database:
            of_associations = max(each.priority or 0 for each in database.associations.values())
            self._highest = (
                database,
                of_associations,
                max((qos.priority for qos in database.qos.values()), default=0),
            )
        return self._highest

    def _age(self, job: Job) -> float:
        since = job.submit_time if "ACCRUE_ALWAYS" in self._settings.flags else job.accrue_time
        waited = 0 if since is None else max(self._cluster.usage.last_calculation - since, 0)
        return min(waited / max(self._cluster.clock.scaled(self._settings.max_age), 1), 1)

    @cached_property
    def _cpus(self) -> int:
        return sum(node.cpus for node in self._cluster.site.nodes)

    def _size(self, job: Job) -> float:
        request, all_nodes = job.request, len(self._cluster.site.nodes)
        nodes = min(sizing.requested_nodes(request) / all_nodes, 1)
        cpus = min(sizing.requested_cpus(request) / self._cpus, 1)
        if "SMALL_RELATIVE_TO_TIME" in self._settings.flags:
            size = max(nodes, cpus) / max(job.time_limit, 1)
        else:
            size = (nodes + cpus) / 2
        return 1 - size if self._settings.favor_small else size

    def _resources(self, job: Job, partition: Partition) -> dict[str, float]:
        """Each as a fraction of what the partition has."""
        site = self._cluster.site
        if (key := (partition.name, partition.bits)) not in self._totals:
            self._totals[key] = total_amounts(site, (node.config for node in partition.nodes), site.licenses)
        totals, amounts = self._totals[key], requested_amounts(self._cluster, job.request, partition)
        return {
            name: self._normalised(amounts[name], totals.get(name, 0), "TRES")
            for name in site.tracked_resources
            if amounts.get(name) and self._settings.weight_tres.get(name)
        }
