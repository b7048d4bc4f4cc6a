"""Faults between a command and slurmctld."""

from typing import Annotated, ClassVar, Literal

from fakeslurm.faults.calls import NOT_EMPTY, CallFault, ControllerCommand
from fakeslurm.faults.keys import Count, Duration, Text
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.seams import Daemon, Exchange
from fakeslurm.vocabulary.errors import Unreachable
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.table_full import TableFull

DEFAULT_NOTICE = "sbatch: Your job has been given the default memory limit of 1000 MB per CPU"
_LOSSES = {
    "timeout": Refusal.TIMED_OUT,
    "unexpected": Refusal.UNEXPECTED_MESSAGE,
    "reset": Refusal.CONNECTION_RESET,
    "zero-bytes": Refusal.ZERO_BYTES,
}


class ControllerFault(CallFault, kw_only=True):
    daemon: ClassVar[Daemon | None] = "controller"

    commands: Annotated[tuple[ControllerCommand, ...], NOT_EMPTY] | None = None


class LostReply(ControllerFault, kw_only=True):
    """The request takes effect, and the caller gets an error."""

    stage: ClassVar[int] = 3

    commands: Annotated[tuple[ControllerCommand, ...], NOT_EMPTY] = ("sbatch",)
    times: Count | None = 1
    delay: Duration = 0.0
    effect: bool = True
    error: Literal["timeout", "unexpected", "reset", "zero-bytes"] = "timeout"

    def concerns(self, exchange: Exchange) -> bool:
        """--test-only makes no job, so it must not use up the reply that a submission is to lose."""
        return exchange.purpose != "test" and super().concerns(exchange)

    def strike(self, exchange: Exchange) -> None:
        self.block(exchange, self.clock.scaled(self.delay), _LOSSES[self.error].unreachable())
        if self.effect:
            exchange.acts = "before_delay"


class SubmitRefusal(ControllerFault, kw_only=True):
    """The controller turns a sound job down, for a reason that passes."""

    stage: ClassVar[int] = 4

    commands: Annotated[tuple[Literal["sbatch"], ...], NOT_EMPTY] = ("sbatch",)
    times: Count | None = 1
    reason: Literal["limit", "table-full", "unsaved"] = "limit"
    delay: Duration = 15.0  # for which a call that goes on asking is refused

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._refused_until: dict[int, float] = {}

    def concerns(self, exchange: Exchange) -> bool:
        return exchange.purpose == "submit" and not exchange.refusal and super().concerns(exchange)

    def strike(self, exchange: Exchange) -> None:
        if self.reason == "limit":
            exchange.refusal = Refusal.POLICY.error("QOSMaxSubmitJobPerUserLimit")
        elif self.reason == "unsaved":
            self.cluster.controller.next_id()
            exchange.refusal = Refusal.UNSAVED.error()
        else:
            until = self.clock.now + self.clock.scaled(self.delay)
            if self.clock.now < self._refused_until.setdefault(exchange.call_id, until) - 1e-3:
                exchange.refusal = TableFull(self.cluster.site.release)


class ConfigError(CallFault, kw_only=True):
    """A command cannot read slurm.conf, as when the name service fails to find SlurmUser."""

    stage: ClassVar[int] = -1

    def concerns(self, exchange: Exchange) -> bool:
        """slurmrestd has read it once and for all."""
        return not exchange.is_from_rest and super().concerns(exchange)

    def strike(self, exchange: Exchange) -> None:
        failure = Unreachable("Unable to process configuration file")
        self.block(exchange, 0, failure, "Invalid user for SlurmUser slurm, ignored")
        exchange.is_fatal = True


class SlowCommand(CallFault, kw_only=True):
    """Latency, as under load or rate limiting."""

    stage: ClassVar[int] = 0

    delay: Duration = 5.0

    def concerns(self, exchange: Exchange) -> bool:
        """A call is slow once, however many requests it makes."""
        return self.id not in exchange.verdicts and super().concerns(exchange)

    def strike(self, exchange: Exchange) -> None:
        self.block(exchange, self.clock.scaled(self.delay))


class SqueueGap(ControllerFault, kw_only=True):
    """Live jobs are missing from a successful listing."""

    commands: Annotated[tuple[Literal["squeue"], ...], NOT_EMPTY] = ("squeue",)

    def strike(self, exchange: Exchange) -> None:
        exchange.blind = True


class SubmitNoise(ControllerFault, kw_only=True):
    """Banners around the job id."""

    commands: Annotated[tuple[Literal["sbatch"], ...], NOT_EMPTY] = ("sbatch",)
    stdout: Text = ""
    stderr: Text = ""
    cluster_suffix: bool = False

    def concerns(self, exchange: Exchange) -> bool:
        """Of all this, a client of slurmrestd would see only the site's notice."""
        has_notice = bool(self.stderr) or not (self.stdout or self.cluster_suffix)
        return (has_notice or not exchange.is_from_rest) and super().concerns(exchange)

    def strike(self, exchange: Exchange) -> None:
        is_bare = not (self.stdout or self.stderr or self.cluster_suffix)
        exchange.stdout += self.stdout.splitlines()
        exchange.stderr += (DEFAULT_NOTICE if is_bare else self.stderr).splitlines()
        exchange.names_cluster |= self.cluster_suffix
