"""What all faults share: their triggers, and the holding of things until they heal.

A kind is one class. Its fields are its keys, and its methods are the seams that it acts through.
A scenario holds idle instances; the injector arms a copy, which then keeps the counts.
"""

import hashlib
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from fakeslurm.faults.keys import Count, Duration, Glob, Probability, plain
from fakeslurm.faults.waiting import ClientWait, Meets
from fakeslurm.journal.records import Fired, Shown
from fakeslurm.model.clock import Timer
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Node
from fakeslurm.model.seams import Exchange, Seams


def _kind_of(class_name: str) -> str:
    return "".join(f"-{letter.lower()}" if letter.isupper() else letter for letter in class_name)[1:]


class Fault(
    Struct,
    Seams,
    dict=True,
    kw_only=True,
    forbid_unknown_fields=True,
    tag_field="kind",
    tag=_kind_of,
):
    # Lower stages act first, in whatever order the faults were given: an outage precedes a lost reply.
    stage: ClassVar[int] = 5

    job_name: Glob | None = None
    after: Duration | None = None
    duration: Duration | None = None
    skip: Count = 0
    probability: Probability = 1.0
    times: Count | None = None

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    def definition(self) -> dict[str, Any]:
        """The fault as a file would have it, without the keys that have their defaults."""
        definition: dict[str, Any] = plain(self)
        return definition

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        """Join a cluster. A kind with state of its own extends this."""
        self.cluster = cluster
        self.clock = cluster.clock
        self.id = fault_id
        self.counted = 0
        self.fired = 0
        self.is_healed = False
        self.was_shown = False
        self._salt = msgspec.json.encode([seed, self.definition()], order="sorted")
        self.opens = -math.inf if self.after is None else math.inf
        self.closes = math.inf
        self._held: dict[int, tuple[Timer | ClientWait, Callable[[], object]]] = {}
        self._waits: dict[int, ClientWait] = {}
        self._tickets = itertools.count()

    def start_counting_time(self) -> None:
        """`after` counts from now."""
        if self.after is not None:
            self.opens = self.clock.now + self.after
            self._close_after_duration(self.opens)

    def _close_after_duration(self, start: float) -> None:
        if self.duration is not None:
            self.closes = start + self.duration
            self.clock.after(self.closes - self.clock.now, self._close_window)

    def _close_window(self) -> None:
        if not self.is_healed:
            self.closes = min(self.closes, self.clock.now)
            self.window_closed()

    def window_closed(self) -> None:
        """The fault's `duration` is over."""

    def injected_live(self) -> None:
        """The cluster may already have jobs."""

    @property
    def window_is_open(self) -> bool:
        return not self.is_healed and self.opens <= self.clock.now < self.closes

    @property
    def is_steady(self) -> bool:
        """Whether it strikes everything that passes its filters, for as long as its window is open."""
        return self.times is None and self.probability == 1 and self.counted >= self.skip

    def admits(self, job_names: Callable[[], Iterable[str]]) -> bool:
        """The `job_name` filter and the window."""
        glob = self.job_name
        return self.window_is_open and (glob is None or any(fnmatchcase(n, glob) for n in job_names()))

    def chooses_next(self, chances: int = 1) -> bool:
        """Count an occurrence, and apply `skip`, `probability` and `times` to it."""
        self.counted += 1
        if self.counted <= self.skip or (self.times is not None and self.fired >= self.times):
            return False
        return self.probability == 1 or any(
            self.draw(self.counted, chance) < self.probability for chance in range(chances)
        )

    def draw(self, *occasion: object) -> float:
        """A number in [0, 1) that depends only on the seed, this fault's definition and the occasion."""
        digest = hashlib.sha256(self._salt + repr(occasion).encode()).digest()
        return int.from_bytes(digest[:6]) / 2**48

    def fire(self, *, job: Job | None = None, call: int | None = None) -> None:
        self.fired += 1
        if self.fired == 1 and self.after is None:
            self._close_after_duration(self.clock.now)
        self.journal_firing(job.label if job else None, call)

    def journal_firing(self, job: str | None = None, call: int | None = None) -> None:
        if self.cluster.journal:
            self.cluster.journal(Fired(self.clock.now, self.id, self.kind, job, call))

    def journal_showing(self) -> None:
        """The client has met what the fault did, in a way that the record of its call does not tell."""
        self.was_shown = True
        if self.cluster.journal:
            self.cluster.journal(Shown(self.clock.now, self.id, self.kind))

    def hold(self, seconds: float, release: Callable[[], object]) -> Callable[[], None]:
        """Call `release` once: after `seconds`, on healing, or when the returned function is called."""
        ticket = next(self._tickets)
        let_go = partial(self._let_go, ticket)
        self._held[ticket] = (self.clock.after(seconds, let_go), release)
        return let_go

    def waits(self, calls: int) -> bool:
        """Whether a `min_calls` has any effect. On a manual clock, the test sets the pace."""
        return bool(calls and self.clock.patience)

    def last(
        self,
        calls: int,
        seconds: float,
        meets: Meets,
        release: Callable[[], object],
        *,
        stalls_jobs: bool = True,
    ) -> Callable[[], None]:
        """As `hold`, but it also waits for so many calls of the client to meet the trouble."""
        if not self.waits(calls):
            return self.hold(seconds, release)
        ticket = next(self._tickets)
        let_go = partial(self._let_go, ticket)
        wait = ClientWait(self.clock, calls, seconds, meets, let_go, stalls_jobs=stalls_jobs)
        self._held[ticket], self._waits[ticket] = (wait, release), wait
        return let_go

    def exchange_ends(self, exchange: Exchange) -> None:
        for wait in () if exchange.is_from_job else self._waits.values():
            wait.note(exchange)

    def _let_go(self, ticket: int) -> None:
        if held := self._held.pop(ticket, None):
            self._waits.pop(ticket, None)
            held[0].cancel()
            held[1]()

    def release_all(self) -> None:
        for ticket in list(self._held):
            self._let_go(ticket)

    def heal(self) -> None:
        self.is_healed = True
        self.release_all()


class JobFault(Fault, kw_only=True):
    """Counts job attempts."""

    only_requeued: bool = False

    def arm(self, cluster: SimulatedCluster, fault_id: int, seed: int) -> None:
        super().arm(cluster, fault_id, seed)
        self._verdicts: dict[tuple[int, int | None, int], bool] = {}

    def strikes(self, job: Job, chances: int = 1, *, next_task: bool = False) -> bool:
        """Whether the fault acts on this attempt, which is counted only once.

        With `next_task`, an array's waiting record counts as its first task.
        """
        task = job.waiting_tasks[0] if next_task and job.waiting_tasks else job.task_id
        attempt = (job.id, task, job.restarts)
        if self.only_requeued and not job.restarts:
            return False
        if job.background or not self.admits(lambda: (job.request.name,)):
            return False
        if attempt not in self._verdicts:
            self._verdicts[attempt] = self.chooses_next(chances)
            if self._verdicts[attempt]:
                self.fire(job=job)
        return self._verdicts[attempt]

    def nodes_for(self, job: Job) -> Sequence[Node]:
        """Those of the first of its partitions that has any, or else all."""
        inventory = self.cluster.inventory
        choices = (inventory.partitions[name].nodes for name in job.partition.split(","))
        return next(filter(None, choices), None) or [*inventory.nodes.values()]

    def live_jobs(self) -> list[Job]:
        return [job for job in self.cluster.controller.unfinished.values() if not job.background]
