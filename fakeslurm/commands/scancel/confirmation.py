"""The questions of scancel --interactive."""

from collections.abc import Callable

from fakeslurm.commands.invocation import Invocation, read_line
from fakeslurm.commands.scancel.targets import Target, whole
from fakeslurm.releases import changes
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.waiting import Run


def confirm(
    call: Invocation, targets: list[Target], bystanders: list[JobInfo], send: Callable[[Target], Run[int]]
) -> Run[int]:
    """Each yes takes effect before the next question. Gives the highest status of `send`.

    After a no for a plain job, Slurm asks by a slip about the later plain jobs among `bystanders` too.
    """
    status, named = 0, {target.job.id for target in targets if target.job}
    slips = call.release.has(changes.SCANCEL_ASKS_ON_AFTER_A_NO)
    others = [job for job in bystanders if slips and job.array_id is None and job.id not in named]
    for target in targets:
        if (yield from _agrees(call, target)):
            status = max(status, (yield from send(target)))
        elif (job := target.job) and job.array_id is None and target.step_id is None:
            for other in (whole(call, each) for each in others if each.id > job.id):
                if (yield from _agrees(call, other)):
                    status = max(status, (yield from send(other)))
    return status


def _agrees(call: Invocation, target: Target) -> Run[bool]:
    """Where the real one would ask for ever, at the end of its input, the answer is no."""
    assert target.job
    what = f"job_id={target.text}" if target.step_id is None else f"step_id={target.text}.{target.step_id}"
    answer = ""
    while answer not in ("y", "n"):
        call.stdout.append(f"Cancel {what} name={target.job.name} partition={target.job.partition} [y/n]? ")
        line, _ = yield from read_line()
        answer = line[:1].lower() or "n"
    return answer == "y"
