"""A job's processes start clean, and none outlives its step or its cluster."""

import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from fakeslurm import Cluster
from tests.shell import FAKESLURM, first_line, is_alive, output, until

# Leaves its session, its parent and its environment, ignores polite signals, and says who it is.
RUNAWAY = """\
#!/bin/sh
(setsid env -i /bin/sh -c 'trap "" TERM HUP INT; echo $$ >runaway; exec /bin/sleep 600' &) >/dev/null 2>&1
until [ -s runaway ]; do sleep 0.02; done
echo $$ >leader
exec "$@"
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses setsid(1) and /proc")


@pytest.fixture
def runaway(work):
    (work / "job").write_text(RUNAWAY)
    (work / "job").chmod(0o755)


def all_gone():
    return not is_alive(first_line("leader")) and not is_alive(first_line("runaway"))


@pytest.mark.parametrize("command", [("sbatch", "--wait", "job", "true"), ("srun", "./job", "true")])
def test_nothing_is_left_by_the_time_that_a_job_is_reported_over(runaway, fake_slurm, command):
    assert fake_slurm.command(*command).returncode == 0
    assert all_gone()


def test_cancelling_ends_a_runaway(runaway, fake_slurm):
    fake_slurm.command("sbatch", "job", "sleep", "600")
    first_line("leader")
    fake_slurm.command("scancel", "1")
    until(all_gone)


@pytest.mark.parametrize("launcher", ["sbatch", "srun"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_a_server_that_is_killed(runaway, launcher, number):
    script = f"{launcher} ./job sleep 600; exec sleep 600"
    with subprocess.Popen([*FAKESLURM, "run", "--", "sh", "-c", script], stdin=subprocess.DEVNULL) as server:
        first_line("leader")
        family = psutil.Process(server.pid).children(recursive=True)
        server.send_signal(number)
    until(lambda: all_gone() and not any(is_alive(process.pid) for process in family))


def test_a_job_that_kills_its_supervisor_fails_and_still_ends_with_the_cluster(runaway):
    script = "sbatch -W job sh -c 'kill -KILL $PPID; exec sleep 600'; sacct -nXP -o state,exitcode"
    assert output(*FAKESLURM, "run", "--", "sh", "-c", script).endswith("FAILED|0:9\n")
    assert all_gone()


def test_a_warden_that_was_killed_is_replaced(work):
    before = set(psutil.Process().children())
    with Cluster() as cluster:
        [warden] = set(psutil.Process().children()) - before
        warden.kill()
        until(lambda: not is_alive(warden.pid))
        assert cluster.command("srun", "echo", "hello").stdout == "hello\n"
        folder = cluster.bin.parent
    assert not folder.exists()


def test_a_strict_umask_stops_nothing(work):
    script = 'umask 177; exec "$@" run sbatch -W -o /dev/null --wrap true'
    assert output("sh", "-c", script, "sh", *FAKESLURM) == "Submitted batch job 1\n"


def test_the_step_and_the_job_end_when_srun_is_killed(runaway, fake_slurm):
    with subprocess.Popen(["srun", "./job", "sleep", "600"], stdin=subprocess.DEVNULL) as srun:
        first_line("leader")
        srun.kill()
    until(all_gone)
    until(lambda: not fake_slurm.command("squeue", "-h").stdout)
    assert fake_slurm.jobs()[0].state == "CANCELLED"


@pytest.mark.fake_slurm(clock="manual")
def test_a_script_that_ignores_the_time_limit_is_killed_after_kill_wait(work, fake_slurm):
    fake_slurm.command("sbatch", "-t1", "--wrap", "trap '' TERM; echo $$ >leader; exec sleep 600")
    leader = first_line("leader")
    fake_slurm.advance("89s")
    assert fake_slurm.command("squeue", "-ho", "%T").stdout == "COMPLETING\n"
    assert is_alive(leader)
    fake_slurm.advance("1s")
    until(lambda: not fake_slurm.command("squeue", "-h").stdout)
    assert fake_slurm.command("sacct", "-nPo", "state,exitcode").stdout == "TIMEOUT|0:0\nCANCELLED|0:9\n"


def test_a_signal_sent_as_the_job_starts_is_not_lost(work, fake_slurm):
    for job in range(1, 6):
        fake_slurm.command("sbatch", "--wrap", "exec sleep 600")
        fake_slurm.command("scancel", str(job))
    until(lambda: not fake_slurm.command("squeue", "-h").stdout)
    rows = fake_slurm.command("sacct", "-nPo", "jobname,exitcode").stdout.split()
    assert rows.count("batch|0:15") == 5


@pytest.mark.parametrize("launcher", ["sbatch -QW -o out", "srun -o out"])
def test_a_task_inherits_no_descriptor_and_no_signal_setting(work, launcher):
    Path("job").write_text("#!/bin/bash\ngrep -E '^Sig(Ign|Blk)' /proc/self/status; cd /proc/$$/fd; echo ?\n")
    Path("job").chmod(0o755)
    output(
        "sh",
        "-c",
        'trap "" INT USR1; exec "$@" 7</dev/null',
        "-",
        *FAKESLURM,
        "run",
        "--",
        *launcher.split(),
        "./job",
    )
    blocked, ignored, descriptors = Path("out").read_text().splitlines()
    assert int(blocked.split()[1], 16) == int(ignored.split()[1], 16) == 0
    assert descriptors in ("0 1 2", "0 1 2 3")  # 3 is the folder that is being listed


def test_a_cluster_whose_jobs_are_over_keeps_one_process_and_no_script(work, fake_slurm):
    before = set(psutil.Process().children(recursive=True))
    fake_slurm.command("sbatch", "--wait", "--wrap", "echo $0 >script; srun true")
    until(lambda: set(psutil.Process().children(recursive=True)) == before)
    assert not Path(first_line("script")).parent.exists()


def test_the_warden_imports_nothing_that_is_large():
    code = "import sys, fakeslurm.live.jobs.warden; print(*sys.modules)"
    loaded = set(output(sys.executable, "-c", code).split())
    assert not loaded & {"msgspec", "psutil", "subprocess"}


def test_where_orphans_cannot_be_adopted_they_are_found_by_their_mark(work):
    code = f"""
import os, subprocess
from fakeslurm.live.jobs import family
family.adopt_orphans = lambda: False
members = family.Family({str(work)!r})
marked = {{**os.environ, family.FAMILY_VARIABLE: members.mark}}
subprocess.run("(setsid sleep 600 & echo $! >runaway) >/dev/null 2>&1", shell=True, env=marked)
members.extinguish()
"""
    output(sys.executable, "-c", code)
    until(lambda: not is_alive(first_line("runaway")))


def test_a_process_that_keeps_forking_and_exiting_is_caught(work, fake_slurm):
    Path("hop").write_text("#!/bin/sh\necho >>hops\n./hop &\n")
    Path("hop").chmod(0o755)
    fake_slurm.command("sbatch", "--wait", "--wrap", "./hop; until [ $(wc -l <hops) -gt 20 ]; do :; done")
    hops = Path("hops").read_text()
    fake_slurm.command("srun", "true")
    assert Path("hops").read_text() == hops
