"""Which of the store's attempts a call of sacct selects."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import NamedTuple

from fakeslurm.model.accounting.rows import JobRow
from fakeslurm.model.accounting.store import Accounting, Attempt, stored_name
from fakeslurm.model.records.nodes import Allocation
from fakeslurm.vocabulary.states import State

Test = Callable[[Attempt], bool]


class Selector(NamedTuple):
    """One item of --jobs."""

    job: int
    task: int | None = None
    step: int | str | None = None
    component: int | None = None  # of a heterogeneous job, so it matches nothing


@dataclass(slots=True)
class Query:
    selectors: dict[int, list[Selector]] = field(default_factory=dict)  # by job or array id
    names: set[str] | None = None  # in lower case
    nodes: set[str] | None = None
    states: list[str] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)  # every other filter
    # The window includes its start but not its end. 0 is a bound that is not set.
    start: int = 0
    end: int = 0
    duplicates: bool = False

    def settle_window(self, now: int, zone: tzinfo) -> None:
        if not self.start and not self.selectors:
            midnight = datetime.fromtimestamp(now, zone).replace(hour=0, minute=0, second=0)
            self.start = now if self.states else int(midnight.timestamp())
        if not self.end:
            self.end = self.start if self.states and self.start else now
        if self.end in (self.start, now):
            self.end += 1

    def run(self, accounting: Accounting) -> list[Attempt]:
        found = []
        for attempts in self._candidates(accounting):
            for attempt in reversed(attempts):
                if self._matches(attempt):
                    found += [attempt] if self.covers(attempt.row.allocation) else []
                    if not self.duplicates:
                        break
        return sorted(found, key=_listing_order)

    def asks_about(self, row: JobRow) -> bool:
        """Whether the caller wants to hear of this job, whichever state the store has it in."""
        if self.selectors and not self.selectors_of(row):
            return False
        return self._passes_filters(Attempt(row, {}, 0))

    def names_asked_about(self, accounting: Accounting, queued: Iterator[JobRow]) -> Iterator[str]:
        """The names of the jobs that `asks_about` is true of, those still in the queue included."""
        stored = (attempts[-1].row for attempts in self._candidates(accounting))
        rows = itertools.chain(stored, queued)
        return (row.request.name for row in rows if not row.background and self.asks_about(row))

    def covers(self, allocation: Allocation) -> bool:
        """Unlike other filters, this also holds for steps, and never brings an older attempt to light."""
        return self.nodes is None or any(share.node.name in self.nodes for share in allocation)

    def selectors_of(self, row: JobRow) -> list[Selector]:
        named = [s for s in self.selectors.get(row.id, ()) if s.task is None]
        if row.array_id is not None:
            named += (s for s in self.selectors.get(row.array_id, ()) if s.task in (None, row.task_id))
        return [selector for selector in named if selector.component is None]

    def _candidates(self, accounting: Accounting) -> Iterable[list[Attempt]]:
        if self.selectors:
            ids = set(self._selected_ids(accounting))
        elif self.names is not None:
            ids = {job_id for name in self.names for job_id in accounting.ids_by_name.get(name, ())}
        else:
            return accounting.attempts.values()
        return [accounting.attempts[job_id] for job_id in ids if job_id in accounting.attempts]

    def _selected_ids(self, accounting: Accounting) -> Iterator[int]:
        for job_id, selectors in self.selectors.items():
            tasks = accounting.array_tasks.get(job_id, {})
            wanted = {selector.task for selector in selectors}
            if None in wanted:
                yield job_id
                yield from tasks.values()
            else:
                yield from (tasks[task] for task in wanted if task in tasks)

    def _matches(self, attempt: Attempt) -> bool:
        if self.selectors and not self.selectors_of(attempt.row):
            return False
        if self.states:
            in_window = any(self._was_in(state, attempt) for state in self.states)
        else:
            row = attempt.row
            since = row.submit_time if self.selectors else row.eligible_time
            in_window = since is not None and self._overlaps(since, row.end_time)
        return in_window and self._passes_filters(attempt)

    def _passes_filters(self, attempt: Attempt) -> bool:
        if self.names is not None and stored_name(attempt.row.request.name).lower() not in self.names:
            return False
        return all(test(attempt) for test in self.tests)

    def _overlaps(self, since: float, until: float | None) -> bool:
        return since < self.end and (until is None or until >= self.start)

    def _was_in(self, state: str, attempt: Attempt) -> bool:
        row = attempt.row
        started = row.start_time if row.allocation else None
        if state == State.PENDING:
            return self._lasted(row.eligible_time, started or row.end_time, row.state is State.PENDING)
        if state == State.RUNNING:
            return self._lasted(started, row.end_time, row.state is State.RUNNING)
        if state == State.SUSPENDED:
            return any(self._overlaps(*suspension) for suspension in attempt.suspensions)
        return row.state == state and row.end_time is not None and self.start <= int(row.end_time) <= self.end

    def _lasted(self, since: float | None, until: float | None, goes_on: bool) -> bool:
        if since is None or since >= self.end:
            return False
        return goes_on if until is None else int(until) > self.start


def _listing_order(attempt: Attempt) -> tuple[float, int, float, int, int]:
    """Slurm compares whole seconds first; exact times keep the order from changing between runs."""
    row = attempt.row
    task = float("inf") if row.task_id is None else row.task_id
    return row.submit_time, row.array_id or 0, task, row.id, attempt.index
