"""How `check` knows a file that a job made, whether anyone has read it, and which files are the user's."""

import os
from pathlib import Path

import pytest

from fakeslurm.live.under_test.job_output import JobFile
from tests.shell import FAKESLURM, fakeslurm, run

pytestmark = pytest.mark.usefixtures("work")


def made_by_a_job(name):
    Path(name).touch()
    return JobFile(os.fsencode(name), os.lstat(name))


def test_another_file_with_the_same_name_and_inode_is_not_the_jobs(monkeypatch):
    made = made_by_a_job("out")
    if not hasattr(os, "listxattr") or not os.listxattr("out"):
        pytest.skip("this file system has no extended attributes")
    monkeypatch.setattr(os.path, "samestat", lambda *_: True)  # as when the inode is used again
    Path("out").write_text("from the job")
    assert made.is_at("out")
    os.unlink("out")
    Path("out").write_text("from the client")
    assert not made.is_at("out")


def test_a_file_that_was_read_is_not_unread():
    made = made_by_a_job("out")
    Path("out").read_text()
    assert not made.is_unread_at("out")


def test_where_reads_leave_no_trace_every_file_counts_as_read(monkeypatch):
    monkeypatch.setattr(Path, "read_bytes", lambda _: b"")
    assert not made_by_a_job("out").is_unread_at("out")


@pytest.mark.parametrize("scenario", ["healthy", "late-output"])
def test_output_through_a_link_loses_neither_the_link_nor_its_target(work, scenario):
    (work / "real").write_text("precious")
    os.utime("real", (0, 0))
    os.symlink("real", "link")
    client = "sbatch -W -o link --wrap 'echo hi'; until grep hi link; do squeue -t all; sleep 5; done"
    assert fakeslurm("check", "-s", scenario, "--", "sh", "-c", client).returncode == 0
    assert (sorted(os.listdir()), os.readlink("link")) == (["link", "real"], "real")
    assert (work / "real").read_text() == "precious"


@pytest.mark.skipif(not os.path.isdir("/proc/thread-self"), reason="uses /proc")
@pytest.mark.parametrize("command", [["run", "--fault", "late-output"], ["check", "-s", "healthy"]])
def test_a_jobs_name_for_its_own_stream_never_reaches_fakeslurms(work, command):
    (work / "log").write_text("keep\n")
    os.utime("log", (0, 0))
    os.symlink("/dev/stdout", "link")
    names = "/dev/stdout /dev/fd/1 /proc/self/fd/1 /proc/thread-self/fd/1 link"
    client = f"for name in {names}; do sbatch -QW -o $name --wrap 'echo job' && test -e log || exit; done"
    with open("log", "a") as log:
        result = run(*FAKESLURM, *command, "--", "sh", "-c", client, capture_output=False, stdout=log)
    assert (result.returncode, sorted(os.listdir())) == (0, ["link", "log"])
    assert (work / "log").read_text().startswith("keep\n")
