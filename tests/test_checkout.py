"""A checkout's bin/: it builds its own environment, and starts a cluster on first use."""

import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from fakeslurm.live.server.loop import Server
from fakeslurm.scenario import load_scenario
from tests.shell import ROOT, copy_of_checkout, is_alive, output, run, until

STAND_IN_PIP = """
import pathlib, sys
print("noise")
with open(pathlib.Path(sys.prefix, "installs"), "a") as log:
    print(sys.argv[-1], file=log)
"""


@pytest.fixture
def clone(work, monkeypatch):
    root = work / "a clone"
    copy_of_checkout(root, "bin", "fakeslurm", "scenarios")
    for name in "pyproject.toml", "hatch_build.py", "README.md":
        shutil.copy(ROOT / name, root)
    monkeypatch.setenv("PATH", f"{root}/bin:{Path(sys.base_prefix, 'bin')}:{os.environ['PATH']}")
    yield root
    if root.exists():
        run("fakeslurm", "stop")


@pytest.fixture
def installs(clone):
    """Lends the clone our packages and a pip that only takes notes, so that no network is needed."""
    venv.create(clone / ".venv", symlinks=True)
    (clone / ".venv/bin/pip3").touch()
    [packages] = clone.glob(".venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(f"{clone}\n{sysconfig.get_path('purelib')}\n")
    (packages / "pip.py").write_text(STAND_IN_PIP)
    return lambda: (clone / ".venv/installs").read_text().split()


def race_first_calls():
    command = ["sbatch", "--parsable", "--wait", "--wrap", "echo hello; exit 3"]
    racers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert sorted(racer.communicate()[0] for racer in racers) == ["1\n", "2\n", "3\n"]
    assert [racer.returncode for racer in racers] == [3] * 3
    assert Path("slurm-1.out").read_text() == "hello\n"
    assert output("sacct", "-nXP", "-j", "1", "-o", "state,exitcode") == "FAILED|3:0\n"


@pytest.mark.slow
def test_a_fresh_clone_needs_only_python(clone):
    race_first_calls()
    output("fakeslurm", "stop")
    moved = clone.rename(clone.with_name("moved"))
    assert output(moved / "bin/fakeslurm", "run", "--", "squeue", "-V", timeout=None) == "slurm 24.11.5\n"


def test_it_installs_once_and_again_when_the_dependencies_change(clone, installs):
    race_first_calls()
    project = clone / "pyproject.toml"
    project.write_text(project.read_text() + "# only a comment\n")
    assert run("squeue", "-h").stderr == ""
    assert installs() == ["."]
    project.write_text(project.read_text().replace('"click>=', '"click!=1,>='))
    assert output("sacct", "-nXP", "-j", "2", "-o", "state") == "FAILED\n"
    assert installs() == [".", "."]


def test_stop_ends_the_cluster_and_the_next_starts_from_the_scenario_variable(work, installs, monkeypatch):
    (work / "ids.toml").write_text("[cluster]\nfirst_job_id = 500\n")
    assert output("fakeslurm", "inject", "lost-reply") == "1\n"
    assert run("sbatch", "--hold", "--wrap", "true").returncode == 1
    output("fakeslurm", "stop")
    assert "no cluster is running" in run("fakeslurm", "status").stderr

    monkeypatch.setenv("FAKESLURM_SCENARIO", "missing.toml")
    refused = run("squeue")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "missing.toml" in refused.stderr
    monkeypatch.setenv("FAKESLURM_SCENARIO", "ids.toml")
    assert output("sbatch", "--parsable", "--hold", "--wrap", "true") == "500\n"


def test_a_cluster_that_died_is_not_replaced_in_silence(installs):
    output("squeue")
    folder, server = re.search(r"Cluster: +(\S+) \(process (\d+)", output("fakeslurm", "status")).groups()
    os.kill(int(server), signal.SIGKILL)
    until(lambda: not is_alive(server))
    assert f"{folder} has died" in run("squeue").stderr
    output("fakeslurm", "stop")
    assert output("squeue", "-h") == ""


def test_it_uses_the_cluster_that_the_environment_names_also_through_a_link(
    clone, installs, fake_slurm, work
):
    (work / "sbatch").symlink_to(clone / "bin/sbatch")
    output(work / "sbatch", "--hold", "--wrap", "true")
    assert [job.id for job in fake_slurm.jobs()] == ["1"]


def test_an_exported_function_reaches_the_job(installs):
    script = "greet() { echo hello; }; export -f greet; sbatch -QW <<<$'#!/bin/bash\\ngreet'"
    script += "; srun bash -c greet"
    assert output("bash", "-c", script) == Path("slurm-1.out").read_text() == "hello\n"


def test_a_start_whose_environment_cannot_be_built_leaves_the_shell_refusing(clone, installs, decoys):
    next(clone.glob(".venv/lib/*/site-packages/pip.py")).write_text("raise SystemExit(1)")
    result = run("sh", "-c", 'eval "$("$0" start)"; echo $?; sbatch', clone / "bin/fakeslurm")
    assert (result.stdout, result.returncode) == ("69\n", 69)
    assert result.stderr.endswith(
        "sbatch: fakeslurm: the cluster did not start: its .venv could not be built\n"
    )


def test_an_idle_cluster_ends_itself():
    server = Server(load_scenario(None))
    server.serve(idle_limit=0.01)
    assert not server.folder.exists()
