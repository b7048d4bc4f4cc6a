import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

from tests.shell import FAKESLURM, fakeslurm, first_line, is_alive, on_cluster, processes_of, until

pytestmark = pytest.mark.usefixtures("work")

# Leaves a job running, with a process that has left the job's session.
BUSY = """
echo $FAKESLURM_CLUSTER >folder
sbatch >/dev/null <<'JOB'
#!/bin/sh
perl -MPOSIX -le 'fork and exit; setsid; $| = 1; print $$; sleep 600'
sleep 600
JOB
until [ -s slurm-1.out ]; do sleep 0.02; done
echo $$ >ready
"""


def test_it_passes_on_the_streams_and_status_and_adds_nothing():
    result = on_cluster("cat; echo oops >&2; exit 7", input="typed\n")
    assert (result.stdout, result.stderr, result.returncode) == ("typed\n", "oops\n", 7)


def test_a_command_killed_by_a_signal_gives_the_shells_status():
    assert on_cluster("kill -USR1 $$").returncode == 128 + signal.SIGUSR1


def test_options_after_the_command_are_its_own():
    assert fakeslurm("run", "echo", "--seed", "-s").stdout == "--seed -s\n"


def test_a_missing_command_is_named():
    result = fakeslurm("run", "--", "./no-such-thing")
    assert result.returncode == 127
    assert "./no-such-thing" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        (["--fault", "acounting-lag"], "accounting-lag"),
        (["--fault", "accounting-lag:stale_read=1"], "stale_reads"),
        (["-s", "helthy"], "healthy"),
        (["-s", "typo.toml"], "min_job_age"),
        (["--speed", "0"], "speed"),
        (["--speed", "nan"], "speed"),
        (["--slurm-version", "23.02"], "24.11"),
    ],
)
def test_a_mistake_stops_it_before_anything_starts(work, options, hint):
    (work / "typo.toml").write_text('[cluster]\nmin_jobage = "1s"\n')
    result = fakeslurm("run", *options, "--", "touch", "ran")
    assert result.returncode == 2
    assert hint in result.stderr
    assert not (work / "ran").exists()


def test_nothing_is_left_when_the_command_ends():
    assert on_cluster(BUSY).returncode == 0
    assert not is_alive(first_line("slurm-1.out"))
    assert not Path(first_line("folder")).exists()
    assert not processes_of(first_line("folder"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_nothing_is_left_after_a_signal(number):
    command = [*FAKESLURM, "run", "--", "sh", "-c", BUSY + "exec sleep 600"]
    with subprocess.Popen(command, start_new_session=True, preexec_fn=default_signals) as process:
        client = first_line("ready")
        process.send_signal(number)
    assert process.returncode == (-number if number == signal.SIGKILL else 128 + number)
    folder = first_line("folder")
    until(lambda: not Path(folder).exists() and not processes_of(folder))
    assert not is_alive(client)
    assert not is_alive(first_line("slurm-1.out"))


def test_ctrl_c_leaves_the_command_a_cluster_to_clean_up_on(work):
    script = "trap 'scancel 1; sacct -nXP -j 1 -o state >state; exit 5' INT\n"
    script += "sbatch -H --wrap true; echo >ready; while sleep 0.05; do :; done"
    ours, theirs = pty.openpty()

    def take_terminal():
        default_signals()
        os.login_tty(theirs)

    with subprocess.Popen(
        [*FAKESLURM, "run", "--", "bash", "-c", script], preexec_fn=take_terminal
    ) as process:
        first_line("ready")
        os.write(ours, b"\x03")
    os.close(ours)
    os.close(theirs)
    assert process.returncode == 5
    assert first_line("state").startswith("CANCELLED")


def test_a_long_or_odd_temporary_folder_is_no_obstacle(work):
    (temporary := work / ("a b" * 40)).mkdir()
    result = on_cluster("sbatch --parsable --wait --wrap true", env={**os.environ, "TMPDIR": str(temporary)})
    assert (result.stdout, result.returncode) == ("1\n", 0)


def default_signals():
    """The tests may have been started with `&` or nohup."""
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)
