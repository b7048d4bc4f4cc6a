"""Requests that concern a daemon itself, and no job or node."""

from typing import ClassVar, Literal, NamedTuple

from fakeslurm.journal.records import Purpose
from fakeslurm.model.seams import Daemon
from fakeslurm.releases import changes
from fakeslurm.rpc.request import Context, Request
from fakeslurm.site.description import Site
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.refusals import Refusal


class Ping(Request[None], frozen=True):
    purpose: ClassVar[Purpose] = "read"
    message: ClassVar[str] = "REQUEST_PING"

    def serve(self, context: Context) -> None:
        """That an answer comes is the answer."""


class FindClusters(Request[tuple[str, ...]], frozen=True):
    """The names that --clusters can take."""

    daemon: ClassVar[Daemon] = "database"
    purpose: ClassVar[Purpose] = "read"
    message: ClassVar[str] = "DBD_GET_CLUSTERS"

    def serve(self, context: Context) -> tuple[str, ...]:
        return (context.cluster.site.name,)


class ControllerConfig(NamedTuple):
    site: Site
    boot_time: float
    next_job_id: int
    min_job_age: int  # under the cluster's `speed`


class LoadConfig(Request[ControllerConfig], frozen=True):
    purpose: ClassVar[Purpose] = "config"
    message: ClassVar[str] = "REQUEST_BUILD_INFO"

    def serve(self, context: Context) -> ControllerConfig:
        cluster, age = context.cluster, context.cluster.site.min_job_age
        scaled_age = max(int(cluster.clock.scaled(age)), int(age > 0))
        return ControllerConfig(
            cluster.site, cluster.inventory.boot_time, cluster.controller.upcoming_id, scaled_age
        )


_MAY_NOT_TUNE = "Permission denied"
Tuning = Literal["RECONFIGURE", "SET_DEBUG_FLAGS", "SET_DEBUG_LEVEL", "SET_FS_DAMPENING_FACTOR"]


class TuneController(Request[None], frozen=True):
    """It changes next to nothing that a client sees."""

    what: Tuning

    @property
    def messages(self) -> tuple[str, ...]:
        return (f"REQUEST_{self.what}",)

    def serve(self, context: Context) -> None:
        reconfigures = self.what == "RECONFIGURE"
        context.require_administrator(Refusal.USER_ID.error() if reconfigures else SlurmError(_MAY_NOT_TUNE))
        if reconfigures and context.cluster.site.release.has(changes.RECONFIGURE_RESTARTS_CONTROLLER):
            context.cluster.usage.calculate_shares()


class SetSchedulerLogLevel(Request[None], frozen=True):
    """The scheduler has no log of its own."""

    message: ClassVar[str] = "REQUEST_SET_SCHEDLOG_LEVEL"

    def serve(self, context: Context) -> None:
        context.require_administrator(SlurmError(_MAY_NOT_TUNE))
        raise Refusal.DISABLED.error()
