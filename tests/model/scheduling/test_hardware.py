"""What must hold for any mix of jobs on nodes with sockets, cores and threads."""

import random

import pytest

from fakeslurm.site.description import Gres, NodeConfig, Outcome, PartitionConfig
from tests.harness import Harness

NODES = (
    NodeConfig("a1", 16, 32000, cores_per_socket=4, threads_per_core=2),
    NodeConfig("a2", 8, 32000, sockets=2, cores_per_socket=4, threads_per_core=2, weight=2),
    NodeConfig(
        "g1", 24, 48000, (Gres("gpu", "a100", 4, sockets=(0, 1)),), cores_per_socket=3, threads_per_core=4
    ),
)
OPTIONS = (
    ("-n2", "-n5", "-n9", "--ntasks-per-node=3"),
    ("-N1", "-N2", "-N1-3"),
    ("-c2", "-c3"),
    ("--threads-per-core=1", "--threads-per-core=2", "--hint=nomultithread"),
    ("--ntasks-per-core=1", "--ntasks-per-socket=2", "--cores-per-socket=2"),
    ("--gres=gpu:1", "-G3", "--gpus-per-task=1"),
    ("--gres-flags=enforce-binding", "--exclusive", "--overcommit"),
    ("--mem=9G", "--mem-per-cpu=3G"),
)
RUN_TIMES = tuple(Outcome(str(seconds), runtime=seconds) for seconds in (7, 19, 45))


def cluster(**settings):
    partition = PartitionConfig("all", tuple(node.name for node in NODES), default=True)
    return Harness(nodes=NODES, partitions=(partition,), outcomes=RUN_TIMES, **settings)


def check_books(node):
    shares = list(node.shares.values())
    cores = [share.cores for share in shares]
    gpus = [index for share in shares for gres in share.gres for index in gres.indices]
    assert sum(cores) == node.used_cores
    assert sum(each.bit_count() for each in cores) * node.config.cpus_per_core == node.used_cpus
    assert node.used_cpus <= node.config.cpus
    assert node.used_memory <= node.config.memory
    assert len(set(gpus)) == len(gpus)


@pytest.mark.parametrize("unit", ["cpu", "core", "socket", "node"])
def test_nothing_is_given_out_twice_and_every_admitted_job_runs(unit):
    slurm, draw = cluster(allocation_unit=unit, min_job_age=0), random.Random(unit)
    admitted = 0
    for _ in range(150):
        options = [draw.choice(group) for group in OPTIONS if draw.random() < 0.4]
        name = draw.choice(RUN_TIMES).job_name
        admitted += slurm.run("sbatch", "-t1", "-J", name, "--wrap=x", *options).status == 0
        slurm.clock.advance(5)
        for node in slurm.cluster.inventory.nodes.values():
            check_books(node)
    slurm.clock.advance(10_000)
    assert admitted > 50
    assert slurm.output("squeue", "-h", "-t", "all", "-o", "%T").count("COMPLETED") == admitted


def test_whole_nodes_cannot_be_asked_for_by_their_gpus():
    refusal = cluster(allocation_unit="node").run("sbatch", "-G1", "--wrap=x").stderr
    assert "Requested GRES option unsupported by configured SelectType plugin" in refusal


@pytest.mark.parametrize("resumes", [False, True])
def test_a_job_that_was_suspended_leaves_its_core_to_the_job_that_took_it(resumes):
    slurm = Harness()
    slurm.submit("-J", "long", "-w", "node1")
    slurm.output("scontrol", "suspend", "1")
    slurm.submit("-J", "long", "-w", "node1")
    if resumes:
        slurm.output("scontrol", "resume", "1")
    slurm.output("scancel", "1")
    slurm.submit("-J", "long", "-w", "node1")
    assert "CPU_IDs=1 " in slurm.output("scontrol", "-d", "show", "job", "3")
    slurm.output("scancel", "2")
    check_books(slurm.cluster.inventory.nodes["node1"])
