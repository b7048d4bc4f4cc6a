"""The order of rows. As in Slurm, each key is one stable sort, from the last key to the first."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from fakeslurm.commands import job_view
from fakeslurm.commands.layout import sort_keys
from fakeslurm.commands.squeue.step_fields import StepRow
from fakeslurm.commands.squeue.view import View
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Allocation
from fakeslurm.syntax.durations import UNLIMITED

DEFAULT_JOB_ORDER = "P,t,-p"
DEFAULT_STEP_ORDER = "P,i"
UNSET = 1 << 32
SPECIAL_STEPS = {"batch": UNSET - 5, "extern": UNSET - 4}


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _first_node(allocation: Allocation) -> int:
    return allocation[0].node.bit if allocation else 0


def _id(job: Job) -> tuple[int, int]:
    return job.array.id if job.array else job.id, UNSET if job.task_id is None else job.task_id


def _time_left(view: View, job: Job) -> int:
    return UNLIMITED if job.time_limit == UNLIMITED else job.time_limit * 60 - job.run_time(view.now)


JOB_KEYS: dict[str, Callable[[View, Job], Any]] = {
    "B": lambda v, job: job_view.batch_host(job) or "",
    "C": lambda v, job: job_view.cpu_count(job),
    "D": lambda v, job: v.node_range(job)[0],
    "e": lambda v, job: int(job_view.end_time(job, v.now) or 0),
    "G": lambda v, job: job.request.gid,
    "g": lambda v, job: v.cluster.users.group_name(job.request.gid) or "",
    "H": lambda v, job: job.request.sockets_per_node or UNSET,
    "I": lambda v, job: job.request.cores_per_socket or UNSET,
    "i": lambda v, job: _id(job),
    "J": lambda v, job: job.request.threads_per_core or UNSET,
    "j": lambda v, job: _bytes(job.request.name),
    "L": _time_left,
    "l": lambda v, job: job.time_limit,
    "M": lambda v, job: job.run_time(v.now),
    "m": lambda v, job: job_view.min_memory(job, v.cluster.site)[0],
    "P": lambda v, job: job.partition,
    "p": lambda v, job: job.priority,
    "Q": lambda v, job: job.priority,
    "T": lambda v, job: job.shown_state,
    "t": lambda v, job: job.shown_state_code,
    "U": lambda v, job: job.request.uid,
    "u": lambda v, job: v.user_name(job.request.uid),
    "V": lambda v, job: int(job.submit_time),
    "z": lambda v, job: [JOB_KEYS[letter](v, job) for letter in "HIJ"],
}
IGNORED_JOB_KEYS = "cdfhnOv"

STEP_KEYS: dict[str, Callable[[View, StepRow], Any]] = {
    "i": lambda v, row: (row.job.id, SPECIAL_STEPS.get(str(row.step.id), row.step.id)),
    "l": lambda v, row: row.step.time_limit or UNLIMITED,
    "M": lambda v, row: row.run_time(v.now),
    "N": lambda v, row: _first_node(row.step.allocation),
    "P": lambda v, row: row.job.partition,
    "S": lambda v, row: int(row.step.start_time),
    "U": lambda v, row: row.job.request.uid,
    "u": lambda v, row: v.user_name(row.job.request.uid),
}


def _keys(text: str) -> Iterator[tuple[str, bool]]:
    """Each letter and whether it descends. There is one cluster, so sorting by it changes nothing."""
    return ((letter, signs.endswith("-")) for letter, signs in sort_keys(text.replace("cluster", ",")))


def sort_jobs(view: View, jobs: list[Job], order: str) -> list[Job]:
    jobs = _latest_start_first(view, jobs)
    for letter, descending in _keys(order):
        if key := JOB_KEYS.get(letter):
            jobs.sort(key=partial(key, view), reverse=descending)
        elif letter == "S":
            started, others = _split_by_start(view, jobs)
            started.sort(key=lambda job: int(job_view.start_time(job, view.now) or 0), reverse=descending)
            jobs = started + others[::-1]
        elif letter == "N":
            placed = [job for job in jobs if job.allocation]
            placed.sort(key=lambda job: _first_node(job.allocation), reverse=descending)
            others = [job for job in jobs if not job.allocation]
            jobs = others + placed if descending else placed + others[::-1]
        elif letter == "b":
            view.call.info("Invalid sort specification: b")
        elif letter not in IGNORED_JOB_KEYS:
            view.call.fail(f"Invalid sort specification: {letter}")
    return jobs


def sort_steps(view: View, rows: list[StepRow], order: str) -> list[StepRow]:
    for letter, descending in _keys(order):
        if key := STEP_KEYS.get(letter):
            rows.sort(key=partial(key, view), reverse=descending)
        elif letter == "b":
            view.call.info("Invalid sort specification: b")
    return rows


def _split_by_start(view: View, jobs: list[Job]) -> tuple[list[Job], list[Job]]:
    started: list[Job] = []
    others: list[Job] = []
    for job in jobs:
        (started if job_view.start_time(job, view.now) else others).append(job)
    return started, others


def _latest_start_first(view: View, jobs: list[Job]) -> list[Job]:
    """The order of ties. Jobs that have no start come last, and the newest of them first.

    Slurm compares whole seconds, so the order of jobs submitted in a burst depends on where a second
    happens to end. Here, starts less than a second apart always count as equal.
    """
    started, others = _split_by_start(view, jobs)
    starts = {job: job_view.start_time(job, view.now) or 0 for job in started}
    burst_of: dict[float, float] = {}
    burst = previous = 0.0
    for start in sorted(set(starts.values())):
        if start - previous >= 1:
            burst = start
        burst_of[start], previous = burst, start
    started.sort(key=lambda job: burst_of[starts[job]], reverse=True)
    return started + others[::-1]
