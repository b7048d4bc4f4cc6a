"""A controller that is killed forgets its last jobs, and gives their ids to others."""

from dataclasses import replace

import pytest

from fakeslurm.client import Job
from fakeslurm.client.effects import CommandResult, Sleep
from fakeslurm.replay.login_node import HOME
from fakeslurm.replay.workloads import script
from tests.client.simulated import Simulated

both_kinds_of_site = pytest.mark.parametrize("accounting", [True, False])


def submit_and_lose(slurm, runtime, exit_code=3):
    """Job 1 is acknowledged, but the controller has no record of it and starts again."""

    @slurm.stand_in("sbatch")
    def acknowledge(command):
        yield Sleep(0.02)
        return CommandResult(0, "1\n")

    job = slurm.submit(runtime, exit_code)
    slurm.stand_ins.clear()
    slurm.clock.advance(5)
    slurm.rewrite("scontrol", "config", old="^BOOT_TIME .*", new=f"BOOT_TIME = {int(slurm.clock.now)}")
    return job


@both_kinds_of_site
@pytest.mark.parametrize("others_exit_code", [0, 3], ids=["another script", "the same script"])
def test_the_next_owner_of_the_id_is_not_taken_for_the_job(accounting, others_exit_code):
    slurm = Simulated(accounting=accounting)
    job = submit_and_lose(slurm, 1)
    slurm.command("sbatch", stdin=script(1, others_exit_code))
    [outcome] = slurm.wait(job)
    assert outcome.state == "UNKNOWN"
    assert slurm.elapsed < 120  # accounting will never hear of it, so it is not given an hour
    assert f"{HOME}/slurm-1.out" in slurm.host.files
    assert slurm.do(slurm.core.output(outcome, False, 0)) is None


@both_kinds_of_site
def test_the_next_owner_is_neither_cancelled_nor_released(accounting):
    slurm = Simulated(accounting=accounting)
    submit_and_lose(slurm, 100)
    slurm.command("sbatch", "--hold", stdin=script(100))
    slurm.do(slurm.core.close())
    assert slurm.true_states() == {"1": "PENDING"}


@both_kinds_of_site
@pytest.mark.parametrize("tagged", [True, False])
def test_a_job_that_was_seen_is_told_from_the_next_owner_by_its_submit_time(accounting, tagged):
    slurm, restarted = Simulated(accounting=accounting), Simulated(accounting=accounting)
    if tagged:
        job = slurm.submit(100, 3)
    else:
        slurm.command("sbatch", "--mem=1", stdin=script(100, 3))
        job = slurm.do(slurm.core.attach(Job("1")))
    slurm.do(slurm.core.advance())
    restarted.clock.advance(10)
    restarted.command("sbatch", stdin=script(1))
    restarted.core = slurm.core
    assert [outcome.state for outcome in restarted.wait(job)] == ["UNKNOWN"]


def test_an_outcome_is_found_behind_the_row_of_the_next_owner():
    slurm = Simulated(min_job_age=120)
    job = slurm.submit(1, 3)
    slurm.clock.advance(400)

    @slurm.stand_in("sacct")
    def with_a_later_job(command):
        result = yield command
        [separator] = [word.partition("=")[2] for word in command.argv if word.startswith("--delimiter")]
        time = str(int(slurm.clock.now))
        later = separator.join(["1", "1", "COMPLETED", "0:0", time, time, "0", "00:00", "", "sbatch x"])
        return replace(result, stdout=result.stdout * ("--duplicates" in command.argv) + later + "\n")

    assert [(outcome.state, outcome.exit_code) for outcome in slurm.wait(job)] == [("FAILED", 3)]


@both_kinds_of_site
@pytest.mark.parametrize("how", ["before it is seen", "later", "by a wrapper that drops the option"])
def test_a_job_whose_comment_is_replaced_is_still_followed(accounting, how):
    slurm = Simulated("node-failure:at=20,requeue=true,times=1", accounting=accounting)
    if "wrapper" in how:

        @slurm.stand_in("sbatch")
        def wrapper(command):
            return (yield replace(command, argv=tuple(w for w in command.argv if "--comment" not in w)))

    job = slurm.submit(30, 3)
    if how == "later":
        slurm.do(slurm.core.advance())
    assert slurm.command("scontrol", "update", "JobId=1", "Comment=half done").status == 0
    assert [(outcome.state, outcome.exit_code) for outcome in slurm.wait(job)] == [("FAILED", 3)]
