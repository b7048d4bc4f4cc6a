"""A cluster's private folder: its socket, its own `bin`, and a guard for those who cannot enter it."""

import contextlib
import errno
import os
import shlex
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from fakeslurm import native
from fakeslurm.live.launcher import python_launcher

_LONGEST_PARENT = 60  # a socket's path must fit in about 100 bytes
# Not in the cluster's folder, so that it still guards a shell whose cluster has stopped.
GUARD = Path(__file__).with_name("guard")
SLURM_CONF = GUARD / "slurm.conf"
REST_URL_FILE = "rest-url"  # in the folder of a cluster that serves REST
_LOAD = f"import sys; sys.path.append({os.path.dirname(python_launcher.__file__)!a}); import python_launcher"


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
    (path / "pid").write_text(str(os.getpid()))  # by which callers see that the server is suspended
    copy = _copy_guard(path) if os.geteuid() == 0 else None
    # A #! line cannot hold a path with a blank, but it can hold a link to one.
    if launcher := native.find(native.LAUNCHER):
        (path / native.LAUNCHER).symlink_to(launcher)
        for command in commands:
            _write_program(path / "bin" / command, f"#!{path}/{native.LAUNCHER} {command}\n")
    else:
        _add_python_launchers(path, commands, copy)
    if not os.access(path / "bin/sbatch", os.X_OK):  # a search of PATH would go on to the real one
        problem = f"programs cannot run from {path.parent}; set TMPDIR to a short path not mounted noexec"
        raise PermissionError(errno.EACCES, problem)


def _add_python_launchers(path: Path, commands: Iterable[str], guard_copy: Path | None) -> None:
    (path / "python").symlink_to(getattr(sys, "_base_executable", sys.executable))
    gate = _make_gate(path, guard_copy) if guard_copy else None
    for command in commands:
        interpreter = f"{gate} {command}" if gate else f"{path}/python -IS"
        call = f"python_launcher.main({str(path)!a}, {command!r}, sys.argv[1:])"
        _write_program(path / "bin" / command, f"#!{interpreter}\n{_LOAD}\n{call}\n")


def is_open_to_all(path: Path) -> bool:
    return all(each.stat().st_mode & stat.S_IXOTH for each in (path, *path.parents, *path.resolve().parents))


def _copy_guard(folder: Path) -> Path:
    """Root's client may drop its privileges, and the package often lies in root's home."""
    parent = folder.parent if is_open_to_all(folder.parent) else "/tmp"
    copy = Path(tempfile.mkdtemp(prefix="fakeslurm-guard-", dir=parent))
    (folder / "guard").symlink_to(copy)
    for name in "refuse", "bash_env":
        shutil.copyfile(GUARD / name, copy / name)
        (copy / name).chmod(0o755 if name == "refuse" else 0o644)
    for name in set(os.listdir(GUARD)) - {"refuse", "bash_env", SLURM_CONF.name}:
        os.link(copy / "refuse", copy / name)
    copy.chmod(0o755)
    return copy


def _make_gate(folder: Path, copy: Path) -> Path | None:
    """An interpreter for root's commands that every user can read, and that sends the others to the guard.

    setpriv keeps root's rights until a command has started, so it finds ours, and then cannot read it.
    Only Linux takes a script as an interpreter. Its arguments are the name, the command's file and the rest.
    """
    gate = copy / "gate"
    refuse = f"posix.execv({f'{copy}/'!a} + sys.argv[1], sys.argv[2:])"
    call = f"python_launcher.main({str(folder)!a}, sys.argv[1], sys.argv[3:])"
    _write_program(
        gate, f"#!{folder}/python -IS\nimport posix, sys\nif posix.geteuid(): {refuse}\n{_LOAD}\n{call}\n"
    )
    gate.chmod(0o755)
    return gate if sys.platform == "linux" and os.access(gate, os.X_OK) else None


def public_guard(folder: Path) -> Path | None:
    """The copy of the guard that a cluster of root's has."""
    with contextlib.suppress(OSError):
        return (folder / "guard").readlink()
    return None


def remove_folder(folder: Path) -> None:
    for path in filter(None, [public_guard(folder), folder]):
        shutil.rmtree(path, ignore_errors=True)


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
