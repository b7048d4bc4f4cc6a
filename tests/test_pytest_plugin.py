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


SUBMIT = """
import unittest

def submit():
    return subprocess.check_output(["sbatch", "--parsable", "--hold", "--wrap", "true"], text=True).strip()
"""


def passes(decoys, count):
    report = run(*PYTEST).stdout
    assert f"\n{count} passed in" in report, report
    assert not decoys.exists()


def test_a_tests_other_fixtures_and_methods_run_on_its_cluster(project, decoys):
    project(f"""{SUBMIT}
@pytest.fixture(autouse=True)
def automatic():
    assert submit() == "1"
    yield
    assert submit() == "4"

@pytest.fixture
def job():
    yield submit()
    assert submit() == "3"

@pytest.mark.fake_slurm
def test_marked(job):
    assert job == "2"

def test_named_last(job, fake_slurm):
    assert len(fake_slurm.jobs()) == 2

def test_named_first(fake_slurm, monkeypatch, job):
    monkeypatch.undo()

@pytest.mark.fake_slurm
class TestMethods:
    def setup_method(self):
        self.job = submit()
    def teardown_method(self):
        submit()
    def test_it(self):
        assert self.job in "12"

@pytest.mark.fake_slurm
class Case(unittest.TestCase):
    def setUp(self):
        assert submit() == "2"
        self.addCleanup(submit)
    def test_it(self):
        pass
""")
    passes(decoys, 5)


def test_wider_fixtures_of_a_marked_test_have_a_cluster_that_lasts_as_long(project, decoys):
    project(f"""{SUBMIT}
BEFORE = dict(os.environ)

def held():
    yield (job := submit())
    assert job in subprocess.check_output(["squeue", "-ho", "%i"], text=True).split()

of_session, of_module = (pytest.fixture(held, scope=s, name=f"of_{{s}}") for s in ("session", "module"))

@pytest.fixture(scope="class")
def asked_for_late():
    yield
    submit()

@pytest.fixture(scope="class")
def more_path():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", "/more", prepend=":")
        yield

@pytest.mark.fake_slurm(slurm_version="22.05")
class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        assert subprocess.check_output(["sbatch", "-V"]) == b"slurm 22.05.8\\n"
    @classmethod
    def tearDownClass(cls):
        submit()
    def test_it(self):
        pass

class TestMixed:
    def test_marked(self, of_session, of_module, more_path, fake_slurm, request):
        request.getfixturevalue("asked_for_late")
        assert submit() == "1"
    def test_unmarked(self):
        assert os.environ["PATH"] == "/more:" + BEFORE["PATH"]

def test_nothing_is_left_in_the_environment():
    assert {{**os.environ, "PYTEST_CURRENT_TEST": ""}} == {{**BEFORE, "PYTEST_CURRENT_TEST": ""}}
""")
    passes(decoys, 4)


def test_earlier_fixtures_can_still_prepare_the_cluster(project, decoys):
    project(f"""{SUBMIT}
@pytest.fixture
def prepared(monkeypatch):
    assert b"did not start" in subprocess.run(["sbatch"], capture_output=True).stderr
    with open("mine.toml", "w") as file:
        file.write("[cluster]\\nfirst_job_id = 50\\n")
    monkeypatch.setenv("PATH", os.environ["HOME"], prepend=":")
    monkeypatch.setenv("MINE", "1")

@pytest.mark.fake_slurm("mine.toml")
def test_it(prepared, fake_slurm):
    assert (submit(), fake_slurm.env["MINE"]) == ("50", "1")

def test_afterwards():
    assert not [name for name in os.environ if name.startswith("FAKESLURM")]
""")
    passes(decoys, 2)


def test_a_projects_own_fixture_of_that_name_gets_no_cluster(project, decoys):
    project("""
@pytest.fixture
def fake_slurm():
    return os.environ.get("FAKESLURM_CLUSTER")

def test_it(fake_slurm):
    assert fake_slurm is None
""")
    passes(decoys, 1)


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
