"""Which failures of sbatch are final, and which limits can clear. The words are real Slurm's."""

import itertools

import pytest

from fakeslurm.client import SubmitError
from fakeslurm.client.effects import CommandResult, Sleep, now
from tests.client.simulated import Simulated

FAILED = "sbatch: error: Batch job submission failed: "
POLICY = f"{FAILED}Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)\n"
NO_CONFIG = (
    "sbatch: error: Invalid user for SlurmUser slurm, ignored\n"
    "sbatch: fatal: Unable to process configuration file"
)
PASSING = [
    "Header lengths are longer than data received",
    "Unspecified error",
    "Unable to contact slurm controller (send failure)",
    "Unable to contact slurm controller (receive failure)",
    "Unable to contact slurm controller (shutdown failure)",
    "Unexpected missing socket error",
    "Connection timed out",
    "I/O error writing script/environment to file",
    "Protocol authentication error",
    "Words that no release has had yet",
]


def fail(slurm, stderr, times=1, accepted=False, words=("sbatch",)):
    """Returns a list that gets an entry for each call."""
    tries = []

    @slurm.stand_in(*words)
    def answer(command):
        tries.append(command)
        if len(tries) > times:
            return (yield command)
        yield command if accepted else Sleep(0.02)
        return CommandResult(1, "", stderr + "\n")

    return tries


@pytest.mark.parametrize("accepted", [True, False])
@pytest.mark.parametrize("stderr", [*(FAILED + reason for reason in PASSING), "ssh: connection closed"])
def test_a_passing_failure_makes_one_job(stderr, accepted):
    slurm = Simulated()
    fail(slurm, stderr, times=3, accepted=accepted)
    assert slurm.wait(slurm.submit())[0].ok
    assert slurm.true_states() == {"1": "COMPLETED"}


def test_a_configuration_that_cannot_be_read_for_a_while_is_waited_out():
    slurm = Simulated()
    fail(slurm, NO_CONFIG, times=20)
    assert slurm.wait(slurm.submit())[0].ok


def test_an_unexplained_failure_is_tried_a_bounded_number_of_times():
    slurm = Simulated()
    tries = fail(slurm, f"sbatch: error: name your project\n{FAILED}Unspecified error", times=1000)
    with pytest.raises(
        SubmitError, match="failed 8 times, and made no job: sbatch: error: name your project"
    ):
        slurm.submit()
    assert len(tries) == 8


@pytest.mark.parametrize("stderr", [NO_CONFIG, "error while loading shared libraries: libslurmfull.so"])
def test_commands_that_never_work_are_given_up_on(stderr):
    slurm = Simulated()
    for command in ("sbatch", "squeue", "scontrol", "sacct"):
        fail(slurm, stderr, times=1000, words=(command,))
    with pytest.raises(SubmitError, match=stderr[-20:]):
        slurm.submit()
    assert slurm.elapsed < 300


@pytest.mark.parametrize(
    "option",
    [
        "--bogus",
        "--time=x",
        "--ntasks=0",
        "--nodes=2-1",
        "--nodes=99",
        "--mem=999G",
        "--gres=gpu:1",
        "--constraint=x",
        "--partition=x",
        "--array=5000",
        "--dependency=afterok:999",
        "--nodelist=x",
        "--reservation=x",
        "--begin=x",
    ],
)
def test_a_refusal_is_final_at_once(option):
    slurm = Simulated()
    with pytest.raises(SubmitError):
        slurm.submit(10, 0, option)
    assert [call.argv[0] for call in slurm.calls()] == ["scontrol", "sbatch"]


def test_a_release_that_fails_in_passing_is_sent_again():
    slurm = Simulated(accounting=False)
    fail(slurm, "slurm_suspend error: Unspecified error", times=2, words=("scontrol", "release"))
    assert slurm.wait(slurm.submit())[0].ok


def with_limits(limit, associations="", qos="", times=1000):
    """Another job waits for ever, so an empty queue cannot be what gives the answer."""
    slurm = Simulated()
    slurm.command("sbatch", "--hold", stdin="#!/bin/sh\n")
    tries = fail(slurm, f"sbatch: error: {limit}\n{POLICY}", times)
    slurm.rewrite("sacctmgr", "associations", old=r"(?s)\A.*", new=associations or "fake|root|root|||||\n")
    slurm.rewrite("sacctmgr", "qos", old=r"(?s)\A.*", new=qos)
    return slurm, tries


UNDER_A_GROUP = "fake|root|root|||||\nfake|kid|root|||||\nfake|kid|||top|||\nfake|top|||root|3||\n"


@pytest.mark.parametrize(
    ("limit", "tables", "options"),
    [
        ("AssocMaxSubmitJobLimit", {"associations": "fake|root|root||||0|\n"}, []),
        ("AssocGrpSubmitJobsLimit", {"associations": UNDER_A_GROUP}, ["-Akid", "--array=1-5"]),
        ("QOSGrpSubmitJobsLimit", {"qos": "normal|3|\n"}, ["--array=1-5"]),
        ("QOSMaxSubmitJobPerUserLimit", {"qos": "normal|9|\nshut|0|\n"}, ["--qos=shut"]),
        ("MaxSubmitJobsPerAccount", {"qos": "normal|3|\n"}, ["--array=1-4"]),
    ],
)
def test_a_limit_that_can_never_clear_is_refused(limit, tables, options):
    slurm, tries = with_limits(limit, **tables)
    with pytest.raises(SubmitError, match=f"alone is over the submit limit of .: sbatch: error: {limit}"):
        slurm.submit(10, 0, *options, timeout=3600)
    assert len(tries) == 1


@pytest.mark.parametrize(
    ("limit", "tables"),
    [
        ("AssocMaxSubmitJobLimit", {"associations": "fake|root|root||||3|\nfake|shut|root||||0|\n"}),
        ("AssocGrpSubmitJobsLimit", {"associations": "fake|root|root|||3||\nother|root|root|||0||\n"}),
        ("QOSGrpSubmitJobsLimit", {"qos": "normal|3|\nshut|0|\n"}),
        ("QOSGrpSubmitJobsLimit", {}),
    ],
)
def test_a_limit_that_the_job_fits_is_waited_out(limit, tables):
    slurm, _ = with_limits(limit, times=20, **tables)
    assert [outcome.ok for outcome in slurm.wait(slurm.submit(10, 0, "--array=1-3"))] == [True] * 3


@pytest.mark.parametrize("limit", ["AssocMaxSubmitJobLimit", "AssocGrpSubmitJobsLimit"])
def test_a_hidden_limit_that_no_job_counts_towards_is_refused(limit):
    slurm = Simulated()
    fail(slurm, f"sbatch: error: {limit}\n{POLICY}", times=1000)
    with pytest.raises(SubmitError, match="the job alone is over the submit limit"):
        slurm.submit(timeout=3600)


def with_a_full_table(words, room_at):
    slurm = Simulated()

    @slurm.stand_in("sbatch")
    def sleeps_and_retries(command):
        started = yield from now()
        for pause in itertools.count(1):
            if slurm.elapsed >= room_at:
                return (yield command)
            left = started + command.timeout - (yield from now())
            yield Sleep(min(pause, left))
            if left <= pause:
                return CommandResult(None, "", f"sbatch: error: {words}, sleeping and retrying\n")

    return slurm


@pytest.mark.parametrize("words", ["Slurm temporarily unable to accept job", "Slurm job queue full"])
@pytest.mark.parametrize("room_at", [70, 2000])
def test_room_in_a_full_job_table_is_used_soon(words, room_at):
    slurm = with_a_full_table(words, room_at)
    slurm.submit()
    assert room_at <= slurm.elapsed < room_at + 20
    assert list(slurm.true_states()) == ["1"]


@pytest.mark.parametrize("reason", ["Resource temporarily unavailable", "MaxJobCount limit reached"])
def test_an_array_that_the_job_table_can_never_hold_is_refused(reason):
    slurm = Simulated()
    slurm.rewrite("scontrol", "config", old="^MaxJobCount .*", new="MaxJobCount = 5")
    fail(slurm, FAILED + reason, times=20)
    for array in ("1-6", "1-5"):
        with pytest.raises(SubmitError, match="too large for MaxJobCount=5"):
            slurm.submit(10, 0, f"--array={array}")
    assert len(slurm.wait(slurm.submit(10, 0, "--array=1-4"))) == 4
