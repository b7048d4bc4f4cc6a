"""`advance` and `end --as TIMEOUT` deliver a job's warning, and let its trap run."""

from pathlib import Path

import pytest

from tests.shell import needs_native, on_cluster

pytestmark = pytest.mark.usefixtures("work")
SAVE = "sleep 0.2; squeue -hj $SLURM_JOB_ID -o %T >>saved"


def submit(trap):
    Path("job").write_text(f"#!/bin/bash\ntrap '{trap}' USR1\nsleep 9d & wait; wait\n")
    return "sbatch", "-Q", "-t", "8:00:00", "--signal", "B:USR1@300", "job"


@pytest.mark.parametrize("clock", ["real", "manual", pytest.param("virtual", marks=needs_native)])
def test_end_warns_first(clock):
    result = on_cluster(
        f"{' '.join(submit(SAVE))}; fakeslurm end 1 --as timeout; sacct -nXPo state; cat saved",
        "--clock",
        clock,
    )
    assert result.stdout.split() == ["TIMEOUT", "RUNNING"]


@pytest.mark.fake_slurm(clock="manual")
def test_a_job_whose_trap_ends_it_keeps_that_end(fake_slurm):
    fake_slurm.command(*submit("exit 3"))
    fake_slurm.end("1", "TIMEOUT")
    assert [job.state for job in fake_slurm.jobs()] == ["FAILED"]


@pytest.mark.fake_slurm(clock="manual")
def test_other_ends_give_no_warning(fake_slurm):
    fake_slurm.command(*submit(SAVE))
    fake_slurm.end("1", "CANCELLED")
    assert not Path("saved").exists()


@pytest.mark.fake_slurm(clock="manual")
def test_advance_pauses_for_each_warning_and_still_goes_the_whole_way(fake_slurm):
    fake_slurm.command(*submit(f"{SAVE}; exit"))
    fake_slurm.command(*submit(f"{SAVE}; exit")[:-1], "--dependency", "afterok:1", "job")
    fake_slurm.command("sbatch", "--begin", "now+20hours", "--wrap", "sleep 9d")
    fake_slurm.advance("21h")
    assert Path("saved").read_text().split() == ["RUNNING", "RUNNING"]
    rows = fake_slurm.command("sacct", "-nXPj", "1,2,3", "-o", "state,elapsed").stdout.split()
    assert rows[:2] == ["COMPLETED|07:55:00"] * 2
    assert rows[2].startswith("RUNNING|01:00:0")
