"""The server's side of docs/launcher.md."""

import socket

import pytest

from fakeslurm.live.launcher.protocol import pack, unpack
from tests.shell import PATIENCE


def call(*argv, version=1, umask=18):
    return pack(b"C", version, b"/", umask, 1, b"A=1\0", *argv)


def answers(cluster, *messages):
    """Up to the order to exit."""
    found = []
    with socket.socket(socket.AF_UNIX) as link, link.makefile("rb") as stream:
        link.settimeout(PATIENCE)
        link.connect(f"{cluster.bin.parent}/socket")
        link.sendall(b"".join(len(message).to_bytes(4) + message for message in messages))
        while not found or found[-1][0] != b"x":
            found.append(unpack(stream.read(int.from_bytes(stream.read(4)))))
            assert found[-1][0], "the server hung up"
    return found


def test_the_bytes_of_a_message():
    message = b"p\0\0\0\x02\xff\0\0\0\0\0\0\0\0\x0270"
    assert pack(b"p", b"\xff\0", b"", 70) == message
    assert unpack(message) == (b"p", [b"\xff\0", b"", b"70"])


def test_a_whole_call(fake_slurm):
    script = pack(b"D", b"#!/bin/sh\n")
    (order, _), *rest = answers(fake_slurm, call(b"sbatch", b"--parsable", b"--hold"), script)
    assert (order, rest) == (b"i", [(b"p", [b"1\n", b""]), (b"x", [b"0"])])


@pytest.mark.parametrize(
    ("messages", "reason"),
    [
        ([call(b"squeue", version=2)], b"different versions"),
        ([call(b"squeue")[:-1]], b"past the end"),
        ([call(b"squeue", umask=b"many")], b"many"),
        ([call(b"ls")], b"not a Slurm command"),
        ([pack(b"D", 1)], b"cannot begin"),
        ([pack(b"T", 1, b"__init__", b"[]")], b"no order"),
        ([call(b"sbatch"), pack(b"L")], b"no reply to READ_INPUT"),
    ],
)
def test_what_makes_no_sense_is_refused_with_a_reason(fake_slurm, capfd, messages, reason):
    *_, (_, (_, stderr)), ending = answers(fake_slurm, *messages)
    assert reason in stderr
    assert ending == (b"x", [b"69"])
    assert fake_slurm.command("squeue").returncode == 0
    assert capfd.readouterr().err == ""
