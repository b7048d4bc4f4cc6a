"""A plain HTTP client for a cluster of the test's own."""

import contextlib
import http.client
import json
import os
import shutil
import socket
from typing import NamedTuple

import pytest

from fakeslurm import Cluster
from tests.real_cluster import WITH_SLURM, real_cluster
from tests.shell import PATIENCE, output

JOB = {
    "script": "#!/bin/sh\ntrue\n",
    "current_working_directory": "/tmp",
    "environment": ["A=1"],
    "hold": True,
}


class Answer(NamedTuple):
    status: int
    body: object  # the document, or else the text

    @property
    def outcome(self):
        """The status, and the number of the first error."""
        return self.status, next((error["error_number"] for error in self.body["errors"]), None)


class Client:
    def __init__(self, url, token, version="v0.0.42", cluster=None):
        self.address = "127.0.0.1", int(url.rpartition(":")[2])
        self.token, self.version, self.cluster = token, version, cluster

    def path(self, short):
        """`job/1` is under /slurm, and `db:job/1` under /slurmdb."""
        if short.startswith("/"):
            return short
        return f"/slurm{'db' * short.startswith('db:')}/{self.version}/{short.removeprefix('db:')}"

    def __call__(self, method, path, body=None, **headers):
        headers = {"X-SLURM-USER-TOKEN": self.token, "Content-Type": "application/json"} | {
            name.replace("_", "-"): value for name, value in headers.items()
        }
        text = body if isinstance(body, str | bytes | None) else json.dumps(body)
        with contextlib.closing(http.client.HTTPConnection(*self.address, timeout=PATIENCE)) as connection:
            connection.request(
                method, self.path(path), text, {k: v for k, v in headers.items() if v is not None}
            )
            response = connection.getresponse()
            data = response.read()
        is_json = response.getheader("Content-Type") == "application/json"
        return Answer(response.status, json.loads(data) if is_json else data.decode())

    def submit(self, **keys):
        return self("POST", "job/submit", {"job": JOB | keys})

    def connect(self):
        return socket.create_connection(self.address, timeout=PATIENCE)

    def head(self, method, path, *lines):
        first = f"{method} {self.path(path)} HTTP/1.1", "Host: test", f"X-SLURM-USER-TOKEN: {self.token}"
        return "".join(f"{line}\r\n" for line in (*first, *lines, "")).encode()


def new_token(cluster, *settings):
    return cluster.command("scontrol", "token", *settings).stdout.strip().removeprefix("SLURM_JWT=")


@contextlib.contextmanager
def serving(**settings):
    with Cluster(**{"clock": "manual", "rest": True} | settings) as cluster:
        yield Client(cluster.rest_url, new_token(cluster), cluster=cluster)


@contextlib.contextmanager
def real_slurmrestd(release):
    if os.geteuid() or not shutil.which("debootstrap"):
        pytest.skip("needs root and debootstrap")
    with real_cluster(rest=True, release=release) as (_, env):
        line = output(WITH_SLURM, release, "scontrol", "token", env=env)
        client = Client(env["SLURMRESTD_URL"], line.strip().removeprefix("SLURM_JWT="))
        try:
            yield client
        finally:
            client("DELETE", "jobs", {"user_name": "root"})  # so that no job outlives its cluster


def read_to_end(link):
    return b"".join(iter(lambda: link.recv(1 << 16), b""))
