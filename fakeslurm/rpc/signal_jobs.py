"""Signalling and cancelling jobs and steps."""

import signal as signals
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import ClassVar, NamedTuple

from fakeslurm.journal.records import Purpose
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import het_jobs, job_control, job_selection
from fakeslurm.rpc.job_actions import JobAction, names_behind
from fakeslurm.rpc.job_info import JobInfo, describe
from fakeslurm.rpc.job_sizes import JobSizes
from fakeslurm.rpc.load_jobs import JobId, in_table_order
from fakeslurm.rpc.request import Context, Request
from fakeslurm.syntax.integers import leading_integer
from fakeslurm.syntax.sluids import parse_sluid
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.selection import Selection, labels_in


class Signal(NamedTuple):
    number: int = signals.SIGKILL  # which cancels a job, unless it is only for the script
    batch: bool = False  # only for the script
    full: bool = False  # for the script and its children too


class JobFilter(NamedTuple):
    """None lets any job through."""

    account: str | None = None
    name: str | None = None
    nodes: frozenset[str] | None = None
    partition: str | None = None
    qos: str | None = None
    reservation: str | None = None
    state: str | None = None
    uid: int | None = None
    wckey: str | None = None

    def matches(self, job: JobInfo) -> bool:
        return (
            self.account in (None, job.account)
            and self.name in (None, job.name)
            and (self.nodes is None or not self.nodes.isdisjoint(job.allocated_nodes))
            and self.partition in (None, job.partition)
            and self.qos in (None, job.qos)
            and self.reservation in (None, job.reservation)
            and self.state in (None, "PENDING" if job.is_pending else job.state)
            and self.uid in (None, job.uid)
            and self.wckey in (None, job.wckey)
        )


class SignalJob(JobAction[None], frozen=True):
    """Signals all that `jobs` stands for, and only then raises the gravest refusal."""

    outlives_timeout: ClassVar[bool] = True
    purpose: ClassVar[Purpose] = "signal"
    message: ClassVar[str] = "REQUEST_KILL_JOB"

    signal: Signal

    def serve(self, context: Context) -> None:
        _signal(context, _selection(context.cluster, self.jobs), self.signal)


class SignalStep(JobAction[None], frozen=True):
    purpose: ClassVar[Purpose] = "signal"
    message: ClassVar[str] = "REQUEST_CANCEL_JOB_STEP"

    step_id: int
    number: int
    to_nodes: bool  # it passes the controller by, which so does not learn who sent it

    def serve(self, context: Context) -> None:
        cluster = context.cluster
        job_id, tasks, offset = Selection.parse(self.jobs, cluster.site)
        job_id = job_id if offset is None else het_jobs.component(cluster, job_id, offset).id
        if not (found := cluster.controller.find(job_id, tasks[0] if tasks else None)):
            raise Refusal.JOB_ID.error()
        job_control.check_access(cluster.site, found[0], context.caller.uid)
        by = None if self.to_nodes else context.caller.uid
        job_control.signal_step(cluster, found[0], self.step_id, self.number, by=by)


class SignalJobs(Request[list[tuple[str, SlurmError]]], frozen=True):
    """The controller chooses the jobs, among `jobs` if there are any, and replies with its refusals."""

    purpose: ClassVar[Purpose] = "signal"
    message: ClassVar[str] = "REQUEST_KILL_JOBS"
    outlives_timeout: ClassVar[bool] = True

    jobs: tuple[str, ...]
    filter: JobFilter | None
    signal: Signal

    def asked(self, cluster: SimulatedCluster) -> Iterable[str]:
        return (label for text in self.jobs for label in labels_in(text, cluster.site))

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        if self.filter and self.filter.name is not None:
            return (self.filter.name,)
        return (name for text in self.jobs for name in names_behind(cluster, text))

    def serve(self, context: Context) -> list[tuple[str, SlurmError]]:
        cluster, refused = context.cluster, []
        for text in (
            [*self._gone(cluster), *self._matching(cluster, self.filter)] if self.filter else self.jobs
        ):
            try:
                _signal(context, _selection(cluster, text), self.signal)
            except SlurmError as error:
                refused.append((text, error))
        return refused

    def _gone(self, cluster: SimulatedCluster) -> Iterator[str]:
        """Those named that have ended or never were, which are refused whatever the filter."""
        for text in self.jobs:
            job_id = leading_integer(text)[0]
            if job_id and all(map(job_control.is_over, cluster.controller.find(job_id))):
                yield text

    def _named(self, cluster: SimulatedCluster) -> Iterator[str]:
        """Their labels. Unlike in the journal, a component goes by its own id."""
        for text in self.jobs:
            with suppress(SlurmError):
                job_id, _, offset = selection = _selection(cluster, text)
                if offset is not None:
                    selection = Selection(het_jobs.component(cluster, job_id, offset).id)
                yield from selection.labels()

    def _matching(self, cluster: SimulatedCluster, wanted: JobFilter) -> Iterator[str]:
        """Pending jobs come first, so that none starts in the room that another leaves."""
        named = set(self._named(cluster))
        records = describe(in_table_order([*cluster.controller.unfinished.values()]), JobSizes(cluster))
        matching = [job for job in records if not (job.is_background or job.is_over) and wanted.matches(job)]
        if self.jobs:  # a leader that is not named stands for no component
            matching = [job for job in matching if not job.het_id or job.label in named]
        for job in sorted(without_led(matching), key=lambda job: not job.is_pending):
            if not self.jobs or not named.isdisjoint((str(job.id), str(job.array_id))):
                yield job.exact_id
            else:
                yield from (label for label in job.labels if label in named)


def without_led(jobs: list[JobInfo]) -> list[JobInfo]:
    """Leaves out the components of a heterogeneous job whose leader is there to stand for them."""
    ids = {job.id for job in jobs}
    return [job for job in jobs if not (job.het_offset and job.het_id in ids)]


def _selection(cluster: SimulatedCluster, text: str) -> Selection:
    sluid = parse_sluid(text)
    labels = [] if sluid is None else JobId(0, sluid=sluid).labels(cluster)
    return Selection.parse(labels[0] if labels else text, cluster.site)


def _signal(context: Context, selection: Selection, signal: Signal) -> None:
    job_selection.signal(
        context.cluster,
        selection,
        signal.number,
        context.record.cancelled,
        by=context.caller.uid,
        batch=signal.batch,
        full=signal.full,
    )
    context.cluster.statistics.period().cancelled += 1  # Slurm counts requests, whatever their signal
