"""Over HTTP, beside real slurmrestd."""

import shutil

import pytest

from tests.benchmarks.test_live import both_sides, call, fake_cluster
from tests.rest.client import Client

pytestmark = pytest.mark.usefixtures("work")


@both_sides
def test_one_job(benchmark, row, side, request):
    if side == "theirs" and not shutil.which("slurmrestd"):
        pytest.skip("needs an installed slurmrestd")
    start = fake_cluster("--rest") if side == "ours" else request.getfixturevalue("start_real")(rest=True)
    with start as (_, env):
        token = call("scontrol", "token", env=env).decode().strip().partition("=")[2]
        rest = Client(env["SLURMRESTD_URL"], token)
        rest.submit()
        answer = benchmark.pedantic(rest, ("GET", "job/1"), rounds=300, warmup_rounds=5)
    assert answer.body["jobs"][0]["job_id"] == 1
    row("a REST request for one job", 1, side)
