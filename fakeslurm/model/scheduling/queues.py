"""The jobs that could start, in the order in which the scheduler looks at them."""

import heapq
from collections.abc import Callable, Container, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Partition
from fakeslurm.model.records.reservations import Reservation

Entry = tuple[int, int, int, Job]  # minus priority, job or array id, ticket


class Lane(NamedTuple):
    """Jobs that wait for the same nodes. A job is in one for each partition and reservation open to it."""

    partition: str
    reservation: Reservation | None = None


class Queues:
    """An entry counts only while it has its job's ticket, so withdrawing a job costs no search."""

    def __init__(self, partitions: Mapping[str, Partition]) -> None:
        self._partitions = partitions
        self._heaps: dict[Lane, list[Entry]] = {}
        self._passed_over: list[tuple[Lane, Entry]] = []
        self._reserved_out: list[tuple[Lane, Entry]] = []
        self._unlicensed: dict[tuple[Lane, str | None, int], list[Entry]] = {}

    def push(self, lane: Lane, job: Job) -> None:
        heapq.heappush(self._heaps.setdefault(lane, []), entry_of(job))

    def next_in_line(self, closed: Container[Lane] = ()) -> Lane | None:
        first = None
        for lane, heap in self._heaps.items():
            while heap and heap[0][2] != heap[0][3].queue_ticket:
                heapq.heappop(heap)
            if not heap or lane in closed:
                continue
            if not first or self._rank(lane, heap[0]) < self._rank(first, self._heaps[first][0]):
                first = lane
        return first

    def _rank(self, lane: Lane, entry: Entry) -> tuple[int, ...]:
        """Jobs in reservations come first, then higher tiers. A job tries its partitions as it names them."""
        tier = self._partitions[lane.partition].settings.priority_tier
        return (not lane.reservation, -tier, *entry[:3], entry[3].partition.split(",").index(lane.partition))

    def head(self, lane: Lane) -> Job:
        return self._heaps[lane][0][3]

    def drop_head(self, lane: Lane) -> None:
        heapq.heappop(self._heaps[lane])

    @property
    def passed_over(self) -> int:
        return len(self._passed_over)

    def pass_over(self, lane: Lane) -> None:
        """Leave the lane's first job out until the end of this pass."""
        self._passed_over.append((lane, heapq.heappop(self._heaps[lane])))

    def end_pass(self) -> None:
        while self._passed_over:
            lane, entry = self._passed_over.pop()
            heapq.heappush(self._heaps[lane], entry)

    def await_reservations(self, lane: Lane) -> None:
        """Take the lane's first job out. Only the plan still sees it."""
        if not len(self._reserved_out) % 1024:
            self._reserved_out = [each for each in self._reserved_out if _counts(each[1])]
        self._reserved_out.append((lane, heapq.heappop(self._heaps[lane])))

    def await_licenses(self, lane: Lane) -> None:
        """Move the lane's first job in among its like, of which only the first is ever looked at."""
        entry = heapq.heappop(self._heaps[lane])
        kind = (lane, entry[3].request.details.licenses, entry[3].time_limit)
        heapq.heappush(self._unlicensed.setdefault(kind, []), entry)

    def recall_licensed(self, has_licenses: Callable[[Job, Lane], bool]) -> None:
        """Of each kind of job that can now have its licences, return the first to its lane."""
        for kind, heap in list(self._unlicensed.items()):
            while heap and heap[0][2] != heap[0][3].queue_ticket:
                heapq.heappop(heap)
            if not heap:
                del self._unlicensed[kind]
            elif has_licenses(heap[0][3], kind[0]):
                heapq.heappush(self._heaps[kind[0]], heapq.heappop(heap))

    def first(self, count: int) -> list[tuple[Lane, Job]]:
        """The jobs at the front, between passes."""
        entries = [each for each in self._reserved_out if _counts(each[1])]
        for lane, heap in self._heaps.items():
            entries += ((lane, entry) for entry in islice(filter(_counts, _in_order(heap)), count))
        return [
            (lane, entry[3])
            for lane, entry in heapq.nsmallest(count, entries, lambda each: self._rank(*each))
        ]


def entry_of(job: Job) -> Entry:
    return -job.priority, job.array.id if job.array else job.id, job.queue_ticket, job


def _in_order(heap: list[Entry]) -> Iterator[Entry]:
    rest = heap.copy()
    while rest:
        yield heapq.heappop(rest)


def _counts(entry: Entry) -> bool:
    return entry[2] == entry[3].queue_ticket
