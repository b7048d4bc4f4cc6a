"""Reading the controller's jobs, for every command that lists them."""

from collections.abc import Collection

from fakeslurm.commands.call import Call, Run
from fakeslurm.model.errors import INVALID_JOB_ID, SlurmError
from fakeslurm.model.jobs import Job


def load_jobs(call: Call, ids: Collection[int] = (), *, finished: bool = True) -> Run[list[Job]]:
    """The records with these job or array ids, or all; `finished=False` may skip finished ones.

    As in Slurm, an unknown id is an error only when it is the only one asked for.
    """
    controller = call.cluster.controller

    def read() -> list[Job]:
        controller.dependencies.split_corresponding()
        if not ids:
            return list((controller.jobs if finished else controller.unfinished).values())
        return list({job.id: job for job_id in ids for job in controller.find(job_id)}.values())

    single = len(ids) == 1
    rpcs = ("REQUEST_FED_INFO", "REQUEST_JOB_INFO_SINGLE") if single else ("REQUEST_JOB_INFO",)
    jobs = yield from call.ask(rpcs, read, job_names=lambda: (job.request.name for job in read()))
    if single and not jobs:
        raise SlurmError(INVALID_JOB_ID)
    if call.exchange and call.exchange.blind:
        shown = [job for job in jobs if job.finished or job.background]
        kept = set(shown)
        call.record.hidden += (label for job in jobs if job not in kept for label in job.labels())
        return shown
    return jobs
