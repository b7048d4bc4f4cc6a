"""What the audit needs to know of a scenario, read from the journal's own copy of it."""

import math
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Struct

from fakeslurm.journal.fault_defaults import ODD_STATE, TIME_WAIT
from fakeslurm.journal.records import Header, Injected, Record
from fakeslurm.site.description import DEFAULT_SITE

Seconds = float | Literal["forever"]


def seconds(value: Seconds) -> float:
    return math.inf if value == "forever" else value


class FaultTerms(Struct, frozen=True):
    kind: str = ""
    commands: list[str] | None = None
    after: Seconds | None = None
    duration: Seconds | None = None
    times: int | None = None
    probability: float | None = None
    delay: Seconds | None = None
    time_wait: Seconds = TIME_WAIT
    mode: str | None = None
    state: str | bool = ODD_STATE  # of odd-state; controller-restart has a key of that name too
    min_calls: int = 0

    @property
    def endless(self) -> bool:
        """Once it has begun, it strikes every time and for ever."""
        return self.duration in (None, "forever") and self.times is None and self.probability in (None, 1)


class Expectations(Struct, frozen=True):
    states: dict[str, int] = {}
    max_detection_delay: Seconds | None = None
    max_calls_per_minute: float | None = None
    client_exit: str = "zero"


class _ClusterTerms(Struct, frozen=True):
    accounting: bool = True
    speed: Annotated[float, msgspec.Meta(gt=0)] = 1
    min_job_age: Seconds = DEFAULT_SITE.min_job_age
    max_submit_jobs: int | None = None


class _BackgroundTerms(Struct, frozen=True):
    jobs: int = 0


class _WorkloadTerms(Struct, frozen=True):
    clients: int = 1
    count: int = 1


class Terms(Struct, frozen=True):
    description: str = ""
    cluster: _ClusterTerms = _ClusterTerms()
    background: _BackgroundTerms = _BackgroundTerms()
    workload: list[_WorkloadTerms] = []
    expect: Expectations = Expectations()


def read_terms(definition: dict[str, Any]) -> Terms:
    return msgspec.convert(definition, Terms)


def read_fault(definition: dict[str, Any]) -> FaultTerms:
    return msgspec.convert(definition, FaultTerms)


def check_definition(entry: Header | Record) -> None:
    if isinstance(entry, Header):
        read_terms(entry.definition)
    elif isinstance(entry, Injected):
        read_fault(entry.definition)
