"""A client as many are first written. The numbered mistakes are those of public bug reports.

Besides those, no call has a time limit.
"""

import itertools
import math
from random import Random

from fakeslurm.client.effects import ReadText, Routine, Sleep, now
from fakeslurm.replay.login_node import HOME, slurm
from fakeslurm.replay.workloads import ReportOutcome, options, script
from fakeslurm.scenario.format import Workload

EAGER_ROUNDS = 100
EAGER_PAUSE = 0.1
LATER_PAUSE = 5.0
LIVE = ("PENDING", "RUNNING", "COMPLETING")


def run(work: Workload, report: ReportOutcome, _random: Random) -> Routine[None]:
    jobs = []
    for _ in range(work.count):
        jobs.append((yield from submit(work)))
    cancel_at = math.inf if work.cancel_after is None else (yield from now()) + work.cancel_after

    for round_number in itertools.count():
        if (yield from now()) >= cancel_at:
            cancel_at = math.inf
            yield from slurm("scancel", *jobs)  # 1. It never looks whether that worked.
        # 2. A failed query reads as an empty queue.
        lines = (yield from slurm("squeue", "-h", "--me", "-o", "%F %T")).stdout.splitlines()
        # 3. Its list of live states is closed.
        queued = {job for job, state in map(str.split, lines) if state in LIVE}
        for job in list(jobs):
            rows = yield from sacct(job)  # 4. One call for each job, at first with hardly a pause.
            # 5. Either command's word is enough, and what sacct says just then is the outcome.
            if job not in queued or not any(state in LIVE for _, state, _ in rows):
                jobs.remove(job)
                yield from conclude(job, rows, report)
        if not jobs:
            return
        yield Sleep(EAGER_PAUSE if round_number < EAGER_ROUNDS else LATER_PAUSE)


def submit(work: Workload) -> Routine[str]:
    text = script(work.runtime, work.exit_code, writes_file=work.writes_file)
    for _ in range(3):  # 6. It tries again without looking for the first copy.
        reply = yield from slurm("sbatch", *options(work), stdin=text)
        if reply.status == 0:
            return (reply.stdout + reply.stderr).split()[-1]  # 7. The id is picked by its position.
    raise RuntimeError(reply.stderr.strip())  # 8. A submit limit is fatal, and nothing is cleaned up.


def sacct(job: str) -> Routine[list[list[str]]]:
    reply = yield from slurm("sacct", "-nXP", "-j", job, "-o", "JobID,State,ExitCode")
    if "Connection refused" in reply.stderr:
        yield Sleep(math.inf)  # 9. It stops polling until slurmdbd is back, and nothing tells it when.
    if reply.status != 0:
        raise RuntimeError(reply.stderr.strip())  # 10. Any other error of sacct is fatal.
    return [line.split("|") for line in reply.stdout.splitlines()]


def conclude(job: str, rows: list[list[str]], report: ReportOutcome) -> Routine[None]:
    for name, state, status in rows or [[job, "FAILED", "1:0"]]:  # 11. No row counts as a failure.
        output = yield ReadText(f"{HOME}/slurm-{name}.out")
        # 12. So does output that is not there yet, or that has the word "error" in it.
        if state == "COMPLETED" and (output is None or "error" in output):
            state = "FAILED"
        exit_code, signal = map(int, status.split(":"))
        report(name, state.split()[0], None if signal else exit_code, signal or None)
