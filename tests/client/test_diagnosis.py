import pytest

from fakeslurm.client import Job, Outcome
from fakeslurm.client.diagnosis import diagnose
from tests.client.simulated import Simulated

NOISE = "slurmstepd: error: _is_a_lwp: open() /proc/4711/status failed: No such file or directory"
KILLED = "slurmstepd-node1: error: *** STEP 7.0 ON node1 CANCELLED AT 2030-01-07T12:00:00 ***"
OOM = "[2030-01-07T12:00:00.123] error: Detected 1 oom_kill event in StepId=7.0."


@pytest.mark.parametrize(
    ("state", "lines", "cause", "transient"),
    [
        ("COMPLETED", [KILLED], "none", False),
        ("FAILED", [], "script", False),
        ("FAILED", ["my log: Out Of Memory"], "script", False),
        ("FAILED", [KILLED], "killed", True),
        ("FAILED", [KILLED, OOM], "out-of-memory", False),
        ("TIMEOUT", [KILLED], "time-limit", False),
        ("NODE_FAIL", [], "node-failure", True),
        ("UNKNOWN", [], "unknown", False),
    ],
)
def test_noise_is_set_apart_from_the_cause(state, lines, cause, transient):
    output = "\n".join([NOISE, *lines, f" 12: {NOISE}"])
    found = diagnose(Outcome(job=Job("7"), id="7", state=state), output)
    assert (found.cause, found.transient) == (cause, transient)
    assert found.harmless == (NOISE, f" 12: {NOISE}")
    assert not any("_is_a_lwp" in line for line in found.evidence)


@pytest.mark.parametrize(
    ("faults", "retries", "state", "attempts"),
    [
        (["job-crash:times=1"], 0, "FAILED", 1),
        (["job-crash:times=1"], 3, "COMPLETED", 2),
        (["job-crash"], 2, "FAILED", 3),
        (["job-crash:times=1", "late-output:delay=40"], 1, "COMPLETED", 2),
        (["node-failure:times=1,requeue=false"], 1, "COMPLETED", 2),
        (["out-of-memory:times=1"], 1, "OUT_OF_MEMORY", 1),
    ],
    ids=str,
)
def test_resubmission_is_asked_for_and_bounded(faults, retries, state, attempts):
    slurm = Simulated(*faults)
    [outcome] = slurm.wait(slurm.submit(retries=retries))
    assert (outcome.id, outcome.state, len(outcome.attempts)) == ("1", state, attempts)
    assert len(slurm.calls("sbatch")) == attempts


def test_noise_alone_resubmits_nothing():
    slurm = Simulated("stepd-noise")
    [outcome] = slurm.wait(slurm.submit(10, 1, retries=3))
    assert (outcome.state, outcome.attempts) == ("FAILED", ("1",))
    assert len(slurm.do(slurm.core.diagnose(outcome)).harmless) == 1


def test_only_the_failed_task_of_an_array_is_resubmitted():
    slurm = Simulated("job-crash:skip=1,times=1")
    outcomes = slurm.wait(slurm.submit(10, 0, "--array=1-3", retries=1))
    assert {outcome.id: outcome.attempts for outcome in outcomes if outcome.ok} == {
        "1_1": ("1_1",),
        "1_2": ("1_2", "4_2"),
        "1_3": ("1_3",),
    }
