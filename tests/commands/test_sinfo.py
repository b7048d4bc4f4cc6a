"""sinfo on clusters that the recorded ones are not: mixed hardware, long names, silent nodes."""

import pytest

from fakeslurm.model.control import node_control
from fakeslurm.site.description import NodeConfig, PartitionConfig
from tests.harness import Harness

NODES = (
    NodeConfig("compute-0009", cpus=8, memory=16000),
    NodeConfig("compute-0010", cpus=8, memory=16000),
    NodeConfig("fat1", cpus=64, memory=512000),
)


@pytest.fixture
def slurm():
    names = tuple(node.name for node in NODES)
    return Harness(nodes=NODES, partitions=(PartitionConfig("production", names, default=True),))


def lines(slurm, *options):
    return slurm.output("sinfo", *options).splitlines()


def test_unequal_nodes_share_a_row_with_a_plus(slurm):
    assert lines(slurm, "-ho", "%c %m %z %N") == ["8+ 16000+ 8+:1:1 compute-[0009-0010],fat1"]


def test_exact_parts_them(slurm):
    assert lines(slurm, "-he", "-S", "-m", "-o", "%c %D") == ["64 1", "8 2"]


def test_default_formats_make_room_for_long_names(slurm):
    assert lines(slurm, "-N", "-n", "compute-0009") == [
        "NODELIST      NODES   PARTITION STATE ",
        "compute-0009      1 production* idle  ",
    ]


def test_a_silent_node_has_a_star_and_counts_as_dead(slurm):
    fat = slurm.cluster.inventory.nodes["fat1"]
    node_control.set_down(slurm.cluster, fat, "Not responding", responding=False)
    assert lines(slurm, "-hd", "-O", "NodeList: ,StateLong: ,StateComplete:") == [
        "fat1 down* down+not_responding"
    ]
    assert lines(slurm, "-hr", "-o", "%N") == ["compute-[0009-0010]"]
    assert lines(slurm, "-hR") == ["Not responding       root      2030-01-07T12:00:00 fat1"]


@pytest.mark.parametrize(("version", "state"), [("22.05", "idle"), ("24.11", "mix")])
def test_a_suspended_job_keeps_only_its_memory(version, state):
    slurm = Harness(version)
    slurm.output("scontrol", "suspend", slurm.submit("-J", "long", "-c", "4"))
    shown = lines(slurm, "-hn", "node1", "-O", "StateCompact: ,CPUsState: ,AllocMem:")
    assert shown == [f"{state} 0/4/0/4 4000"]


def test_iterate_sees_a_node_come_free(slurm):
    slurm.submit("-J", "minute")
    watch = slurm.run("sinfo", "-hi", "90", "-o", "%A")
    slurm.advance(90)
    assert (watch.stdout, watch.status) == ("1/2\n\n0/3\n\n", None)


def test_round_cpu_counts_get_a_unit_and_memory_does_not():
    nodes = (NodeConfig("big", cpus=2048, memory=4096),)
    slurm = Harness(nodes=nodes, partitions=(PartitionConfig("all", ("big",), default=True),))
    assert lines(slurm, "-ho", "%c %m") == ["2K 4096"]
