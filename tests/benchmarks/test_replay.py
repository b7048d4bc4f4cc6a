"""Large replays, against release 0.1.0 or against the same work at a smaller size."""

import json
from pathlib import Path

import pytest

from fakeslurm.replay.simulation import replay
from fakeslurm.scenario import from_definition
from tests.benchmarks.released import python_of
from tests.benchmarks.test_live import both_sides, call

pytestmark = pytest.mark.usefixtures("work")

SCENARIO = """
[cluster]
nodes = [{{ names = "node[1-{nodes}]" }}]

[[workload]]
count = {jobs}
runtime = "{runtime}"
"""


@pytest.fixture
def time_replay(benchmark, side, tmp_path_factory):
    def measure(*options, jobs, nodes, runtime):
        Path("large.toml").write_text(SCENARIO.format(jobs=jobs, nodes=nodes, runtime=runtime))
        argv = (*python_of(side, tmp_path_factory), "-m", "fakeslurm", "replay", "large.toml", "--json")
        (result,) = json.loads(benchmark.pedantic(call, (*argv, *options)))["results"]
        assert (result["verdict"], result["load"]["jobs"]) == ("pass", jobs)

    return measure


@both_sides
def test_many_jobs(time_replay, row, side):
    time_replay(jobs=50_000, nodes=1000, runtime="5m")
    row("replay of 50,000 jobs on 1,000 nodes, against 0.1.0", 1 / 3, side)


@both_sides
def test_long_jobs(time_replay, row, side):
    time_replay("--report", "report.html", jobs=2000, nodes=500, runtime="10h")
    row("replay and report of 2,000 ten-hour jobs, against 0.1.0", 1 / 5, side)


@pytest.mark.parametrize(("jobs", "rounds"), [(200, 5), (2000, 3), (20_000, 1)])
def test_long_queue(benchmark, row, jobs, rounds):
    scenario = from_definition({"workload": [{"count": jobs, "runtime": "1m"}]}, "queue")
    result = benchmark.pedantic(replay, (scenario,), rounds=rounds)
    assert (result.verdict, result.load.jobs) == ("pass", jobs)
    for many, few in (2000, 200), (20_000, 2000):
        if jobs in (many, few):
            title = f"replay of {many:,} queued one-minute jobs, against {few:,}"
            row(title, 12, "ours" if jobs == many else "theirs")
