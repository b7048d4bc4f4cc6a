"""In process, against the same work at a smaller size."""

import tracemalloc
from random import Random

import pytest

from fakeslurm.bench import poll
from fakeslurm.model.control import admission
from fakeslurm.site.description import NodeConfig, Outcome, PartitionConfig
from fakeslurm.vocabulary.job_request import JobRequest
from tests.harness import Harness

both_sides = pytest.mark.parametrize("side", ["ours", "theirs"])
JOBS = 100_000


@pytest.fixture(scope="module")
def clusters():
    """Half of the jobs are finished and half are held."""

    def knowing(jobs):
        harness = Harness()
        for number in range(jobs):
            request = JobRequest(name=f"job{number}", uid=0, gid=0, script="", hold=bool(number % 2))
            admission.submit(harness.cluster, request)
            harness.clock.advance(0)
        return harness

    return {"ours": knowing(JOBS), "theirs": knowing(10)}


@both_sides
@pytest.mark.parametrize("command", ["squeue -j 2", "sacct -j 3", "sbatch --wrap true"])
def test_call_among_many_jobs(benchmark, row, clusters, side, command):
    """In process, as starting a launcher would hide any growth."""
    benchmark.pedantic(clusters[side].output, command.split(), rounds=200, warmup_rounds=3)
    row(f"{command} with 100,000 jobs, against 10", 2, side)


def run_model():
    """Each job has a request of its own, waits, runs, is accounted for and is purged."""
    nodes = tuple(NodeConfig(f"node{number}") for number in range(1000))
    partition = PartitionConfig("batch", tuple(node.name for node in nodes), default=True)
    outcomes = (Outcome("short", runtime=100), Outcome("long", runtime=470))
    harness = Harness(nodes=nodes, partitions=(partition,), outcomes=outcomes)
    harness.cluster.journal = None
    names = Random(1).choices(["short", "long"], k=JOBS)
    for name in names:
        admission.submit(harness.cluster, JobRequest(name=name, uid=0, gid=0, script="", stdout="/dev/null"))
    harness.advance(86400)
    assert not harness.cluster.controller.jobs
    return harness


def test_model_memory(benchmark, row):
    tracemalloc.start()
    benchmark.pedantic(run_model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    for side, size in ("ours", peak / JOBS), ("theirs", 3000):
        row("the model's peak memory for a job, against 3 KB", 1, side, size, "bytes")


@both_sides
def test_reference_client(benchmark, row, side):
    setup = (
        poll.PollSetup(45, 1, "reference", None) if side == "ours" else poll.PollSetup(45, 1, "no-sleep", 0)
    )
    load = benchmark.pedantic(poll.measure, (poll.PollConditions(0.02, 28232, 40), setup)).load
    row("45 reference clients' calls, against no sleep", 1 / 100, side, load.calls, "calls")
    if side == "ours":
        assert load.failed_calls == 0
        for name, delay in ("ours", load.p99_detection_delay), ("theirs", 30):
            row("their p99 detection delay, against 30 s", 1, name, delay, "s")
