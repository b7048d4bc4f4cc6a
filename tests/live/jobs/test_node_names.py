"""Where the library is there, a job's host has its node's name, and that name resolves."""

import os
import shlex
import sys

import pytest

from tests.shell import needs_native, on_cluster

pytestmark = [needs_native, pytest.mark.usefixtures("work")]
RESOLVE = """import socket, sys
for name in sys.argv[1:]:
    address = socket.getaddrinfo(name, 1, socket.AF_INET)[0][4][0]
    print(socket.gethostbyname(name), address, socket.gethostbyname_ex(name)[0])
"""


def test_each_task_is_on_its_node_and_the_client_on_this_machine():
    script = (
        "srun -N2 hostname | sort; sbatch -QW -w node3 --export=NONE --wrap 'uname -n'; cat *.out; hostname"
    )
    assert on_cluster(script).stdout.split() == ["node1", "node2", "node3", os.uname().nodename]


def test_the_names_of_nodes_resolve_to_loopback():
    resolve = shlex.join([sys.executable, "-c", RESOLVE])
    result = on_cluster(f"{resolve} node4; srun -w node2 {resolve} node1")
    assert result.stdout.splitlines() == ["127.0.0.1 127.0.0.1 node4", "127.0.0.1 127.0.0.1 node1"]
