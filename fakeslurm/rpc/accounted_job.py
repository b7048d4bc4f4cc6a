"""Jobs and steps as accounting reports them."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Final, NamedTuple, TypeVar

from msgspec.structs import replace

from fakeslurm.model.accounting.rows import THROTTLED, StepRow
from fakeslurm.model.accounting.store import Attempt, stored_name
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.nodes import Allocation, totals
from fakeslurm.model.scheduling import sharing, sizing
from fakeslurm.model.scheduling.limits import is_limit
from fakeslurm.releases import changes
from fakeslurm.rpc.info import lazy
from fakeslurm.site.billing import billing
from fakeslurm.site.description import Site
from fakeslurm.site.partition_settings import PartitionSettings
from fakeslurm.site.tracking import Amounts, by_name, tracked_amounts
from fakeslurm.syntax.licenses import LicenseCounts
from fakeslurm.syntax.sluids import make_sluid
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.machine import Usage
from fakeslurm.vocabulary.states import State

T = TypeVar("T")
_STEP_ORDER = {"batch": -2, "extern": -1}


class Resources(NamedTuple):
    nodes: int
    cpus: int
    memory: int
    others: Amounts  # generic resources and licences


def _total(allocation: Allocation, site: Site, licenses: LicenseCounts = ()) -> Resources:
    cpus, memory, nodes, gres = totals(allocation)
    others = tracked_amounts(site, gres, licenses) if gres or (licenses and allocation) else ()
    return Resources(nodes, cpus, memory, others)


def _of_step(read: Callable[[StepRow], T]) -> T:
    def get(step: AccountedStep) -> T:
        return read(step._row)

    return lazy(get)


class AccountedStep:
    __slots__ = ("_row", "_site")

    def __init__(self, row: StepRow, site: Site) -> None:
        self._site = site
        self._row = row

    id: Final[int | str] = _of_step(lambda row: row.id)
    part: Final[int | None] = _of_step(lambda row: row.part)  # of `srun A : B` in an ordinary job
    name: Final[str] = _of_step(lambda row: row.name)
    state: Final[State] = _of_step(lambda row: row.state)
    start_time: Final[float] = _of_step(lambda row: row.start_time)
    end_time: Final[float | None] = _of_step(lambda row: row.end_time)
    status: Final[int | None] = _of_step(lambda row: row.status)  # None when the node never reported one
    cancelled_by: Final[int | None] = _of_step(lambda row: row.cancelled_by)
    usage: Final[Usage | None] = _of_step(lambda row: row.usage)
    submit_line: Final[str] = _of_step(lambda row: row.submit_line)
    distribution: Final[str | None] = _of_step(lambda row: row.distribution)
    time_limit: Final[int | None] = _of_step(lambda row: row.time_limit)
    stdin: Final[str | None] = _of_step(lambda row: row.stdin)
    stdout: Final[str | None] = _of_step(lambda row: row.stdout)
    stderr: Final[str | None] = _of_step(lambda row: row.stderr)
    tasks: Final[int] = _of_step(lambda row: sum(share.tasks for share in row.allocation))
    nodes: Final[list[str]] = _of_step(lambda row: [share.node.name for share in row.allocation])

    @property
    def allocated(self) -> Resources:
        return _total(self._row.allocation, self._site)


def _field(read: Callable[[AccountedJob], T]) -> T:
    return lazy(read)


class AccountedJob:
    """One attempt of a job or of an array's task, or all of an array's tasks that still wait."""

    __slots__ = ("_attempt", "_cluster", "_row", "_steps")

    def __init__(self, attempt: Attempt, cluster: SimulatedCluster) -> None:
        self._attempt = attempt
        self._row, self._steps = attempt.row, tuple(attempt.steps.values())  # as they are now
        self._cluster = cluster

    id: Final[int] = _field(lambda it: it._row.id)
    array_id: Final[int | None] = _field(lambda it: it._row.array_id)
    task_id: Final[int | None] = _field(lambda it: it._row.task_id)
    waiting_tasks: Final[tuple[int, ...]] = _field(lambda it: it._row.waiting_tasks or ())
    array_throttle: Final[int | None] = _field(lambda it: it._row.throttle)
    # A heterogeneous job's id, and this component's offset.
    het_place: Final[tuple[int, int] | None] = _field(
        lambda it: it._row.het_place if it._attempt.is_linked else None
    )
    component_ids: Final[Collection[int]] = _field(
        lambda it: it._cluster.accounting.components.get(it.het_place[0], ()) if it.het_place else ()
    )
    labels: Final[list[str]] = _field(lambda it: it._row.labels())
    index: Final[int] = _field(lambda it: it._attempt.index)  # counts attempts in the order of their arrival
    sluid: Final[int] = _field(lambda it: make_sluid(it._cluster.site.name, it._row.submit_time, it._row.id))
    is_background: Final[bool] = _field(lambda it: it._row.background)  # someone else's, and never journalled

    request: Final[JobRequest] = _field(lambda it: it._row.request)
    name: Final[str] = _field(lambda it: stored_name(it._row.request.name))
    association_id: Final[int] = _field(lambda it: it._row.request.association_id)
    qos_id: Final[int] = _field(
        lambda it: qos.id if (qos := it._cluster.database.qos.get(it.request.qos)) else 0
    )
    partition: Final[str] = _field(lambda it: it._row.partition)
    priority: Final[int] = _field(lambda it: it._attempt.priority)
    # Minutes. A job that names no limit takes its partition's only when it, or its array, starts.
    time_limit: Final[int | None] = _field(lambda it: it._row.time_limit if it._row.has_limit else None)

    # A job that shrinks goes on in a new record, and leaves this one RESIZING.
    is_resized: Final[bool] = _field(lambda it: it._attempt.is_resized)
    state: Final[str] = _field(lambda it: "RESIZING" if it._attempt.is_resized else it._row.state)
    status: Final[int] = _field(lambda it: it._row.status)
    derived_status: Final[int] = _field(lambda it: it._row.derived_status)
    cancelled_by: Final[int | None] = _field(lambda it: it._row.cancelled_by)
    failed_node: Final[str] = _field(lambda it: it._row.failed_node)
    restarts: Final[int] = _field(lambda it: it._row.restarts)

    submit_time: Final[float] = _field(lambda it: it._row.submit_time)
    eligible_time: Final[float | None] = _field(lambda it: it._row.eligible_time)
    start_time: Final[float | None] = _field(lambda it: it._row.start_time if it._row.allocation else None)
    starts_at_its_end: Final[bool] = _field(lambda it: it._attempt.starts_at_its_end)  # though it never ran
    end_time: Final[float | None] = _field(lambda it: it._row.end_time)
    suspensions: Final[tuple[tuple[float, float | None], ...]] = _field(lambda it: it._attempt.suspensions)

    nodes: Final[list[str]] = _field(lambda it: [share.node.name for share in it._row.allocation])
    allocated: Final[Resources] = _field(
        lambda it: _total(it._row.allocation, it._cluster.site, it._licenses)
    )
    reservation: Final[str] = _field(lambda it: it._row.reservation.name if it._row.reservation else "")
    reservation_id: Final[int] = _field(lambda it: it._row.reservation.id if it._row.reservation else 0)

    @property
    def _licenses(self) -> LicenseCounts:
        text = self._row.request.details.licenses
        return self._cluster.licenses.choices(text)[0] if text else ()

    @property
    def requested(self) -> Resources:
        """The least that could satisfy the request, before any node has been chosen."""
        request, site = self._row.request, self._cluster.site
        if request.cpus_per_gpu and not site.release.has(changes.CPUS_PER_GPU_COUNTED):
            request = replace(request, cpus_per_gpu=None)
        return Resources(
            sizing.requested_nodes(request),
            *sizing.submitted_cpus_and_memory(request),
            tracked_amounts(site, sizing.requested_gres(request), self._licenses),
        )

    def billing(self, resources: Resources) -> int:
        amounts = by_name(resources.cpus, resources.memory, resources.nodes, resources.others)
        return billing(self._partition_settings.billing_weights, self._cluster.site, amounts)

    @property
    def _partition_settings(self) -> PartitionSettings:
        return self._cluster.inventory.settings_of(self._row.partition)

    is_throttled: Final[bool] = _field(lambda it: it._row.reason == THROTTLED)
    # Comments reach the database with the job's end.
    comment: Final[str] = _field(
        lambda it: (
            (it._cluster.site.stores_job_comments and it.end_time is not None and it.request.comment) or ""
        )
    )
    admin_comment: Final[str] = _field(
        lambda it: "" if it.end_time is None else it.request.details.admin_comment or ""
    )

    @property
    def exclusive(self) -> str:
        row, release = self._row, self._cluster.site.release
        return sharing.exclusive(row.request, self._partition_settings, row.allocation, release)

    @property
    def oversubscribe(self) -> str:
        row, release = self._row, self._cluster.site.release
        return sharing.oversubscribe(row.request, self._partition_settings, row.allocation, release)

    @property
    def reason(self) -> str:
        """It comes with a job's start, or with that of a task of its array."""
        reason = self._attempt.blocked_by
        came_late = is_limit(reason) and not self._cluster.site.release.has(changes.NEW_JOBS_RECORDED_AT_ONCE)
        return reason if self._row.allocation or reason == THROTTLED or came_late else "None"

    @property
    def flags(self) -> tuple[str, ...]:
        never_waited = self._row.request.script is None and self._row.start_time == self._row.submit_time
        scheduler = "SchedSubmit" if never_waited else "SchedMain"
        scheduler = "SchedBackfill" if self._row.backfilled else scheduler
        return (scheduler, "StartReceived") if self._row.allocation else ("StartReceived",)

    @property
    def steps(self) -> list[AccountedStep]:
        """The script's first, and the numbered ones last."""
        return [AccountedStep(row, self._cluster.site) for row in sorted(self._steps, key=_step_rank)]

    @property
    def first_attempt(self) -> AccountedJob:
        """Of this job, and not of an earlier one that had its id."""
        attempts = self._cluster.accounting.attempts[self.id]
        first = (
            each
            for each in reversed(attempts)
            if each.index <= self.index and not (each.row.restarts or each.row.resize_time)
        )
        return AccountedJob(next(first, self._attempt), self._cluster)


def _step_rank(step: StepRow) -> int:
    return step.id if isinstance(step.id, int) else _STEP_ORDER[step.id]
