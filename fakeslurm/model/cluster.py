"""The parts of a cluster, joined."""

import itertools

from fakeslurm.model.accounting import Accounting
from fakeslurm.model.bodies import Machine
from fakeslurm.model.clock import Clock
from fakeslurm.model.config import Config
from fakeslurm.model.controller import Controller
from fakeslurm.model.directory import Directory
from fakeslurm.model.execution import Execution
from fakeslurm.model.journal import Digester, Sink
from fakeslurm.model.nodes import Inventory
from fakeslurm.model.scheduler import Scheduler
from fakeslurm.model.seams import Seams


class SimulatedCluster:
    def __init__(self, config: Config, clock: Clock, machine: Machine, journal: Sink | None = None) -> None:
        self.config = config
        self.clock = clock
        self.machine = machine
        self.journal = journal
        self.digest = Digester()
        self.seams: list[Seams] = []  # shared with the parts: change it in place
        self.call_ids = itertools.count(1)
        self.directory = Directory(machine)
        self.inventory = Inventory(config, clock.now)
        self.accounting = Accounting(self.seams, enabled=config.accounting)
        self.controller = Controller(self)
        self.scheduler = Scheduler(self)
        self.execution = Execution(self)
