import dataclasses
import os
import signal
import threading

import pytest

import fakeslurm
from tests.shell import first_line, is_alive, output, until

pytestmark = pytest.mark.usefixtures("work")


@pytest.fixture
def scripted(work):
    (work / "scripted.toml").write_text('[[outcomes]]\nruntime = "10m"\nexit_code = 9\n')
    with fakeslurm.Cluster(work / "scripted.toml", clock="manual") as cluster:
        yield cluster


def test_the_public_names_are_few():
    assert fakeslurm.__all__ == ["Call", "Cluster", "Finding", "Injection", "Job"]
    assert all(isinstance(getattr(fakeslurm, name), type) for name in fakeslurm.__all__)


def test_commands_in_process_and_through_path_share_one_cluster():
    before = dict(os.environ)
    with fakeslurm.Cluster() as cluster:
        result = cluster.command("sbatch", "--parsable", "--hold", stdin="#!/bin/sh\ntrue\n")
        assert (result.returncode, result.stdout, result.stderr) == (0, "1\n", "")
        assert output("squeue", "-ho", "%i %T", env=cluster.env) == "1 PENDING\n"
        assert output(cluster.bin / "squeue", "-ho", "%i", env={}) == "1\n"
        assert dict(os.environ) == before
        folder = cluster.bin.parent
    assert not folder.exists()
    assert [call.command for call in cluster.calls()] == ["sbatch", "squeue", "squeue"]


def test_a_command_sees_changes_to_either_environment(monkeypatch):
    with fakeslurm.Cluster() as cluster:
        monkeypatch.setenv("ONE", "1")
        cluster.env["TWO"] = "2"
        cluster.command("sbatch", "--wait", "--wrap", "echo $ONE $TWO")
    assert first_line("slurm-1.out") == "1 2"


def test_srun_in_process_has_its_streams():
    with fakeslurm.Cluster() as cluster:
        result = cluster.command("srun", "sh", "-c", "cat; exit 4", stdin="typed\n")
    assert (result.stdout, result.returncode) == ("typed\n", 4)


def test_jobs_tell_the_truth_while_sacct_lags(scripted):
    with scripted.inject("accounting-lag", events=["end"], delay="forever"):
        scripted.command("sbatch", "-J", "pair", "--array", "1-2", "--wrap", "x")
        scripted.advance("10m")
        assert scripted.command("sacct", "-nXPo", "state").stdout.split() == ["RUNNING"] * 2
        jobs = scripted.jobs()
        assert [(job.id, job.name, job.state, job.exit_code) for job in jobs] == [
            ("1_1", "pair", "FAILED", 9),
            ("1_2", "pair", "FAILED", 9),
        ]
        assert jobs[0].end_time - jobs[0].start_time == pytest.approx(600)
    assert scripted.command("sacct", "-nXPo", "state").stdout.split() == ["FAILED"] * 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        jobs[0].state = "COMPLETED"


def test_a_requeued_job_is_pending_again_with_no_outcome(scripted):
    scripted.command("sbatch", "--wrap", "x")
    scripted.command("scontrol", "requeue", 1)
    [job] = scripted.jobs()
    assert (job.state, job.restarts, job.start_time, job.end_time) == ("PENDING", 1, None, None)


@pytest.mark.parametrize(
    ("state", "row"),
    [
        ("COMPLETED", "COMPLETED|0:0"),
        ("FAILED", "FAILED|1:0"),
        ("CANCELLED", f"CANCELLED by {os.getuid()}|0:0"),
        ("timeout", "TIMEOUT|0:0"),
        ("NODE_FAIL", "NODE_FAIL|1:0"),
        ("PREEMPTED", "PREEMPTED|0:0"),
        ("OOM", "OUT_OF_MEMORY|0:125"),
    ],
)
def test_end_gives_the_row_that_slurm_would(scripted, state, row):
    scripted.command("sbatch", "--wrap", "x")
    scripted.end("1", state)
    assert scripted.command("sacct", "-nXPo", "state,exitcode").stdout == f"{row}\n"
    assert scripted.command("squeue", "-h").stdout == ""


def test_a_blocked_call_moves_a_manual_clock_by_what_it_costs(scripted):
    scripted.inject("controller-outage:mode=timeout,times=1")
    assert [scripted.command("squeue").returncode for _ in range(2)] == [1, 0]
    slow, quick = scripted.calls("squeue")
    assert (slow.status, slow.duration, quick.time - slow.time, quick.duration) == (1, 10, 10, 0)


def test_sbatch_wait_leaves_a_manual_clock_to_the_test(scripted):
    results = []
    waiter = threading.Thread(target=lambda: results.append(scripted.command("sbatch", "-W", "--wrap", "x")))
    waiter.start()
    assert until(scripted.jobs)[0].state == "RUNNING"
    scripted.advance(600)
    waiter.join()
    assert results[0].returncode == 9


def test_findings_can_be_read_in_the_middle_of_a_test(scripted):
    scripted.inject("lost-reply")
    scripted.command("sbatch", "--wrap", "x")
    assert scripted.findings() == []
    scripted.command("sbatch", "--wrap", "x")
    assert [(found.kind, list(found.jobs)) for found in scripted.findings()] == [
        ("duplicate-submit", ["1", "2"])
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        {"clock": "fast"},
        {"scenario": "nothing"},
        {"faults": ["nothing"]},
        {"speed": -1},
        {"slurm_version": "1"},
    ],
)
def test_a_bad_argument_is_a_value_error(arguments):
    with pytest.raises(ValueError, match=r"fast|nothing|speed|24\.11"):
        fakeslurm.Cluster(**arguments)


def test_misuse_is_explained(scripted):
    with pytest.raises(ValueError, match="words of a Slurm command"):
        scripted.command("squeue -h")
    with pytest.raises(ValueError, match="not a Slurm command"):
        scripted.calls("sactt")
    with pytest.raises(ValueError, match="stale_reads"):
        scripted.inject("accounting-lag", stale_read=1)
    with pytest.raises(ValueError, match="advance"):
        scripted.advance("forever")
    with pytest.raises(RuntimeError, match="not running"):
        fakeslurm.Cluster().command("squeue")


def test_a_cancelled_script_dies_of_the_signal_even_if_its_supervisor_is_slow(work, fake_slurm):
    script = "echo $PPID >supervisor; srun sh -c 'echo $$ >task; exec sleep 600'; touch went-on"
    fake_slurm.command("sbatch", "--wrap", script)
    task, supervisor = first_line("task"), int(first_line("supervisor"))
    os.kill(supervisor, signal.SIGSTOP)
    fake_slurm.command("scancel", "1")
    until(lambda: "STEP 1.0" in (work / "slurm-1.out").read_text())
    assert fake_slurm.command("srun", "true").returncode == 0  # time enough for a signal that was sent
    assert is_alive(task)
    os.kill(supervisor, signal.SIGCONT)
    until(lambda: not fake_slurm.command("squeue", "-h").stdout)
    assert not (work / "went-on").exists()
    assert fake_slurm.command("sacct", "-nPj", "1", "-o", "exitcode").stdout == "0:0\n0:15\n0:15\n"
