"""Debian has no seff, so the corpus has no case for it. These texts are what Slurm's script printed."""

import pytest

from fakeslurm.model.running.scripted import ScriptedProcesses
from fakeslurm.vocabulary.machine import Usage
from tests.harness import Harness

HEAD = "Job ID: 1\nCluster: fake\nUser/Group: root/root\n"


def after_job(version, *options):
    """Its script used 30 s of CPU time and 512 MB in a minute."""
    slurm = Harness(version)
    slurm.machine.run = lambda _, on_exit: ScriptedProcesses(
        slurm.clock, 60, 3, lambda rank, status, _: on_exit(rank, status, Usage(20, 10, 512 * 1024))
    )
    slurm.submit(*options)
    slurm.advance(60)
    return slurm


@pytest.mark.parametrize(("version", "each"), [("22.05", ""), ("24.11", " (1000.00 MB/core)")])
def test_a_job_that_has_ended(version, each):
    assert after_job(version, "-c2").output("seff", "1") == (
        f"{HEAD}State: FAILED (exit code 3)\nNodes: 1\nCores per node: 2\nCPU Utilized: 00:00:30\n"
        "CPU Efficiency: 25.00% of 00:02:00 core-walltime\nJob Wall-clock time: 00:01:00\n"
        f"Memory Utilized: 512.00 MB\nMemory Efficiency: 25.60% of 1.95 GB{each}\n"
    )


def test_memory_that_was_asked_for_by_the_node():
    assert after_job("24.11", "--mem=1500").output("seff", "1").endswith("of 1.46 GB (1.46 GB/node)\n")


def test_jobs_that_have_not_ended():
    slurm = Harness()
    slurm.submit("-H", "-n2")
    slurm.submit("-J", "long")
    assert slurm.output("seff", "1") == (
        f"{HEAD}State: PENDING\nCores: 1\nEfficiency not available for jobs in the PENDING state.\n"
    )
    assert slurm.output("seff", "2").splitlines()[-1].startswith("WARNING: Efficiency statistics can only")


def test_an_arrays_id_stands_for_its_last_task():
    slurm = after_job("24.11", "-a", "3-4")
    assert slurm.output("seff", "1").startswith("Job ID: 1\nArray Job ID: 1_4\n")
    assert slurm.output("seff", "1_3").startswith("Job ID: 2\nArray Job ID: 1_3\n")


@pytest.mark.parametrize(
    ("word", "status", "complaint"),
    [
        ("99", 2, "Job not found."),
        ("1_2", 2, "Job not found."),
        ("1", 3, "Badly formatted array jobid 1 with task_id = -2"),
        ("x", 1, "perl: fatal: Bad job/step specified: x"),
    ],
)
def test_ids_that_it_cannot_report_on(word, status, complaint):
    slurm = Harness()
    slurm.submit("-H", "-a", "1-3")
    result = slurm.run("seff", word)
    assert (result.status, result.stdout, result.stderr) == (status, "", f"{complaint}\n")
