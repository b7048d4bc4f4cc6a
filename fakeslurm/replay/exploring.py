"""A drawn scenario against a client, and the smallest one that fails as it does."""

from dataclasses import dataclass

from fakeslurm.audit.findings import Result
from fakeslurm.replay.random_scenarios import Definition, draw
from fakeslurm.replay.shrinking import shrink
from fakeslurm.replay.simulation import CLIENTS, replay
from fakeslurm.scenario import Scenario, ScenarioError, from_definition

_NAME = "drawn"


@dataclass(frozen=True)
class SeedResult:
    seed: int
    errors: tuple[str, ...]  # the kinds of finding that failed it
    jobs: int
    calls: int
    fired: frozenset[str]  # kinds of fault


def smallest_failure(failure: SeedResult, client: str) -> Scenario:
    """A small scenario that fails as the seed's does; on the default cluster, if it fails there too."""
    definition, kind = draw(failure.seed), failure.errors[0]
    on_default: Definition = definition | {"cluster": {}}
    if errors := _replay(on_default, client).error_kinds:
        definition, kind = on_default, errors[0]

    def still_fails(candidate: Definition) -> bool:
        try:
            return kind in _replay(candidate, client).error_kinds
        except ScenarioError:  # a key was dropped that another depends on
            return False

    description = f"The {client} client fails with {kind}; shrunk from seed {failure.seed}"
    return from_definition(shrink(definition, still_fails) | {"description": description}, _NAME)


def try_seed(client: str, seed: int) -> SeedResult:
    result = _replay(draw(seed), client)
    fired = frozenset(fault.kind for fault in result.history.faults.values() if fault.firings)
    return SeedResult(seed, result.error_kinds, result.load.jobs, result.load.calls, fired)


def _replay(definition: Definition, client: str) -> Result:
    return replay(from_definition(definition, _NAME), CLIENTS[client])
