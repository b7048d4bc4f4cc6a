"""What polling costs a cluster, and what it buys: clients on one host, with one budget of ports."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from fakeslurm.audit.load import Load
from fakeslurm.bench.pollers import poll
from fakeslurm.client.pacing import ClientSettings
from fakeslurm.journal.fault_defaults import TIME_WAIT
from fakeslurm.replay.simulation import CLIENTS, SimulatedClient, replay
from fakeslurm.scenario import from_definition

STRATEGIES = ("no-sleep", "fixed", "per-job", "reference")
MAX_JOBS = 100_000
_ROWS_PER_CALL = 10  # a call that lists this many jobs takes about twice as long to simulate
_SHORTEST, _LONGEST = 0.5, 1.5  # each client's jobs, as a share of the job length


@dataclass(frozen=True)
class PollConditions:
    """Times are in seconds."""

    latency: float
    ports: int
    job_length: float

    @property
    def sustainable_rate(self) -> float:
        """Of sacct calls a second."""
        return self.ports / TIME_WAIT


@dataclass(frozen=True)
class PollSetup:
    clients: int
    jobs_per_client: int
    strategy: str
    interval: float | None  # the sleep between rounds; the reference client chooses its own

    @property
    def calls_per_round(self) -> int:
        return self.jobs_per_client if self.strategy == "per-job" else 1


@dataclass(frozen=True)
class PollResult(PollSetup):
    load: Load
    unnoticed: int  # jobs whose end a client never learnt of, which the delays in `load` leave out


@dataclass(frozen=True)
class SafeInterval:
    """The shortest sleep between rounds at which the ports never run out. None if there is none."""

    clients: int
    jobs_per_client: int
    batched: float | None
    per_job: float | None


def sweep(
    clients: Sequence[int], jobs: Sequence[int], strategies: Sequence[str], intervals: Sequence[float]
) -> list[PollSetup]:
    own_intervals: dict[str, Sequence[float | None]] = {"no-sleep": [0], "reference": [None]}
    return [
        PollSetup(client_count, job_count, strategy, interval)
        for client_count, job_count, strategy in itertools.product(clients, jobs, strategies)
        for interval in own_intervals.get(strategy, intervals)
    ]


def estimated_calls(setup: PollSetup, conditions: PollConditions) -> float:
    """Roughly, and with a call that lists many jobs counted as several."""
    duration = conditions.job_length
    if setup.interval is None:
        rate = min(setup.clients / ClientSettings.min_interval, 2 * ClientSettings.calls_per_second)
        duration += setup.clients * setup.jobs_per_client / ClientSettings.calls_per_second
    else:
        calls = setup.calls_per_round
        rate = setup.clients * calls / (calls * conditions.latency + setup.interval)
        duration += TIME_WAIT * (rate > conditions.sustainable_rate)
    weight = 1 + setup.jobs_per_client / setup.calls_per_round / _ROWS_PER_CALL
    return rate * duration * weight + setup.clients * setup.jobs_per_client


def measure(conditions: PollConditions, setup: PollSetup) -> PollResult:
    jobs = setup.clients * setup.jobs_per_client
    lengths = Random(0)  # spread, so that no interval happens to hit the jobs' end
    definition = {
        "cluster": {"nodes": [{"names": f"node[1-{math.ceil(jobs / 64)}]", "cpus": 64, "memory": 64_000}]},
        "faults": [{"kind": "port-exhaustion", "ports": conditions.ports, "time_wait": TIME_WAIT}],
        "workload": [
            {
                "count": setup.jobs_per_client,
                "runtime": conditions.job_length * lengths.uniform(_SHORTEST, _LONGEST),
            }
            for _ in range(setup.clients)
        ],
    }
    result = replay(from_definition(definition, "bench"), _client(setup), call_cost=conditions.latency)
    noticed = sum(report.claim.state is not None for report in result.history.reports)
    return PollResult(**vars(setup), load=result.load, unnoticed=jobs - noticed)


def _client(setup: PollSetup) -> SimulatedClient:
    if setup.interval is None:
        return CLIENTS["reference"]
    patience = 2 * (TIME_WAIT + setup.interval)
    program = partial(poll, interval=setup.interval, batched=setup.strategy != "per-job", patience=patience)
    return SimulatedClient(program, hung_after=math.inf)


def safe_interval(clients: int, jobs_per_client: int, conditions: PollConditions) -> SafeInterval:
    def shortest(calls_per_round: int) -> float | None:
        rounds = conditions.ports // (clients * calls_per_round)  # that fit in one TIME_WAIT
        if not rounds:
            return None
        sleep = TIME_WAIT / rounds - calls_per_round * conditions.latency
        return max(math.floor(sleep * 1000 + 1e-6) + 1, 0) / 1000  # the next whole millisecond

    return SafeInterval(clients, jobs_per_client, shortest(1), shortest(jobs_per_client))
