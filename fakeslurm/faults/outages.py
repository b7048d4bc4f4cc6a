"""Faults that keep commands from slurmctld, and slurmctld from its jobs."""

from typing import ClassVar, Literal

from fakeslurm.faults.controller import ControllerFault
from fakeslurm.faults.keys import BadKey, Duration
from fakeslurm.faults.waiting import is_poll
from fakeslurm.model.control import restart
from fakeslurm.model.seams import Exchange
from fakeslurm.releases import changes
from fakeslurm.vocabulary.refusals import Refusal

MUNGE_SECONDS = 2  # for which a command tries munged's socket

Mode = Literal["down", "timeout", "auth"]


class _Outage(ControllerFault, kw_only=True):
    """Calls block, then fail. While every call does, the daemon itself is away, and no job changes state."""

    stage: ClassVar[int] = 1
    meets_repeats: ClassVar[bool] = True

    delay: Duration | None = None

    @property
    def failure_mode(self) -> Mode:
        return "down"

    @property
    def stalls_jobs(self) -> bool:
        strikes_all = self.commands is None and self.job_name is None and self.is_steady
        return strikes_all and self.failure_mode != "auth"

    def concerns(self, exchange: Exchange) -> bool:
        """One that waits begins with a poll, or the machine's load would decide which call meets it first."""
        has_begun = self.fired or self.commands or not self.waits(self.min_calls) or is_poll(exchange)
        return bool(has_begun) and super().concerns(exchange)

    def keeps_controller_away(self) -> bool:
        is_timed_from_call = self.after is None and self.duration is not None
        begins_with_call = self.waits(self.min_calls) or self.skip or is_timed_from_call
        return self.window_is_open and self.stalls_jobs and bool(self.fired or not begins_with_call)

    def window_closed(self) -> None:
        self.cluster.backlog.catch_up()

    def heal(self) -> None:
        was_open = self.window_is_open
        super().heal()
        if was_open:
            self.window_closed()

    def strike(self, exchange: Exchange) -> None:
        usual = sum(map(self._seconds_for, exchange.rpcs))
        seconds = self.clock.scaled(usual if self.delay is None else self.delay)
        if self.failure_mode == "auth":
            lines = [line for rpc in exchange.rpcs for line in self._munge_errors(rpc)]
            self.block(exchange, seconds, Refusal.AUTHENTICATION.unreachable(), *lines)
        elif self.failure_mode == "down":
            self.block_while_out(exchange, seconds, Refusal.NO_CONTACT.unreachable())
        else:
            self.block_while_out(exchange, seconds, Refusal.TIMED_OUT.unreachable())
            if exchange.outlives_timeout:
                exchange.acts = "after_delay"

    def _seconds_for(self, rpc: str) -> int:
        site, mode = self.cluster.site, self.failure_mode
        if mode == "auth":
            return MUNGE_SECONDS
        if mode == "down" and rpc == "REQUEST_PING":  # the one message that is not tried again
            return 0
        if mode == "down" and not site.release.has(changes.CONNECTING_LASTS_WHOLE_TIMEOUT):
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


class ControllerOutage(_Outage, kw_only=True):
    """The controller is down or hung, or munge is down."""

    mode: Mode = "down"

    @property
    def failure_mode(self) -> Mode:
        return self.mode


class ControllerRestart(_Outage, kw_only=True):
    """The controller is down for `duration`, and comes back with its jobs or, without `state`, with none."""

    after: Duration | None = 1.0
    duration: Duration | None = 30.0
    state: bool = True

    def __post_init__(self) -> None:
        for key, usual in {
            "commands": None,
            "job_name": None,
            "times": None,
            "skip": 0,
            "probability": 1,
        }.items():
            if getattr(self, key) not in (usual, 0):
                raise BadKey(key, "a restart strikes every call; for only some, use controller-outage")

    def window_closed(self) -> None:
        restart.come_back(self.cluster)
        if not self.state:
            restart.lose_jobs(self.cluster, lambda job: self.journal_firing(job.label))
        super().window_closed()
