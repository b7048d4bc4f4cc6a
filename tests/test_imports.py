"""Allow-lists of imports, which guard start-up time without a stopwatch."""

import re
import sys
from importlib.util import find_spec

import pytest

from fakeslurm import Cluster
from tests.shell import run

RUN_TIME = {"click", "fakeslurm", "msgspec"}


def imported_by(*arguments):
    report = run(sys.executable, "-X", "importtime", *arguments)
    assert report.returncode == 0, report.stderr
    return set(re.findall(r"^import time: +\d+ \| +\d+ \| +(\S+)$", report.stderr, re.MULTILINE))


def packages_imported_by(*arguments):
    """Those that are installed apart from Python, leaving out failed attempts to import."""
    names = {name.partition(".")[0] for name in imported_by(*arguments) - imported_by("-c", "")}
    return {name for name in names - sys.stdlib_module_names if not name.startswith("_") and find_spec(name)}


def test_the_python_launcher_imports_only_what_is_built_in(monkeypatch):
    monkeypatch.setenv("FAKESLURM_NATIVE", "0")
    with Cluster() as cluster:
        extra = imported_by("-IS", cluster.bin / "squeue") - imported_by("-IS", "-c", "")
    assert extra <= {"python_launcher", "_socket"}
    assert "python_launcher" in extra


@pytest.mark.parametrize(
    ("arguments", "allowed"),
    [
        (["-c", "import fakeslurm.client"], {"fakeslurm"}),
        (["-m", "fakeslurm", "run", "--", "squeue"], RUN_TIME | {"typing_extensions"}),
        (["-m", "fakeslurm", "heal", "--help"], {"click", "fakeslurm"}),
    ],
)
def test_only_what_is_needed_is_loaded(arguments, allowed):
    assert {"fakeslurm"} <= packages_imported_by(*arguments) <= allowed


def test_the_plugin_adds_nothing_to_an_unrelated_pytest_run():
    extra = imported_by("-c", "import fakeslurm.pytest_plugin") - imported_by("-c", "import pytest")
    assert extra == {"fakeslurm", "fakeslurm.pytest_plugin"}
