"""No call or event looks at every job, and an idle cluster does nothing. Work is counted, not timed."""

import sys

import pytest

from fakeslurm.client import rows
from fakeslurm.client.evidence import TrackedJob
from fakeslurm.live.server.loop import Server
from fakeslurm.model.control import admission
from fakeslurm.scenario import load_scenario
from fakeslurm.vocabulary.job_request import JobRequest
from tests.client.simulated import Simulated
from tests.harness import Harness
from tests.shell import until

FEW, MANY = 20, 1000


def lines_run(action):
    count = 0

    def trace(_frame, _event, _argument):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(previous)
    return count


def crowded(each):
    """That many finished jobs, held ones, ones that wait for CPUs, and ones that depend on another."""
    harness = Harness(min_job_age=0)
    for details in [
        {"name": "done"},
        {"name": "long", "hold": True},
        {"name": "long", "partitions": ("debug",)},
        {"name": "long", "dependency": f"afterok:{each + 1}"},
    ]:
        for _ in range(each):
            admission.submit(harness.cluster, JobRequest(uid=0, gid=0, script="#!/bin/sh\n", **details))
        harness.clock.advance(0)
    return harness


@pytest.fixture(scope="module")
def clusters():
    return crowded(FEW), crowded(MANY)


@pytest.mark.parametrize(
    "command",
    [
        "squeue -t all -j 3",
        "squeue -t all -j 3,4",
        "sacct -j 3",
        "sacct --name mine",
        "scontrol show job 3",
        "scancel 3",
        "sinfo",
        "sbatch --hold --wrap true",
        "sbatch --nice=-9999 --wrap true",
    ],
)
def test_a_call_costs_the_same_however_many_jobs_there_are(clusters, command):
    for harness in clusters:
        harness.output(*command.split())  # fills the caches
    few, many = (lines_run(lambda h=harness: h.output(*command.split())) for harness in clusters)
    assert many < few * 1.2


def test_a_jobs_life_costs_the_same_however_long_the_queue():
    def cost_per_job(count):
        harness = Harness()
        request = JobRequest(name="minute", uid=0, gid=0, script="#!/bin/sh\n")

        def live_through():
            for _ in range(count):
                admission.submit(harness.cluster, request)
            harness.advance(count * 60)

        cost = lines_run(live_through) / count
        assert not harness.cluster.controller.jobs
        return cost

    assert cost_per_job(500) < cost_per_job(50) * 1.1


def test_planning_costs_the_same_however_long_the_queue():
    def cost(count):
        harness = Harness(queue_depth=5)
        for _ in range(count):
            admission.submit(harness.cluster, JobRequest(name="long", uid=0, gid=0, script="#!/bin/sh\n"))
        harness.advance(60)
        harness.output("squeue", "--start", "-j", "1")  # fills the caches, but makes no plan
        return lines_run(lambda: harness.output("squeue", "--start", "-j", "30"))

    assert cost(MANY) < cost(50) * 1.2


def test_a_job_id_that_squeue_is_asked_for_costs_few_lines():
    harness = Harness()

    def cost(count):
        return lines_run(lambda: harness.output("squeue", "-j", ",".join(map(str, range(1, count + 1)))))

    cost(FEW)  # fills the caches
    assert cost(MANY) - cost(FEW) < 30 * (MANY - FEW)


def test_the_client_reads_only_the_rows_that_have_changed(monkeypatch):
    simulated = Simulated()
    jobs = [simulated.submit(3600) for _ in range(30)]
    simulated.do(simulated.core.advance())
    parsed, read = [], []
    make_row, read_controller = rows.StatusRow, TrackedJob.read_controller
    monkeypatch.setattr(rows, "StatusRow", lambda *a, **k: parsed.append(a[0]) or make_row(*a, **k))
    monkeypatch.setattr(
        TrackedJob, "read_controller", lambda job, *a: read.append(job.id) or read_controller(job, *a)
    )
    simulated.command("scontrol", "suspend", jobs[2].id)
    simulated.do(simulated.core.advance())
    started = {job for job in parsed if job != jobs[2].id}  # on the CPU that the other has left
    assert len(started) <= 1
    assert sorted(read) == sorted(parsed) == sorted([jobs[2].id, *started])


def test_an_idle_server_sleeps_until_its_next_event(monkeypatch):
    server, waits = Server(load_scenario(None)), []
    select = server.selector.select
    monkeypatch.setattr(server.selector, "select", lambda timeout: waits.append(timeout) or select(timeout))
    with server:
        until(lambda: waits)
    assert min(waits) > 3600
