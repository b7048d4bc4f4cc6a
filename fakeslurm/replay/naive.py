"""A client as many are first written. Each numbered mistake is from a public bug report."""

import math
from random import Random

from fakeslurm.client.effects import ReadFile, Reply, Run, Sleep, Steps, now
from fakeslurm.replay.host import HOME, USER
from fakeslurm.replay.work import Report, options, script
from fakeslurm.scenario.format import Workload

PAUSE = 0.1


def run(work: Workload, report: Report, _random: Random) -> Steps[None]:
    jobs = []
    for _ in range(work.count):
        jobs.append((yield from submit(work)))
    cancel_at = math.inf if work.cancel_after is None else (yield from now()) + work.cancel_after

    while jobs:
        if (yield from now()) >= cancel_at:
            cancel_at = math.inf
            yield from slurm("scancel", *jobs)  # 1. It never looks whether that worked.
        # 2. A failed query reads as an empty queue.
        queued = (yield from slurm("squeue", "-h", "--me", "-o", "%F")).stdout.split()
        for job in list(jobs):
            rows = yield from sacct(job)  # 3. One call for each job, with hardly a pause.
            if job not in queued:  # 4. Whatever sacct says when squeue drops the job is the last word.
                jobs.remove(job)
                yield from conclude(job, rows, report)
        yield Sleep(PAUSE)


def submit(work: Workload) -> Steps[str]:
    for _ in range(3):  # 5. It tries again without looking for the first copy.
        reply = yield from slurm("sbatch", *options(work), stdin=script(work.runtime, work.exit_code))
        if reply.status == 0:
            return reply.stdout.split()[3]  # 6. The id is picked by its position.
    raise RuntimeError(reply.stderr.strip())  # 7. A submit limit is fatal, and nothing is cleaned up.


def sacct(job: str) -> Steps[list[list[str]]]:
    reply = yield from slurm("sacct", "-nXP", "-j", job, "-o", "JobID,State,ExitCode")
    if "Connection refused" in reply.stderr:
        yield Sleep(math.inf)  # 8. It stops polling until slurmdbd is back, and nothing tells it when.
    if reply.status != 0:
        raise RuntimeError(reply.stderr.strip())  # 9. Any other error of sacct is fatal.
    return [line.split("|") for line in reply.stdout.splitlines()]


def conclude(job: str, rows: list[list[str]], report: Report) -> Steps[None]:
    for name, state, status in rows or [[job, "FAILED", "1:0"]]:  # 10. No row counts as a failure.
        output = yield ReadFile(f"{HOME}/slurm-{name}.out")
        if state == "COMPLETED" and "error" in (output or ""):  # 11. So does any "error" in the output.
            state = "FAILED"
        exit_code, signal = map(int, status.split(":"))
        report(name, state.split()[0], None if signal else exit_code, signal or None)


def slurm(*argv: str, stdin: str = "") -> Steps[Reply]:
    reply: Reply = yield Run(argv, math.inf, USER.env, stdin)  # 12. No call has a time limit.
    return reply
