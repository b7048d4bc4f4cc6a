"""A profile rebuilds PATH, and the cluster's commands are found all the same."""

import os
from pathlib import Path

import pytest

import fakeslurm
from tests.shell import output, run

VERSION = "slurm 24.11.5\n"


@pytest.fixture
def cluster(decoys, work, monkeypatch):
    """Its user has a BASH_ENV of their own, which Bash must expand, and which changes PATH too."""
    (work / "my env").write_text(f"mine() {{ echo mine; }}\nPATH={decoys.parent}:$PATH\n")
    monkeypatch.setenv("MY_FOLDER", str(work))
    monkeypatch.setenv("BASH_ENV", "$MY_FOLDER/my env")
    with fakeslurm.Cluster() as cluster:
        yield cluster
    assert not decoys.exists()


def job_output(cluster, script, *options):
    assert cluster.command("sbatch", "--wait", "-o", "out", *options, stdin=script).returncode == 0
    return Path("out").read_text()


@pytest.mark.parametrize("options", ["-c", "-lc", "-leuc"])
def test_a_clients_bash_finds_the_cluster_and_reads_the_users_file(cluster, options):
    result = run("bash", options, "mine; sbatch -V; sh -c 'sbatch -V'", env=cluster.env)
    assert (result.stdout, result.stderr) == (f"mine\n{VERSION}{VERSION}", "")


@pytest.mark.parametrize("options", ["-l", "-li"])
def test_so_does_a_login_shell_that_reads_its_commands(cluster, options):
    assert output("bash", options, input="sbatch -V\n", env=cluster.env, start_new_session=True) == VERSION


@pytest.mark.parametrize("export", ["ALL", "NONE", "HOME"])
@pytest.mark.parametrize(
    "shell", ["/bin/bash -l", "/bin/bash --login", "/bin/sh -el", "/usr/bin/env -S sh -l"]
)
def test_a_job_script_in_a_login_shell_finds_the_cluster(cluster, shell, export):
    script = f'#!{shell}\necho "$FROM_PROFILE ${{0##*/}} $# $1"; sbatch -V\n'
    shown = job_output(cluster, script, "--export", export, "/dev/stdin", "a b")
    assert shown == f"yes slurm_script 1 a b\n{VERSION}"


@pytest.mark.parametrize("export", ["ALL", "BASH_ENV,MY_FOLDER", "BASH_ENV=my env"])
def test_a_job_keeps_the_users_file(cluster, export):
    script = "#!/bin/bash -l\nmine; sbatch -V\n"
    assert job_output(cluster, script, "--export", export) == f"mine\n{VERSION}"


def test_a_cluster_inside_another_keeps_the_users_file(cluster):
    command = "fakeslurm", "run", "--slurm-version", "22.05", "bash", "-lc", "mine; sbatch -V"
    assert output(*command, env=cluster.env) == "mine\nslurm 22.05.8\n"


def test_a_wrapper_in_front_stays_there_and_a_trace_shows_nothing_of_ours(work, fake_slurm):
    (work / "sbatch").write_text("#!/bin/sh\necho wrapped\n")
    (work / "sbatch").chmod(0o755)
    result = run("bash", "-xc", "sbatch", env={**os.environ, "PATH": f"{work}:{os.environ['PATH']}"})
    assert (result.stdout, result.stderr) == ("wrapped\n", "+ sbatch\n")
