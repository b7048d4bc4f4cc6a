"""A cluster's private folder: its socket, its own `bin`, and the environment that leads there."""

import errno
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from fakeslurm.live.shim import VARIABLE

_LONGEST_PARENT = 60  # a socket's path must fit in about 100 bytes
# Not in the cluster's folder, so that it still guards a shell whose cluster has stopped.
SLURM_CONF = Path(__file__).with_name("slurm.conf")
# What a real job that we run inside has left in the environment.
_INHERITED = ("SLURM_", "SLURMD_")
_USER_SETTINGS = ("SLURM_TIME_FORMAT", "SLURM_BITSTR_LEN")


def make_folder(path: Path | None = None) -> Path:
    if path:
        path.mkdir(mode=0o700)
        return path
    parent = tempfile.gettempdir()
    # The folder goes into a socket's address, a #! line and PATH.
    usable = len(os.fsencode(parent)) <= _LONGEST_PARENT and not set(parent) & set(" \t\n:")
    return Path(tempfile.mkdtemp(prefix="fakeslurm-", dir=parent if usable else "/tmp"))


def furnish(path: Path, commands: Iterable[str]) -> None:
    for folder in path, path / "spool", path / "bin":
        folder.mkdir(exist_ok=True)
        folder.chmod(0o700)  # whatever the umask
    shutil.copyfile(SLURM_CONF, path / "slurm.conf")  # by which `stop` knows what it may remove
    # A #! line cannot hold a path with a blank, but it can hold a link to one.
    (path / "python").symlink_to(getattr(sys, "_base_executable", sys.executable))
    shim = f"import sys; sys.path.append({str(Path(__file__).parent)!a}); import shim"
    for command in commands:
        call = f"shim.main({str(path)!a}, {command!r}, sys.argv[1:])"
        _write_program(path / "bin" / command, f"#!{path}/python -IS\n{shim}\n{call}\n")
    if not os.access(path / "bin/sbatch", os.X_OK):  # a search of PATH would go on to the real one
        problem = f"programs cannot run from {path.parent}; set TMPDIR to a short path not mounted noexec"
        raise PermissionError(errno.EACCES, problem)


def add_fakeslurm(folder: Path) -> None:
    """So that whatever runs on the cluster can steer it."""
    program = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -Pm fakeslurm "$@"\n'
    _write_program(folder / "bin/fakeslurm", program)


def _write_program(path: Path, text: str) -> None:
    path.write_bytes(os.fsencode(text))
    path.chmod(0o700)


def is_cluster_folder(path: Path) -> bool:
    try:
        return (path / "slurm.conf").read_bytes() == SLURM_CONF.read_bytes()
    except OSError:
        return False


def settings(folder: Path, search_path: str | None) -> dict[str, str]:
    """The variables that make a process use this cluster and no other."""
    rest = (search_path or os.defpath).removeprefix(f"{folder}/bin:")
    return {
        "PATH": f"{folder}/bin:{rest}",
        "SLURM_CONF": str(SLURM_CONF),
        VARIABLE: str(folder),
    }


def inherited_names(environment: Mapping[str, str]) -> list[str]:
    """Variables that would make our commands believe that they run inside a job."""
    inside_job = "SLURM_JOB_ID" in environment or "SLURM_JOBID" in environment
    prefixes = _INHERITED if inside_job else "SLURM_JOB_"
    return [name for name in environment if name.startswith(prefixes) and name not in _USER_SETTINGS]


def client_environment(folder: Path, base: Mapping[str, str]) -> dict[str, str]:
    inherited = inherited_names(base)
    kept = {name: value for name, value in base.items() if name not in inherited}
    return kept | settings(folder, base.get("PATH"))
