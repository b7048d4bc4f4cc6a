"""fakeslurm's own output goes nowhere, or to a full disk."""

import os
import signal
import subprocess

import pytest

from tests.shell import FAKESLURM, first_line, is_alive, needs_full_device, run, until

pytestmark = pytest.mark.usefixtures("work")


def in_shell(line):
    return run("sh", "-c", f'exec "$@" {line}', "sh", *FAKESLURM)


@pytest.mark.parametrize(
    "line", ["check -s healthy -- squeue >&- 2>&-", "replay healthy >&-", "run --audit squeue 2>&-"]
)
def test_a_closed_stream_changes_no_verdict(line):
    result = in_shell(line)
    assert (result.returncode, result.stderr) == (0, "")


@needs_full_device
@pytest.mark.parametrize("line", ["--version", "replay healthy"])
def test_a_full_stdout_is_an_error_of_one_line(line):
    result = in_shell(f"{line} >/dev/full")
    assert (result.returncode, result.stderr) == (2, "Error: [Errno 28] No space left on device\n")


@needs_full_device
def test_a_full_journal_is_reported_before_the_run():
    result = in_shell("run --journal /dev/full echo ran")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == "Error: cannot write /dev/full: No space left on device\n"


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("check -s healthy --junit junit.xml squeue", 0, 'tests="1"'),
        ("replay healthy --json --report report.html", 0, "healthy"),
        ("explore --client naive", 1, "The naive client fails"),
        ("explore -- false", 1, "The client fails"),
    ],
)
def test_files_are_written_though_nobody_reads_the_pipe(work, tmp_path_factory, line, status, words):
    reader, writer = os.pipe()
    os.close(reader)
    env = os.environ | {"TMPDIR": str(tmp_path_factory.mktemp("logs"))}
    errors = writer if line.startswith("check") else subprocess.DEVNULL
    assert subprocess.call([*FAKESLURM, *line.split()], stdout=writer, stderr=errors, env=env) == status
    os.close(writer)
    (written,) = work.iterdir()
    assert words in written.read_text()


def test_ctrl_c_while_leftover_jobs_are_watched_still_gives_the_report(work):
    files = "--journal", "journal", "--report", "report.html"
    command = *FAKESLURM, "run", *files, "sbatch", "-Q", "--wrap", "echo $$; exec sleep 600"
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        job = first_line("slurm-1.out")
        until(lambda: "exited" in (work / "journal").read_text())
        process.send_signal(signal.SIGINT)
    assert "leaked-job" in (work / "report.html").read_text()
    assert not is_alive(job)


def test_a_journal_that_the_command_deleted_is_missed_aloud():
    assert in_shell("run --journal j rm j").stderr == "Warning: j was deleted during the run\n"
