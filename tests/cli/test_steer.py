import re

import pytest

from tests.shell import fakeslurm, first_line, output, run, until

pytestmark = pytest.mark.usefixtures("work")


def test_end_expires_a_real_script_as_a_time_limit_does(fake_slurm, work):
    output("sbatch", "--wrap", "echo up; exec sleep 600")
    first_line("slurm-1.out")
    output("fakeslurm", "end", "1", "--as", "TIMEOUT")
    until(lambda: not output("squeue", "-h"))
    assert output("sacct", "-nP", "-o", "state,exitcode").split() == ["TIMEOUT|0:0", "CANCELLED|0:15"]
    kill_line = r"slurmstepd: error: \*\*\* JOB 1 ON node1 CANCELLED AT \S+ DUE TO TIME LIMIT \*\*\*"
    assert re.fullmatch(f"up\n{kill_line}\n", (work / "slurm-1.out").read_text())


@pytest.mark.fake_slurm(clock="manual")
def test_advance_purges_a_finished_job_from_squeue_and_not_from_sacct():
    output("sbatch", "--wait", "--wrap", "true")
    assert output("squeue", "-h", "-t", "all", "-j", "1", "-o", "%T") == "COMPLETED\n"
    output("fakeslurm", "advance", "10m")
    assert run("squeue", "-j", "1").stderr == "slurm_load_jobs error: Invalid job id specified\n"
    assert output("sacct", "-nXP", "-j", "1", "-o", "state") == "COMPLETED\n"


@pytest.mark.fake_slurm(clock="manual")
def test_status_shows_the_clock_the_jobs_and_each_faults_counts():
    output("sbatch", "--hold", "-J", "my job", "--wrap", "true")
    assert output("fakeslurm", "inject", "accounting-outage:skip=1") == "1\n"
    assert [run("sacct").returncode for _ in range(3)] == [0, 1, 1]
    status = output("fakeslurm", "status")
    assert re.search(r"^Clock: .* manual", status, re.MULTILINE)
    assert re.search(r"^ +1 +PENDING +my job$", status, re.MULTILINE)
    assert re.search(r"^ +1 +3 +2 +accounting-outage:skip=1$", status, re.MULTILINE)
    output("fakeslurm", "heal", "1")
    assert run("sacct").returncode == 0
    assert "accounting-outage" not in output("fakeslurm", "status")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("inject squeue-gapp", "squeue-gap"),
        ("inject squeue-gap:time=1", "times"),
        ("inject squeue-gap:probability=7", "probability"),
        ("heal 9", "9"),
        ("end 4 --as TIMEOUT", "no job 4"),
        ("end 1 --as TIMEOUT", "PENDING"),
        ("end 1 --as RUNNING", "choose from"),
        ("advance 1m", "manual clock"),
        ("advance soon", "soon"),
    ],
)
def test_a_bad_order_says_why_and_changes_nothing(fake_slurm, words, complaint):
    fake_slurm.command("sbatch", "--hold", "--wrap", "true")
    result = fakeslurm(*words.split())
    assert result.returncode == 2
    assert complaint in result.stderr
    assert fake_slurm.command("squeue", "-ho", "%i %T").stdout == "1 PENDING\n"


def test_steering_needs_a_cluster():
    result = fakeslurm("advance", "1m", env={"FAKESLURM_CLUSTER": "/no/such/cluster"})
    assert result.returncode == 1
    assert "/no/such/cluster" in result.stderr
