"""Clusters from `fakeslurm start`."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.shell import (
    FAKESLURM,
    PATIENCE,
    fakeslurm,
    first_line,
    is_alive,
    needs_full_device,
    output,
    processes_of,
    run,
    until,
)


@pytest.fixture
def start(work):
    """Gives the environment that the printed lines make."""
    started = []

    def start(*options, **variables):
        lines = output(*FAKESLURM, "start", *options, env={**os.environ, **variables}).splitlines()
        exports = [shlex.split(line)[1] for line in lines if line.startswith("export ")]
        started.append({**os.environ, **dict(export.split("=", 1) for export in exports)})
        return started[-1]

    yield start
    for env in started:
        fakeslurm("stop", env=env)


def server_of(env):
    return int(re.search(r"process (\d+)", output("fakeslurm", "status", env=env))[1])


def test_stop_leaves_nothing(start):
    env = start()
    server = server_of(env)
    assert output("sbatch", "--parsable", "--wrap", "echo $$; exec sleep 600", env=env) == "1\n"
    job = first_line("slurm-1.out")
    assert fakeslurm("stop", env=env).returncode == 0
    assert not is_alive(job)
    assert not is_alive(server)
    assert not Path(env["FAKESLURM_CLUSTER"]).exists()
    assert not processes_of(env["FAKESLURM_CLUSTER"])
    assert fakeslurm("stop", env=env).returncode == 0
    assert "has stopped" in fakeslurm("status", env=env).stderr
    assert Path(env["SLURM_CONF"]).read_text().startswith("# Invalid on purpose")


def test_a_cluster_ends_when_its_folder_is_deleted(start):
    env = start()
    output("sbatch", "--wrap", "echo $$; exec sleep 600", env=env)
    job, server = first_line("slurm-1.out"), server_of(env)
    shutil.rmtree(env["FAKESLURM_CLUSTER"])
    until(lambda: not is_alive(job) and not is_alive(server))


@needs_full_device
def test_a_cluster_whose_name_cannot_be_printed_does_not_stay():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        result = run(
            "sh", "-c", '"$@" start >/dev/full', "sh", *FAKESLURM, env={**os.environ, "TMPDIR": folder}
        )
        assert (result.returncode, result.stderr) == (2, "Error: [Errno 28] No space left on device\n")
        assert os.listdir(folder) == processes_of(f"{folder}/") == []


def test_two_clusters_are_apart(start):
    old, new = start("--slurm-version", "22.05"), start()
    output("sbatch", "--hold", "--wrap", "true", env=old)
    assert output("squeue", "-ho", "%i", env=old) == "1\n"
    assert output("squeue", "-ho", "%i", env=new) == ""
    assert output("sinfo", "--version", env=old) == "slurm 22.05.8\n"


def test_the_lines_survive_an_odd_path_and_drop_a_real_jobs_variables(work):
    path = f"{os.environ['PATH']}:/it's $(touch owned)"
    script = f'eval "$({shlex.join(FAKESLURM)} start)"; '
    script += 'echo "${PATH#"$FAKESLURM_PATH":}|$SLURM_JOB_ID"; fakeslurm stop'
    assert output("sh", "-c", script, env={**os.environ, "PATH": path, "SLURM_JOB_ID": "5"}) == f"{path}|\n"
    assert not (work / "owned").exists()


def test_a_dead_cluster_is_named_and_its_jobs_die_with_it(start):
    env = start()
    folder = env["FAKESLURM_CLUSTER"]
    output("sbatch", "--wrap", "echo $$; exec sleep 600", env=env)
    job, server = first_line("slurm-1.out"), server_of(env)
    os.kill(server, signal.SIGKILL)
    until(lambda: not is_alive(job) and not is_alive(server))
    result = run("squeue", env=env)
    assert result.returncode == 69
    assert f"{folder} has died" in result.stderr
    assert fakeslurm("stop", env=env).returncode == 0
    assert not Path(folder).exists()


def test_a_suspended_server_fails_calls_and_can_be_stopped_but_its_jobs_wait_for_it(start, work):
    env = start()
    script = "echo $$; until [ -e go ]; do sleep 0.02; done; squeue -ho %j >seen; exec sleep 600"
    output("sbatch", "--wrap", script, env=env)
    job, server = first_line("slurm-1.out"), server_of(env)
    pipes = {"env": env, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    callers = [subprocess.Popen(["sbatch", "--wait", "--hold", "-J", "held", "--wrap", "true"], **pipes)]
    until(lambda: "held" in output("squeue", env=env))
    os.kill(server, signal.SIGSTOP)
    try:
        (work / "go").touch()
        until((work / "seen").exists)
        for argv in ["squeue"], ["fakeslurm", "status"], ["sbatch", "--wrap", "true"]:
            callers.append(subprocess.Popen(argv, **pipes))
        for caller in callers:
            assert f"is stopped; `kill -CONT {server}` resumes it" in caller.communicate(timeout=PATIENCE)[1]
    finally:
        os.kill(server, signal.SIGCONT)
    assert [caller.returncode for caller in callers] == [69, 69, 1, 69]
    first_line("seen")
    assert sorted((work / "seen").read_text().split()) == ["held", "wrap"]
    assert output("squeue", "-hSi", "-o%i", env=env) == "1\n2\n"  # the call that gave up has no effect

    os.kill(server, signal.SIGSTOP)
    assert fakeslurm("stop", env=env).returncode == 0
    assert not is_alive(server)
    assert not is_alive(job)
    assert not Path(env["FAKESLURM_CLUSTER"]).exists()


def test_stop_removes_no_other_folder(work):
    (work / "thesis.tex").touch()
    result = fakeslurm("stop", env={**os.environ, "FAKESLURM_CLUSTER": str(work)})
    assert result.returncode == 1
    assert "not the folder of a cluster" in result.stderr
    assert (work / "thesis.tex").exists()


def test_stop_does_not_take_a_cluster_from_under_a_test(fake_slurm):
    assert "ends with it" in fakeslurm("stop").stderr
    assert output("squeue", "-h") == ""
