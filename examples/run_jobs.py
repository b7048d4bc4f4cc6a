#!/usr/bin/env python3
"""Run each shell command as a Slurm job, and say how it ended. Exits 1 unless all succeeded.

python run_jobs.py "sleep 8" "./simulate --steps 100"
"""

import sys

from fakeslurm.client import Client

commands = sys.argv[1:] or ["sleep 8"]
all_ok = True

# Leaving this block, by an error, Ctrl-C or SIGTERM, cancels the jobs that are still going.
with Client() as client:
    jobs = {client.submit(f"#!/bin/sh\n{command}\n", retries=2): command for command in commands}
    for outcome in client.as_completed():
        cause = "" if outcome.ok else f" (cause: {client.diagnose(outcome).cause})"
        print(f"{jobs[outcome.job]}: {outcome.state}{cause}")
        all_ok &= outcome.ok

sys.exit(0 if all_ok else 1)
