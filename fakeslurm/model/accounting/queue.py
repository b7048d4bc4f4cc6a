"""The queue that brings the controller's updates to the accounting store.

A fault makes sacct lag by holding updates here. Updates for one job never overtake each other.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from fakeslurm.model.accounting.rows import JobRow, StepRow
from fakeslurm.model.accounting.store import Accounting
from fakeslurm.model.records.jobs import Job, Step

Event = Literal["submit", "start", "end", "change"]


class Update(Struct, eq=False):
    """A message in the queue. A fault holds it with `holds += 1`, and lets go with the queue's `release`."""

    job: Job
    event: Event
    row: JobRow | StepRow
    holds: int = 0


class QueueWatcher(Protocol):
    def update_queued(self, update: Update) -> None: ...

    def accounting_read(self, selects: Callable[[JobRow], bool]) -> None: ...


class AccountingQueue:
    def __init__(self, accounting: Accounting, watchers: Sequence[QueueWatcher]) -> None:
        self._accounting = accounting
        self._watchers = watchers
        self._queues: dict[int, deque[Update]] = {}

    def send(self, job: Job, event: Event, step: Step | None = None) -> None:
        if not (self._accounting.enabled and job.is_accounted):
            return
        row = StepRow.of(step) if step else JobRow.of(job)
        if not self._watchers and not self._queues:
            self._accounting.store(job.id, row)
            return
        update = Update(job, event, row)
        self._queues.setdefault(job.id, deque()).append(update)
        for watcher in self._watchers:
            watcher.update_queued(update)
        self._deliver(job.id)

    def release(self, update: Update) -> None:
        update.holds -= 1
        self._deliver(update.job.id)

    def note_read(self, selects: Callable[[JobRow], bool]) -> None:
        """Tell faults of a successful query, and of which jobs it asked for, delivered or not."""
        self._accounting.note_read()
        for watcher in self._watchers:
            watcher.accounting_read(selects)

    def undelivered(self) -> Iterator[JobRow]:
        """For choosing which calls a fault strikes; never for an answer."""
        return (JobRow.of(queue[0].job) for queue in self._queues.values())

    def _deliver(self, job_id: int) -> None:
        queue = self._queues.get(job_id)
        while queue and not queue[0].holds:
            self._accounting.store(job_id, queue.popleft().row)
        if not queue:
            self._queues.pop(job_id, None)
