"""Each way of waiting takes its true length on every clock of the program's, and no wall time.

The programs in payload/ wait for hours, so a way that the virtual clock missed would outlast the test.
"""

import shutil
import sys
from pathlib import Path

import pytest

from tests.shell import PATIENCE, fakeslurm, needs_native, output

PAYLOAD = Path(__file__).with_name("payload")
SLACK = 60  # for starting processes on a busy machine

pytestmark = [needs_native, pytest.mark.usefixtures("work")]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def assert_each_takes(seconds, *argv, **how):
    result = fakeslurm("run", "--clock", "virtual", "--", *argv, **how)
    *lines, last = result.stdout.splitlines() or [""]
    assert (result.returncode, last) == (0, "done"), result.stdout + result.stderr
    lengths = {name: [*map(float, readings)] for name, *readings in map(str.split, lines)}
    assert len(lengths) >= 3
    assert not [name for name in lengths if "WRONG" in name]
    assert not {
        name: each
        for name, each in lengths.items()
        if not seconds - 1 <= min(each) <= max(each) < seconds + SLACK
    }


@pytest.mark.parametrize(
    "argv",
    [
        pytest.param(["bash", "waits.sh"], id="shell"),
        pytest.param([sys.executable, "waits.py"], id="python"),
        pytest.param(["perl", "waits.pl"], id="perl", marks=needs("perl")),
        pytest.param(["Rscript", "waits.R"], id="r", marks=[needs("Rscript"), pytest.mark.slow]),
        pytest.param(["node", "waits.js"], id="node", marks=needs("node")),
    ],
)
def test_interpreted(argv):
    assert_each_takes(3600, argv[0], PAYLOAD / argv[1])


@needs("cc")
def test_c():
    output("cc", "-O2", "-D_FORTIFY_SOURCE=2", "-o", "waits", PAYLOAD / "waits.c", "-pthread", "-lrt")
    assert_each_takes(3600, "./waits")


@needs("rustc")
def test_rust():
    output("rustc", "--edition", "2021", PAYLOAD / "waits.rs")
    assert_each_takes(3600, "./waits")


@pytest.mark.slow
@needs("javac")
def test_java():
    output("javac", "-d", ".", PAYLOAD / "Waits.java")
    assert_each_takes(600, "java", "Waits", timeout=5 * PATIENCE)  # its many timers crawl on a busy machine
