"""Which of the store's attempts a caller wants."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct, field

from fakeslurm.rpc.accounted_job import AccountedJob
from fakeslurm.vocabulary.states import State

Choice = Literal["account", "association", "gid", "partition", "qos", "reason", "uid", "wckey"]
Measure = Literal["cpus", "nodes", "time_limit"]

# The database compares text in lower case.
_CHOICES: dict[Choice, Callable[[AccountedJob], str | int]] = {
    "account": lambda job: job.request.account.lower(),
    "association": lambda job: job.association_id,
    "gid": lambda job: job.request.gid,
    "partition": lambda job: job.partition.lower(),
    "qos": lambda job: job.request.qos.lower(),
    "reason": lambda job: job.reason.lower(),
    "uid": lambda job: job.request.uid,
    "wckey": lambda job: (job.request.details.wckey or "").lower(),
}
_MEASURES: dict[Measure, Callable[[AccountedJob], int]] = {
    "cpus": lambda job: job.allocated.cpus,
    "nodes": lambda job: job.allocated.nodes,
    "time_limit": lambda job: job.time_limit or 0,
}


class Selector(NamedTuple):
    """A job, an array, a task or a step."""

    job: int
    task: int | None = None
    step: int | str | None = None
    component: int | None = None  # of a heterogeneous job
    is_sluid: bool = False  # `job` is one


class AccountingQuery(Struct):
    """Text is in lower case. What is None or empty lets any job through."""

    selectors: dict[int, list[Selector]] = field(default_factory=dict)  # by their `job`
    has_sluids: bool = False  # among those
    whole_het_jobs: bool | None = (
        None  # whether a component's id stands for all; by default the leader's does
    )
    names: set[str] | None = None
    nodes: set[str] | None = None
    clusters: Collection[str] | None = None
    flags: Collection[str] | None = None  # of which a job must have one
    constraints: Sequence[str] = ()  # which must all be in a job's
    one_of: Mapping[Choice, Collection[str | int]] = field(default_factory=dict)
    between: Mapping[Measure, tuple[int, int]] = field(default_factory=dict)
    states: list[str] = field(default_factory=list)  # of which a job must have been in one, in the window
    # The window includes its start but not its end. 0 is a bound that is not set.
    start: int = 0
    end: int = 0
    duplicates: bool = False

    def matches(self, job: AccountedJob) -> bool:
        if self.states:
            in_window = any(self._was_in(state, job) for state in self.states)
        else:
            since = job.submit_time if self.selectors else job.eligible_time
            in_window = since is not None and self._overlaps(since, job.end_time)
        return in_window and self.asks_about(job)

    def asks_about(self, job: AccountedJob) -> bool:
        """Whether the caller wants to hear of this job, whichever state the store has it in."""
        if self.selectors and not self.selectors_of(job):
            return False
        if self.names is not None and job.name.lower() not in self.names:
            return False
        if self.flags is not None and not any(flag in self.flags for flag in job.flags):
            return False
        for word in self.constraints:
            if word not in (job.request.constraint or "").lower():
                return False
        for measure, (lowest, highest) in self.between.items():
            if not lowest <= _MEASURES[measure](job) <= highest:
                return False
        return not self.one_of or all(_CHOICES[name](job) in wanted for name, wanted in self.one_of.items())

    def covers(self, nodes: list[str]) -> bool:
        """Unlike other filters, this also holds for steps, and never brings an older attempt to light."""
        return self.nodes is None or not self.nodes.isdisjoint(nodes)

    def selectors_of(self, job: AccountedJob) -> list[Selector]:
        named = [s for s in self.selectors.get(job.id, ()) if s.task is None and s.component is None]
        if (array_id := job.array_id) is not None:
            of_array = self.selectors.get(array_id, ())
            named += (s for s in of_array if s.task in (None, job.task_id) and s.component is None)
        if place := job.het_place:
            named += self._selectors_of_component(job, *place)
        return [*named, *self.selectors.get(job.sluid, ())] if self.has_sluids else named

    def _selectors_of_component(self, job: AccountedJob, leader_id: int, offset: int) -> Iterator[Selector]:
        """The database pairs each leader that is named with each offset that is named."""
        everyone = [each for selectors in self.selectors.values() for each in selectors]
        offsets = {each.component for each in everyone}
        for each in everyone:
            if each.component is not None:
                is_meant = each.job == leader_id and offset in offsets
            elif self.whole_het_jobs:
                is_meant = each.job != job.id and each.job in job.component_ids
            else:
                is_meant = each.job == leader_id != job.id and self.whole_het_jobs is None
            if is_meant:
                yield each

    def _overlaps(self, since: float, until: float | None) -> bool:
        return since < self.end and (until is None or until >= self.start)

    def _was_in(self, state: str, job: AccountedJob) -> bool:
        if state == State.PENDING:
            return self._lasted(job.eligible_time, job.start_time or job.end_time, job.state is State.PENDING)
        if state == State.RUNNING:
            return self._lasted(job.start_time, job.end_time, job.state is State.RUNNING)
        if state == State.SUSPENDED:
            return any(self._overlaps(*suspension) for suspension in job.suspensions)
        return job.state == state and job.end_time is not None and self.start <= int(job.end_time) <= self.end

    def _lasted(self, since: float | None, until: float | None, goes_on: bool) -> bool:
        if since is None or since >= self.end:
            return False
        return goes_on if until is None else int(until) > self.start
