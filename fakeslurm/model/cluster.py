"""The parts of a cluster, joined. Each is given the parts below it."""

import itertools

from fakeslurm.journal.records import Sink
from fakeslurm.model.clock import Clock
from fakeslurm.model.controller import Controller
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation
from fakeslurm.model.running.budgets import Budgets
from fakeslurm.model.running.execution import Execution
from fakeslurm.model.state import ClusterState
from fakeslurm.site.description import Site
from fakeslurm.vocabulary.machine import Machine


class SimulatedCluster(ClusterState):
    def __init__(self, site: Site, clock: Clock, machine: Machine, journal: Sink | None = None) -> None:
        super().__init__(site, clock, machine, journal)
        self.call_ids = itertools.count(1)
        self.controller = Controller(self, self._start)
        self.scheduler = self.controller.scheduler
        self.execution = Execution(self, self.controller)
        self.budgets = Budgets(self, self.controller, self.execution)

    def _start(self, job: Job, allocation: Allocation) -> None:
        self.execution.start(job, allocation)
        if self.scheduler.limits.apply:
            self.budgets.watch(job)
