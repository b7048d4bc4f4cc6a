"""The order of rows. As in Slurm, each key is one stable sort, from the last key to the first."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter
from typing import Any

from fakeslurm.commands.layout import sort_keys
from fakeslurm.commands.squeue.job_fields import state_code
from fakeslurm.commands.squeue.view import View
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.step_info import StepInfo
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import UNLIMITED

DEFAULT_JOB_ORDER = "P,t,-p"
DEFAULT_STEP_ORDER = "P,i"
UNSET = 1 << 32
SPECIAL_STEPS = {"batch": UNSET - 5, "extern": UNSET - 4}


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _id(job: JobInfo) -> tuple[int, int]:
    return job.array_id or job.id, UNSET if job.task_id is None else job.task_id


def _time_left(view: View, job: JobInfo) -> int:
    return UNLIMITED if job.time_limit == UNLIMITED else job.time_limit * 60 - job.run_time


# A key is the name of a field, or a function.
JOB_KEYS: dict[str, Callable[[View, JobInfo], Any] | str] = {
    "B": lambda v, job: job.batch_host or "",
    "C": "cpu_count",
    "D": "node_count",
    "e": lambda v, job: int(job.end_time or 0),
    "G": "gid",
    "g": lambda v, job: v.call.users.group_name(job.gid) or "",
    "H": lambda v, job: job.sockets_per_node or UNSET,
    "I": lambda v, job: job.cores_per_socket or UNSET,
    "i": lambda v, job: _id(job),
    "J": lambda v, job: job.threads_per_core or UNSET,
    "j": lambda v, job: _bytes(job.name),
    "L": _time_left,
    "l": "time_limit",
    "M": "run_time",
    "m": "min_memory.megabytes",
    "P": "partition",
    "p": "priority",
    "Q": "priority",
    "T": "shown_state",
    "t": state_code,
    "U": "uid",
    "u": lambda v, job: v.user_name(job.uid),
    "V": lambda v, job: int(job.submit_time),
    "z": lambda v, job: [
        count or UNSET for count in (job.sockets_per_node, job.cores_per_socket, job.threads_per_core)
    ],
}
IGNORED_JOB_KEYS = "cdfhnOv"

STEP_KEYS: dict[str, Callable[[View, StepInfo], Any]] = {
    "i": lambda v, step: (step.job.id, SPECIAL_STEPS.get(str(step.id), step.id)),
    "l": lambda v, step: step.time_limit,
    "M": lambda v, step: step.run_time,
    "N": lambda v, step: hostlist.sort_key(step.nodes[0]),
    "P": lambda v, step: step.job.partition,
    "S": lambda v, step: int(step.start_time),
    "U": lambda v, step: step.job.uid,
    "u": lambda v, step: v.user_name(step.job.uid),
}


def _keys(text: str) -> Iterator[tuple[str, bool]]:
    """Each letter and whether it descends. There is one cluster, so sorting by it changes nothing."""
    return ((letter, signs.endswith("-")) for letter, signs in sort_keys(text.replace("cluster", ",")))


def sort_jobs(view: View, jobs: list[JobInfo], order: str) -> list[JobInfo]:
    jobs = _latest_start_first(jobs)
    for letter, descending in _keys(order):
        if letter in "pQ" and view.by_partition:
            jobs.sort(key=attrgetter("partition_tier", "priority"), reverse=descending)
        elif key := JOB_KEYS.get(letter):
            jobs.sort(key=attrgetter(key) if isinstance(key, str) else partial(key, view), reverse=descending)
        elif letter == "S":
            starts, others = _split_by_start(jobs)
            jobs = sorted(starts, key=lambda job: int(starts[job]), reverse=descending) + others[::-1]
        elif letter == "N":
            placed = [job for job in jobs if job.batch_host]
            placed.sort(key=lambda job: hostlist.sort_key(job.batch_host or ""), reverse=descending)
            others = [job for job in jobs if not job.batch_host]
            jobs = others + placed if descending else placed + others[::-1]
        elif letter == "b":
            view.call.info("Invalid sort specification: b")
        elif letter not in IGNORED_JOB_KEYS:
            view.call.fail(f"Invalid sort specification: {letter}")
    return jobs


def sort_steps(view: View, rows: list[StepInfo], order: str) -> list[StepInfo]:
    for letter, descending in _keys(order):
        if key := STEP_KEYS.get(letter):
            rows.sort(key=partial(key, view), reverse=descending)
        elif letter == "b":
            view.call.info("Invalid sort specification: b")
    return rows


def _split_by_start(jobs: list[JobInfo]) -> tuple[dict[JobInfo, float], list[JobInfo]]:
    """The jobs that have a start, with it, and the others."""
    starts = {job: start for job in jobs if (start := job.start_time)}
    return starts, [job for job in jobs if job not in starts]


def _latest_start_first(jobs: list[JobInfo]) -> list[JobInfo]:
    """The order of ties. Jobs that have no start come last, and the newest of them first.

    Slurm compares whole seconds, so the order of jobs submitted in a burst depends on where a second
    happens to end. Here, starts less than a second apart always count as equal.
    """
    starts, others = _split_by_start(jobs)
    burst_of: dict[float, float] = {}
    burst = previous = 0.0
    for start in sorted(set(starts.values())):
        if start - previous >= 1:
            burst = start
        burst_of[start], previous = burst, start
    return sorted(starts, key=lambda job: burst_of[starts[job]], reverse=True) + others[::-1]
