"""The places where a fault can act. The model and the commands know these, and no kind of fault."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct, field

from fakeslurm.journal.records import Purpose
from fakeslurm.model.accounting.queue import Update
from fakeslurm.model.accounting.rows import JobRow
from fakeslurm.model.records.jobs import Job, Step
from fakeslurm.vocabulary.errors import SlurmError, Unreachable
from fakeslurm.vocabulary.refusals import Refusal

Daemon = Literal["controller", "database"]


class Exchange(Struct, eq=False):
    """One request to a daemon. Faults fill in how it goes."""

    call_id: int  # one call can make several requests, as `scancel 1 2` does
    command: str  # only for a fault's `commands` key
    daemon: Daemon
    purpose: Purpose
    rpcs: tuple[str, ...]  # Slurm's names for the messages; an outage costs each its own timeout
    is_repeat: bool  # the caller only asks again while it waits
    outlives_timeout: bool  # a hung controller finds it when it wakes, and carries it out
    job_names: Callable[[], Iterable[str]]  # of the jobs that the request is about
    verdicts: dict[int, bool]  # shared by a call's requests: whether each fault, by its id, chose the call
    is_from_job: bool = False
    asked: Callable[[], Iterable[str]] = tuple  # the labels of the jobs that it names
    is_from_rest: bool = False
    reused_token: str | None = None  # the caller's, if it is valid and an earlier request had it too

    delays: dict[int, float] = field(default_factory=dict)  # by fault; model seconds, already scaled
    failure: Unreachable | None = None  # read when the delay is over
    # When the daemon acts on a request whose caller is told of a failure.
    acts: Literal["never", "before_delay", "after_delay"] = "never"
    refusal: SlurmError | None = None  # the daemon answers with this, and does nothing
    is_fatal: bool = False  # the failure ends the command before it has asked anything
    blind: bool = False  # the answer is a success that leaves jobs out
    errors: list[str] = field(default_factory=list)  # what Slurm's library logs on the way to a failure
    stdout: list[str] = field(default_factory=list)  # a site's notices, before the command's own lines
    stderr: list[str] = field(default_factory=list)
    names_cluster: bool = False  # sbatch answers as if given --clusters
    cut_short: Callable[[], None] | None = None  # set while the caller waits; ends the delay

    @property
    def delay(self) -> float:
        return sum(self.delays.values())

    def refuse_token(self, database_port: int) -> Unreachable:
        self.failure = Refusal.AUTHENTICATION.unreachable()
        if self.daemon == "database":
            self.errors += (
                "slurm_persist_conn_open: Something happened with the receiving/processing of the persistent "
                f"connection init message to localhost:{database_port}: "
                "Failed to unpack SLURM_PERSIST_INIT message",
                f"Sending PersistInit msg: {self.failure.reason}",
            )
        return self.failure


class Seams:
    """Override what a fault needs. Background jobs pass through none of these, and of a heterogeneous
    job only the leader is submitted, started and ended here.
    """

    def exchange_begins(self, exchange: Exchange) -> None:
        """A caller is about to ask a daemon."""

    def exchange_ends(self, exchange: Exchange) -> None:
        """The caller has had its answer or its failure, or has gone."""

    def update_queued(self, update: Update) -> None:
        """An update is on its way to accounting, and can be held."""

    def accounting_read(self, selects: Callable[[JobRow], bool]) -> None:
        """sacct has had its answer."""

    def job_submitted(self, job: Job) -> None:
        """A job has its id, and accounting has not been told yet."""

    def keeps_controller_away(self) -> bool:
        """Whether no job starts, ends or is purged for now. Whoever says so calls `Backlog.catch_up`."""
        return False

    def keeps_waiting(self, job: Job) -> bool:
        """Whether a job that could start stays pending. Whoever says so gives the reason, and later has
        the scheduler `consider` it.
        """
        return False

    def job_starting(self, job: Job) -> None:
        """An attempt has its nodes. Ending the job here keeps its script from running."""

    def delays_launch(self, job: Job) -> bool:
        """Whether the script must wait. Whoever says so calls `Execution.launch`, or ends the job."""
        return False

    def job_launching(self, job: Job) -> None:
        """An attempt's script is about to start."""

    def step_started(self, job: Job, step: Step) -> None:
        """A step runs, the batch step included."""

    def step_ending(self, job: Job, step: Step) -> None:
        """A step's state and status are known, and nobody has been told yet."""

    def job_ended(self, job: Job) -> None:
        """An attempt has its end state. `completing_holds` keeps it on its nodes."""
