"""Changing this process's own environment for a while, beside other code that changes it too."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from fakeslurm.live.isolation.folder import is_cluster_folder
from fakeslurm.live.launcher.python_launcher import CLUSTER_VARIABLE


class EnvironmentChange:
    """Makes `os.environ` equal to `wanted`."""

    def __init__(self, wanted: Mapping[str, str]) -> None:
        names = {name for name, _ in wanted.items() ^ os.environ.items()}
        self._before = {name: os.environ.get(name) for name in names}
        self._after = {name: wanted.get(name) for name in names}
        _put(self._after)

    def undo(self) -> None:
        """What others have set in the meantime stays, and so does what they have added to PATH."""
        ours = self._after.get(CLUSTER_VARIABLE)
        if ours and os.environ.get(CLUSTER_VARIABLE, ours) != ours:
            return  # another cluster is selected, which shares many of our values
        untouched = [name for name, value in self._after.items() if os.environ.get(name) == value]
        if "PATH" in self._after and "PATH" not in untouched and "PATH" in os.environ:
            added = _entries(self._after) - _entries(self._before)
            os.environ["PATH"] = ":".join(each for each in os.environ["PATH"].split(":") if each not in added)
        _put({name: self._before[name] for name in untouched})


def has_cluster() -> bool:
    """Whether this process already finds the commands of a running fake cluster."""
    sbatch = shutil.which("sbatch")
    return sbatch is not None and is_cluster_folder(Path(sbatch).parent.parent)


def _entries(variables: Mapping[str, str | None]) -> set[str]:
    return set((variables.get("PATH") or "").split(":"))


def _put(variables: Mapping[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
