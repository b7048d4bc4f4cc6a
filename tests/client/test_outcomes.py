import pytest

from fakeslurm.client import Job
from fakeslurm.client.pacing import ClientSettings
from tests.client.simulated import DAY, Simulated


def ends(outcomes):
    return [(outcome.id, outcome.state, outcome.exit_code) for outcome in outcomes]


@pytest.mark.parametrize("version", ["22.05", "24.11"])
@pytest.mark.parametrize("cluster", [{}, {"accounting": False}, {"min_job_age": 1}], ids=str)
def test_either_daemon_is_enough(version, cluster):
    slurm = Simulated(slurm_version=version, **cluster)
    job = slurm.submit(0 if cluster.get("min_job_age") else 20, 3, "--array=1-2")
    assert ends(slurm.wait(job)) == [("1_1", "FAILED", 3), ("1_2", "FAILED", 3)]


def test_a_purged_job_without_accounting_is_unknown_and_not_failed():
    slurm = Simulated(accounting=False)
    job = slurm.submit(10, 1)
    slurm.clock.advance(600)
    [outcome] = slurm.wait(job)
    assert (outcome.state, outcome.exit_code, outcome.ok, outcome.failed) == ("UNKNOWN", None, False, False)


@pytest.mark.parametrize(("lag", "state"), [("50m", "COMPLETED"), ("forever", "UNKNOWN")])
def test_accounting_is_given_an_hour_to_catch_up(lag, state):
    slurm = Simulated(f"accounting-lag:events=end,delay={lag}")
    job = slurm.submit()
    slurm.clock.advance(400)
    assert [outcome.state for outcome in slurm.wait(job)] == [state]
    assert 3000 < slurm.elapsed < 4100


def test_an_outage_of_accounting_is_given_longer_but_not_for_ever():
    slurm = Simulated("accounting-outage:duration=forever", settings=ClientSettings(patience=100))
    job = slurm.submit()
    slurm.clock.advance(400)
    assert [outcome.state for outcome in slurm.wait(job)] == ["UNKNOWN"]
    assert 2800 < slurm.elapsed < 2900


def test_a_requeued_attempt_is_no_outcome_while_the_controller_is_away():
    slurm = Simulated(
        "node-failure:at=1,requeue=true,times=1",
        "accounting-lag:events=submit,skip=1,delay=10m",
        "controller-outage:after=1,duration=15m",
    )
    assert ends(slurm.wait(slurm.submit())) == [("1", "COMPLETED", 0)]


def test_the_last_owner_of_a_reused_id_is_not_taken_for_the_job():
    slurm = Simulated("stale-id:delay=10m", min_job_age=1)
    job = slurm.submit(0, 7)
    slurm.clock.advance(5)
    assert ends(slurm.wait(job)) == [("1", "FAILED", 7)]


def test_a_job_stuck_in_completing_is_settled_by_accounting():
    slurm = Simulated("slow-completing:delay=forever")
    assert ends(slurm.wait(slurm.submit())) == [("1", "COMPLETED", 0)]
    assert 70 < slurm.elapsed < 120


def test_attach_finds_every_task_of_an_array_that_is_partly_purged():
    slurm = Simulated(min_job_age=5)
    slurm.command("sbatch", "--array=0-3%1", stdin="#!/bin/sh\nsleep 20\nexit 2\n")
    slurm.clock.advance(50)
    job = slurm.do(slurm.core.attach(Job("1")))
    assert sorted(ends(slurm.wait(job))) == [(f"1_{index}", "FAILED", 2) for index in range(4)]


def test_attach_to_an_id_that_never_existed_ends_as_unknown():
    slurm = Simulated(settings=ClientSettings(patience=60))
    job = slurm.do(slurm.core.attach(Job("99")))
    assert ends(slurm.wait(job)) == [("99", "UNKNOWN", None)]


@pytest.mark.parametrize("text", ["", "0", "7.batch", "7_[1-2]", "-1", "7,8", "1\u0667"])
def test_attach_refuses_what_is_no_id(text):
    slurm = Simulated()
    with pytest.raises(ValueError, match="is not a job id"):
        slurm.do(slurm.core.attach(Job(text)))


def test_a_timeout_leaves_the_jobs_followed():
    slurm = Simulated()
    job = slurm.submit(DAY / 100)
    with pytest.raises(TimeoutError, match="jobs without an outcome yet: 1"):
        while True:
            slurm.do(slurm.core.advance(slurm.clock.now - slurm.elapsed + 30))
    assert slurm.elapsed == pytest.approx(30, abs=0.1)
    assert ends(slurm.wait(job)) == [("1", "COMPLETED", 0)]


def test_output_is_waited_for():
    slurm = Simulated("late-output:delay=40s", "stepd-noise:message=hello")
    [outcome] = slurm.wait(slurm.submit())
    assert slurm.do(slurm.core.output(outcome, False, 0)) is None
    assert slurm.do(slurm.core.output(outcome, False, 60)) == "slurmstepd: error: hello\n"


def test_a_cancelled_task_is_not_resubmitted_though_it_had_failed_unnoticed():
    slurm = Simulated("node-failure:times=1,requeue=false")
    job = slurm.submit(20, 0, "--array=0", "--no-requeue", retries=1)
    slurm.clock.advance(40)
    slurm.submit()  # whose poll finds that end
    slurm.do(slurm.core.cancel([job.task(0)]))
    assert [(each.state, each.attempts) for each in slurm.wait(job)] == [("NODE_FAIL", ("1_0",))]


def test_a_job_that_is_attached_again_gives_each_outcome_once():
    slurm = Simulated()
    job = slurm.submit(60, 0, "--array=0-1%1")
    slurm.wait(job.task(0))
    slurm.do(slurm.core.detach([job]))
    slurm.do(slurm.core.attach(job))
    assert sorted(outcome.id for outcome in slurm.wait()) == ["1_0", "1_1"]


def test_a_wait_with_no_time_to_spare_polls_if_a_poll_is_due():
    slurm = Simulated()
    slurm.submit(10)
    with pytest.raises(TimeoutError):
        slurm.do(slurm.core.advance(slurm.clock.now))
    slurm.clock.advance(30)
    slurm.do(slurm.core.advance(slurm.clock.now))
    assert [outcome.state for outcome in slurm.core.outcomes] == ["COMPLETED"]
