"""Many callers, rude callers, and our own bugs."""

import os
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import fakeslurm
from fakeslurm.live.launcher import python_launcher
from fakeslurm.live.open_files import SHORTAGE
from fakeslurm.live.server.daemon import steer
from tests.shell import FAKESLURM, PRELUDE, on_cluster, output, run, until

pytestmark = pytest.mark.usefixtures("work")


def resources():
    us = psutil.Process()
    return us.num_fds(), threading.active_count(), len(us.children(recursive=True))


@pytest.mark.parametrize(("callers", "each"), [(20, 3), pytest.param(60, 10, marks=pytest.mark.slow)])
def test_simultaneous_submissions_all_get_an_id_and_finish(fake_slurm, callers, each):
    script = f"for _ in $(seq {each}); do sbatch --parsable -o /dev/null --wrap true; done"
    processes = [subprocess.Popen(["sh", "-c", script], stdout=subprocess.PIPE) for _ in range(callers)]
    ids = [int(word) for process in processes for word in process.communicate()[0].split()]
    assert sorted(ids) == list(range(1, callers * each + 1))
    until(lambda: not fake_slurm.command("squeue", "-h").stdout)
    assert output("sacct", "-nXPo", "state").split() == ["COMPLETED"] * len(ids)


@pytest.mark.parametrize("calls", [30, pytest.param(2000, marks=pytest.mark.slow)])
def test_calls_leak_nothing(fake_slurm, calls):
    before = resources()
    script = f"for _ in $(seq {calls // 10}); do srun true && sbatch -Wo /dev/null --wrap true || exit"
    script += "; squeue -j 0; sinfo; sacct -j 1; scancel 1; sbatch missing; sstat; squeue; sinfo -V; done"
    assert run("sh", "-c", script, timeout=None).returncode == 0
    assert len(fake_slurm.calls()) == calls
    until(lambda: resources() == before)


@pytest.mark.parametrize("clusters", [5, pytest.param(200, marks=pytest.mark.slow)])
def test_clusters_leak_nothing(clusters):
    before = resources()
    for _ in range(clusters):
        with fakeslurm.Cluster() as cluster:
            assert cluster.command("sbatch", "--parsable", "--wrap", "sleep 600").stdout == "1\n"
            folder = cluster.bin.parent
        assert not folder.exists()
    assert resources() == before


def crowd(limit, script):
    """Runs a script on a cluster that has 200 CPUs, under a `ulimit` for open files."""
    Path("big.toml").write_text('[cluster]\nnodes = [{ names = "n[1-50]" }]\n')
    command = *FAKESLURM, "run", "-s", "big.toml", "--", "bash", "-c", PRELUDE + script
    return run("sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *command)


def test_more_jobs_run_at_once_than_the_soft_limit_on_open_files():
    result = crowd("-Sn 40", """
        sbatch -Q --array 1-60 -o 'out.%a' --wrap 'ulimit -n; exec sleep 600'
        for task in $(seq 60); do eventually test -s out.$task; done
        sort -u out.*; squeue -hro %T | uniq -c
    """)  # fmt: skip
    assert (result.stdout.split(), result.stderr) == (["40", "60", "RUNNING"], "")


def test_jobs_past_the_hard_limit_fail_and_say_why():
    result = crowd("-n 48", """
        sbatch -Q --array 1-60 -o 'out.%a' --wrap 'until [ -e go ]; do sleep 0.2; done'
        eventually test -s out.60; cat out.60; touch go
        eventually sbatch -W --wrap true; sacct -nXP -j 1_60 -o state,exitcode
    """)  # fmt: skip
    assert (result.stdout, result.stderr) == (f"{SHORTAGE}\nFAILED|69:0\n", f"{SHORTAGE}\n")


def test_callers_past_the_hard_limit_are_turned_away_and_the_others_served():
    result = crowd("-n 40", """
        for _ in $(seq 25); do sbatch -QHW --wrap true & done
        wait -n; echo $?
        kill $(jobs -p); wait
        eventually squeue; squeue -ho %T | sort -u
    """)  # fmt: skip
    assert result.stdout == "69\nPENDING\n"
    assert f"sbatch: {SHORTAGE}\n" in result.stderr
    assert "Traceback" not in result.stderr


def test_calls_get_in_though_events_come_faster_than_they_can_be_played():
    Path("endless.toml").write_text('[[outcomes]]\nruntime = "1h"\n[[faults]]\nkind = "node-failure"\n')
    script = """
        sbatch -Q --wrap true
        often_requeued() { (($(squeue -h -O RestartCnt) > 1000)); }
        eventually often_requeued && scancel 1 && eventually left_queue 1
    """
    assert on_cluster(script, "-s", "endless.toml", "--speed", "1000000").returncode == 0


def test_a_closed_pipe_is_quiet(fake_slurm):
    fake_slurm.command("sbatch", "--hold", "--array", "0-1000", "--wrap", "true")
    result = run("sh", "-c", "squeue -hro '%A %500j' | head -1")
    assert (result.stdout.split(), result.stderr) == (["1", "wrap"], "")


def test_callers_that_stall_or_die_hold_up_nobody(fake_slurm, capfd):
    fake_slurm.command("sbatch", "--hold", "--array", "0-1000", "--wrap", "true")
    fake_slurm.inject("slow-command", commands=["sinfo"], delay="1h")
    stalled = [
        subprocess.Popen(["sbatch"], stdin=subprocess.PIPE),  # its script never comes
        subprocess.Popen(["squeue", "-ro", "%1000j"], stdout=subprocess.PIPE),  # nobody reads
        subprocess.Popen(["sinfo"]),
    ]
    with socket.socket(socket.AF_UNIX) as silent:
        silent.connect(f"{fake_slurm.bin.parent}/socket")
        silent.sendall(b"\0\0\0\x09C")
        until(lambda: fake_slurm.calls("squeue") and "slow-command" in output("fakeslurm", "status"))
        assert output("squeue", "-ho", "%i") == "1_[0-1000]\n"
    for process in stalled:
        process.kill()
        process.communicate()
    assert output("sbatch", "--parsable", "--wait", "--wrap", "true") == "2\n"
    assert capfd.readouterr().err == ""


def test_squeue_in_a_loop_eats_no_input_and_sbatch_reads_a_pipe(fake_slurm):
    script = "while read -r name; do squeue -h; sbatch -HJ $name <(echo '#!/bin/sh'); done >/dev/null"
    output("bash", "-c", script, input="a\nb\n")
    assert [job.name for job in fake_slurm.jobs()] == ["a", "b"]


def test_an_internal_error_fails_one_call_loudly(fake_slurm, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("fakeslurm.rpc.submit_job.SubmitJob.serve", lambda *_: 1 / 0)
        result = run("sbatch", "--wrap", "true")
    assert result.returncode == 70
    assert "fakeslurm had an internal error" in result.stderr
    assert output("sbatch", "--parsable", "--hold", "--wrap", "true") == "1\n"


def test_a_caller_waits_for_a_server_that_is_only_busy(fake_slurm, monkeypatch):
    looks = []
    monkeypatch.setattr(python_launcher, "LOOK_EVERY", 0.001)
    monkeypatch.setattr(
        python_launcher,
        "suspension",
        lambda pid, real=python_launcher.suspension: looks.append(pid) or real(pid),
    )
    with ThreadPoolExecutor() as pool:
        with fake_slurm._server.locked():
            answer = pool.submit(steer, str(fake_slurm.bin.parent), "status")
            until(lambda: len(looks) > 3 * python_launcher.LOOKS or answer.done())
        assert answer.result()["pid"] == os.getpid()


def test_a_waiting_caller_hears_at_once_that_the_cluster_has_gone():
    with fakeslurm.Cluster() as cluster:
        command = ["sbatch", "--wait", "--hold", "--wrap", "true"]
        waiter = subprocess.Popen(command, env=cluster.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        until(cluster.jobs)
    assert b"has stopped" in waiter.communicate()[1]
    assert waiter.returncode == os.EX_UNAVAILABLE
