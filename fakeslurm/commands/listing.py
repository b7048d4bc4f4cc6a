"""Reading the controller's jobs, for every command that lists them."""

from collections.abc import Collection

from fakeslurm.commands.invocation import Invocation
from fakeslurm.model.records.jobs import Job
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.refusals import Refusal


def load_jobs(call: Invocation, ids: Collection[int] = ()) -> Run[list[Job]]:
    """The records with these job or array ids, or all.

    As in Slurm, an unknown id is an error only when it is the only one asked for.
    """
    jobs = yield from fetch_jobs(call, ids, finished=True)
    return unless_hidden(call, jobs)


def fetch_jobs(
    call: Invocation, ids: Collection[int], *, finished: bool, lenient: bool = False
) -> Run[list[Job]]:
    """As `load_jobs`, for a caller that filters the records before it passes them to `unless_hidden`.

    With no ids, `finished=False` leaves out the finished jobs.
    """
    controller = call.cluster.controller

    def read() -> list[Job]:
        controller.dependencies.split_corresponding()
        if not ids:
            return list((controller.jobs if finished else controller.unfinished).values())
        return list({job.id: job for job_id in ids for job in controller.find(job_id)}.values())

    single = len(ids) == 1 and not lenient
    rpcs = ("REQUEST_FED_INFO", "REQUEST_JOB_INFO_SINGLE") if single else ("REQUEST_JOB_INFO",)
    jobs = yield from call.ask(
        rpcs, read, job_names=lambda: (j.request.name for j in read() if not j.background)
    )
    if single and not jobs:
        raise Refusal.JOB_ID.error()
    return jobs


def unless_hidden(call: Invocation, jobs: list[Job]) -> list[Job]:
    """What is left of the latest answer if a fault has taken the live jobs out of it."""
    if not call.gateway.exchange or not call.gateway.exchange.blind:
        return jobs
    hidden = (job for job in jobs if not job.finished and not job.background)
    call.record.hidden += (label for job in hidden for label in job.labels())
    return [job for job in jobs if job.finished or job.background]


def in_table_order(jobs: list[Job]) -> list[Job]:
    """Records in the order of Slurm's own list.

    There a task that leaves its array takes the place of the waiting record, which moves to the end.
    """
    places: dict[int, list[int]] = {}
    for place, job in enumerate(jobs):
        if job.array:
            places.setdefault(job.array.id, []).append(place)
    ordered = list(jobs)
    for array_id, taken in places.items():
        records = sorted((jobs[place] for place in taken), key=lambda job: job.id == array_id)
        for place, job in zip(taken, records, strict=True):
            ordered[place] = job
    return ordered


def in_lookup_order(jobs: list[Job]) -> list[Job]:
    """An array's records as the answer for its id has them: the one with that id, then the newest first."""
    return sorted(jobs, key=lambda job: job.array is not None and job.id == job.array.id)[::-1]
