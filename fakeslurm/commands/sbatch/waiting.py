"""sbatch --wait. It polls as Slurm's does, so that it meets outages, but sees the end at once."""

from fakeslurm.commands.invocation import Invocation
from fakeslurm.model.records.jobs import Job
from fakeslurm.rpc.waiting import Run, Wait
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.errors import Unreachable

FIRST_PAUSE = 2
LONGEST_PAUSE = 32


def wait_for_end(call: Invocation, job: Job) -> Run[int]:
    """The highest exit code among the job's tasks. A job that is requeued has not ended."""
    seen: dict[int, Job] = {}  # tasks can be purged before the last one ends

    def unfinished() -> Job | None:
        seen.update((each.id, each) for each in (job.array.records() if job.array else [job]))
        return next((each for each in reversed(seen.values()) if not each.finished), None)

    pause = FIRST_PAUSE
    while True:
        poll_time = call.now + pause
        while (running := unfinished()) and call.now < poll_time - 1e-3:
            yield Wait(running.id, poll_time - call.now)
        try:
            rpcs = ("REQUEST_JOB_INFO_SINGLE",)
            if not (yield from call.ask(rpcs, unfinished, job_names=lambda: [job.request.name])):
                break
        except Unreachable as error:
            call.error(f"Currently unable to load job state information, retrying: {error.reason}")
            yield Wait(timeout=call.gateway.scaled(FIRST_PAUSE))
        pause = min(pause * 4, LONGEST_PAUSE)

    call.record.failure = None  # the answer came in the end
    if call.gateway.is_journalled:
        for each in seen.values():
            call.said(each.state, each.labels())
    return max(
        1 if wait_status.signal_of(each.shown_status) else wait_status.code_of(each.shown_status)
        for each in seen.values()
    )
