import pytest

from fakeslurm.client import Job, Outcome
from fakeslurm.client.diagnosis import diagnose
from fakeslurm.replay.login_node import HOME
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


def kill_line(prefix, ending, what="STEP 7.0"):
    return f"{prefix} error: *** {what} ON node1 CANCELLED AT 2030-01-07T12:00:00{ending} ***"


OLD, NEW = "slurmstepd:", "[2030-01-07T12:00:00.123]"
ABORTED = "srun: Job step aborted: Waiting up to 32 seconds for job step to finish."
EXITED = "srun: error: node1: task 0: Exited with exit code 3"
TASKS_KILLED = "srun: error: node1: tasks 0-1: Killed"
BARE, BY_SIGNAL = kill_line(OLD, ""), kill_line(NEW, " DUE to SIGNAL Killed")


@pytest.mark.parametrize(
    ("exit_code", "lines", "cause"),
    [
        pytest.param(143, [EXITED, "srun: Terminating StepId=7.0", BARE], "script", id="-K"),
        pytest.param(143, [EXITED, BARE], "script", id="-K --quiet"),
        pytest.param(143, [kill_line(NEW, " DUE TO TASK FAILURE")], "script", id="-K on 26.05"),
        pytest.param(137, ["srun: First task exited 1s ago", BY_SIGNAL, ABORTED], "script", id="--wait"),
        pytest.param(124, ["srun: forcing job termination", ABORTED, BARE], "script", id="timeout"),
        pytest.param(137, ["srun: forcing job termination", ABORTED, BY_SIGNAL], "script", id="its status"),
        pytest.param(124, [BY_SIGNAL, TASKS_KILLED], "script", id="timeout --quiet"),
        pytest.param(1, [BARE, TASKS_KILLED], "script", id="timeout --quiet || exit 1"),
        pytest.param(5, [BARE, ABORTED, TASKS_KILLED], "script", id="a later failure"),
        pytest.param(137, [BARE, ABORTED, TASKS_KILLED], "killed", id="from outside"),
        pytest.param(9, [BARE, ABORTED, TASKS_KILLED], "killed", id="as sacct shows it"),
        pytest.param(1, [ABORTED, BY_SIGNAL, TASKS_KILLED], "killed", id="|| exit 1 on 26.05"),
        pytest.param(None, [kill_line(NEW, " DUE to SIGNAL Terminated", "JOB 7")], "killed", id="the script"),
        pytest.param(143, [kill_line(NEW, " DUE TO TIME LIMIT")], "time-limit", id="a step's limit"),
    ],
)
def test_only_a_kill_from_outside_the_job_is_transient(exit_code, lines, cause):
    found = diagnose(Outcome(job=Job("7"), id="7", state="FAILED", exit_code=exit_code), "\n".join(lines))
    assert (found.cause, found.transient) == (cause, cause == "killed")


def cause_with(slurm, job, *lines):
    [outcome] = slurm.wait(job)
    slurm.host.files[f"{HOME}/slurm-1.out"] = "\n".join(lines)
    return slurm.do(slurm.core.diagnose(outcome)).cause


def test_another_jobs_kill_line_in_a_shared_file_is_no_cause():
    slurm = Simulated()
    assert cause_with(slurm, slurm.submit(10, 137), kill_line(OLD, "", "JOB 7")) == "script"


def test_an_earlier_attempts_kill_line_is_no_cause():
    slurm = Simulated("node-failure:at=1,requeue=true,times=1")
    ending = " DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS"
    lines = kill_line(OLD, ending, "JOB 1"), kill_line(OLD, ending, "STEP 1.0")
    assert cause_with(slurm, slurm.submit(10, 3), *lines) == "script"


def test_the_warning_that_the_job_asked_for_is_its_time_limit():
    slurm = Simulated()
    job = slurm.submit(10, 143, "--signal=TERM@60")
    assert cause_with(slurm, job, kill_line(OLD, "", "STEP 1.0")) == "time-limit"
