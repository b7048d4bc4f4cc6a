"""An end that accounting has stored may still be followed by a requeue, when the epilog is over."""

from dataclasses import replace

import pytest

from fakeslurm.client.pacing import ClientSettings
from tests.client.simulated import Simulated


def with_requeue_exit(codes, setting="RequeueExit", epilog=200, **how):
    slurm = Simulated(f"slow-completing:delay={epilog},times=1", **how)
    slurm.rewrite("scontrol", "config", old=f"^{setting} .*", new=f"{setting} = {codes}")
    return slurm


def requeue_at(slurm, seconds):
    """As the controller does when the epilog ends: before any query can see the job as ended."""

    @slurm.stand_in("squeue")
    def answer(command):
        if slurm.elapsed >= seconds and not any("requeue" in call.argv for call in slurm.calls()):
            yield replace(command, argv=("scontrol", "requeue", "1"))
        return (yield command)


@pytest.mark.parametrize(
    ("setting", "codes", "exit_code"),
    [("RequeueExit", "42", 42), ("RequeueExitHold", "1,40-45", 42), ("RequeueExit", "200", 200)],
)
def test_an_exit_code_that_the_site_requeues_is_no_outcome(setting, codes, exit_code):
    slurm = with_requeue_exit(codes, setting, settings=ClientSettings(patience=30))
    requeue_at(slurm, 210)
    slurm.wait(slurm.submit(10, exit_code))
    assert slurm.cluster.controller.jobs[1].restarts == 1
    assert slurm.true_states() == {"1": "FAILED"}


def test_another_exit_code_is_an_outcome_once_the_job_is_stuck():
    slurm = with_requeue_exit("42", epilog="forever", settings=ClientSettings(patience=100))
    assert [outcome.exit_code for outcome in slurm.wait(slurm.submit(10, 3))] == [3]
    assert slurm.elapsed < 150


def test_a_failed_job_that_its_epilog_requeues_is_no_outcome():
    slurm = Simulated("slow-completing:delay=200,times=1")
    requeue_at(slurm, 210)
    slurm.wait(slurm.submit(10, 3))
    assert slurm.cluster.controller.jobs[1].restarts == 1


def test_close_stops_a_job_that_would_be_requeued_after_its_epilog():
    slurm = with_requeue_exit("42")
    slurm.submit(10, 42)
    slurm.clock.advance(20)
    slurm.do(slurm.core.close())
    slurm.clock.advance(200)
    assert slurm.true_states() == {"1": "CANCELLED"}


def test_close_stops_a_failed_job_whose_requeue_is_expedited():
    slurm = Simulated("slow-completing:delay=200")

    @slurm.stand_in("sbatch")
    def plain_requeue(command):
        return (yield replace(command, argv=tuple(word.removesuffix("=expedite") for word in command.argv)))

    slurm.submit(10, 5, "--requeue=expedite")
    slurm.submit(10, 5)
    slurm.clock.advance(20)
    slurm.do(slurm.core.close())
    slurm.clock.advance(200)
    assert slurm.true_states() == {"1": "CANCELLED", "2": "FAILED"}


def test_an_expedited_requeue_is_live():
    slurm = Simulated("node-failure:at=1,requeue=true,times=1")
    slurm.rewrite("squeue", old="PENDING", new="EXPEDITING")
    job = slurm.submit()
    slurm.clock.advance(30)
    assert slurm.do(slurm.core.poll()) == {"1": "EXPEDITING"}
    assert slurm.wait(job)[0].ok
