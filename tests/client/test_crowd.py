"""Rounds that leave out the many jobs that all wait, or all run."""

from collections import Counter

import pytest

from fakeslurm.client import crowd
from fakeslurm.replay.exploring import try_seed
from tests.client.simulated import Simulated

MANY = crowd.SMALLEST + 50
ROOMY = [{"names": "node[1-100]"}]


def crowded(*faults, runtime=3600, **cluster):
    slurm = Simulated(*faults, **cluster)
    jobs = [slurm.submit(runtime) for _ in range(MANY)]
    follow_for(slurm, 60)
    return slurm, jobs


def follow_for(slurm, seconds):
    end = slurm.elapsed + seconds
    while slurm.elapsed < end:
        slurm.do(slurm.core.advance())


def rows_listed(slurm):
    return sum(len(jobs) for call in slurm.calls("squeue") for jobs in call.said.values())


@pytest.mark.parametrize("cluster", [{"nodes": ROOMY}, {}], ids=["running", "waiting"])
def test_far_fewer_rows_give_the_same_outcomes(cluster, monkeypatch):
    def run():
        slurm, _ = crowded(runtime=1500, **cluster)
        follow_for(slurm, 1200)
        while not slurm.core.outcomes:
            slurm.do(slurm.core.advance())
        assert slurm.elapsed < 1500 + 30
        return rows_listed(slurm)

    with_a_crowd = run()
    monkeypatch.setattr(crowd, "SMALLEST", 2 * MANY)
    assert with_a_crowd < run() / 4


def test_every_change_of_state_shows_in_the_next_round():
    slurm, jobs = crowded(nodes=ROOMY)
    for verb, job in zip(["suspend", "requeuehold"], jobs, strict=False):
        slurm.command("scontrol", verb, job.id)
    slurm.command("scancel", jobs[2].id)
    follow_for(slurm, 20)
    states = slurm.do(slurm.core.poll())
    assert [states[job.id] for job in jobs[:4]] == ["SUSPENDED", "PENDING", "CANCELLED", "RUNNING"]


def test_an_array_has_tasks_in_the_crowds_state_and_in_others():
    slurm, _ = crowded(nodes=ROOMY)
    array = slurm.submit(100, 0, "--array=1-6%2")
    follow_for(slurm, 130)
    states = slurm.do(slurm.core.poll())
    assert Counter(states[f"{array.id}_{task}"] for task in range(1, 7)) == dict.fromkeys(
        ["COMPLETED", "RUNNING", "PENDING"], 2
    )
    assert not any("job" in call.argv for call in slurm.calls("scontrol"))


def test_a_member_is_cancelled_at_once():
    slurm, jobs = crowded()
    asked_at = slurm.elapsed
    slurm.do(slurm.core.cancel(jobs[-1:]))
    assert (slurm.true_states()[jobs[-1].id], slurm.elapsed - asked_at < 5) == ("CANCELLED", True)


def test_a_roll_call_finds_the_members_that_have_vanished():
    slurm, _ = crowded(nodes=ROOMY)
    slurm.inject("controller-restart:duration=0s,state=false")
    lost_at = slurm.elapsed
    assert {outcome.state for outcome in slurm.wait()} == {"CANCELLED"}
    assert slurm.elapsed - lost_at < crowd.ROLL_CALL_INTERVAL + 120


def test_a_job_that_vanishes_beside_the_crowd_brings_the_roll_call_forward():
    slurm, _ = crowded()  # a few run, and the rest wait
    slurm.inject("controller-restart:duration=0s,state=false")
    lost_at = slurm.elapsed
    assert {outcome.state for outcome in slurm.wait()} == {"CANCELLED"}
    assert slurm.elapsed - lost_at < crowd.ROLL_CALL_INTERVAL / 2


def test_a_crowd_of_one_survives_random_mixes_of_faults(monkeypatch):
    monkeypatch.setattr(crowd, "SMALLEST", 1)
    assert [try_seed("reference", seed).errors for seed in range(30)] == [()] * 30
