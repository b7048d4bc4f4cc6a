"""Keeping a test's children from an installed Slurm. The test's process has no preloaded library to do so.

A child that is given an environment of its own gets the library all the same. A call that would run a real
Slurm command at once is refused.
"""

import errno
import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fakeslurm.commands import COMMANDS
from fakeslurm.live.isolation.folder import GUARD, is_cluster_folder
from fakeslurm.live.isolation.preload import installed_places, preloading
from fakeslurm.live.launcher.python_launcher import CLUSTER_VARIABLE

_guarded: dict[str, list[str]] = {}  # where a Slurm may be installed, by the folder of each fixture's cluster


def guard(folder: Path, search_path: str) -> None:
    """For as long as this process's environment selects that cluster."""
    _install_hooks()
    _guarded[str(folder)] = installed_places(search_path)


def forget(folder: Path) -> None:
    del _guarded[str(folder)]


def _selected() -> str | None:
    folder = os.environ.get(CLUSTER_VARIABLE)
    return folder if folder in _guarded else None


@functools.cache
def _install_hooks() -> None:
    """Python cannot take an audit hook back, so these stay, and do nothing outside the fixture."""
    sys.addaudithook(_audit)
    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def start_with_library(*arguments: Any, **keywords: Any) -> None:
        if (folder := _selected()) and (given := keywords.get("env")) is not None:
            env = {os.fsdecode(name): os.fsdecode(value) for name, value in given.items()}
            keywords["env"] = env if _has_library(env) else env | preloading(Path(folder), env)
        start(*arguments, **keywords)

    subprocess.Popen.__init__ = start_with_library  # type: ignore[method-assign]


def _has_library(env: Mapping[str, str]) -> bool:
    return CLUSTER_VARIABLE in env and "LD_PRELOAD" in env  # as another cluster's environment has


def _audit(event: str, details: tuple[Any, ...]) -> None:
    if event not in ("subprocess.Popen", "os.exec", "os.posix_spawn") or not (folder := _selected()):
        return
    program = os.readlink(f"/dev/fd/{details[0]}") if isinstance(details[0], int) else os.fsdecode(details[0])
    if os.path.basename(program) not in COMMANDS:
        return
    is_popen = event == "subprocess.Popen"
    if "/" in program:
        found: str | None = os.path.join(os.fsdecode((is_popen and details[2]) or ""), program)
    else:  # posix_spawnp searches this process's own PATH
        found = shutil.which(program, path=":".join(os.get_exec_path(details[3] if is_popen else None)))
    if found and is_installed(Path(found), _guarded[folder]):
        raise PermissionError(
            errno.EPERM,
            f"fakeslurm: this would run {found}, which is not the test's cluster's;"
            f" keep fake_slurm.env, or call fake_slurm.bin / {os.path.basename(program)!r}",
        )


def is_installed(program: Path, places: list[str]) -> bool:
    """As the library has it: a script that was not on PATH when the cluster started is the user's wrapper."""
    if not (program.is_file() and os.access(program, os.X_OK)):
        return False
    if program.resolve().parent == GUARD or is_cluster_folder(program.parent.parent):
        return False
    if any((other := Path(place, program.name)).exists() and other.samefile(program) for place in places):
        return not (program.resolve().parent / "support/venv.sh").exists()  # a checkout's bin/ is ours too
    with program.open("rb") as file:
        return file.read(4) == b"\x7fELF"
