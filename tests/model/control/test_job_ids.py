"""A controller with few job ids."""

import pytest

from tests.harness import Harness


def is_kept_out(slurm, *options):
    result = slurm.run("sbatch", "-H", *options, "--wrap=x")
    return result.status is None and "sleeping and retrying" in result.stderr


def ids(slurm):
    return sorted(map(int, slurm.output("squeue", "-h", "-t", "all", "-O", "JobID").split()))


def test_sbatch_waits_until_an_id_is_free():
    slurm = Harness(max_job_id=4, min_job_age=1)
    assert [slurm.submit("-H") for _ in range(3)] == ["1", "2", "3"]
    assert is_kept_out(slurm)
    slurm.output("scancel", "2")
    slurm.advance(10)
    assert ids(slurm) == [1, 2, 3]
    assert slurm.output("squeue", "-h", "-j", "2", "-o", "%T") == "PENDING\n"


@pytest.mark.parametrize("options", [("-a", "1-4"), (":", "-n1") * 3])
def test_every_task_and_component_needs_an_id(options):
    slurm = Harness(max_job_id=4)
    assert is_kept_out(slurm, *options)
    assert ids(slurm) == []


def test_ids_are_kept_for_the_tasks_that_still_wait():
    slurm = Harness(max_job_id=5)
    slurm.submit("-J", "long", "-H", "-a", "1-3")
    assert slurm.submit("-H") == "2"
    assert is_kept_out(slurm)
    slurm.output("scontrol", "release", "1")
    assert ids(slurm) == [1, 2, 3, 4]


def test_components_get_ids_of_their_own_when_those_above_the_first_run_out():
    slurm = Harness(first_job_id=8, max_job_id=10)
    slurm.submit("-H")
    slurm.submit("-H", ":", "-n1")
    assert ids(slurm) == [1, 8, 9]
