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
        command = [*FAKESLURM, "check", "-s", "healthy", "--", "sh", "-c", CLIENT]
        with subprocess.Popen(command, env={**os.environ, "TMPDIR": temporary}) as check:
            pids = [int(first_line(name)) for name in ("client", "child", "runaway", "job")]
            check.kill()
        try:
            until(lambda: not os.listdir(temporary) and not any(map(is_alive, pids)))
        finally:
            for pid in filter(is_alive, pids):
                os.kill(pid, signal.SIGKILL)
