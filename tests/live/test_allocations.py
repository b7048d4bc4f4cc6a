"""salloc and sstat with real processes."""

import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from tests.shell import until

pytestmark = pytest.mark.usefixtures("work")


def test_salloc_in_process_runs_its_command_and_the_steps_in_it(fake_slurm):
    script = "read word; srun -n2 echo $word $SLURM_JOB_ID; exit 3"
    done = fake_slurm.command("salloc", "-Q", "-n2", "sh", "-c", script, stdin="job\n")
    assert (done.returncode, done.stdout, done.stderr) == (3, "job 1\njob 1\n", "")
    assert [job.state for job in fake_slurm.jobs()] == ["FAILED"]


def test_on_a_terminal_ctrl_c_reaches_the_command_and_spares_the_job(fake_slurm):
    keyboard, terminal = pty.openpty()
    script = "trap 'squeue -h -o %T >seen; exit 0' INT; : >ready; while :; do sleep 0.05; done"
    argv = ["setsid", "--ctty", "--wait", "salloc", "-Q", "sh", "-c", script]
    with open(keyboard, "wb", 0) as keys, open(terminal) as tty, subprocess.Popen(argv, stdin=tty) as salloc:
        until(lambda: os.path.exists("ready"))
        keys.write(b"\x03")
        salloc.wait()
    assert (salloc.returncode, Path("seen").read_text()) == (0, "RUNNING\n")


def test_sstat_measures_each_task_and_remembers_its_peak(fake_slurm):
    Path("hog.py").write_text(
        "import os, time\n"
        "rank = int(os.environ['SLURM_PROCID'])\n"
        "held = b'x' * (rank * 40 << 20)\n"
        "open(f'full{rank}', 'w')\n"
        "while not os.path.exists('shrink'): time.sleep(0.02)\n"
        "del held\n"
        "open(f'empty{rank}', 'w')\n"
        "time.sleep(600)\n"
    )
    fake_slurm.command("sbatch", "-N2", "--wrap", f"srun '{sys.executable}' -IS hog.py")

    def measured():
        fields = "MaxRSS,AveRSS,MaxRSSTask,MaxRSSNode"
        return fake_slurm.command("sstat", "-nP", "--noconvert", "-o", fields, "1").stdout.strip().split("|")

    until(lambda: os.path.exists("full0") and os.path.exists("full1"))
    peak, mean, task, node = measured()
    assert (int(peak) > 40 << 20, int(mean) < int(peak), task, node) == (True, True, "1", "node2")
    Path("shrink").touch()
    until(lambda: os.path.exists("empty1"))
    later_peak, later_mean, *_ = measured()
    assert int(later_peak) >= int(peak)
    assert int(later_mean) < int(mean)
    fake_slurm.command("scancel", "1")
