"""The real cluster is never reached, and no other user reaches ours."""

import os
import shutil
import stat
import tempfile
from pathlib import Path

import pytest

from fakeslurm.commands import COMMANDS, SHADOWED
from fakeslurm.live import shim
from tests.shell import ROOT, on_cluster, output, run

NOBODY = 65534
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


@pytest.fixture
def decoys(work, monkeypatch):
    """Slurm commands later on PATH. Gives the file that they write to when run."""
    (folder := work / "decoys").mkdir()
    for command in COMMANDS:
        (folder / command).write_text(f"#!/bin/sh\necho {command} >>'{work}/reached'\n")
        (folder / command).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    return work / "reached"


def test_no_decoy_runs_from_the_client_or_from_a_job(work, decoys):
    (work / "all.sh").write_text(f"#!/bin/sh\nfor command in {' '.join(COMMANDS)}; do $command -V; done\n")
    result = on_cluster("""
        sh all.sh
        for export in ALL NONE NIL HOME "PATH=$PWD/decoys:/usr/bin:/bin"; do
          sbatch -W -o jobs.out --open-mode append --export "$export" all.sh >/dev/null
        done
        srun --export NONE /bin/sh all.sh
        cat jobs.out
    """)
    assert not decoys.exists()
    assert result.stdout.splitlines() == ["slurm 24.11.5"] * len(COMMANDS) * 7


def test_the_checkouts_bin_shadows_the_same_commands():
    programs = {path.name for path in (ROOT / "bin").iterdir() if path.is_file()}
    assert programs == {"fakeslurm", *COMMANDS}


def test_a_command_that_is_not_modelled_says_so(fake_slurm):
    for command in SHADOWED:
        result = fake_slurm.command(command)
        assert (result.returncode, result.stderr) == (70, f"{command}: fakeslurm does not model {command}\n")


def test_a_real_command_would_find_only_an_invalid_configuration(work):
    env = {**os.environ, "SLURM_CONF": "/etc/slurm/slurm.conf", "SLURM_JOB_ID": "9", "SLURM_NTASKS": "64"}
    result = on_cluster('echo "$SLURM_JOB_ID$SLURM_NTASKS"; cat "$SLURM_CONF"', env=env)
    assert result.stdout.startswith("\n# Invalid on purpose")


def test_commands_work_in_an_empty_environment_and_add_nothing_to_it(fake_slurm, work):
    (work / "job").write_text(f"#!{shutil.which('printenv')} LC_CTYPE\n")
    assert run("env", "-i", fake_slurm.bin / "sbatch", "--wait", "job").stdout == "Submitted batch job 1\n"
    assert fake_slurm.jobs()[0].state == "FAILED"
    assert (work / "slurm-1.out").read_text() == ""


def test_the_folder_is_private(fake_slurm):
    assert stat.S_IMODE(fake_slurm.bin.parent.stat().st_mode) == 0o700


@needs_root
def test_another_user_cannot_connect(fake_slurm):
    connect = 'socket(S, AF_UNIX, SOCK_STREAM, 0); print connect(S, sockaddr_un(shift)) ? "in" : $!'
    command = "perl", "-MSocket", "-e", connect, fake_slurm.bin.parent / "socket"
    assert output(*command, cwd="/", env={"PATH": os.defpath}) == "in"
    assert output(*command, cwd="/", env={"PATH": os.defpath}, user=NOBODY) == "Permission denied"


@needs_root
@pytest.mark.parametrize("kind", ["folder", "link"])
def test_what_another_user_has_planted_is_not_used(fake_slurm, kind):
    with tempfile.TemporaryDirectory(dir="/tmp") as parent:
        planted = Path(parent, "planted")
        if kind == "link":
            planted.symlink_to(fake_slurm.bin.parent)
        else:
            planted.mkdir()
            (planted / "socket").symlink_to(fake_slurm.bin.parent / "socket")
        shim.connect(str(planted)).close()
        os.lchown(planted, NOBODY, NOBODY)
        with pytest.raises(PermissionError):
            shim.connect(str(planted))
