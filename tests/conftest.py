import gc
import os
import sys
import tempfile
from pathlib import Path

import pytest

from fakeslurm.commands import COMMANDS
from fakeslurm.native.compile import compile_into
from tests.shell import copy_of_checkout

# What the developer's shell or CI has set must not reach the tests, nor they write to it.
_OUTSIDE = (
    "FAKESLURM_",
    "GITHUB_",
    "SLURM",
    "SACCT_",
    "SALLOC_",
    "SBATCH_",
    "SCANCEL_",
    "SINFO_",
    "SQUEUE_",
    "SRUN_",
)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is collected lives until the end, so the garbage collector need never walk it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(autouse=True, scope="session")
def _no_outside_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_OUTSIDE) or name == "BASH_ENV"]:
            patch.delenv(name)
        yield


@pytest.fixture
def decoys(work, monkeypatch):
    """Slurm commands that stand for a real Slurm's: on PATH, and put first by a login shell's profile.

    Gives the file that they write to when run. Every user can run them.
    """
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o777)
        for command in COMMANDS:
            (folder / command).write_text(f"#!/bin/sh\necho {command} >>{folder}/reached\n")
            (folder / command).chmod(0o755)
        (folder / ".profile").write_text(f"PATH={folder}:/usr/bin:/bin\nFROM_PROFILE=yes\n")
        monkeypatch.setenv("PATH", f"{folder}:{Path(sys.executable).parent}:{os.environ['PATH']}")
        monkeypatch.setenv("HOME", name)
        yield folder / "reached"


@pytest.fixture(scope="session")
def sanitized(tmp_path_factory):
    """A folder with a copy of the package, whose C part stops at any memory error or undefined behaviour."""
    folder = tmp_path_factory.mktemp("sanitized")
    copy_of_checkout(folder, "fakeslurm", "scenarios")
    flags = "-Werror", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
    assert compile_into(folder / "fakeslurm/native/built", flags) == []
    return folder


@pytest.fixture
def work(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
