"""Which shell holds a started cluster, so that a second `start` there ends it and one in a script does not.

A script that starts a cluster of its own changes only its own environment, and its caller still needs the
first. A shell that starts a second cluster forgets the first, which nobody could then stop.
This reads /proc itself, as importing psutil would slow every `start`. Elsewhere, the shell is our parent.
"""

import contextlib
import os
from pathlib import Path

from fakeslurm.live.launcher.python_launcher import process_statistics, read_or_empty

_FILE = "holder"
_PARENT, _START_TIME = 1, 19  # among a process's statistics


def note_holder(folder: Path) -> None:
    (folder / _FILE).write_bytes(_identity(_reading_shell()))


def has_holder(folder: Path) -> bool:
    """A cluster of `run` or of a test has none."""
    return bool(read_or_empty(f"{folder}/{_FILE}"))


def is_being_forgotten(folder: Path) -> bool:
    """Whether what this process prints and writes replaces the only variables that name this cluster."""
    shell = _reading_shell()
    if read_or_empty(f"{folder}/{_FILE}") == _identity(shell):
        return True
    # In GitHub Actions the runner holds the variables, and each step's own shell speaks for it.
    in_step = bool(os.environ.get("GITHUB_ENV"))
    return in_step and b"\0GITHUB_ENV=" not in b"\0" + read_or_empty(f"/proc/{_parent(shell)}/environ")


def _reading_shell() -> int:
    """The nearest ancestor with another stdout. Wrappers such as `timeout`, and `$(...)`, share ours."""
    pid = os.getppid()
    with contextlib.suppress(OSError):
        while os.path.samestat(os.stat(f"/proc/{pid}/fd/1"), os.fstat(1)) and (parent := _parent(pid)):
            pid = parent
    return pid


def _parent(pid: int) -> int:
    return int(_statistic(pid, _PARENT))


def _identity(pid: int) -> bytes:
    return b"%d %s" % (pid, _statistic(pid, _START_TIME))


def _statistic(pid: int, field: int) -> bytes:
    fields = process_statistics(pid)
    return fields[field] if fields else b"0"
