"""srun's streams and signals, with real tasks."""

import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

from tests.shell import first_line, output, run, until


@pytest.fixture(autouse=True)
def _cluster(work, fake_slurm):
    """Every test here runs the real executables in an empty folder."""


def test_every_task_gets_all_of_a_large_input():
    text = "".join(f"{number}\n" for number in range(50000))
    assert output("srun", "-n3", "wc", "-c", input=text).split() == [str(len(text))] * 3


def test_a_task_that_exits_without_reading_does_not_starve_the_others():
    result = output("srun", "-n2", "sh", "-c", "[ $SLURM_PROCID = 0 ] || wc -c", input="x" * 500000)
    assert result.split() == ["500000"]


def test_bytes_pass_through_unchanged():
    data = bytes(range(256)) * 999
    assert subprocess.run(["srun", "cat"], input=data, capture_output=True).stdout == data


def test_lines_of_parallel_tasks_are_never_mixed():
    script = "i=0; while [ $((i += 1)) -le 300 ]; do printf $SLURM_PROCID; echo $SLURM_PROCID; done"
    lines = output("srun", "-n4", "sh", "-c", script).split()
    assert sorted(lines) == [str(rank) * 2 for rank in range(4) for _ in range(300)]


def test_a_long_line_is_labelled_in_pieces_and_an_unfinished_one_is_ended():
    assert (
        output("srun", "-l", "cat", input="x" * 1030 + "\n\nend")
        == f"0: {'x' * 1024}\n0: xxxxxx\n0: \n0: end\n"
    )


def test_unbuffered_passes_on_part_of_a_line():
    command = ["srun", "-u", "sh", "-c", "printf ask; read answer; echo $answer"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as srun:
        assert os.read(srun.stdout.fileno(), 3) == b"ask"
        assert srun.communicate(b"yes\n")[0] == b"yes\n"


def test_a_reader_that_goes_away_does_not_fail_the_step():
    assert output("bash", "-c", "srun seq 100000 | head -1; echo ${PIPESTATUS[0]}") == "1\n0\n"


def test_a_step_whose_output_nobody_reads_can_still_be_cancelled(fake_slurm):
    command = ["srun", "sh", "-c", "echo >started; exec yes"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as srun:
        first_line("started")
        output("scancel", "1.0")
        assert srun.wait() == 128 + signal.SIGKILL


def test_a_signal_to_srun_reaches_its_tasks():
    script = "trap 'echo caught; exit 5' USR1; echo >started; while :; do sleep 0.05; done 2>/dev/null"
    with subprocess.Popen(
        ["srun", "sh", "-c", script], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as srun:
        first_line("started")
        srun.send_signal(signal.SIGUSR1)
        assert (srun.stdout.read(), srun.wait()) == (b"caught\n", 5)


def test_pty_gives_the_first_task_a_terminal_and_restores_the_callers():
    ours, theirs = pty.openpty()
    with open(ours, "rb"), open(theirs, "rb"):
        before = output("stty", "-g", stdin=theirs)
        script = "[ -t 0 ] && [ -t 1 ] && : </dev/tty && read word && echo $word >heard"
        with subprocess.Popen(["srun", "--pty", "sh", "-c", script], stdin=theirs, stdout=theirs) as srun:
            os.write(ours, b"hello\n")
        assert (srun.returncode, first_line("heard")) == (0, "hello")
        assert output("stty", "-g", stdin=theirs) == before


def test_slurmstepd_lines_are_labelled_like_the_tasks_own(fake_slurm):
    fake_slurm.inject("stepd-noise", message="odd", lines=3)
    assert run("srun", "-l", "true").stderr == "0: slurmstepd: error: odd\n" * 3


def test_a_task_killed_for_memory_is_reported_as_such(fake_slurm):
    fake_slurm.inject("out-of-memory")
    result = run("srun", "sleep", "600")
    assert result.stderr.endswith("srun: error: node1: task 0: Out Of Memory\n")
    until(lambda: not output("squeue", "-h"))
    assert output("sacct", "-nPo", "state,exitcode") == "OUT_OF_MEMORY|0:125\n" * 2


def test_a_task_prolog_changes_the_environment(work):
    Path("prolog").write_text("#!/bin/sh\necho export A=b; echo unset HOME; echo print first\n")
    Path("prolog").chmod(0o755)
    assert output("srun", f"--task-prolog={work}/prolog", "sh", "-c", "echo $A$HOME") == "first\nb\n"


def test_an_in_process_srun_has_streams_too(fake_slurm):
    result = fake_slurm.command("srun", "sh", "-c", "cat; exit 3", stdin="fed\n")
    assert (result.stdout, result.returncode) == ("fed\n", 3)
    assert result.stderr == "srun: error: node1: task 0: Exited with exit code 3\n"
