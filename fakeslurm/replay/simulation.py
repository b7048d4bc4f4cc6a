"""One run: a scenario's cluster, a host with clients on it, and the audit of their journal."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from random import Random

from fakeslurm.audit.findings import Auditor, Result
from fakeslurm.audit.leaks import LEAK_WATCH
from fakeslurm.client.effects import Routine
from fakeslurm.client.pacing import ClientSettings
from fakeslurm.faults.pending import Maintenance, QueueWait
from fakeslurm.journal.records import (
    Called,
    Changed,
    Closed,
    Exited,
    Header,
    Record,
    Reported,
    Sink,
    Submitted,
    printable,
    with_rerun,
)
from fakeslurm.model.clock import Clock
from fakeslurm.replay import naive, reference
from fakeslurm.replay.login_node import CALL_COST, LoginNode
from fakeslurm.replay.workloads import ReportOutcome, ScaledLimits, SleepingMachine
from fakeslurm.scenario import Scenario, ScenarioError, build
from fakeslurm.scenario.format import Workload

EPOCH = datetime(2030, 1, 7, 12, tzinfo=UTC).timestamp()
HOUR = 3600.0
MAX_CALLS = 2_000_000


@dataclass(frozen=True)
class SimulatedClient:
    """A client. Each of a workload's `clients` is one process that runs `program`."""

    program: Callable[[Workload, ReportOutcome, Random], Routine[None]]
    # It counts as hung when no job has changed for this long, on top of the longest run time.
    hung_after: float = HOUR
    # Its longest pause between calls, if known: it lets a run that is too long be refused at once.
    slowest_poll: float = math.inf


CLIENTS = {
    # It gives an outage of accounting a day.
    "reference": SimulatedClient(
        reference.run, hung_after=48 * HOUR, slowest_poll=ClientSettings.max_interval
    ),
    "naive": SimulatedClient(naive.run, slowest_poll=naive.LATER_PAUSE),
}


def replay(
    scenario: Scenario,
    client: SimulatedClient = CLIENTS["reference"],
    journal: Sink | None = None,
    *,
    call_cost: float = CALL_COST,
    rerun: Sequence[str] = (),
) -> Result:
    """Run the scenario's workload to its end. The same arguments always give the same journal.

    `rerun` is the command line that findings give for seeing them again.
    """
    return _Simulation(scenario, journal, call_cost, rerun).run(client)


class _Simulation:
    def __init__(
        self, scenario: Scenario, journal: Sink | None, call_cost: float, rerun: Sequence[str]
    ) -> None:
        self._scenario = scenario
        self._journal = journal
        waits = (fault.delay for fault in scenario.faults if isinstance(fault, Maintenance | QueueWait))
        self._longest_wait = sum(filter(math.isfinite, waits)) / scenario.cluster.speed
        self._auditor = Auditor()
        self._last_progress = EPOCH
        self._clock = Clock(EPOCH, scenario.cluster.speed)
        self._clock.patience = math.inf
        machine = SleepingMachine(self._clock)
        sink = with_rerun(self._record, [*rerun])
        cluster, _ = build(scenario, self._clock, machine, sink, simulated=True)
        if self._clock.speed != 1:
            cluster.seams.insert(0, ScaledLimits(cluster))
        self._host = LoginNode(cluster, machine.files, call_cost)
        cluster.signal_client = self._host.interrupt

    def run(self, client: SimulatedClient) -> Result:
        host, clock = self._host, self._clock
        workloads = self._scenario.workload or (Workload(),)
        runs = [clock.scaled(_run_time(work)) for work in workloads]
        if (
            sum(w.clients * run for w, run in zip(workloads, runs, strict=True)) / client.slowest_poll
            > MAX_CALLS
        ):
            raise self._too_long()
        for number, work in enumerate(each for each in workloads for _ in range(each.clients)):
            random = Random(f"{self._scenario.seed}:{number}")
            host.spawn(client.program(work, partial(self._report, number), random))
        allowance = client.hung_after + max(runs)
        finished = host.run(lambda: self._last_progress + allowance + self._longest_wait)
        error = next((printable(f"{type(error).__name__}: {error}") for error in host.errors), None)
        self._record(Exited(clock.now, int(bool(error)) if finished else None, not finished, error))
        clock.advance(LEAK_WATCH)
        self._record(Closed(clock.now))
        return self._auditor.result()

    def _report(
        self,
        client: int,
        job: str,
        state: str | None = None,
        exit_code: int | None = None,
        signal: int | None = None,
        *,
        resubmitted: bool = False,
    ) -> None:
        self._record(Reported(self._clock.now, job, client, state, exit_code, signal, resubmitted))

    def _record(self, entry: Header | Record) -> None:
        if isinstance(entry, Changed | Submitted):
            self._last_progress = entry.time
        elif isinstance(entry, Called) and entry.id > MAX_CALLS:
            raise self._too_long()
        self._auditor(entry)
        if self._journal:
            self._journal(entry)

    def _too_long(self) -> ScenarioError:
        return ScenarioError(
            f"{self._scenario.name}: its workload takes more than {MAX_CALLS:,} calls; "
            "use fewer clients, or fewer or shorter jobs"
        )


def _run_time(work: Workload) -> float:
    """How long one of its jobs runs. A job that never ends is not worth waiting for."""
    seconds = min(work.runtime, work.time_limit or math.inf)
    seconds = seconds if work.cancel_after is None else min(seconds, work.cancel_after)
    return seconds if seconds < math.inf else 0
