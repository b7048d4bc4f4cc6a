"""Verdicts of `check` that take real processes and files: --allow, baselines, and the jobs' output."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from fakeslurm import Cluster
from tests.shell import PATIENCE, fakeslurm

pytestmark = pytest.mark.usefixtures("work")

READS_EARLY = "id=$(sbatch --parsable --wait --wrap 'echo done') && grep -q done slurm-$id.out"
FAILED = ("fail", "client-failed")


def check(script, *options):
    Path("client.sh").write_text(script)
    Path("late.toml").write_text('faults = ["late-output:delay=1h"]')
    Path("soon.toml").write_text('faults = ["late-output:delay=0.2s"]')
    Path("crash.toml").write_text('faults = ["job-crash:times=1"]')
    return verdicts(fakeslurm("check", "--json", "--keep", "logs", *options, "--", "sh", "client.sh").stdout)


def verdicts(text):
    return [(r["verdict"], *(f["kind"] for f in r["findings"])) for r in json.loads(text)["results"]]


def test_an_allowed_kind_is_a_warning_in_the_run_and_in_its_journal(invoke):
    options = ["-s", "healthy", "--allow", "missed-failure", "--allow", "leaked-job"]
    assert check("sbatch --wait --wrap false; exit 0", *options) == [("pass", "missed-failure")]
    audited = invoke("audit", "logs/healthy.jsonl")
    assert audited.exit_code == 0
    assert "warning missed-failure" in audited.stdout
    assert f"Reproduce: fakeslurm check {' '.join(options)} -- sh client.sh\n" in audited.stdout


def test_audit_allows_what_the_run_did_not(invoke):
    assert check("sbatch --wait --wrap false; exit 0", "-s", "healthy") == [("fail", "missed-failure")]
    assert invoke("audit", "--allow", "leaked-job", "logs/healthy.jsonl").exit_code == 1
    audited = invoke("audit", "--allow", "Missed_Failure", "logs/healthy.jsonl")
    assert audited.exit_code == 0
    assert "Reproduce: fakeslurm check -s healthy --allow missed-failure -- sh client.sh" in audited.stdout


@pytest.mark.parametrize("command", ["check", "audit", "run"])
def test_an_unknown_kind_is_refused(invoke, command):
    result = invoke(command, "--allow", "missed-failures", os.devnull)
    assert result.exit_code == 2
    assert "is not a kind of finding (did you mean missed-failure?)" in result.stderr


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("for i in 1 2; do sbatch --wrap true; done", ("pass",)),
        (
            "sbatch --wrap true || { sbatch --wrap true; exit 1; }; sbatch --wrap true",
            ("fail", "duplicate-submit", "client-failed"),
        ),
        ("for i in 1 2; do until sbatch --wrap true; do :; done; done", ("fail", "duplicate-submit")),
        ("for i in 1 2; do N=$i sbatch --wrap true; done", ("pass",)),
        ("for i in 1 2; do N=$i sbatch --wrap true && break; done", ("fail", "duplicate-submit")),
    ],
)
def test_a_run_without_faults_tells_a_retry_from_its_lookalike(invoke, script, verdict):
    assert check(script, "-s", "lost-reply") == [verdict]
    audited = invoke("audit", "--json", "logs/lost-reply.jsonl")
    assert (verdicts(audited.stdout), audited.stderr) == ([verdict], "")


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("for i in 1 2; do sbatch -W --wrap 'sleep 0.2'; done", ("fail", "missed-failure")),
        ("sbatch -W --wrap 'sleep 0.2' || sbatch -W --wrap 'sleep 0.1'", ("pass",)),
        ("sbatch -W --wrap 'sleep 0.2' ; sbatch -W --wrap 'sleep 0.1'", ("fail", "missed-failure")),
    ],
)
def test_it_also_tells_a_changed_retry_from_the_next_step(script, verdict):
    assert check(script, "-s", "crash.toml") == [verdict]


def test_a_client_that_finds_its_work_done_the_second_time_sets_no_measure():
    script = "[ -e done ] || for i in 1 2; do N=$i sbatch --wrap true; done; touch done"
    assert check(script, "-s", "lost-reply") == [("pass",)]


def test_no_earlier_scenario_or_check_helps_a_client_that_reads_too_early():
    assert check(READS_EARLY, "-s", "healthy", "-s", "late.toml") == [("pass",), FAILED]
    assert Path("logs/healthy.jobs/slurm-1.out").read_text() == "done\n"
    assert not list(Path().glob("*slurm-1*"))
    assert check(READS_EARLY, "-s", "late.toml") == [FAILED]


def test_a_client_that_waits_for_its_output_passes():
    script = "sbatch --wait --wrap 'echo done' && until grep -qs done slurm-1.out; do sleep 0.02; done"
    assert check(script, "-s", "healthy", "-s", "soon.toml") == [("pass",), ("pass",)]


@pytest.mark.parametrize(
    ("options", "name"),
    [("", "slurm-1.out"), ("--array=3", "slurm-1_3.out"), ("-o log --open-mode=append", "log")],
)
def test_the_users_own_file_neither_helps_nor_is_lost(options, name):
    for path in name, "slurm-9.out":
        Path(path).write_text("done long ago")
    script = (
        f"touch mine.out; sbatch --wait {options} --wrap 'echo done; touch result' && grep -q done {name}"
    )
    assert check(script, "-s", "late.toml", "-s", "healthy") == [FAILED, ("pass",)]
    assert Path(name).read_text() == Path("slurm-9.out").read_text() == "done long ago"
    assert Path("mine.out").exists() and Path("result").exists()
    assert not list(Path().glob("*before*"))


def test_an_earlier_file_is_gone_while_the_job_waits_and_what_the_client_put_there_stays():
    Path("slurm-1.out").write_text("old")
    script = """
        sbatch --hold --wrap true && [ ! -e slurm-1.out ] && scancel 1 || exit
        sbatch --wait --wrap true && echo new >new && mv new slurm-2.out
    """
    assert check(script, "-s", "healthy") == [("pass",)]
    assert (Path("slurm-1.out").read_text(), Path("slurm-2.out").read_text()) == ("old", "new\n")


def test_in_parallel_no_run_is_judged_on_anothers_output():
    # Only 24.11's job says "done". The first time, both have written before either reads.
    script = """
        sbatch --wait --open-mode=append --wrap 'sinfo -V | grep -q 24.11 && echo done; true'
        echo >>arrived; until [ $(wc -l <arrived) -ge 2 ]; do sleep 0.02; done
        grep -q done slurm-1.out
    """
    options = ["--clock", "real", "--parallel", "3", "--timeout", PATIENCE // 2]
    scenarios = ["-s", "slurm-24.11", "-s", "slurm-22.05", "-s", "late.toml"]
    assert check(script, *options, *scenarios) == [("pass",), FAILED, FAILED]
    assert not list(Path().glob("*slurm-1*"))


def test_outside_check_a_late_file_hides_what_an_earlier_job_wrote():
    Path("slurm-1.out").write_text("done")
    assert fakeslurm("run", "-s", "late-output", "--", "sh", "-c", READS_EARLY).returncode == 1


def test_the_journal_of_a_killed_run_does_not_pass(invoke):
    assert check("sbatch --wait --wrap true", "-s", "healthy") == [("pass",)]
    lines = Path("logs/healthy.jsonl").read_text().splitlines(keepends=True)
    for kept in lines[:1], lines[:-2], [line for line in lines if '"exited"' not in line]:
        Path("cut").write_text("".join(kept))
        (result,) = json.loads(invoke("audit", "--json", "cut").stdout)["results"]
        assert result["verdict"] == "inconclusive"
        assert "the run was killed" in result["reason"]


def found(cluster, **how):
    return [(finding.kind, *finding.jobs) for finding in cluster.findings(**how)]


def test_a_cluster_finds_a_clients_leak_at_once_and_the_tests_own_after_the_block():
    with Cluster() as cluster:
        subprocess.run(["sbatch", "--hold", "--wrap", "true"], env=cluster.env, check=True)
        cluster.command("sbatch", "--hold", "--wrap", "true")
        assert found(cluster) == [("leaked-job", "1")]
    assert found(cluster) == [("leaked-job", "1", "2")]
    assert found(cluster, allow=["leaked-job"]) == []


def test_a_cluster_finds_no_leak_in_a_job_that_was_cancelled_or_is_just_ending():
    with Cluster() as cluster:
        assert found(cluster) == []
        script = "sbatch --wrap 'sleep 600'; scancel 1; sbatch --wrap 'sleep 0.1'"
        subprocess.run(["sh", "-c", script], env=cluster.env, check=True)
        assert found(cluster) == []
    assert found(cluster) == []
