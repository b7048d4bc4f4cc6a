"""What every part of the model may read or write to. The parts that act are joined in `cluster`."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

from fakeslurm.journal.records import Digester, Sink
from fakeslurm.model.accounting.queue import AccountingQueue
from fakeslurm.model.accounting.store import Accounting
from fakeslurm.model.backlog import Backlog
from fakeslurm.model.clock import Clock
from fakeslurm.model.records.licenses import Licenses
from fakeslurm.model.records.nodes import Inventory
from fakeslurm.model.records.reservations import Reservations
from fakeslurm.model.records.statistics import Statistics
from fakeslurm.model.records.usage import Ledger
from fakeslurm.model.seams import Seams
from fakeslurm.site.database import Database
from fakeslurm.site.description import Site
from fakeslurm.site.users import Users
from fakeslurm.vocabulary.machine import Machine
from fakeslurm.vocabulary.stepd_lines import error_prefix

if TYPE_CHECKING:
    from fakeslurm.site.tokens import Tokens


class ClusterState:
    def __init__(self, site: Site, clock: Clock, machine: Machine, journal: Sink | None) -> None:
        self.site = site
        self.clock = clock
        self.machine = machine
        self.journal = journal
        self.digest = Digester()
        self.tokens: Tokens | None = None  # if it serves REST
        self.statistics = Statistics(clock)
        self.seams: list[Seams] = []  # shared with the parts: change it in place
        self.signal_client: Callable[[int], object] | None = None  # set by whoever runs one
        self.backlog = Backlog(clock, self.seams)
        self.database = Database(site, machine.user_name(machine.uid) or str(machine.uid))
        others = [user for user in site.users if user.name != self.database.caller]
        self.users = Users(machine, others, site.release)
        self.inventory = Inventory(site, clock.now)
        self.usage = Ledger(site, clock, self.inventory, self.database)
        self.licenses = Licenses(site, clock.now)
        self.reservations = Reservations(machine.zone)
        self.accounting = Accounting(site.release, enabled=site.accounting, speed=clock.speed)
        self.accounting_queue = AccountingQueue(self.accounting, self.seams)

    @property
    def node_time(self) -> datetime:
        return datetime.fromtimestamp(self.clock.now, self.machine.zone)

    def database_user(self, uid: int) -> str:
        """Whoever is none of the site's users counts as its caller."""
        user = self.site.users_by_uid.get(uid)
        return user.name if user else self.database.caller

    def groups_of(self, uid: int, gid: int) -> set[str]:
        """The words by which a partition or a reservation can name this user's groups."""
        further = () if uid in self.site.users_by_uid else self.site.caller_groups
        return {self.users.group_name(gid) or "", str(gid), self.database_user(uid), *further}

    def stepd_error(self, message: str) -> str:
        """The line with which slurmstepd would say this now."""
        return error_prefix(self.site.release, self.node_time) + message
