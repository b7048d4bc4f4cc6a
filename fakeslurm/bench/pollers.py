"""The simple ways to poll: sacct again and again, whatever it answered."""

from random import Random

from fakeslurm.client.effects import Routine, Sleep, now
from fakeslurm.replay.login_node import slurm
from fakeslurm.replay.workloads import ReportOutcome, script
from fakeslurm.scenario.format import Workload
from fakeslurm.vocabulary.states import LIVE


def poll(
    work: Workload, report: ReportOutcome, random: Random, *, interval: float, batched: bool, patience: float
) -> Routine[None]:
    """Gives up `patience` seconds after its jobs should have ended."""
    waiting = []
    for _ in range(work.count):
        reply = yield from slurm("sbatch", "--parsable", stdin=script(work.runtime))
        waiting.append(reply.stdout.strip())
    deadline = (yield from now()) + work.runtime + patience
    yield Sleep(random.uniform(0, interval))  # real processes are not in step
    while waiting and (yield from now()) <= deadline:
        for ids in [",".join(waiting)] if batched else list(waiting):
            reply = yield from slurm("sacct", "-nXP", "-j", ids, "-o", "JobID,State")
            for job, state in (line.split("|") for line in reply.stdout.splitlines()):
                if state not in LIVE:
                    waiting.remove(job)
                    report(job, state)
        if interval and waiting:
            yield Sleep(interval)
