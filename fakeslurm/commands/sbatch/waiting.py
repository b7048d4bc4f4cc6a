"""sbatch --wait. It polls as Slurm's does, so that it meets outages, but sees the end at once."""

from fakeslurm.commands.invocation import Invocation
from fakeslurm.rpc.submit_job import PollJob, SubmittedJob
from fakeslurm.rpc.waiting import Run, Wait
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.errors import Unreachable

FIRST_PAUSE = 2
LONGEST_PAUSE = 32


def wait_for_end(call: Invocation, job: SubmittedJob, name: str) -> Run[int]:
    """The highest exit code among the job's tasks. A job that is requeued has not ended."""
    pause = FIRST_PAUSE
    while True:
        poll_time = call.now + pause
        while (running := job.unfinished_id()) and call.now < poll_time - 1e-3:
            yield Wait(running, poll_time - call.now)
        try:
            if (yield from call.send(PollJob(job.id, name))):
                break
        except Unreachable as error:
            call.error(f"Currently unable to load job state information, retrying: {error.reason}")
            yield Wait(timeout=call.gateway.scaled(FIRST_PAUSE))
        pause = min(pause * 4, LONGEST_PAUSE)

    call.record.failure = None  # the answer came in the end
    ends = job.ends()
    if call.gateway.is_journalled:
        for end in ends:
            call.said(end.state, end.labels)
    return max(1 if wait_status.signal_of(end.status) else wait_status.code_of(end.status) for end in ends)
