"""Through PATH, beside real Slurm."""

import contextlib
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.benchmarks.released import python_of
from tests.shell import FAKESLURM, output

pytestmark = pytest.mark.usefixtures("work")
both_sides = pytest.mark.parametrize("side", ["ours", "theirs"])


def call(*argv, env=None):
    return subprocess.run(argv, env=env, check=True, stdout=subprocess.PIPE).stdout


@contextlib.contextmanager
def fake_cluster(*options):
    """Gives its server's process, and its environment."""
    exports = (shlex.split(line)[1] for line in output(*FAKESLURM, "start", *options).splitlines())
    env = {**os.environ, **dict(export.split("=", 1) for export in exports)}
    try:
        yield int(re.search(r"process (\d+)", output(*FAKESLURM, "status", env=env))[1]), env
    finally:
        output(*FAKESLURM, "stop", env=env)


@pytest.fixture
def cluster(side, request):
    """The side's processes, and its environment."""
    if side == "ours":
        with fake_cluster() as (pid, env):
            yield [psutil.Process(pid), *psutil.Process(pid).children()], env
    else:
        with request.getfixturevalue("start_real")() as (folder, env):
            yield [psutil.Process(int(file.read_text())) for file in folder.glob("run/*.pid")], env


@both_sides
def test_start(benchmark, row, side, request):
    """Ours includes stopping, and theirs does not."""
    with contextlib.ExitStack() as running:
        if side == "ours":
            benchmark.pedantic(
                call, (Path(sys.executable).with_name("fakeslurm"), "run", "squeue"), rounds=20
            )
        else:
            start = request.getfixturevalue("start_real")
            benchmark.pedantic(
                lambda: call("squeue", env=running.enter_context(start())[1]), setup=running.close, rounds=3
            )
    row("start a cluster and run squeue", 1 / 20, side)


FURTHER_CLUSTERS = """
import statistics, time, fakeslurm
def one():
    start = time.perf_counter()
    with fakeslurm.Cluster():
        pass
    return time.perf_counter() - start
one()
print(statistics.median(one() for _ in range(50)))
"""


@both_sides
def test_a_further_cluster(benchmark, row, side, tmp_path_factory):
    seconds = benchmark.pedantic(call, (*python_of(side, tmp_path_factory), "-c", FURTHER_CLUSTERS))
    row("a further Cluster(), started and stopped, against 0.1.0", 1 / 3, side, float(seconds) * 1000)


@both_sides
def test_job(benchmark, row, side, cluster):
    env = cluster[1]

    def run_job():
        job = call("sbatch", "--parsable", "--wrap", "true", env=env).strip()
        while call("sacct", "-nXP", "-o", "state", "-j", job, env=env) != b"COMPLETED\n":
            pass

    benchmark.pedantic(run_job, rounds=40 if side == "ours" else 10, warmup_rounds=1)
    row("sbatch of true until sacct says COMPLETED", 1 / 250, side)


@both_sides
@pytest.mark.parametrize(("command", "at_most"), [("squeue", 1 / 2.5), ("scontrol show job", 1)])
def test_listing(benchmark, row, side, cluster, command, at_most):
    env = cluster[1]
    call("sh", "-c", "seq 5000 | xargs -P2 -I@ sbatch --hold --job-name job@ --wrap true", env=env)
    listing = benchmark.pedantic(call, command.split(), {"env": env}, rounds=40, warmup_rounds=3)
    assert listing.count(b"JobHeld") == 5000
    row(f"{command} over 5,000 held jobs", at_most, side)


@both_sides
def test_idle_memory(row, side, cluster, benchmark):
    processes, env = cluster
    benchmark.pedantic(call, ("sh", "-c", "sbatch -W --wrap true; squeue; sacct; sinfo"), {"env": env})
    row(
        "resident memory when idle, after one job",
        1 / 3,
        side,
        sum(p.memory_info().rss for p in processes) / 1e6,
        "MB",
    )


@both_sides
def test_small_call(benchmark, row, side, cluster):
    env = cluster[1]
    call("sbatch", "--hold", "--wrap", "true", env=env)
    benchmark.pedantic(call, ("squeue", "-j", "1"), {"env": env}, rounds=300, warmup_rounds=5)
    row("squeue -j through PATH", 1 / 3, side)
