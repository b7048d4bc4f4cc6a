"""One cluster interface over the fake and over real Slurm, so that the same tests run on both."""

import os
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import fakeslurm
from tests.client.waiting import until

REAL_SLURM = Path(__file__).parents[1] / "real-slurm"


class Backend:
    env: dict[str, str]

    def run(self, *argv):
        return subprocess.run(argv, env=self.env, capture_output=True, text=True, check=True).stdout

    def state(self, job):
        return self.run("squeue", "-h", "-t", "all", "-o", "%T", "-j", str(job)).strip()


class Fake(Backend):
    def __init__(self, cluster):
        self.cluster = cluster
        self.env = {**os.environ, **cluster.env}

    def accounting_down(self):
        return self.cluster.inject("accounting-outage", duration="forever")


class Real(Backend):
    def __init__(self, folder):
        self.folder = folder
        self.env = {**os.environ, "SLURM_CONF": str(folder / "etc/slurm.conf")}

    @contextmanager
    def accounting_down(self):
        pid = int((self.folder / "run/slurmdbd.pid").read_text())
        os.kill(pid, signal.SIGTERM)
        until(lambda: not Path(f"/proc/{pid}/exe").exists())
        try:
            yield
        finally:
            subprocess.run(["slurmdbd"], env=self.env, check=True)
            until(lambda: subprocess.run(["sacct"], env=self.env, capture_output=True).returncode == 0)


def first_of_ten_free_ports():
    if port := os.environ.get("REAL_SLURM_PORT"):
        return int(port)
    for first in range(21000, 30000, 10):  # below the ephemeral range
        try:
            for port in range(first, first + 10):
                socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return first
    raise RuntimeError("no ten free ports in a row: set REAL_SLURM_PORT")


@pytest.fixture(scope="session")
def real():
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent) / "slurm"
        os.chmod(parent, 0o755)  # munge insists
        try:
            subprocess.run([REAL_SLURM, "up", folder, str(first_of_ten_free_ports())], check=True)
            yield Real(folder)
        finally:
            subprocess.run([REAL_SLURM, "down", folder], check=True)


@pytest.fixture
def fake():
    with fakeslurm.Cluster() as cluster:
        yield Fake(cluster)


@pytest.fixture(params=["fake", pytest.param("real", marks=pytest.mark.real_slurm)])
def slurm(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return request.getfixturevalue(request.param)
