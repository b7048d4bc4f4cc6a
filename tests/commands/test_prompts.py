"""Commands that prompt answer each line as it comes, on a terminal and on a pipe that stays open."""

import os
import pty
import subprocess

import pytest

from tests.harness import Harness
from tests.shell import PATIENCE, output


@pytest.fixture
def terminal():
    ours, theirs = pty.openpty()
    yield ours, theirs
    os.close(ours)
    os.close(theirs)


def start(*argv, stdin):
    return subprocess.Popen(argv, stdin=stdin, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("command", ["scontrol", "sacctmgr"])
def test_a_line_from_a_terminal_is_answered_at_once_and_not_echoed(fake_slurm, terminal, command):
    keyboard, stdin = terminal
    with start(command, stdin=stdin) as process:
        os.write(keyboard, b"version\n")
        assert process.stdout.readline() == f"{command}: slurm 24.11.5\n"
        os.write(keyboard, b"quit\n")
        assert process.wait(PATIENCE) == 0
        assert process.stdout.read() == f"{command}: "


def test_scancel_acts_on_an_answer_though_its_input_goes_on(work, fake_slurm):
    output("sbatch", "--hold", "--wrap", "true")
    with start("scancel", "-i", "1", stdin=subprocess.PIPE) as process:
        process.stdin.write("maybe\nyes\n")
        process.stdin.flush()
        assert process.wait(PATIENCE) == 0
        assert process.stdout.read() == "Cancel job_id=1 name=wrap partition=batch [y/n]? " * 2
    assert fake_slurm.jobs()[0].state == "CANCELLED"


def test_what_follows_quit_is_left_for_the_next_reader(fake_slurm):
    assert output("sh", "-c", "scontrol; cat", input="quit\nrest\n") == "scontrol: quit\nrest\n"


@pytest.mark.parametrize("command", ["scontrol", "sacctmgr"])
def test_a_blank_line_sets_the_exit_status_in_silence(command):
    result = Harness().run(command, stdin=" \nquit\n")
    assert (result.status, result.stderr) == (1, "")


def test_a_stdin_that_cannot_be_read_does_not_agree(fake_slurm):
    assert output("sh", "-c", "sacctmgr add account science </").endswith(" Changes Discarded\n")
