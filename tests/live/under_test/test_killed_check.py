"""SIGKILL gives `check` no chance to clean up, and nothing is left all the same."""

import os
import signal
import subprocess
import tempfile

from tests.shell import FAKESLURM, first_line, is_alive, until

CLIENT = """
sleep 600 & echo $! >child
(setsid env -i sleep 600 & echo $! >runaway)
sbatch -Q --wrap 'echo $$ >job; exec sleep 600'
echo $$ >client; exec sleep 600
"""


def test_no_folder_and_no_process_stays(work):
    with tempfile.TemporaryDirectory(dir="/tmp") as temporary:
        command = [*FAKESLURM, "check", "--clock", "real", "-s", "healthy", "--", "sh", "-c", CLIENT]
        with subprocess.Popen(command, env={**os.environ, "TMPDIR": temporary}) as check:
            pids = [int(first_line(name)) for name in ("client", "child", "runaway", "job")]
            check.kill()
        try:
            until(lambda: not os.listdir(temporary) and not any(map(is_alive, pids)))
        finally:
            for pid in filter(is_alive, pids):
                os.kill(pid, signal.SIGKILL)


def test_files_that_wait_under_another_name_get_their_own_back(work):
    (work / "slurm-1.out").write_text("the user's")
    os.utime("slurm-1.out", (0, 0))
    script = "sbatch -QW -o late.out --wrap 'echo late; echo >ready; exec sleep 600'"
    client = f"sbatch -QW --wrap 'echo new'; {script}"
    (work / "late.toml").write_text('[[faults]]\nkind = "late-output"\ndelay = "1h"\n')
    with subprocess.Popen(
        [*FAKESLURM, "check", "--clock", "real", "-s", "late.toml", "--", "sh", "-c", client]
    ) as check:
        first_line("ready")
        assert not (work / "late.out").exists()
        check.kill()
    until(lambda: sorted(os.listdir()) == ["late.out", "late.toml", "ready", "slurm-1.out"])
    assert [(work / name).read_text() for name in ("late.out", "slurm-1.out")] == ["late\n", "the user's"]
