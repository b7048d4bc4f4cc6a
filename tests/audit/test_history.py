"""The history must agree with the model, or every finding that rests on it is a false alarm."""

from random import Random

import pytest

from fakeslurm.audit.history import is_over
from tests.audit.stage import Stage

# These change what is true, and make no answer untrue.
HONEST_FAULTS = [
    "preemption:at=3s,probability=0.2,requeue=true",
    "node-failure:at=5s,probability=0.1,delay=5s",
    "prolog-failure:probability=0.1,requeue=true",
    "out-of-memory:at=4s,probability=0.1",
    "slow-completing:delay=8s,probability=0.4",
    "odd-state:delay=4s,probability=0.2",
]
SUBMISSIONS = [[], ["--hold"], ["-J", "fail"], ["-J", "long", "-t", "1"], ["--array=0-3%2"], ["-N", "4"]]
ACTIONS = [["scancel"], *(["scontrol", verb] for verb in ("requeue", "hold", "release", "suspend", "resume"))]
QUERIES = [["squeue", "-t", "all", "-j"], ["squeue", "-r", "-j"], ["sacct", "-j"], ["sacct", "-D", "-j"]]


@pytest.mark.parametrize("seed", range(8))
def test_with_no_fault_that_misleads_every_answer_is_true(seed):
    random, stage = Random(seed), Stage(*HONEST_FAULTS, toml=f"seed = {seed}")
    ids = []
    for _ in range(12):
        options = random.choice(SUBMISSIONS)
        ids.append(job := stage.submit(*options))
        if "--array=0-3%2" in options:
            ids += (f"{job}_{task}" for task in range(4))
        for _ in range(3):
            stage.run(*random.choice(ACTIONS), random.choice(ids[-6:]))
            stage.run(*random.choice([*QUERIES, ["scontrol", "show", "job"]]), random.choice(ids))
            stage.run(*random.choice([["squeue"], ["sacct", "-j", ",".join(ids)]]))
            stage.advance(random.choice([0, 1, 3, 6, 40]))
    jobs = stage.result.history.jobs.values()
    assert sum(len(job.answers) for job in jobs) > 30
    assert [(job.label, a.command, a.state) for job in jobs for a in job.answers if not a.true] == []

    stage.injector.heal()
    stage.clock.advance(0)
    queued = {label for job in stage.cluster.controller.unfinished.values() for label in job.labels()}
    assert {job.label for job in stage.result.history.jobs.values() if not is_over(job.truth)} == queued
