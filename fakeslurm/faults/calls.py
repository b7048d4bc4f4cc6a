"""The base of the faults that count calls."""

from collections.abc import Callable
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from fakeslurm.faults.base import Fault
from fakeslurm.faults.keys import Count
from fakeslurm.faults.waiting import is_poll
from fakeslurm.journal.fault_defaults import DatabaseCommand
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.seams import Daemon, Exchange
from fakeslurm.vocabulary.errors import Unreachable

ControllerCommand = Literal[
    "salloc", "sbatch", "scancel", "scontrol", "sdiag", "sinfo", "sprio", "squeue", "srun", "sshare", "sstat"
]
AnyCommand = Literal[ControllerCommand, DatabaseCommand]
NOT_EMPTY = Meta(min_length=1)


class CallFault(Fault, kw_only=True):
    """A call that an earlier stage has made fail never reaches this fault, and is not counted."""

    daemon: ClassVar[Daemon | None] = None
    meets_repeats: ClassVar[bool] = False
    needs_live_job: ClassVar[bool] = True

    commands: Annotated[tuple[AnyCommand, ...], NOT_EMPTY] | None = None
    min_calls: Count = 0

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._waiting: dict[Exchange, Callable[[], None]] = {}
        self._meetings = 0
        self._stalled: list[Callable[[], None]] | None = []  # None once the jobs have been let run
        self._stop_waiting: Callable[[], None] | None = None

    @property
    def stalls_jobs(self) -> bool:
        """Whether no job can end while its window is open."""
        return False

    def _struck(self, exchange: Exchange) -> bool:
        return exchange.verdicts.get(self.id, False)

    def exchange_ends(self, exchange: Exchange) -> None:
        super().exchange_ends(exchange)
        self._meetings += self._struck(exchange) and not exchange.is_from_job

    def _close_after_duration(self, start: float) -> None:
        if not self.waits(self.min_calls):
            super()._close_after_duration(start)

    def fire(self, *, job: Job | None = None, call: int | None = None) -> None:
        super().fire(job=job, call=call)
        if self.fired == 1 and self.duration is not None and self.waits(self.min_calls):
            self.last(
                self.min_calls, self.duration, self._struck, self._close_window, stalls_jobs=self.stalls_jobs
            )

    def job_starting(self, job: Job) -> None:
        """Scripts wait until the client has met the fault and polled once more, or it would prove nothing."""
        left = self.min_calls - self._meetings
        if not (self.needs_live_job and self.waits(max(left, 0))) or self._stalled is None:
            return
        if job.request.script is None or self.closes <= self.clock.now:
            return
        self._stalled.append(self.cluster.execution.stall(job))
        if not self._stop_waiting:
            self._stop_waiting = self.last(left + 1, 0, self._brings_jobs_nearer, self._run_stalled_jobs)

    def _brings_jobs_nearer(self, exchange: Exchange) -> bool:
        return self._struck(exchange) or (self._meetings >= self.min_calls and is_poll(exchange))

    def let_jobs_run(self) -> None:
        if self._stop_waiting and self._stalled:
            self.clock.after(0, self._stop_waiting)

    def _run_stalled_jobs(self) -> None:
        stalled, self._stalled = self._stalled, None
        for launch in stalled or ():
            launch()

    def heal(self) -> None:
        super().heal()
        for let_through in self._waiting.values():
            let_through()

    def strike(self, exchange: Exchange) -> None:
        raise NotImplementedError

    def exchange_begins(self, exchange: Exchange) -> None:
        if not self.concerns(exchange):
            return
        if exchange.is_repeat:  # that is no new call, but it does meet a lasting fault
            if self.is_steady and self.meets_repeats:
                if not exchange.verdicts.get(self.id):
                    exchange.verdicts[self.id] = True
                    self.fire(call=exchange.call_id)
                self.strike(exchange)
            return
        if self.id not in exchange.verdicts:
            exchange.verdicts[self.id] = self.chooses_next()
            if exchange.verdicts[self.id]:
                self.fire(call=exchange.call_id)
        if exchange.verdicts[self.id]:
            self.strike(exchange)

    def concerns(self, exchange: Exchange) -> bool:
        return (
            not exchange.failure
            and self.daemon in (None, exchange.daemon)
            and (self.commands is None or exchange.command in self.commands)
            and self.admits(exchange.job_names)
        )

    def block(
        self, exchange: Exchange, seconds: float, failure: Unreachable | None = None, *lines: str
    ) -> None:
        """Make the caller wait, and then fail with these errors. Healing lets it through instead."""
        exchange.errors += lines
        if failure:  # it also decides the request's fate, whatever a fault that only delayed it had in mind
            exchange.failure, exchange.acts = failure, "never"
        if not seconds:
            return
        began = self.clock.now
        exchange.delays[self.id] = seconds

        def let_through() -> None:
            if not exchange.cut_short or self.clock.now >= began + exchange.delay:
                return
            del exchange.delays[self.id]
            if failure:
                exchange.failure = None
                exchange.errors[:] = [line for line in exchange.errors if line not in lines]
            left = began + exchange.delay - self.clock.now
            self.clock.after(left, lambda: exchange.cut_short and exchange.cut_short())

        self._waiting = {other: let for other, let in self._waiting.items() if other.cut_short}
        self._waiting[exchange] = let_through

    def block_while_out(self, exchange: Exchange, seconds: float, failure: Unreachable, *lines: str) -> None:
        """As `block`, but an outage that ends before the caller gives up is only a delay."""
        left = self.closes - self.clock.now
        if left < seconds:
            self.block(exchange, left)
        else:
            self.block(exchange, seconds, failure, *lines)
