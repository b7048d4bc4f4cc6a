"""Puts faults into a cluster, and takes them out again."""

import itertools
from copy import copy
from typing import NamedTuple

from fakeslurm.faults.base import Fault
from fakeslurm.faults.notation import describe
from fakeslurm.journal.records import Healed, Injected
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.seams import Seams
from fakeslurm.syntax.choices import choose


class ActiveFault(NamedTuple):
    id: int
    kind: str
    definition: str
    counted: int
    fired: int


class Injector(Seams):
    def __init__(self, cluster: SimulatedCluster, seed: int, faults: tuple[Fault, ...] = ()) -> None:
        """`faults` are there from the start, so their `after` counts from the first submission."""
        self._cluster = cluster
        self._seed = seed
        self._ids = itertools.count(1)
        self._faults: dict[int, Fault] = {}
        armed = [self._arm(fault) for fault in faults]
        self._await_submission = [fault for fault in armed if fault.after is not None]
        self._connect()

    def inject(self, fault: Fault) -> int:
        fault = self._arm(fault)
        self._connect()
        fault.start_counting_time()
        fault.injected_live()
        return fault.id

    def heal(self, which: int | str | None = None) -> list[ActiveFault]:
        """Take out the fault of this id, those of this kind, or all, and release what they held."""
        healed = [
            each for each in self.active() if which is None or choose(str(which), (str(each.id), each.kind))
        ]
        if which is not None and not healed:
            active = ", ".join(f"{each.id} ({each.kind})" for each in self.active()) or "none"
            raise ValueError(f"no active fault has the id or kind {which!r}; active: {active}")
        faults = [self._faults.pop(each.id) for each in healed]
        self._await_submission = [fault for fault in self._await_submission if fault.id in self._faults]
        self._connect()
        for fault in faults:
            if self._cluster.journal:
                self._cluster.journal(Healed(self._cluster.clock.now, fault.id, fault.kind))
            fault.heal()
        return healed

    def active(self) -> list[ActiveFault]:
        return [
            ActiveFault(fault.id, fault.kind, describe(fault), fault.counted, fault.fired)
            for fault in self._faults.values()
        ]

    def job_submitted(self, job: Job) -> None:
        waiting, self._await_submission = self._await_submission, []
        for fault in waiting:
            fault.start_counting_time()

    def _arm(self, idle: Fault) -> Fault:
        fault = copy(idle)
        fault.arm(self._cluster, next(self._ids), self._seed)
        self._faults[fault.id] = fault
        if self._cluster.journal:
            self._cluster.journal(Injected(self._cluster.clock.now, fault.id, fault.kind, fault.definition()))
        return fault

    def _connect(self) -> None:
        """With no faults there are no seams, and the model takes its short cuts."""
        others = [seams for seams in self._cluster.seams if not isinstance(seams, Fault | Injector)]
        first = [self] if self._await_submission else []
        self._cluster.seams[:] = [*first, *sorted(self._faults.values(), key=lambda f: f.stage), *others]
