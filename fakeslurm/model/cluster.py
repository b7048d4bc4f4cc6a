"""The parts of a cluster, joined."""

import itertools

from fakeslurm.journal.records import Digester, Sink
from fakeslurm.model.accounting.store import Accounting
from fakeslurm.model.clock import Clock
from fakeslurm.model.controller import Controller
from fakeslurm.model.records.nodes import Inventory
from fakeslurm.model.running.execution import Execution
from fakeslurm.model.scheduling.scheduler import Scheduler
from fakeslurm.model.seams import Seams
from fakeslurm.site.description import Site
from fakeslurm.site.users import Users
from fakeslurm.vocabulary.machine import Machine


class SimulatedCluster:
    def __init__(self, site: Site, clock: Clock, machine: Machine, journal: Sink | None = None) -> None:
        self.site = site
        self.clock = clock
        self.machine = machine
        self.journal = journal
        self.digest = Digester()
        self.seams: list[Seams] = []  # shared with the parts: change it in place
        self.call_ids = itertools.count(1)
        self.users = Users(machine, site.users)
        self.inventory = Inventory(site, clock.now)
        self.accounting = Accounting(self.seams, enabled=site.accounting)
        self.controller = Controller(self)
        self.scheduler = Scheduler(self)
        self.execution = Execution(self)
