"""Over HTTP, beside the slurmrestd of a real 24.11."""

import contextlib

import pytest

from tests.benchmarks.test_live import both_sides, call, fake_cluster
from tests.rest.client import Client, real_slurmrestd

pytestmark = pytest.mark.usefixtures("work")


@contextlib.contextmanager
def fake_slurmrestd():
    with fake_cluster("--rest") as (_, env):
        yield Client(
            env["SLURMRESTD_URL"], call("scontrol", "token", env=env).decode().strip().partition("=")[2]
        )


@both_sides
def test_one_job(benchmark, row, side):
    with fake_slurmrestd() if side == "ours" else real_slurmrestd("24.11") as rest:
        rest.submit()
        answer = benchmark.pedantic(rest, ("GET", "job/1"), rounds=300, warmup_rounds=5)
    assert answer.body["jobs"][0]["job_id"] == 1
    row("a REST request for one job", 1, side)
