"""The questions of scancel --interactive."""

from fakeslurm.commands.invocation import Invocation, read_line
from fakeslurm.commands.scancel.targets import Target, whole
from fakeslurm.releases import changes
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.waiting import Run


def confirm(call: Invocation, targets: list[Target], bystanders: list[JobInfo]) -> Run[list[Target]]:
    """After a no for a plain job, Slurm asks by a slip about the later plain jobs among `bystanders` too."""
    confirmed, named = [], {target.job.id for target in targets if target.job}
    for target in targets:
        if (yield from _agrees(call, target)):
            confirmed.append(target)
        elif target.job and target.step_id is None and call.release.has(changes.SCANCEL_ASKS_ON_AFTER_A_NO):
            for job in bystanders if target.job.array_id is None else ():
                is_asked = job.id > target.job.id and job.array_id is None and job.id not in named
                if is_asked and (yield from _agrees(call, whole(call, job))):
                    confirmed.append(whole(call, job))
    return confirmed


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
