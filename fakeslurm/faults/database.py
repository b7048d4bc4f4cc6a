"""Faults that keep sacct from slurmdbd."""

import math
from collections.abc import Callable
from typing import Annotated, ClassVar, Literal

from fakeslurm.faults.calls import NOT_EMPTY, CallFault
from fakeslurm.faults.keys import Duration
from fakeslurm.journal.fault_defaults import DATABASE_COMMANDS, DatabaseCommand
from fakeslurm.model.accounting.queue import Update
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.seams import Daemon, Exchange
from fakeslurm.releases import changes
from fakeslurm.vocabulary.errors import Unreachable

NO_PORTS = "Cannot assign requested address"
HANG_SECONDS = 35  # beyond MessageTimeout
DRAIN_SECONDS = 2  # from slurmdbd's return until the controller has noticed


class DatabaseFault(CallFault, kw_only=True):
    daemon: ClassVar[Daemon | None] = "database"

    commands: Annotated[tuple[DatabaseCommand, ...], NOT_EMPTY] = DATABASE_COMMANDS

    @property
    def address(self) -> str:
        return f"localhost:{self.cluster.site.database_port}"

    def refuse(self, exchange: Exchange, reason: str, seconds: float = 0) -> None:
        renamed = self.cluster.site.release.has(changes.OPEN_PERSIST_CONN_RENAMED)
        function = "_open_persist_conn" if renamed else "slurm_persist_conn_open_without_init"
        first = f"{function}: failed to open persistent connection to host:{self.address}: {reason}"
        self.block(exchange, seconds, Unreachable(reason), *_opening_errors(first, reason))


def _opening_errors(first: str, reason: str) -> tuple[str, str]:
    return first, f"Sending PersistInit msg: {reason}"


class AccountingOutage(DatabaseFault, kw_only=True):
    """sacct fails or finds nothing. Through a window, updates queue up and then drain."""

    stage: ClassVar[int] = 1
    needs_live_job: ClassVar[bool] = False  # it does most harm to a client whose job has ended

    mode: Literal["refused", "no-ports", "hung", "database", "empty"] = "refused"
    delay: Duration | None = None

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._queued: list[Callable[[], None]] = []

    def concerns(self, exchange: Exchange) -> bool:
        return (self.mode != "empty" or exchange.purpose == "accounting") and super().concerns(exchange)

    def strike(self, exchange: Exchange) -> None:
        usual = self.cluster.site.message_timeout + HANG_SECONDS if self.mode == "hung" else 0
        seconds = self.clock.scaled(usual if self.delay is None else self.delay)
        if self.mode == "empty":
            exchange.blind = True
            self.block(exchange, seconds)
        elif self.mode == "hung":
            reason = "Resource temporarily unavailable"
            lines = _opening_errors("slurm_persist_conn_open: No response to persist_init", reason)
            self.block_while_out(exchange, seconds, Unreachable(reason), *lines)
        elif self.mode == "database":
            reason = "Unable to connect to database"
            first = (
                "slurm_persist_conn_open: Something happened with the receiving/processing of the "
                f"persistent connection init message to {self.address}: {reason}"
            )
            self.block(exchange, seconds, Unreachable(reason), *_opening_errors(first, reason))
        else:
            self.refuse(exchange, NO_PORTS if self.mode == "no-ports" else "Connection refused", seconds)

    def update_queued(self, update: Update) -> None:
        daemon_is_out = self.mode not in ("no-ports", "empty") and self.is_steady
        if daemon_is_out and "sacct" in self.commands and self.admits(lambda: (update.job.request.name,)):
            update.holds += 1
            self._queued.append(self.hold(math.inf, lambda: self.cluster.accounting_queue.release(update)))

    def window_closed(self) -> None:
        self.hold(self.clock.scaled(DRAIN_SECONDS), self.release_queue)

    def release_queue(self) -> None:
        queued, self._queued = self._queued, []
        for release in queued:
            release()


class HiddenAccounts(DatabaseFault, kw_only=True):
    """sacctmgr exits 0 and lists nothing, as some sites have it for an ordinary user."""

    commands: Annotated[tuple[Literal["sacctmgr"], ...], NOT_EMPTY] = ("sacctmgr",)

    def strike(self, exchange: Exchange) -> None:
        exchange.blind = True
