import os
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

from common import BIN, GPU, ONE, WORK, accounted, main, ran_on_gpus, same, sleeper, started

# Inside each job, Snakemake drops most SLURM_* variables, SLURM_CONF too, before it runs srun. A private
# real cluster is found only through that variable, so put it back. With it unset, nothing is changed.
if "SLURM_CONF" in os.environ:
    shim = WORK / "bin/srun"
    shim.parent.mkdir()
    conf, srun = shlex.quote(os.environ["SLURM_CONF"]), shlex.quote(shutil.which("srun"))
    shim.write_text(f'#!/bin/sh\nSLURM_CONF={conf} exec {srun} "$@"\n')
    shim.chmod(0o755)
    os.environ["PATH"] = f"{shim.parent}:{os.environ['PATH']}"


def snakemake(folder, *arguments):
    """Each poll that finds nothing finished adds 10 s to the next wait, whatever the options say."""
    folder.mkdir(exist_ok=True)
    shutil.copy(Path(__file__).with_name("Snakefile"), folder)
    return subprocess.Popen(
        [
            BIN / "snakemake",
            *arguments,
            "--executor",
            "slurm",
            "--jobs",
            "4",
            "--latency-wait",
            "2",
            "--scheduler",
            "greedy",
            "--slurm-init-seconds-before-status-checks",
            "2",
            "--seconds-between-status-checks",
            "2",
            "--default-resources",
            "mem_mb=500",
            "runtime=60",
        ],
        cwd=folder,
    )


def given(command, *arguments):
    (WORK / "command.sh").write_text(command + "\n")
    return snakemake(WORK / "other", "given", "--config", f"command=sh {WORK}/command.sh", *arguments)


def full():
    dag = snakemake(WORK, "gathered", "never", "--keep-going")
    interrupted = given(sleeper("long"))
    job = started("long")
    time.sleep(1)
    interrupted.send_signal(signal.SIGINT)

    same("exit status with one failing rule", dag.wait(), 1)
    same("result", (WORK / "gathered").read_text().split(), ["4", "9"])
    same("accounting", accounted(started("bad")), ("FAILED", "1:0"))  # Snakemake turns any failure into 1
    interrupted.wait()
    same("after Ctrl-C", accounted(job)[0], "CANCELLED")


def one():
    same("exit status", given(ONE).wait(), 0)


def gpu():
    resources = ["slurm_account=speech", "slurm_partition=gpu", "runtime=20", "gpu=2", "gpu_model=h100"]
    run = given(GPU, "--slurm-qos", "debug", "--set-resources", *(f"given:{each}" for each in resources))
    same("exit status", run.wait(), 0)
    ran_on_gpus()


main(full=full, gpu=gpu, one=one)
