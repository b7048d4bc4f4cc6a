"""Release 0.1.0, from the repository's history, to be measured in the same run as this tree."""

import compileall
import subprocess
import sys
from pathlib import Path

import pytest

COMMIT = "f5b11f6"
ROOT = Path(__file__).parents[2]


def python_of(side, tmp_path_factory):
    """The start of a command line: a Python that imports this tree's fakeslurm, or for "theirs" 0.1.0's."""
    tree = ROOT if side == "ours" else _unpack(tmp_path_factory.getbasetemp() / COMMIT)
    return "env", f"PYTHONPATH={tree}", sys.executable, "-P"


def _unpack(folder):
    if not folder.exists():
        archive = subprocess.run(["git", "-C", ROOT, "archive", COMMIT], capture_output=True)
        if archive.returncode:
            pytest.skip(f"needs a clone that has the commit {COMMIT}")
        folder.mkdir()
        subprocess.run(["tar", "-xC", folder], input=archive.stdout, check=True)
        compileall.compile_dir(folder / "fakeslurm", quiet=1)
    return folder
