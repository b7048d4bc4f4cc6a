"""Faults between a command and slurmctld."""

from typing import Annotated, ClassVar, Literal

from fakeslurm.faults.calls import NOT_EMPTY, CallFault, ControllerCommand
from fakeslurm.faults.keys import Count, Duration, Text
from fakeslurm.model.seams import Daemon, Exchange
from fakeslurm.releases import changes
from fakeslurm.vocabulary.refusals import Refusal

MUNGE_SECONDS = 2  # for which a command tries munged's socket
DEFAULT_NOTICE = "sbatch: Your job has been given the default memory limit of 1000 MB per CPU"


class ControllerFault(CallFault, kw_only=True):
    daemon: ClassVar[Daemon | None] = "controller"

    commands: Annotated[tuple[ControllerCommand, ...], NOT_EMPTY] | None = None


class ControllerOutage(ControllerFault, kw_only=True):
    """Calls block, then fail."""

    stage: ClassVar[int] = 1
    meets_repeats: ClassVar[bool] = True

    mode: Literal["down", "timeout", "auth"] = "down"
    delay: Duration | None = None

    def strike(self, exchange: Exchange) -> None:
        usual = sum(map(self._seconds_for, exchange.rpcs))
        seconds = self.clock.scaled(usual if self.delay is None else self.delay)
        if self.mode == "auth":
            lines = [line for rpc in exchange.rpcs for line in self._munge_errors(rpc)]
            self.block(exchange, seconds, Refusal.AUTHENTICATION.unreachable(), *lines)
        elif self.mode == "down":
            self.block_while_out(exchange, seconds, Refusal.NO_CONTACT.unreachable())
        else:
            self.block_while_out(exchange, seconds, Refusal.TIMED_OUT.unreachable())
            if exchange.outlives_timeout:
                exchange.acts = "after_delay"

    def _seconds_for(self, rpc: str) -> int:
        site = self.cluster.site
        if self.mode == "auth":
            return MUNGE_SECONDS
        if self.mode == "down" and rpc == "REQUEST_PING":  # the one message that is not tried again
            return 0
        if self.mode == "down" and not site.release.has(changes.CONNECTING_LASTS_WHOLE_TIMEOUT):
            return site.message_timeout - 1
        return site.message_timeout

    def _munge_errors(self, rpc: str) -> tuple[str, ...]:
        renamed = self.cluster.site.release.has(changes.AUTHENTICATION_FAILS_IN_PACK_MSG)
        function = "slurm_buffers_pack_msg" if renamed else "slurm_send_node_msg"
        return (
            "If munged is up, restart with --num-threads=10",
            'Munge encode failed: Failed to access "/run/munge/munge.socket.2": '
            "No such file or directory (Did you start munged?)",
            f"{function}: auth_g_create: {rpc} has authentication error",
        )


class LostReply(ControllerFault, kw_only=True):
    """The request takes effect, and the caller gets a timeout."""

    stage: ClassVar[int] = 3

    commands: Annotated[tuple[ControllerCommand, ...], NOT_EMPTY] = ("sbatch",)
    times: Count | None = 1
    delay: Duration = 0.0
    effect: bool = True

    def concerns(self, exchange: Exchange) -> bool:
        """--test-only makes no job, so it must not use up the reply that a submission is to lose."""
        return exchange.purpose != "test" and super().concerns(exchange)

    def strike(self, exchange: Exchange) -> None:
        self.block(exchange, self.clock.scaled(self.delay), Refusal.TIMED_OUT.unreachable())
        if self.effect:
            exchange.acts = "before_delay"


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

    def strike(self, exchange: Exchange) -> None:
        is_bare = not (self.stdout or self.stderr or self.cluster_suffix)
        exchange.stdout += self.stdout.splitlines()
        exchange.stderr += (DEFAULT_NOTICE if is_bare else self.stderr).splitlines()
        exchange.names_cluster |= self.cluster_suffix
