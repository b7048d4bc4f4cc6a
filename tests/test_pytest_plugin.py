"""The fixture and marker, as a project outside the checkout meets them."""

import signal
import subprocess
import sys

import pytest

from tests.shell import first_line, is_alive, run, until

PYTEST = (sys.executable, "-m", "pytest", "-q", "--strict-markers", "-p", "no:hypothesispytest")


@pytest.fixture
def project(work):
    def write(source):
        (work / "pytest.ini").touch()
        (work / "test_it.py").write_text(f"import os, subprocess, time, pytest\n{source}")

    return write


def test_each_test_has_its_own_cluster_under_xdist(project):
    project("""
@pytest.mark.fake_slurm("accounting-lag", slurm_version="22.05")
@pytest.mark.parametrize("n", range(8))
def test_first_job(fake_slurm, n):
    assert subprocess.check_output(["sbatch", "--parsable", "--wrap", "true"]) == b"1\\n"
    assert subprocess.check_output(["sbatch", "-V"]) == b"slurm 22.05.8\\n"
""")
    assert "8 passed" in run(*PYTEST, "-n", "2").stdout


def test_the_environment_is_restored_and_a_failure_shows_what_slurm_did(project):
    project("""
os.environ["SLURM_JOB_ID"] = "77"
BEFORE = {name: os.environ.get(name) for name in ("PATH", "SLURM_CONF", "SLURM_JOB_ID", "FAKESLURM_CLUSTER")}

@pytest.mark.fake_slurm(faults=["accounting-outage"])
def test_marked_but_without_the_fixture(monkeypatch):
    monkeypatch.setenv("PATH", os.environ["PATH"] + ":/more")
    assert "SLURM_JOB_ID" not in os.environ
    subprocess.run(["sacct", "-j", "12"], check=True)

def test_afterwards():
    assert {name: os.environ.get(name) for name in BEFORE} == BEFORE

@pytest.mark.fake_slurm("helthy")
def test_with_a_typo(fake_slurm):
    pass
""")
    report = run(*PYTEST).stdout
    assert "1 failed, 1 passed, 1 error" in report
    assert "exit 1    sacct -j 12\nFaults that fired:\n  accounting-outage (id 1): 1\n" in report
    assert "@pytest.mark.fake_slurm: " in report
    assert "healthy" in report


def test_jobs_die_with_a_killed_pytest(project):
    project("""
def test_hangs(fake_slurm):
    fake_slurm.command("sbatch", "--wait", "--wrap", "echo $$; exec sleep 600")
""")
    with subprocess.Popen(PYTEST, stdout=subprocess.DEVNULL) as process:
        job = first_line("slurm-1.out")
        assert is_alive(job)
        process.send_signal(signal.SIGKILL)
    until(lambda: not is_alive(job))
