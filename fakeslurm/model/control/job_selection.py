"""Requests that name a job, a whole array, or some of an array's tasks."""

from __future__ import annotations

import signal as signals
from collections.abc import Callable

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.control import het_jobs, job_control
from fakeslurm.model.records.jobs import Job
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.selection import Selection
from fakeslurm.vocabulary.states import State

Outcomes = dict[str | None, list[int]]  # tasks by the reason for refusing them; None where it went well


def signal(
    cluster: SimulatedCluster,
    selection: Selection,
    number: int,
    cancelled: list[str],
    *,
    by: int,
    batch: bool = False,
    full: bool = False,
) -> None:
    """Signal all that can be, adding to `cancelled`, and only then raise the gravest refusal."""
    jobs, waiting_tasks, missing = _resolve(cluster, selection)
    errors = [Refusal.JOB_ID.error()] if missing or not (jobs or waiting_tasks) else []
    array = cluster.controller.arrays.get(selection.job_id)
    if array and (waiting := array.waiting) and waiting.state is State.PENDING and selection.tasks:
        if number != signals.SIGKILL:
            errors.append(Refusal.NOT_NOW.error())  # even when only tasks that run were named
        elif waiting_tasks:
            job_control.check_access(cluster.site, waiting, by)
            cancelled += Selection(array.id, tuple(waiting_tasks)).labels()
            cluster.controller.cancel_waiting_tasks(waiting, set(waiting_tasks), by=by)
    elif waiting_tasks:
        errors.append(Refusal.JOB_ID.error())
    if selection.tasks is None:
        jobs = [job for job in jobs if not job_control.is_over(job)] or jobs[:1]
    for job in jobs:
        try:
            if job_control.signal(cluster, job, number, by=by, batch=batch, full=full):
                cancelled += job.labels()
        except SlurmError as error:
            errors.append(error)
    if errors:
        raise max(errors, key=lambda error: error.errno)


def apply(
    cluster: SimulatedCluster,
    selection: Selection,
    action: Callable[[Job], object],
    *,
    by: int,
    split: bool = False,
) -> Outcomes:
    """Do `action` to each record. An array's outcomes are returned, and any other job's refusal is raised.

    With `split`, waiting tasks get records of their own unless all of them are named.
    """
    controller = cluster.controller
    array = controller.arrays.get(selection.job_id)
    jobs, waiting_tasks, missing = _resolve(cluster, selection)
    for job in controller.find(selection.job_id)[:1]:  # an array's tasks have one owner
        job_control.check_access(cluster.site, job, by)
    if not array and selection.tasks is None:
        if not jobs:
            raise Refusal.JOB_ID.error()
        action(jobs[0])
        return {}
    if array and (waiting := array.waiting) and waiting_tasks:
        if split and waiting.state is State.PENDING and waiting_tasks != waiting.waiting_tasks:
            for task in waiting_tasks:
                jobs.append(controller.split(waiting, task))
                controller.reconsider(jobs[-1])
            controller.report_waiting_tasks(waiting)
        else:
            jobs.insert(0, waiting)
    outcomes: Outcomes = {Refusal.JOB_ID.reason: missing} if missing else {}
    for job in jobs:
        reason = None
        try:
            action(job)
        except SlurmError as error:
            reason = error.reason + "".join(f" ({remark})" for remark in error.remarks)
        outcomes.setdefault(reason, []).extend(job.waiting_tasks or [job.task_id or 0])
    return outcomes


def _resolve(cluster: SimulatedCluster, selection: Selection) -> tuple[list[Job], list[int], list[int]]:
    """The records that are meant as a whole, the named tasks that still wait, and those that do not exist."""
    if selection.offset is not None:
        return [het_jobs.component(cluster, selection.job_id, selection.offset)], [], []
    if selection.tasks is None:
        return cluster.controller.find(selection.job_id), [], []
    array = cluster.controller.arrays.get(selection.job_id)
    own = array.tasks if array else {}
    waiting = set(array.waiting.waiting_tasks or ()) if array and array.waiting else set()
    return (
        [own[task] for task in selection.tasks if task in own],
        [task for task in selection.tasks if task in waiting],
        [task for task in selection.tasks if task not in own and task not in waiting],
    )
