"""What the payloads of REST clients share."""

import os
import subprocess

from common import ENDED, WORK, until

URL = os.environ.get("SLURMRESTD_URL") or exit("SLURMRESTD_URL is not set: use fakeslurm's --rest")
os.environ["no_proxy"] = "127.0.0.1"


def token():
    return subprocess.check_output(["scontrol", "token"], text=True).strip().removeprefix("SLURM_JWT=")


def job_keys(command):
    return {
        "name": "rest",
        "script": f"#!/bin/sh\n{command}\n",
        "current_working_directory": str(WORK),
        "environment": ["PATH=/usr/bin:/bin"],
    }


def ended(look_up, job_id):
    """(state, exit code), from a function that gives the client's record of a job."""

    def probe():
        job = look_up(job_id)
        state = getattr(job.job_state[0], "value", job.job_state[0])
        return (state, job.exit_code.return_code.number) if state in ENDED else None

    return until(f"job {job_id} to end", probe)
