"""The accounting store, which is all that sacct reads."""

import itertools
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from fakeslurm.model.accounting.rows import JobRow, StepRow
from fakeslurm.model.records.jobs import StepId
from fakeslurm.model.records.nodes import Node
from fakeslurm.releases import Release, changes
from fakeslurm.syntax.columns import byte_length, fit
from fakeslurm.vocabulary.states import State

_SEND_INTERVAL = 5  # seconds between the controller's batches of new jobs, where it has them
_MAX_NAME_BYTES = 255
_SENDS_ANEW = attrgetter("priority", "time_limit", "partition", "eligible_time", "request.name")
_QUEUEING = frozenset({"None", "Priority", "Resources"})


class Attempt(Struct, eq=False, gc=False):
    """All that the store holds of one attempt."""

    row: JobRow
    steps: dict[tuple[StepId, int | None], StepRow]  # by id and part
    index: int  # counts attempts in the order of their arrival
    priority: int = 0  # as it came with the first record; later ones leave it alone
    blocked_by: str = "None"  # the last reason for waiting other than the queue itself
    # When each suspension began and ended.
    suspensions: tuple[tuple[float, float | None], ...] = ()
    starts_at_its_end: bool = False  # it never ran, and was over before its first record was sent
    is_resized: bool = False  # the job has shrunk, and goes on in the next
    # A component's first row is sent before it is linked with the others, unless rows wait for their turn.
    is_linked: bool = False

    def update(self, row: JobRow) -> None:
        was_suspended = bool(self.suspensions) and self.suspensions[-1][1] is None
        if row.suspend_time is not None and was_suspended != (row.state is State.SUSPENDED):
            if was_suspended:
                self.suspensions = (*self.suspensions[:-1], (self.suspensions[-1][0], row.suspend_time))
            else:
                self.suspensions += ((row.suspend_time, None),)
        if row.state is State.PENDING and row.reason not in _QUEUEING:
            self.blocked_by = row.reason
        self.row = row


class NodeEvent(Struct, gc=False):
    """A time that a node spent out of service."""

    node: Node
    state: str
    reason: str
    uid: int
    start_time: float
    end_time: float | None = None


class Accounting:
    def __init__(self, release: Release, *, enabled: bool, speed: float) -> None:
        self._release = release
        self.enabled = enabled
        # By job id, oldest first. A waiting record's row still lists tasks that have since got their own.
        self.attempts: dict[int, list[Attempt]] = {}
        self.array_tasks: dict[int, dict[int, int]] = {}  # array id -> task id -> job id
        self.components: dict[int, set[int]] = {}  # by their leader's id
        # Every id that has borne a name, in lower case as the database compares names.
        self.ids_by_name: dict[str, list[int]] = {}
        self._count = 0  # of attempts
        self._count_when_read = 0
        self._send_interval = 0 if release.has(changes.NEW_JOBS_RECORDED_AT_ONCE) else _SEND_INTERVAL / speed
        self.node_events: list[NodeEvent] = []
        self._open_events: dict[str, NodeEvent] = {}

    def note_node(self, node: Node, now: float) -> None:
        """Call after a node has left service or returned to it."""
        state = "DOWN" if node.down else "DRAIN" if node.drained else ""
        event = self._open_events.get(node.name)
        if event and (event.state, event.reason) == (state, node.reason or ""):
            return
        if event:
            self._open_events.pop(node.name).end_time = now
        if state:
            event = self._open_events[node.name] = NodeEvent(
                node, state, node.reason or "", node.reason_uid, now
            )
            self.node_events.append(event)

    def store(self, job_id: int, row: JobRow | StepRow) -> None:
        attempts = self.attempts.setdefault(job_id, [])
        if isinstance(row, StepRow):
            if not (attempts[-1].row.resize_time and self._stays_behind(attempts, row)):
                attempts[-1].steps[row.id, row.part] = row
            return
        last = attempts[-1].row if attempts else None
        if last and (resized := row.resize_time):
            if last.resize_time != resized:
                attempts[-1].row, attempts[-1].is_resized = replace(last, end_time=resized), True
            row = self._since_resize(row, resized)
        # Like Slurm, tell a job from an earlier one of the same id by when it was submitted.
        if (
            not (last and last.restarts == row.restarts and last.submit_time == row.submit_time)
            or attempts[-1].is_resized
        ):
            self._count += 1
            attempts.append(Attempt(row, {}, self._count, row.priority))
            # A task has waited for whatever its array has.
            if not row.restarts and (of_array := self.attempts.get(row.array_id or 0)):
                attempts[-1].blocked_by = of_array[-1].blocked_by
        if row.het_place:
            earlier = attempts[-1].row
            is_resent = (
                row is not earlier and row.end_time is None and _SENDS_ANEW(row) != _SENDS_ANEW(earlier)
            )
            attempts[-1].is_linked |= bool(self._send_interval or row.allocation or row.restarts or is_resent)
            if attempts[-1].is_linked:
                self.components.setdefault(row.het_place[0], set()).add(job_id)
        attempts[-1].update(row)
        if self._send_interval and row.state is not State.SUSPENDED:  # the first record may come late
            attempts[-1].priority = row.priority
        if self._send_interval and row.end_time is not None and not row.allocation:
            attempts[-1].starts_at_its_end |= self._is_unsent(attempts[-1], row.end_time)
        if not last or last.request.name != row.request.name:
            self.ids_by_name.setdefault(stored_name(row.request.name).lower(), []).append(job_id)
        if row.array_id is not None and row.task_id is not None:
            self.array_tasks.setdefault(row.array_id, {})[row.task_id] = job_id

    def note_read(self) -> None:
        self._count_when_read = self._count

    def _is_unsent(self, attempt: Attempt, now: float) -> bool:
        """Here a new record shows at once. It counts as sent when its turn has come, or sacct has run."""
        return attempt.index > self._count_when_read and now - attempt.row.submit_time < self._send_interval

    def _stays_behind(self, attempts: list[Attempt], row: StepRow) -> bool:
        """A step that began before its job shrank is stored with the record under which it began."""
        for earlier in itertools.takewhile(lambda attempt: attempt.is_resized, reversed(attempts[:-1])):
            if (row.id, row.part) in earlier.steps:
                if self._release.has(changes.STEPS_END_AFTER_RESIZE):
                    earlier.steps[row.id, row.part] = row
                return True
        return False

    def _since_resize(self, row: JobRow, moment: float) -> JobRow:
        nodes = len(row.allocation)
        return replace(
            row,
            request=replace(row.request, min_nodes=nodes, max_nodes=nodes),
            submit_time=moment,
            eligible_time=moment,
            start_time=moment if self._release.has(changes.RESIZED_JOB_STARTS_ANEW) else row.start_time,
        )


def stored_name(name: str) -> str:
    """A job's name as the database keeps it."""
    if byte_length(name) > _MAX_NAME_BYTES:
        name = fit(name, _MAX_NAME_BYTES, right=False)
    return name.replace('"', "`") or "allocation"
