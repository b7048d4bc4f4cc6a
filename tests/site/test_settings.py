"""The model follows the site, and not the defaults."""

from fakeslurm.site.partition_settings import Memory
from tests.harness import Harness


def test_default_memory_per_cpu():
    harness = Harness(default_memory=Memory(4000, "CPU"))
    harness.submit("-J", "long", "-n", "3")
    harness.submit("-H", "-n", "2")
    assert harness.output("sacct", "-nPXj1,2", "-o", "reqmem,nnodes").split() == ["12000M|2", "8000M|1"]


def test_max_array_size():
    harness = Harness(max_array_size=2000)
    harness.submit("-H", "-a", "1998-1999")
    harness.output("scancel", "1_1999")
    assert harness.output("squeue", "-hr", "-o", "%i") == "1_1998\n"
    assert harness.run("sbatch", "-a", "2000", "--wrap", "true").status == 1


def test_max_job_id():
    harness = Harness(max_job_id=4, min_job_age=1)
    ids = []
    for _ in range(4):
        ids.append(harness.submit())
        harness.advance(1)
    assert ids == ["1", "2", "3", "1"]


def test_requeue_delay():
    harness = Harness(requeue_delay=11)
    harness.output("scontrol", "requeue", harness.submit("-J", "long"))
    harness.advance(10)
    assert harness.output("squeue", "-ho", "%r") == "BeginTime\n"
    harness.advance(1)
    assert harness.output("squeue", "-ho", "%T") == "RUNNING\n"
