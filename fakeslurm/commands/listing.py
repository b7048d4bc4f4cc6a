"""Reading the controller's jobs, for every command that lists them."""

from collections.abc import Callable, Collection, Mapping

from fakeslurm.commands.call import Call, Exit, Run, Wait
from fakeslurm.model.errors import INVALID_JOB_ID, SlurmError
from fakeslurm.model.jobs import Job
from fakeslurm.syntax.releases import is_old
from fakeslurm.syntax.times import format_date_line


def load_jobs(call: Call, ids: Collection[int] = (), *, finished: bool = True) -> Run[list[Job]]:
    """The records with these job or array ids, or all; `finished=False` may skip finished ones.

    As in Slurm, an unknown id is an error only when it is the only one asked for.
    """
    jobs = yield from fetch_jobs(call, ids, finished=finished)
    return unless_hidden(call, jobs)


def fetch_jobs(call: Call, ids: Collection[int], *, finished: bool, lenient: bool = False) -> Run[list[Job]]:
    """As `load_jobs`, for a caller that filters the records before it passes them to `unless_hidden`."""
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
        raise SlurmError(INVALID_JOB_ID)
    return jobs


def unless_hidden(call: Call, jobs: list[Job]) -> list[Job]:
    """What is left of the latest answer if a fault has taken the live jobs out of it."""
    if not call.exchange or not call.exchange.blind:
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


def comma_list(text: str) -> list[str]:
    return [item for item in text.split(",") if item]


def refuse_long_with_format(call: Call, given: Mapping[str, str]) -> None:
    if "long" in given and ("format" in given or "Format" in given):
        call.fatal("Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.")


def reaches_cluster(call: Call, names: str) -> Run[bool]:
    """Check the value of --clusters against the database, which knows only this cluster, or say why not."""
    own = call.cluster.config.name
    asked = comma_list(names.lower()) or [""]
    unknown = [name for name in asked if name not in (own.lower(), "all")]
    try:
        if not call.cluster.config.accounting:
            raise SlurmError("no database")
        yield from call.ask(("DBD_GET_CLUSTERS",), lambda: None, daemon="database")
    except SlurmError:
        call.error("Problem talking to database")
    else:
        for name in unknown:
            call.error(f"No cluster '{name}' known by database.")
        if unknown != asked:
            return True
    if names.lower() == "all":
        call.error("No clusters can be reached now. Contact your admin to resolve the problem.")
    else:
        call.error(
            f"'{names}' can't be reached now, or it is an invalid entry for --cluster.  "
            "Use 'sacctmgr list clusters' to see available clusters."
        )
    return False


def choose_cluster(call: Call, names: str) -> Run[None]:
    if (yield from reaches_cluster(call, names)):
        return
    if is_old(call.version.release):
        raise Exit(1)
    call.fatal("Could not get cluster information")


def repeat_listing(
    call: Call, given: Mapping[str, str], interval: int, failure: str, listing: Callable[[], Run[None]]
) -> Run[int]:
    """Print a listing of squeue or sinfo with its headings, once or for --iterate's `interval`."""
    if "clusters" in given:
        yield from choose_cluster(call, given["clusters"])
    while True:
        if "noheader" not in given:
            if interval or "verbose" in given or "long" in given:
                call.out(format_date_line(call.now, call.zone))
            if "clusters" in given:
                call.out(f"CLUSTER: {call.cluster.config.name}")
        status = 0
        try:
            yield from listing()
        except SlurmError as error:
            call.err(f"{failure}: {error.reason}")
            status = 1
        if not interval:
            return status
        call.out("")
        yield Wait(timeout=interval)
