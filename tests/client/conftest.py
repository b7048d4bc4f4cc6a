"""One cluster interface over the fake and over real Slurm, so that the same tests run on both."""

import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

import fakeslurm
from tests.real_cluster import real_cluster
from tests.shell import output, until


class Backend:
    env: dict[str, str]

    def run(self, *argv):
        return output(*argv, env=self.env)

    def state(self, job):
        return self.run("squeue", "-h", "-t", "all", "-o", "%T", "-j", str(job)).strip()


class Fake(Backend):
    def __init__(self, cluster):
        self.cluster = cluster
        self.env = {**os.environ, **cluster.env}

    def accounting_down(self):
        return self.cluster.inject("accounting-outage", duration="forever")


class Real(Backend):
    def __init__(self, folder, env):
        self.folder = folder
        self.env = env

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


@pytest.fixture(scope="session")
def real():
    with real_cluster() as (folder, env):
        yield Real(folder, env)


@pytest.fixture
def fake():
    with fakeslurm.Cluster() as cluster:
        yield Fake(cluster)


@pytest.fixture(params=["fake", pytest.param("real", marks=pytest.mark.real_slurm)])
def slurm(request, work):
    return request.getfixturevalue(request.param)
