"""Inherited variables must not make the commands disagree about which cluster is meant."""

from dataclasses import replace

import pytest

from fakeslurm.client.effects import CommandResult, Sleep
from tests.client.simulated import Simulated


def test_sacct_is_told_the_cluster_that_the_other_commands_read_from_a_variable():
    slurm = Simulated(env={"SLURM_CLUSTERS": "fake"})

    @slurm.stand_in("sacct")
    def of_another_cluster_unless_told(command):
        result = yield command
        return result if "--clusters=fake" in command.argv else replace(result, stdout="")

    job = slurm.submit(10, 3)
    slurm.clock.advance(600)
    assert [outcome.exit_code for outcome in slurm.wait(job)] == [3]


def test_several_clusters_are_refused_before_anything_is_submitted():
    slurm = Simulated(env={"SLURM_CLUSTERS": "fake,other"})

    @slurm.stand_in("scontrol")
    def refuse(command):
        yield Sleep(0.02)
        return CommandResult(1, "", "scontrol: fatal: Only one cluster can be used at a time with scontrol\n")

    with pytest.raises(ValueError, match="SLURM_CLUSTERS must name one cluster, not 'fake,other'"):
        slurm.submit()
    assert slurm.true_states() == {}


def test_a_change_of_cluster_is_followed_only_between_jobs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    env = {"TZ": "UTC"}
    slurm, named = Simulated(env=env), set()

    def note(command):
        named.add(command.env.get("SLURM_CONF"))
        return (yield command)

    slurm.stand_in("sbatch")(note)
    slurm.stand_in("squeue")(note)
    env["SLURM_CONF"] = "slurm.conf"
    job = slurm.submit()
    env["SLURM_CONF"] = "other.conf"
    with pytest.raises(ValueError, match="SLURM_CONF changed while jobs are followed"):
        slurm.submit()
    assert slurm.wait(job)[0].ok
    assert named == {str(tmp_path / "slurm.conf")}
