"""The library that is preloaded into clients and jobs, and the files beside it that tell it everything.

It keeps a process from an installed Slurm whatever its environment, names the nodes, and shares the clock.
"""

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from fakeslurm import native
from fakeslurm.live.isolation.folder import public_guard
from fakeslurm.live.launcher.python_launcher import CLOCK_FILE, read_or_empty

NODE_VARIABLE = "FAKESLURM_NODE"
_USUAL_PLACES = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin")


def add_library(folder: Path, commands: Iterable[str], search_path: str) -> None:
    """`search_path` is where a Slurm may be installed."""
    if clock := inherited_clock():
        (folder / CLOCK_FILE).symlink_to(clock)
    if not (library := native.find(native.LIBRARY)):
        return
    home = _home(folder)
    if home == folder or not os.access(home / "refuse", os.X_OK):  # as where /tmp is mounted noexec
        (home / native.LIBRARY).symlink_to(library)
    else:
        shutil.copyfile(library, home / native.LIBRARY)
        (home / native.LIBRARY).chmod(0o755)
    if home != folder:
        (home / CLOCK_FILE).symlink_to(folder / CLOCK_FILE)
    (home / "cluster").symlink_to(folder)
    _write_list(home / "commands", commands)
    _write_list(home / "installed", installed_places(search_path))


def name_nodes(folder: Path, names: Iterable[str]) -> None:
    _write_list(_home(folder) / "nodes", names)


def _home(folder: Path) -> Path:
    """Root's client may become another user, who must still be able to load the library."""
    return public_guard(folder) or folder


def _write_list(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(os.fsencode("".join(f"{line}\n" for line in lines)))
    path.chmod(0o644)


def installed_places(search_path: str) -> list[str]:
    return list(dict.fromkeys([*filter(os.path.isabs, search_path.split(":")), *_USUAL_PLACES]))


def preloading(folder: Path, base: Mapping[str, str]) -> dict[str, str]:
    """The variable to set in `base`. The user's own libraries stay, and come first, as sanitizers need to."""
    library = _home(folder) / native.LIBRARY
    if not library.exists():
        return {}
    theirs = re.findall(r"[^: ]+", base.get("LD_PRELOAD", ""))
    kept = (path for path in theirs if os.path.basename(path) != native.LIBRARY)
    return {"LD_PRELOAD": ":".join([*kept, str(library)])}


@cache
def inherited_clock() -> str | None:
    """The page of the virtual run that this process is in. The library maps it as the process starts."""
    mappings = read_or_empty("/proc/self/maps")
    if native.LIBRARY.encode() not in mappings:
        return None
    found = re.search(rb" rw-s [^/\n]+(/.*fakeslurm-[^/\n]+/%s)\n" % CLOCK_FILE.encode(), mappings)
    return os.fsdecode(found[1]) if found else None
