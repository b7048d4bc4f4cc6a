"""sbatch --wait."""

from fakeslurm.commands.call import Call, Run, Wait
from fakeslurm.model import statuses
from fakeslurm.model.errors import Unreachable
from fakeslurm.model.jobs import Job

FIRST_PAUSE = 2
LONGEST_PAUSE = 32


def wait_for_end(call: Call, job: Job) -> Run[int]:
    """The highest exit code among the job's tasks. A job that is requeued has not ended."""
    seen: dict[int, Job] = {}  # tasks may be purged before the last one ends
    while True:
        seen |= {each.id: each for each in (job.array.records() if job.array else [job])}
        unfinished = next((each for each in seen.values() if not each.finished), None)
        if not unfinished:
            break
        yield Wait(unfinished)

    pause = FIRST_PAUSE
    while True:
        try:
            yield from call.ask(
                ("REQUEST_JOB_INFO_SINGLE",), lambda: None, job_names=lambda: [job.request.name]
            )
            break
        except Unreachable as error:
            call.error(f"Currently unable to load job state information, retrying: {error.reason}")
            yield Wait(timeout=call.cluster.clock.scaled(pause))
            pause = min(pause * 4, LONGEST_PAUSE)
    if call.cluster.journal:
        for each in seen.values():
            call.said(each.state, each.labels())
    return max(
        1 if statuses.signal_of(each.status) else statuses.code_of(each.status) for each in seen.values()
    )
