"""Wall time, against the time that the virtual clock let pass."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.clients.tabulate import check
from tests.shell import FAKESLURM, needs_native, output

pytestmark = [needs_native, pytest.mark.usefixtures("work")]
A_DAY = 'id=$(sbatch --parsable --wrap "sleep 1d"); while squeue -h -j $id | grep -q .; do sleep 300; done'
BESIDE_A_TIMER = """import threading, time
def tick():
    while True:
        time.sleep(0.01)
threading.Thread(target=tick, daemon=True).start()
time.sleep(3600)
"""
IN_JAVA = "class Hour { public static void main(String[] a) throws Exception { Thread.sleep(3600_000); } }"


@pytest.fixture
def skipping(benchmark, row):
    def measure(title, seconds, times_faster, *argv):
        benchmark.pedantic(output, (*FAKESLURM, "run", "--clock", "virtual", "--", *argv), rounds=3)
        row(title, 1 / times_faster, "ours")
        row(title, 1 / times_faster, "theirs", seconds * 1000)

    return measure


def test_a_day(skipping):
    skipping("a day-long job, polled every 5 minutes", 86400, 40_000, "sh", "-c", A_DAY)


def test_an_hour_beside_a_timer(skipping):
    skipping("an hour beside a 10 ms timer", 3600, 200, sys.executable, "-c", BESIDE_A_TIMER)


@pytest.mark.skipif(not shutil.which("javac"), reason="needs Java")
def test_an_hour_in_java(skipping):
    Path("Hour.java").write_text(IN_JAVA)
    output("javac", "Hour.java")
    skipping("an hour in Java", 3600, 200, "java", "Hour")


@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_check(benchmark, row, side):
    """On the wall clock the runs mostly sleep, so eight go at once and their lengths are added up."""
    options = [] if side == "ours" else ["--clock", "real", "--parallel", "8"]
    results = benchmark.pedantic(check, ("submitit", [], *options))
    seconds = benchmark.stats.stats.median if side == "ours" else sum(r["load"]["duration"] for r in results)
    row("check of submitit, whole library, against the wall clock", 1 / 15, side, seconds, "s")
