"""The model follows the site, and not the defaults."""

import pytest

from fakeslurm.site.description import PartitionConfig
from fakeslurm.site.partition_settings import Memory, PartitionSettings
from fakeslurm.syntax.durations import UNLIMITED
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


def partition(name="batch", **keys):
    return PartitionConfig(name, ("node1", "node2"), default=name == "batch", **keys)


@pytest.mark.parametrize(("own", "minutes"), [(None, 3), (0, 1), (UNLIMITED, 60)])
def test_a_partitions_over_time_limit_beats_the_clusters(own, minutes):
    harness = Harness(
        over_time_limit=2, partitions=(partition(settings=PartitionSettings(over_time_limit=own)),)
    )
    harness.submit("-J", "long", "-t", "1")
    harness.advance(3600)
    assert harness.output("sacct", "-nXPj1", "-o", "elapsedraw") == f"{minutes * 60}\n"


def test_backfill_cuts_a_job_with_a_least_time_down_to_the_partitions_limit():
    harness = Harness(partitions=(partition(max_time=60),))
    harness.submit("-J", "long", "-t", "90", "--time-min", "30")
    assert harness.output("squeue", "-ho", "%r") == "PartitionTimeLimit\n"
    harness.advance(30)
    assert harness.output("squeue", "-ho", "%T %l") == "RUNNING 1:00:00\n"


def test_a_full_table_has_room_again_after_a_purge():
    harness = Harness(max_job_count=3, min_job_age=10)
    harness.submit(), harness.submit()
    third = harness.run("sbatch", "--wrap", "true")
    assert (third.status, "sleeping and retrying" in third.stderr) == (None, True)
    harness.advance(20)
    assert (third.status, third.stdout) == (0, "Submitted batch job 3\n")


def test_a_changed_default_reaches_a_waiting_job_but_not_its_own_memory():
    harness = Harness()
    harness.submit("-H"), harness.submit("-H", "--mem", "70")
    harness.output("scontrol", "update", "partition=batch", "defmempernode=300")
    assert harness.output("squeue", "-ho", "%m", "-S", "i") == "300M\n70M\n"


def test_comments_reach_accounting_only_where_the_site_stores_them():
    for stores, shown in (True, "mine\n"), (False, "\n"):
        harness = Harness(stores_job_comments=stores)
        harness.submit("--comment", "mine")
        assert harness.output("sacct", "-nXPj1", "-o", "comment") == shown


def test_alternates_in_a_ring_refuse_the_job():
    ring = (("batch", "other"), ("other", "batch"))
    harness = Harness(
        partitions=tuple(
            partition(a, state="DRAIN", settings=PartitionSettings(alternate=b)) for a, b in ring
        )
    )
    assert "Required partition not available" in harness.run("sbatch", "--wrap", "true").stderr
