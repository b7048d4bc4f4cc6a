"""A correct client for several jobs.   many_jobs.py SECONDS_BETWEEN_POLLS jobs|array|retrying

It checks its account, and reads its jobs' logs and results. Unless it retries, it stops at the first failure.
"""

import os
import re
import sys
import time
from subprocess import run

POLL, STYLE = float(sys.argv[1]), sys.argv[2]
FINAL = {"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL", "PREEMPTED", "OUT_OF_MEMORY", "DEADLINE"}
PATIENCE = 900
TAG = os.urandom(16).hex()
names = {}  # by the id that sbatch gave


def slurm(*argv):
    return run(argv, capture_output=True, text=True)


def insist(*argv):
    while (reply := slurm(*argv)).returncode:
        time.sleep(POLL)
    return reply.stdout


def check_account():
    reply = slurm("sacctmgr", "-nP", "show", "associations", "format=account")
    if reply.stdout.strip() and "root" not in reply.stdout.split():
        sys.exit("the account is invalid")


def submit(part, attempt=0):
    name = f"{part}-{TAG}-{attempt}"
    array = ["--array=0-2"] if STYLE == "array" else []
    script = f"sleep 8; echo 42 >> {part}.result"
    for _ in range(8):
        reply = slurm("sbatch", "--parsable", f"--job-name={name}", *array, f"--wrap={script}")
        if reply.returncode == 0:
            job = reply.stdout.splitlines()[-1].partition(";")[0]
        else:
            job = insist("squeue", "-h", "-t", "all", "-n", name, "-o", "%F").partition("\n")[0]
        if job:
            names[job] = name
            return (
                {f"{job}_{task}": (part, attempt) for task in range(3)} if array else {job: (part, attempt)}
            )
        time.sleep(POLL)
    sys.exit(f"cannot submit: {reply.stderr}")


def listed():
    """The controller's states, or None if it cannot be asked."""
    reply = slurm("squeue", "-h", "-r", "-t", "all", "-j", ",".join(names), "-o", "%i %T")
    if reply.returncode and "Invalid job id" not in reply.stderr:
        return None
    return dict(map(str.split, reply.stdout.splitlines()))


def accounted():
    reply = slurm("sacct", "-nXP", "-j", ",".join(names), "-o", "JobID,JobName,State,ExitCode")
    states = {}
    for job, name, state, _code in (line.split("|") for line in reply.stdout.splitlines()):
        if name in names.values():
            states.update(dict.fromkeys(tasks_in(job), state.split()[0]))
    return states


def tasks_in(job):
    if not (match := re.fullmatch(r"(\d+)_\[(\d+)(?:-(\d+))?\]", job)):
        return [job]
    return [f"{match[1]}_{task}" for task in range(int(match[2]), int(match[3] or match[2]) + 1)]


def read(path):
    deadline = time.monotonic() + 120
    while not os.path.exists(path) and time.monotonic() < deadline:
        time.sleep(2)
    with open(path) as file:
        return file.read()


def follow(waiting):
    last_seen = dict.fromkeys(waiting, time.monotonic())
    while waiting:
        time.sleep(POLL)
        if (queue := listed()) is None:
            continue
        last_seen |= dict.fromkeys(queue, time.monotonic())
        states = queue if queue.keys() >= waiting.keys() else accounted() | queue
        for job, (part, attempt) in list(waiting.items()):
            state = states.get(job)
            if state not in FINAL:
                if time.monotonic() - last_seen.setdefault(job, time.monotonic()) > PATIENCE:
                    sys.exit(f"job {job} is lost")
                continue
            del waiting[job]
            if state == "COMPLETED":
                print(read(f"slurm-{job}.out"))
            elif STYLE == "retrying" and attempt < 2:
                waiting |= submit(part, attempt + 1)
            else:
                sys.exit(f"job {job} ended as {state}")


def main():
    parts = ["first"] if STYLE == "array" else ["first", "second"]
    for part in parts:
        if os.path.exists(f"{part}.result"):
            os.remove(f"{part}.result")
    check_account()
    waiting = {}
    try:
        for part in parts:
            waiting |= submit(part)
        follow(waiting)
    finally:
        if waiting:
            insist("scancel", *waiting)
    for part in parts:
        print(read(f"{part}.result"))


main()
