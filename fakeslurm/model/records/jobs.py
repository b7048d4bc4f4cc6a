"""The controller's records of jobs, arrays and steps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Literal

from msgspec import Struct, field

from fakeslurm.model.clock import Timer
from fakeslurm.model.records.nodes import Allocation, node_to_blame
from fakeslurm.model.records.reservations import Reservation
from fakeslurm.releases import changes
from fakeslurm.site.description import Outcome, Site
from fakeslurm.site.priority import Factors
from fakeslurm.syntax.dependencies import DependencySpec
from fakeslurm.syntax.filenames import (
    Values,
    batch_values,
    default_pattern,
    expand_pattern,
    in_folder,
    job_values,
)
from fakeslurm.syntax.sluids import format_sluid, make_sluid
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.machine import Processes, Usage
from fakeslurm.vocabulary.states import LIVE, State

StepId = int | Literal["batch", "extern"]


class Step(Struct, eq=False):
    id: StepId
    name: str
    allocation: Allocation
    start_time: float = 0
    end_time: float | None = None
    state: State = State.RUNNING
    status: int | None = 0  # a wait status; None when the node never reported one
    cancelled_by: int | None = None
    usage: Usage | None = None
    submit_line: str = ""
    time_limit: int | None = None
    distribution: str | None = None  # of its tasks over its nodes
    stdin: str | None = None  # the patterns that srun was given
    stdout: str | None = None
    stderr: str | None = None
    ranks: Sequence[Sequence[int]] = ()  # for each share, in a step of srun's
    part: int | None = None  # of `srun A : B` in an ordinary job, whose parts share one id
    processes: Processes | None = None
    # Takes one of slurmstepd's lines to wherever the step's stderr goes.
    say: Callable[[str], None] | None = None
    # The (state, status) to record, whatever the processes return.
    verdict: tuple[State, int | None] | None = None

    @property
    def ntasks(self) -> int:
        return sum(share.tasks for share in self.allocation)


class StepBook:
    """What the controller keeps about the steps of one running job."""

    def __init__(self) -> None:
        self.held: dict[tuple[int, int | None], Allocation] = {}
        self.first_choice = 0


class Array(Struct, eq=False):
    """As in Slurm, tasks wait in one record and get their own as they leave it. The last keeps the id."""

    id: int
    indices: tuple[int, ...]
    throttle: int | None
    waiting: Job | None = None
    tasks: dict[int, Job] = field(default_factory=dict)
    running: int = 0
    unfinished: int = 0
    throttled: list[Job] = field(default_factory=list)

    def records(self) -> list[Job]:
        return [*([self.waiting] if self.waiting else []), *self.tasks.values()]


class Job(Struct, eq=False):
    id: int
    request: JobRequest
    submit_time: float
    partition: str  # while pending, every partition asked for, with commas
    time_limit: int  # minutes: the request's, or else the partition's
    priority: int = 0  # 0 is a hold
    returns_to: tuple[str, ...] = ()  # on a requeue: the partitions that took it in, and still exist
    state: State = State.PENDING
    reason: str = "None"  # in squeue's spelling; scontrol has "_" for blanks
    begin_time: float | None = None
    eligible_time: float | None = None
    accrue_time: float | None = None  # when it first became eligible
    start_time: float | None = None
    end_time: float | None = None
    suspend_time: float | None = None  # of the last suspend or resume
    ran_before_suspend: float = 0
    allocation: Allocation = ()
    # Wait statuses. The controller goes on to show that of a killed script; accounting keeps the job's own.
    shown_status: int = 0
    recorded_status: int = 0
    derived_status: int = 0
    cancelled_by: int | None = None
    restarts: int = 0
    submitted: JobRequest | None = None  # as it came, without the controller's defaults or any update
    submitted_tasks: int | None = None  # --ntasks, before any update
    dependency: DependencySpec | None = None  # the conditions not yet met

    array: Array | None = None
    task_id: int | None = None
    waiting_tasks: list[int] | None = None  # only on an array's waiting record; ascending
    forgotten_tasks: list[int] | None = None  # those, once all have been cancelled by their indices
    is_accounted: bool = True  # false while accounting has not heard of a task that got its own record

    components: Sequence[Job] = ()  # of a heterogeneous job: this one among them, and the leader first

    steps: tuple[Step, ...] = ()  # the running ones
    next_step_id: int = 0
    scripted: bool = False
    stand_in: Outcome | None = None  # a fault's, for the script of this attempt
    stalls: int = 0  # how many faults keep its script from starting
    awaits_launch: bool = False  # it was stalled, and its script has not started since
    unbilled: float = 0  # seconds of this attempt that do not count toward its time limit
    warned: bool = False  # of the time limit
    completing: bool = False
    completing_holds: int = 0
    requeuing: Requeue | None = None  # set while a job that has ended is on its way to PENDING
    false_state: str | None = None  # a state that the controller shows in place of the true one
    stopped: bool = False  # by SIGSTOP
    special_exit: bool = False
    factors: tuple[Factors, ...] = ()  # of its priority in each partition, where the site gives them weights
    fixed_priority: bool = False  # an administrator has set it
    resize_time: float | None = None
    background: bool = False  # someone else's, for show: takes nothing, and is never journalled

    reservation: Reservation | None = None  # that it runs in, or the only one that it may
    backfilled: bool = False
    on_message: Callable[[str], None] | None = None  # takes a message to the salloc that holds the job
    queue_ticket: int = 0
    timers: tuple[Timer, ...] = ()
    watchers: tuple[Callable[[], object], ...] = ()  # each is called once, at the next change

    @property
    def label(self) -> str:
        """The id as users write it: 7, or 7_2 for an array's task."""
        if self.array and self.task_id is not None:
            return f"{self.array.id}_{self.task_id}"
        return str(self.id)

    def labels(self) -> list[str]:
        """The label of each job that this record stands for. A leader stands for its followers."""
        if not (self.array or self.components):
            return [str(self.id)]
        if self.is_follower:
            return []
        if tasks := self.waiting_tasks or self.forgotten_tasks:
            return [f"{self.id}_{task}" for task in tasks]
        return [self.label]

    @property
    def size(self) -> int:
        """How many jobs the record counts as."""
        return len(self.waiting_tasks) if self.waiting_tasks else 1

    @property
    def is_follower(self) -> bool:
        """Whether it is a component of a heterogeneous job, and not the first."""
        return bool(self.components) and self.components[0].id != self.id

    @property
    def followers(self) -> Sequence[Job]:
        return () if self.is_follower else self.components[1:]

    @property
    def het_place(self) -> tuple[int, int] | None:
        """The leader's id and this component's offset."""
        ids = [each.id for each in self.components]  # a reply may hold a copy of this record
        return (ids[0], ids.index(self.id)) if ids else None

    @property
    def finished(self) -> bool:
        """Ended for good, and off its nodes."""
        return self.state not in LIVE and not self.completing

    @property
    def shown_state(self) -> str:
        if self.completing:
            return "COMPLETING"
        if self.stopped and self.state is State.RUNNING:
            return "STOPPED"
        if not self.priority and self.reason.endswith(" was deleted") and self.state is State.PENDING:
            return "RESV_DEL_HOLD"
        return "SPECIAL_EXIT" if self.special_exit else self.false_state or self.state

    @property
    def failed_node(self) -> str:
        return node_to_blame(self.allocation) if self.state is State.NODE_FAIL and self.allocation else ""

    def current_shares(self) -> Allocation:
        """A completing job leaves each node as soon as its processes there have gone."""
        if not self.completing or self.completing_holds:
            return self.allocation
        busy = {share.node for step in self.steps if step.id != "extern" for share in step.allocation}
        return tuple(share for share in self.allocation if share.node in busy) or self.allocation

    def run_time(self, now: float) -> int:
        """Whole seconds spent running, so that they agree with the printed start and end."""
        if self.start_time is None or not self.allocation:
            return 0
        if self.state is State.SUSPENDED:
            return int(self.ran_before_suspend)
        since = self.start_time if self.suspend_time is None else self.suspend_time
        return int(self.ran_before_suspend) + int(self.end_time or now) - int(since)

    def set_status(self, status: int) -> None:
        """Accounting reads Slurm's own status of 1 as an exit code, and scontrol reads it as SIGHUP."""
        self.shown_status = status
        self.recorded_status = wait_status.exited(1) if status == wait_status.ENDED_BY_SLURM else status

    def outcome(self, site: Site) -> Outcome | None:
        """What stands in for the script, if anything does."""
        if self.stand_in:
            return self.stand_in
        if self.request.script is not None:
            for outcome in site.outcomes:
                if fnmatchcase(self.request.name, outcome.job_name):
                    return outcome
        return None

    def disarm(self) -> None:
        for timer in self.timers:
            timer.cancel()
        self.timers = ()

    def sluid(self, site: Site) -> int:
        return make_sluid(site.name, self.submit_time, self.id)

    def pattern_values(self, user: str, site: Site) -> Values:
        array_id, has = self.array.id if self.array else None, site.release.has
        digit = has(changes.TASK_DIGIT_IN_FILE_NAMES)
        values = job_values(self.id, array_id, self.task_id, user, self.request.name, task_digit=digit)
        if has(changes.SLUID_AND_RESTARTS_IN_FILE_NAMES):
            values |= {"S": format_sluid(self.sluid(site)), "r": self.restarts}
        return values

    def output_path(self, pattern: str, user: str, site: Site) -> str:
        """Where a batch script's file goes, as an absolute path. Some letters wait for its nodes."""
        if "%" not in pattern and "\\" not in pattern:
            return in_folder(self.request.work_dir, pattern)
        values = self.pattern_values(user, site)
        if self.allocation:
            values |= batch_values(self.id, self.allocation[0].node.name)
        return in_folder(self.request.work_dir, expand_pattern(pattern, values))

    @property
    def stdout_pattern(self) -> str:
        return self.request.stdout or default_pattern(is_array=self.array is not None)

    @property
    def stderr_pattern(self) -> str:
        return self.request.stderr or self.stdout_pattern


class Requeue(Struct, frozen=True):
    """How a requeued job returns: held for this reason, or else after Slurm's requeue delay."""

    hold_reason: str | None = None
    special_exit: bool = False
    keeps_status: bool = False  # the exit code for which it is requeued shows until it starts again
    # What was asked of the job while it was still leaving its nodes; each is done once it is pending.
    deferred: tuple[Callable[[], object], ...] = ()
