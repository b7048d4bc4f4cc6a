import pytest

from fakeslurm.client import CancelError, SubmitError
from fakeslurm.client.submission import job_id_in
from tests.client.simulated import Simulated


def made(slurm):
    return [call.submitted for call in slurm.calls("sbatch") if call.submitted]


@pytest.mark.parametrize(
    "faults",
    [
        ["lost-reply"],
        ["lost-reply:effect=false,times=3"],
        ["lost-reply", "squeue-gap:duration=10m"],
        ["lost-reply", "controller-outage:after=0,duration=20m,commands=squeue+scontrol"],
        ["controller-outage:mode=timeout,times=1,commands=sbatch,delay=200"],
        ["controller-outage:mode=auth,times=4"],
        ["submit-noise:stdout=4711"],
        ["submit-noise:cluster_suffix=true"],
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("accounting", [True, False])
def test_one_submission_makes_one_job(faults, accounting):
    slurm = Simulated(*faults, accounting=accounting)
    job = slurm.submit()
    assert [outcome.state for outcome in slurm.wait(job)] == ["COMPLETED"]
    assert made(slurm) == [job.id]


@pytest.mark.parametrize(
    ("stdout", "job"),
    [("7\n", "7"), ("7;fake\n", "7"), ("4711 hours left\n7\n", "7"), ("4711\n7\n", None), ("", None)],
)
def test_the_id_among_banners(stdout, job):
    assert job_id_in(stdout) == job


def test_an_sbatch_that_had_to_be_killed_is_sent_again_when_its_request_has_expired():
    slurm = Simulated("slow-command:commands=sbatch,delay=forever,times=1")
    assert [slurm.submit().id] == made(slurm)
    assert 60 + 300 < slurm.elapsed < 60 + 300 + 60


def test_a_job_that_ran_and_was_purged_during_an_outage_is_found_in_accounting():
    slurm = Simulated("lost-reply", "controller-outage:after=0,duration=10m", "accounting-lag:delay=30m")
    assert [slurm.submit().id] == made(slurm)


def test_a_surplus_copy_that_arrives_late_is_cancelled():
    slurm = Simulated("lost-reply:effect=false")
    job = slurm.submit(100)
    slurm.command("sbatch", f"--comment={job.tag}", stdin="#!/bin/sh\nsleep 100\nexit 0\n")
    assert [outcome.id for outcome in slurm.wait()] == ["1"]
    assert slurm.true_states() == {"1": "COMPLETED", "2": "CANCELLED"}


def test_a_submit_limit_is_waited_out():
    slurm = Simulated(max_submit_jobs=1)
    jobs = [slurm.submit(100) for _ in range(3)]
    assert [outcome.ok for outcome in slurm.wait(*jobs)] == [True] * 3
    assert len(slurm.calls("sbatch")) < 20


def test_an_array_that_can_never_fit_the_limit_is_refused():
    slurm = Simulated(max_submit_jobs=2)
    with pytest.raises(SubmitError, match="the array alone is over the submit limit"):
        slurm.submit(10, 0, "--array=1-3")


def test_a_job_whose_submission_was_given_up_is_cancelled_on_close():
    slurm = Simulated("lost-reply", "controller-outage:after=0,duration=1m")
    with pytest.raises(TimeoutError, match="not submitted in time"):
        slurm.submit(1000, timeout=20)
    slurm.do(slurm.core.close())
    assert slurm.true_states() == {"1": "CANCELLED"}


def test_close_cancels_again_until_it_is_confirmed():
    slurm = Simulated("lost-reply:commands=scancel,effect=false,times=2")
    slurm.submit(1000)
    slurm.do(slurm.core.close())
    assert slurm.true_states() == {"1": "CANCELLED"}
    assert len(slurm.calls("scancel")) == 3


def test_close_names_the_jobs_that_it_could_not_cancel():
    slurm = Simulated()
    slurm.wait(slurm.submit(1))
    slurm.submit(1000)
    slurm.submit(1000, 0, "--array=1-2")
    slurm.inject("controller-outage")
    with pytest.raises(CancelError) as raised:
        slurm.do(slurm.core.close())
    assert raised.value.jobs == ("2", "3")
