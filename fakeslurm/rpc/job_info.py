"""What the controller tells of a job. Every front end reads these fields, and derives none of its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from operator import attrgetter
from typing import ClassVar, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from fakeslurm.model.control import job_control
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Node, Share, totals
from fakeslurm.model.records.usage import job_amounts
from fakeslurm.model.scheduling import sharing, sizing
from fakeslurm.releases import changes
from fakeslurm.rpc.info import Tres, lazy
from fakeslurm.rpc.job_flags import flags_of
from fakeslurm.rpc.job_sizes import JobSizes
from fakeslurm.rpc.priorities import priorities_of
from fakeslurm.site.billing import exact_billing
from fakeslurm.site.description import Gres, NodeConfig, Site
from fakeslurm.site.partition_settings import Exclusive, Memory, PartitionSettings
from fakeslurm.site.tracking import by_name
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.arrays import format_indices
from fakeslurm.syntax.dependencies import DependencySpec
from fakeslurm.syntax.durations import UNLIMITED, YEAR
from fakeslurm.syntax.filenames import Stream, Values, batch_values, expand_pattern, in_folder
from fakeslurm.syntax.licenses import LicenseCounts
from fakeslurm.syntax.task_lists import format_task_list, shorten_task_list
from fakeslurm.vocabulary.job_request import JobDetails, TresSpecs
from fakeslurm.vocabulary.selection import Selection
from fakeslurm.vocabulary.states import LIVE, State

T = TypeVar("T")
ACCRUAL_LAG = 2  # seconds until the scheduler has had its first look at a job
_WORK = ("script", "command", "arguments", "environment", "work_dir", "stdin", "stdout", "stderr")
_PARTICULARS = dict.fromkeys(
    ("name", "comment", "begin", "array", "dependency", "submit_line", "submit_session", *_WORK)
)
_amounts = attrgetter("cpus", "memory", "tasks", "gres")


class NodeResources(NamedTuple):
    """What a job has of one node."""

    node: str
    cpus: int
    core_ids: tuple[int, ...]
    memory: int
    gres: tuple[Gres, ...]
    place: int  # among the job's nodes
    config: NodeConfig
    used_cpus: int  # by its steps from srun
    used_memory: int

    @property
    def cpu_ids(self) -> list[int]:
        """Every thread of its cores, whether or not the site counts it as a CPU."""
        threads = self.config.threads_per_core
        return [core * threads + thread for core in self.core_ids for thread in range(threads)]


def _field(read: Callable[[JobInfo], T]) -> T:
    return lazy(read)


class JobInfo(Struct, frozen=True, eq=False, gc=False):
    """A job, a task of an array, or all of an array's tasks that still wait. None is "not set".

    The first few fields are copied, because every listing filters, sorts and prints by them. The others are
    lazy; ClassVar only tells msgspec not to store them.
    """

    _job: Job
    _sizes: JobSizes
    id: int
    array_id: int | None
    name: str
    uid: int
    partition: str  # while it waits, several with commas
    priority: int
    state: State
    shown_state: str  # that, or a flag such as COMPLETING
    reason: str
    is_completing: bool
    is_background: bool  # someone else's, and never journalled
    is_relisted: bool = False  # a command has made its list of waiting tasks

    # Which job it is, and whose

    label: ClassVar[str] = _field(lambda it: it._job.label)  # 7, or 7_2 for an array's task
    # Of each job that the record stands for.
    labels: ClassVar[list[str]] = _field(lambda it: it._job.labels())
    # Of a component of a heterogeneous job: the leader's id, its own offset, and the ids of all of them.
    het_id: ClassVar[int | None] = _field(lambda it: it._job.components[0].id if it._job.components else None)
    het_offset: ClassVar[int | None] = _field(lambda it: place[1] if (place := it._job.het_place) else None)
    het_ids: ClassVar[str | None] = _field(
        lambda it: format_indices([job.id for job in it._job.components]) or None
    )
    sluid: ClassVar[int] = _field(lambda it: it._job.sluid(it._sizes.cluster.site))
    task_id: ClassVar[int | None] = _field(lambda it: it._job.task_id)
    waiting_tasks: ClassVar[tuple[int, ...]] = _field(lambda it: tuple(it._job.waiting_tasks or ()))
    array_throttle: ClassVar[int | None] = _field(
        lambda it: it._job.array.throttle if it._job.array else None
    )
    flags: ClassVar[list[str]] = _field(lambda it: flags_of(it._job, it._sizes.cluster))
    gid: ClassVar[int] = _field(lambda it: it._job.request.gid)
    account: ClassVar[str] = _field(lambda it: it._job.request.account)
    association_id: ClassVar[int] = _field(lambda it: it._job.request.association_id)
    wckey: ClassVar[str | None] = _field(lambda it: it._job.request.details.wckey)
    comment: ClassVar[str | None] = _field(lambda it: it._job.request.comment)
    details: ClassVar[JobDetails] = _field(lambda it: it._job.request.details)

    site: ClassVar[Site] = _field(lambda it: it._sizes.cluster.site)

    @property
    def reservation(self) -> str | None:
        """The one that it runs in, or else those that it asks for. One that has ended is forgotten."""
        if not (own := self._job.reservation):
            return self._job.request.details.reservation
        return own.name if self._sizes.cluster.reservations.by_name.get(own.name) is own else None

    @property
    def exact_id(self) -> str:
        """What names this record alone in a request."""
        return str(Selection(self.id, self.waiting_tasks)) if self.waiting_tasks else self.label

    def task_list(self, env: Mapping[str, str], *, is_relisted: bool = False) -> str:
        """Those that wait. A list that a command has made has neither steps nor the throttle."""
        if not (tasks := self.waiting_tasks):
            return ""
        if is_relisted or self.is_relisted:
            return shorten_task_list(format_indices(tasks), env)
        return format_task_list(tasks, self.array_throttle, env)

    @property
    def qos(self) -> str | None:
        job, site = self._job, self._sizes.cluster.site
        shows_asked = job.state is State.PENDING and site.release.has(changes.ASKED_QOS_SHOWN)
        asked = job.request.details.asked_qos if shows_asked else None
        is_known = job.request.qos in self._sizes.cluster.database.qos
        if job.request.qos and not (is_known or asked):
            return None  # it has been deleted
        return asked or job.request.qos or ("" if site.accounting else None)

    @property
    def likeness(self) -> Hashable:
        """Within one answer, jobs that have this in common ask for the same and have the same amounts.

        They may differ in their ids, names, comments, priorities, times, dependencies, nodes and files.
        """
        job = self._job
        return (
            replace(job.request, **_PARTICULARS),
            job.request.script is None,
            job.partition,
            job.state,
            job.reason,
            not job.priority,
            job.restarts,
            not job.requeuing,
            job.shown_status,
            job.submitted_tasks,
            job.background,
            job.reservation,
            self.allocated_licenses,
            (len(job.current_shares()), *map(_amounts, job.allocation)) if job.allocation else (),
        )

    # Where it stands

    is_pending: ClassVar[bool] = _field(
        lambda it: job_control.is_pending(it._job)
    )  # or on its way back there
    is_over: ClassVar[bool] = _field(lambda it: job_control.is_over(it._job))  # perhaps still completing
    is_finished: ClassVar[bool] = _field(lambda it: it._job.finished)  # over, and off its nodes
    exit_status: ClassVar[int] = _field(lambda it: it._job.shown_status)  # a wait status
    derived_exit_status: ClassVar[int] = _field(lambda it: it._job.derived_status)
    restarts: ClassVar[int] = _field(lambda it: it._job.restarts + (it._job.requeuing is not None))
    may_requeue: ClassVar[bool] = _field(lambda it: it._job.request.requeue)
    dependency: ClassVar[DependencySpec | None] = _field(lambda it: it._job.dependency)  # what is not yet met
    kill_on_invalid_dependency: ClassVar[bool | None] = _field(
        lambda it: it._job.request.kill_on_invalid_dependency
    )
    partition_tier: ClassVar[int] = _field(lambda it: it._partition_settings.priority_tier)
    is_backfilled: ClassVar[bool] = _field(lambda it: it._job.backfilled and bool(it._job.allocation))
    nice: ClassVar[int] = _field(lambda it: it._job.request.nice)

    @property
    def partition_priorities(self) -> list[tuple[str, int]]:
        """Only of a job that asked for several partitions, and is not held."""
        job, cluster = self._job, self._sizes.cluster
        if len(job.request.partitions) < 2 or not job.priority:
            return []
        own = {each.factors.partition_name: int(each.priority) for each in priorities_of(cluster, job)}
        names = (name for name in job.request.partitions if name in cluster.inventory.partitions)
        return [(name, own.get(name, job.priority)) for name in names]

    # Times

    time_limit: ClassVar[int] = _field(lambda it: it._job.time_limit)
    time_min: ClassVar[int | None] = _field(lambda it: it._job.request.time_min)
    deadline: ClassVar[float | None] = _field(lambda it: it._job.request.deadline)
    submit_time: ClassVar[float] = _field(lambda it: it._job.submit_time)
    eligible_time: ClassVar[float | None] = _field(lambda it: it._job.eligible_time or it._job.begin_time)
    resize_time: ClassVar[float | None] = _field(lambda it: it._job.resize_time)
    suspend_time: ClassVar[float | None] = _field(
        lambda it: it._job.suspend_time
    )  # or that of the last resume
    preempt_time: ClassVar[float | None] = _field(
        lambda it: it._job.end_time if it._job.state is State.PREEMPTED else None
    )
    run_time: ClassVar[int] = _field(  # seconds
        lambda it: it._job.run_time(it._sizes.cluster.clock.now) if it._job.allocation else 0
    )
    run_time_before_suspend: ClassVar[int] = _field(lambda it: int(it._job.ran_before_suspend))

    @property
    def accrue_time(self) -> float | None:
        """Since when the job gains priority by waiting. A later hold does not move it."""
        job, clock = self._job, self._sizes.cluster.clock
        if job.request.script is None and job.start_time == job.submit_time:  # an srun that never waited
            return None
        since = job.accrue_time or job.eligible_time or job.begin_time
        is_new = clock.now - job.submit_time < clock.scaled(ACCRUAL_LAG) and not (
            job.restarts or job.end_time
        )
        return None if since and since > clock.now and is_new else since

    @property
    def last_evaluation_time(self) -> float:
        job = self._job
        return (job.start_time if job.allocation else None) or job.submit_time

    @property
    def start_time(self) -> float | None:
        """When the job started, or else when it is expected to, or the begin time that it still waits for."""
        job = self._job
        if job.start_time is None and job.begin_time and job.begin_time > self._sizes.cluster.clock.now:
            return job.begin_time
        if job.queue_ticket and (expected := self._sizes.cluster.scheduler.plan.of(job)):
            return max(expected.start, self._sizes.cluster.clock.now)
        return job.start_time

    @property
    def planned_nodes(self) -> tuple[str, ...]:
        cluster = self._sizes.cluster
        expected = cluster.scheduler.plan.of(self._job)
        return tuple(node.name for node in cluster.inventory.among(expected.bits)) if expected else ()

    @property
    def end_time(self) -> float | None:
        """When the job ended, or else when its limit will run out. Without one, that is a year on."""
        job = self._job
        if job.state not in LIVE:
            return job.end_time
        start = self.start_time
        if start is None:
            return None
        if job.time_limit == UNLIMITED:
            return start + YEAR
        if job.state is State.RUNNING and job.suspend_time is not None:
            start = int(job.suspend_time) - int(job.ran_before_suspend)
        return start + job.time_limit * 60

    # What it asks for

    required_nodes: ClassVar[tuple[str, ...]] = _field(lambda it: _sorted(it._job.request.required_nodes))
    excluded_nodes: ClassVar[tuple[str, ...]] = _field(lambda it: _sorted(it._job.request.excluded_nodes))
    allowed_node_counts: ClassVar[tuple[int, ...]] = _field(lambda it: it._job.request.node_counts)
    features: ClassVar[str | None] = _field(lambda it: it._job.request.constraint)
    preferred_features: ClassVar[str | None] = _field(lambda it: it._job.request.prefer)
    is_contiguous: ClassVar[bool] = _field(lambda it: it._job.request.contiguous)
    is_spread: ClassVar[bool] = _field(lambda it: it._job.request.spread)
    sockets_per_node: ClassVar[int | None] = _field(lambda it: it._job.request.sockets_per_node)
    cores_per_socket: ClassVar[int | None] = _field(lambda it: it._job.request.cores_per_socket)
    threads_per_core: ClassVar[int | None] = _field(lambda it: it._job.request.threads_per_core)
    tasks_per_node: ClassVar[int | None] = _field(lambda it: it._job.request.ntasks_per_node)
    tasks_per_socket: ClassVar[int | None] = _field(lambda it: it._job.request.ntasks_per_socket)
    tasks_per_core: ClassVar[int | None] = _field(lambda it: it._job.request.ntasks_per_core)
    tasks_per_gpu: ClassVar[int | None] = _field(lambda it: it._job.request.ntasks_per_gpu)
    min_tmp_disk: ClassVar[int] = _field(lambda it: it._job.request.tmp_disk)
    tres_specs: ClassVar[TresSpecs] = _field(lambda it: it._job.request.tres)
    switch_wait: ClassVar[int] = _field(
        lambda it: min(it.details.switch_wait, it._sizes.cluster.site.max_switch_wait)
    )

    @property
    def cpus_per_task(self) -> int:
        request = self._job.request
        return (request.as_submitted and request.as_submitted.cpus_per_task) or request.cpus_per_task or 1

    @property
    def min_cpus_per_node(self) -> int:
        request = self._job.request
        before = request.as_submitted
        return (before and before.cpus_per_node) or sizing.least_cpus_per_node(request)

    @property
    def min_memory(self) -> Memory:
        request, site = self._job.request, self._sizes.cluster.site
        per_gpu = request.memory_per_gpu or request.imposed.memory_per_gpu
        if per_gpu and site.release.has(changes.MEMORY_PER_GPU_SHOWN):
            return Memory(per_gpu, "TRES")
        if request.memory_per_gpu and self._job.allocation:
            return Memory(0, "Node")
        if request.memory_per_node is not None:
            return Memory(request.memory_per_node, "Node")
        per_cpu = request.memory_per_cpu
        return Memory(request.imposed.memory_per_cpu if per_cpu is None else per_cpu, "CPU")

    @property
    def exclusive(self) -> Exclusive:
        job = self._job
        return sharing.exclusive(job.request, self._partition_settings, job.allocation, self.site.release)

    @property
    def oversubscribe(self) -> str:
        job = self._job
        return sharing.oversubscribe(job.request, self._partition_settings, job.allocation, self.site.release)

    @property
    def is_oversubscribed(self) -> bool:
        """Whether the job asked to share its CPUs, or its partition makes it."""
        return self.details.oversubscribe or sharing.is_forced(self._partition_settings)

    @property
    def requested_tres(self) -> Tres:
        request = self._job.request
        return self._tres(
            *sizing.submitted_cpus_and_memory(request),
            sizing.requested_nodes(request),
            sizing.requested_gres(request),
        )

    # What it has or had; before it starts, the counts are of what it would get

    allocated_licenses: ClassVar[LicenseCounts] = _field(lambda it: it._sizes.cluster.licenses.held_by(it.id))
    allocated_nodes: ClassVar[tuple[str, ...]] = _field(lambda it: _names(it._job.allocation))
    # A completing job leaves each node as soon as its processes there have gone.
    nodes: ClassVar[tuple[str, ...]] = _field(lambda it: _names(it._job.current_shares()))
    down_nodes: ClassVar[tuple[str, ...]] = _field(
        lambda it: _names(share for share in it._job.allocation if share.node.down)
    )
    gres_by_node: ClassVar[list[tuple[Gres, ...]]] = _field(lambda it: [s.gres for s in it._job.allocation])
    failed_node: ClassVar[str] = _field(lambda it: it._job.failed_node)
    batch_host: ClassVar[str | None] = _field(
        lambda it: it._job.allocation[0].node.name if it._job.allocation else None
    )
    max_nodes: ClassVar[int | None] = _field(
        lambda it: None if it._job.allocation else it._sizes.most(it._job)
    )
    max_cpus: ClassVar[int | None] = _field(
        lambda it: None if it._job.allocation else it._job.request.max_total_cpus
    )

    @property
    def node_count(self) -> int:
        job = self._job
        return len(job.current_shares()) if job.allocation else self._sizes.least(job)

    @property
    def cpu_count(self) -> int:
        job, request = self._job, self._job.request
        if job.allocation:
            return sum(share.cpus for share in job.allocation)
        if (
            request.as_submitted
            and request.memory_per_cpu
            and not (request.ntasks or request.ntasks_per_node)
        ):
            return request.as_submitted.cpus  # MaxMemPerCPU raises it only where tasks are counted
        return sizing.requested_cpus(request)

    @property
    def task_count(self) -> int | None:
        """The controller fills in a count that nobody asked for only while the job waits, or once it runs."""
        job, request = self._job, self._job.request
        if job.allocation:
            return sum(share.tasks for share in job.allocation) or sizing.requested_tasks(request)
        is_known = job.state is State.PENDING or request.ntasks or request.ntasks_per_node
        return sizing.requested_tasks(request) if is_known else None

    @property
    def allocated_tres(self) -> Tres | None:
        return self._tres(*totals(shares)) if (shares := self._job.allocation) else None

    @property
    def billable(self) -> float | None:
        """Before it is rounded down. It is worked out at the start, and outlives a requeue."""
        if not (tres := self.allocated_tres or (self.requested_tres if self.restarts else None)):
            return None
        amounts = by_name(tres.cpus or 0, tres.memory or 0, tres.nodes or 0, tres.others)
        return exact_billing(self._partition_settings.billing_weights, self.site, amounts)

    @property
    def resources(self) -> tuple[NodeResources, ...]:
        cpus: Counter[Node] = Counter()
        memory: Counter[Node] = Counter()
        for step in self._job.steps:
            for share in step.allocation if isinstance(step.id, int) else ():
                cpus[share.node] += share.cpus
                memory[share.node] += share.memory
        return tuple(
            NodeResources(
                share.node.name,
                share.cpus,
                tuple(core for core in range(share.cores.bit_length()) if share.cores >> core & 1),
                share.memory,
                share.gres,
                place,
                share.node.config,
                min(cpus[share.node], share.cpus),
                min(memory[share.node], share.memory),
            )
            for place, share in enumerate(self._job.allocation)
        )

    # What it runs

    is_batch: ClassVar[bool] = _field(lambda it: it._job.request.script is not None)
    submit_line: ClassVar[str] = _field(lambda it: it._job.request.submit_line)
    submit_host: ClassVar[str] = _field(lambda it: it._job.request.submit_host)
    submit_session: ClassVar[int] = _field(lambda it: it._job.request.submit_session)
    # The host that the submission's connection came from, and ours are all local.
    alloc_node: ClassVar[str] = _field(lambda it: it.submit_host if it._job.background else "localhost")
    work_dir: ClassVar[str] = _field(lambda it: it._job.request.work_dir)
    # Patterns, as they were given.
    stdin: ClassVar[str | None] = _field(lambda it: it._job.request.stdin)
    stdout: ClassVar[str | None] = _field(lambda it: it._job.request.stdout)
    stderr: ClassVar[str | None] = _field(lambda it: it._job.request.stderr)
    stdout_or_default: ClassVar[str] = _field(lambda it: it._job.stdout_pattern)

    @property
    def command(self) -> str | None:
        request = self._job.request
        if request.command and not self._sizes.cluster.site.release.has(changes.COMMAND_WITHOUT_ARGUMENTS):
            return " ".join((request.command, *request.arguments))
        return request.command

    def pattern_values(self, user: str) -> Values:
        """What the letters of a file's pattern stand for. The caller looks up the user's name."""
        return self._job.pattern_values(user, self._sizes.cluster.site)

    def path(self, stream: Stream, user_name: Callable[[int], str | None]) -> str:
        """Where a batch script's stream goes, as far as the controller's record tells."""
        pattern: str | None = getattr(self._job.request, stream)
        if not pattern and stream == "stdin":
            return "/dev/null"
        has = self._sizes.cluster.site.release.has
        if not pattern and stream == "stderr" and has(changes.UNSET_FILE_NAMES_LEFT_ALONE):
            return ""
        pattern = pattern or self.stdout_or_default
        values = self.pattern_values((user_name(self.uid) or "") if "%u" in pattern else "")
        if has(changes.FILE_NAMES_EXPANDED_IN_FULL):
            values |= batch_values(self.id, self.batch_host or "(null)")
        if has(changes.SHOWN_FILE_NAMES_TAKE_WIDTHS):
            return in_folder(self.work_dir, expand_pattern(pattern, values))
        for letter, value in values.items():  # nor is %% known
            pattern = pattern.replace(f"%{letter}", str(value))
        return in_folder(self.work_dir, pattern)

    # Slurm's commands split and join the records that they were sent. The controller's stay as they are.

    def as_task(self, task_id: int) -> JobInfo:
        return describe([replace(self._job, task_id=task_id, waiting_tasks=None)], self._sizes)[0]

    def with_tasks(self, tasks: Iterable[int], reason: str) -> JobInfo:
        (row,) = describe([replace(self._job, waiting_tasks=sorted(tasks), reason=reason)], self._sizes)
        return replace(row, is_relisted=True)

    def in_partition(self, name: str) -> JobInfo:
        return describe([replace(self._job, partition=name)], self._sizes)[0]

    @property
    def _partition_settings(self) -> PartitionSettings:
        return self._sizes.cluster.inventory.settings_of(self._job.partition)

    def _tres(self, cpus: int, memory: int, nodes: int, gres: Iterable[Gres]) -> Tres:
        cluster = self._sizes.cluster
        licenses = self.allocated_licenses or cluster.licenses.choices(self.details.licenses)[0]
        weights = self._partition_settings.billing_weights
        amounts = job_amounts(cluster.site, weights, cpus, memory, nodes, gres, licenses)
        others = tuple(item for item in amounts.items() if "/" in item[0])
        return Tres(cpus, memory or None, nodes, amounts["billing"] or None, others)


def describe(jobs: Iterable[Job], sizes: JobSizes) -> list[JobInfo]:
    return [
        JobInfo(
            job,
            sizes,
            job.id,
            job.array.id if job.array else None,
            job.request.name,
            job.request.uid,
            job.partition,
            job.priority,
            job.state,
            job.shown_state,
            job.reason,
            job.completing,
            job.background,
        )
        for job in jobs
    ]


def _names(shares: Iterable[Share]) -> tuple[str, ...]:
    return tuple([share.node.name for share in shares])


def _sorted(names: tuple[str, ...]) -> tuple[str, ...]:
    return names and tuple(sorted(names, key=hostlist.sort_key))
