"""A private real Slurm for tests and benchmarks. It needs root."""

import contextlib
import os
import socket
import subprocess
import tempfile
from pathlib import Path

REAL_SLURM = Path(__file__).with_name("real-slurm")
WITH_SLURM = REAL_SLURM.with_name("with-slurm")
PORTS = 50  # with those of a whole site's nodes


def first_free_port():
    if port := os.environ.get("REAL_SLURM_PORT"):
        return int(port)
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])  # each searches from a place of its own
    for first in range(21000 + worker % 8 * 1000, 30000, PORTS):  # below the ephemeral range
        try:
            for port in range(first, first + PORTS):
                socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return first
    raise RuntimeError(f"no {PORTS} free ports in a row: set REAL_SLURM_PORT")


@contextlib.contextmanager
def real_cluster(*, rest=False, release=None):
    """Gives its folder, and an environment that selects it. Without a release, it is the installed Slurm."""
    script = [WITH_SLURM, release, REAL_SLURM] if release else [REAL_SLURM]
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent) / "slurm"
        os.chmod(parent, 0o755)  # munge insists
        try:
            port, settings = first_free_port(), {**os.environ, "REST": str(int(rest))}
            subprocess.run([*script, "up", folder, str(port)], env=settings, check=True)
            address = {"SLURMRESTD_URL": f"http://127.0.0.1:{port + 7}"} if rest else {}
            yield folder, {**os.environ, "SLURM_CONF": str(folder / "etc/slurm.conf"), **address}
        finally:
            subprocess.run([*script, "down", folder], check=True)
