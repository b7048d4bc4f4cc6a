"""How `check` knows a file that a job made, and whether anyone has read it."""

import os
from pathlib import Path

import pytest

from fakeslurm.live.under_test.job_output import JobFile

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
