"""Running the real executables from tests, and waiting on conditions."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from fakeslurm import native

ROOT = Path(__file__).resolve().parents[1]
FAKESLURM = (sys.executable, "-m", "fakeslurm")
PATIENCE = 120  # only a failing test waits this long
needs_native = pytest.mark.skipif(not native.find(native.LIBRARY), reason="needs the C part")
needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="writes to /dev/full")

# For scripts: `eventually CMD...` repeats a command until it succeeds.
PRELUDE = f"""
eventually() {{ until "$@" >/dev/null 2>&1; do ((SECONDS < {PATIENCE // 2})) || exit 99; sleep 0.02; done; }}
left_queue() {{ [[ -z $(squeue -h -j "$1") ]]; }}
"""


def run(*argv, **how):
    how = {"capture_output": True, "text": True, "errors": "surrogateescape", "timeout": PATIENCE, **how}
    if "input" not in how:
        how.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run([str(word) for word in argv], **how)


def output(*argv, **how):
    """The stdout of a command that must succeed."""
    result = run(*argv, **how)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def fakeslurm(*args, **how):
    return run(*FAKESLURM, *args, **how)


def on_cluster(script, *options, **how):
    """A Bash script under `fakeslurm run`."""
    return fakeslurm("run", *options, "--", "bash", "-c", PRELUDE + script, **how)


def copy_of_checkout(folder, *names, without=()):
    """Other tests may be compiling modules meanwhile, under passing names such as x.pyc.1234."""
    ignore = shutil.ignore_patterns("*.pyc.*", *without)
    for name in names:
        shutil.copytree(ROOT / name, Path(folder, name), symlinks=True, ignore=ignore)


def until(condition):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def first_line(path):
    """Wait for a process to write a line to a file."""
    path = Path(path)
    until(lambda: path.exists() and path.read_text().endswith("\n"))
    return path.read_text().splitlines()[0]


def is_alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def processes_of(folder):
    """Those that name a cluster's folder in their arguments or environment."""
    return [
        process
        for process in psutil.process_iter(["cmdline", "environ"])
        if str(folder) in str(process.info) and process.pid != psutil.Process().pid
    ]
