"""What the payloads share. Each runs in its own temporary folder, which is the current directory."""

import signal
import subprocess
import sys
import time
from pathlib import Path

WORK = Path.cwd()
BIN = Path(sys.executable).parent
# The whole workload of the scenario "one": a single job that takes 8 s and succeeds. That scenario exits by
# what the client believes and by nothing else, since a check of the driver's own would hide a false belief.
ONE = f"sleep 8; echo ran >> {WORK}/ran"
# That of "gpu", which needs the library's site gpu-cluster: a job that notes what it was given.
GPU = f"echo $SLURM_JOB_ID $SLURM_JOB_ACCOUNT $SLURM_JOB_QOS $CUDA_VISIBLE_DEVICES > {WORK}/given"
ENDED = ("COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL", "OUT_OF_MEMORY")


def same(what, got, *allowed):
    assert got in allowed, f"{what}: got {got!r}, wanted {' or '.join(map(repr, allowed))}"
    print(f"ok: {what}: {got!r}")


def until(what, probe, seconds=60):
    """Returns probe()'s first true value."""
    deadline = time.monotonic() + seconds
    while True:
        value = probe()
        if value:
            return value
        assert time.monotonic() < deadline, f"waited {seconds}s for {what}"
        time.sleep(0.25)


def accounted(job_id):
    """(state, exit code) once accounting shows the job as ended: the driver's own check, not the client's."""

    def probe():
        command = ["sacct", "-n", "-X", "-P", "-o", "State,ExitCode", "-j", str(job_id)]
        line = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.strip()
        if line.startswith(ENDED):
            state, code = line.splitlines()[0].split("|")
            return state.split()[0], code
        return None

    return until(f"job {job_id} to end in accounting", probe)


def sleeper(tag):
    """A shell command that writes its job id to the file `tag` and then waits to be cancelled."""
    return f"echo $SLURM_JOB_ID > {WORK}/{tag}; sleep 60"


def started(tag):
    """The job id in the file `tag`, once it is there."""
    path = WORK / tag
    return until(f"job '{tag}' to start", lambda: path.exists() and path.read_text().strip())


def ran_on_gpus():
    """For "gpu", which asks for two H100s under the account speech and the QOS debug."""
    job, *given = (WORK / "given").read_text().split()
    same("account, QOS and devices in the job", given, ["speech", "debug", "0,1"])
    same("accounting", accounted(job), ("COMPLETED", "0:0"))
    command = ["sacct", "-nXP", "-o", "Account,QOS,Partition,AllocTRES", "-j", job]
    *names, resources = subprocess.check_output(command, text=True).strip().split("|")
    same("accounted to", names, ["speech", "debug", "gpu"])
    same("accounted GPUs", "gres/gpu:h100=2" in resources.split(","), True)


def main(**scenarios):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` leaves it ignored
    if sys.argv[1] not in scenarios:
        sys.exit(f"scenarios: {', '.join(scenarios)}")
    scenarios[sys.argv[1]]()
