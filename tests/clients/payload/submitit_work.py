"""Functions that the submitit jobs import."""

import os
import time

import submitit


def where():
    env = submitit.JobEnvironment()
    return env.job_id, env.global_rank, env.local_rank, env.node, env.num_tasks, len(env.hostnames)


def square(x):
    print(f"squaring {x}")
    return x * x


def explode():
    raise ValueError("meant to fail")


class Resumable(submitit.helpers.Checkpointable):
    """Waits for the warning before the time limit; after the requeue, returns at once."""

    warned = False

    def __call__(self):
        if not self.warned:
            self.warned = True
            time.sleep(300)
        return os.environ.get("SLURM_RESTART_COUNT")
