"""What every launcher must do, as docs/launcher.md defines it. The server here is the test itself."""

import errno
import fcntl
import os
import pty
import signal
import socket
import stat
import struct
import subprocess
import tempfile
import termios
from pathlib import Path

import pytest

from fakeslurm import native
from fakeslurm.live.isolation.folder import furnish, remove_folder
from tests.shell import PATIENCE, needs_native, run

pytestmark = pytest.mark.usefixtures("work")


def counted(data):
    return struct.pack("!I", len(data)) + data


class Call:
    """A launcher's process, and the server's end of its socket."""

    def __init__(self, process, link):
        self.process, self.link, self.descriptors = process, link, []
        link.settimeout(PATIENCE)
        self.opening = self.receive()

    def _exactly(self, size):
        data = b""
        while len(data) < size:
            more, descriptors, _, _ = socket.recv_fds(self.link, size - len(data), 3)
            assert more, "the launcher hung up"
            data += more
            self.descriptors += descriptors
        return data

    def receive(self):
        rest = self._exactly(*struct.unpack("!I", self._exactly(4)))
        message, rest = [rest[:1]], rest[1:]
        while rest:
            [size] = struct.unpack_from("!I", rest)
            message.append(rest[4 : 4 + size])
            rest = rest[4 + size :]
        return message

    def tell(self, kind, *fields):
        self.link.sendall(counted(kind + b"".join(map(counted, fields))))

    def ask(self, kind, *fields):
        self.tell(kind, *fields)
        return self.receive()

    def ending(self):
        stdout, stderr = self.process.communicate(timeout=PATIENCE)
        return self.process.returncode, stdout, stderr


@pytest.fixture(
    params=[
        "python",
        pytest.param("native", marks=needs_native),
        pytest.param("sanitized", marks=[needs_native, pytest.mark.slow]),
    ]
)
def folder(request, monkeypatch):
    """Its bin/sbatch is the launcher."""
    folder = Path(tempfile.mkdtemp(dir="/tmp"))
    monkeypatch.setenv("FAKESLURM_NATIVE", str(int(request.param != "python")))
    if request.param == "sanitized":
        monkeypatch.setattr(native, "BUILT", request.getfixturevalue("sanitized") / "fakeslurm/native/built")
    furnish(folder, ["sbatch"])
    assert (folder / "launcher").exists() == (request.param != "python")
    (folder / "pid").write_text(str(os.getpid()))
    yield folder
    remove_folder(folder)


@pytest.fixture
def launch(folder):
    calls = []

    def launch(*arguments, **how):
        how = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **how}
        process = subprocess.Popen([folder / "bin/sbatch", *arguments], **how)
        calls.append(Call(process, listener.accept()[0]))
        return calls[-1]

    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/socket")
        listener.listen()
        listener.settimeout(PATIENCE)
        yield launch
    for call in calls:
        with call.link, call.process:
            call.process.kill()
        for descriptor in call.descriptors:
            os.close(descriptor)


def test_it_opens_with_the_call_exactly_as_it_was_made(launch, work):
    env = {b"A": b"\xff\n=", b"BASH_FUNC_f%%": b"() { :; }", b"EMPTY": b"", b"BIG": b"x" * 100_000}
    call = launch(b"", b"a b", b"\xfe", env=env, umask=0o27, start_new_session=True)
    kind, version, cwd, umask, session, environment, *argv = call.opening
    assert (kind, version, cwd, umask, int(session)) == (b"C", b"1", bytes(work), b"23", call.process.pid)
    assert dict(entry.split(b"=", 1) for entry in environment.split(b"\0") if entry) == env
    assert argv == [b"sbatch", b"", b"a b", b"\xfe"]


def test_a_deleted_folder_is_empty(launch, work):
    (gone := work / "gone").mkdir()
    assert launch(cwd=gone, preexec_fn=gone.rmdir).opening[2] == b""


def test_it_prints_stderr_first_and_exits_as_told(launch):
    call = launch(stderr=subprocess.STDOUT)
    call.tell(b"p", b"out\0\xff", b"err")
    for byte in counted(b"p" + counted(b"in pieces") + counted(b"")):
        call.link.send(bytes([byte]))
    call.tell(b"x", b"200")
    assert call.ending() == (200, b"errout\0\xffin pieces", None)


def test_it_dies_of_a_closed_pipe_in_silence(launch):
    reader, writer = os.pipe()
    call = launch(stdout=writer)
    os.close(reader)
    os.close(writer)
    call.tell(b"p", b"out", b"")
    assert call.ending() == (-signal.SIGPIPE, None, b"")


def test_it_reads_files_up_to_the_limit(launch):
    content = bytes(range(256)) * 8000
    Path("script").write_bytes(content)
    call = launch()
    assert call.ask(b"r", b"99999999", b"script") == [b"D", content]
    assert call.ask(b"r", b"3", b"script") == [b"D", content[:3]]
    assert call.ask(b"r", b"3", b"missing") == [b"F", b"%d" % errno.ENOENT]
    assert call.ask(b"r", b"3", b".") == [b"F", b"%d" % errno.EISDIR]


def test_it_reads_no_more_input_than_it_is_asked_for(launch):
    reader, writer = os.pipe()
    os.write(writer, b"one\ntwo\nthe rest")
    os.close(writer)
    call = launch(stdin=reader)
    assert call.ask(b"l", b"99") == [b"D", b"one\n", b"0"]
    assert os.read(reader, 4) == b"two\n"
    assert call.ask(b"i", b"99") == [b"D", b"the rest"]
    assert call.ask(b"l", b"99") == [b"D", b"", b"0"]
    os.close(reader)


def test_it_says_when_its_input_is_a_terminal(launch):
    ours, theirs = pty.openpty()
    os.write(ours, b"y\n")
    assert launch(stdin=theirs).ask(b"l", b"99") == [b"D", b"y\n", b"1"]
    os.close(ours)
    os.close(theirs)


def test_a_closed_stdin_is_empty_and_not_the_socket(launch):
    assert launch(preexec_fn=lambda: os.close(0)).ask(b"i", b"99") == [b"D", b""]


def test_it_writes_files(launch):
    Path("old").write_text("longer than the new")
    call = launch(umask=0o22)
    assert call.ask(b"w", b"old", b"448", b"new") == call.ask(b"w", b"plain", b"0", b"") == [b"D"]
    assert call.ask(b"w", b"missing/file", b"0", b"") == [b"F", b"%d" % errno.ENOENT]
    assert Path("old").read_text() == "new"
    assert [stat.S_IMODE(os.stat(name).st_mode) for name in ("old", "plain")] == [0o700, 0o644]


def test_it_lends_its_streams_and_then_forwards_signals(launch):
    call = launch()
    assert call.ask(b"s") == [b"L"]
    for descriptor, text in zip(call.descriptors[1:], [b"out", b"err"], strict=True):
        os.write(descriptor, text)
    while call.descriptors:
        os.close(call.descriptors.pop())
    for name in "HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "ALRM", "CONT":
        call.process.send_signal(number := signal.Signals[f"SIG{name}"])
        assert call.receive() == [b"S", b"%d" % number]
    call.tell(b"x", b"0")
    assert call.ending() == (0, b"out", b"err")


def test_before_that_a_signal_ends_it_in_silence(launch):
    call = launch(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    call.process.send_signal(signal.SIGINT)
    assert call.ending() == (-signal.SIGINT, b"", b"")


def shell(script):
    return b"/bin/sh", b"sh", b"-c", script


def test_its_child_has_its_streams_and_just_what_was_given(launch, work):
    (work / "elsewhere").mkdir()
    call = launch(env={"OURS": "1"})
    script = b'echo "$0 $PPID $A ${OURS-unset} $(pwd -P)"; echo err >&2; exit 3'
    assert call.ask(b"c", b"elsewhere", b"A=\xff=\0B=", *shell(script)) == [b"D"]
    assert call.receive() == [b"E", b"%d" % (3 << 8)]
    call.tell(b"k", b"9")  # too late
    call.tell(b"x", b"0")
    assert call.ending() == (
        0,
        b"sh %d \xff= unset %s/elsewhere\n" % (call.process.pid, bytes(work)),
        b"err\n",
    )


def test_a_child_that_cannot_start_gives_the_errno_and_another_may_follow(launch):
    Path("no-shebang").write_text("true")
    Path("no-shebang").chmod(0o700)
    call = launch()
    assert call.ask(b"c", b"", b"PATH=/bin", b"sh", b"sh") == [b"F", b"%d" % errno.ENOENT]
    assert call.ask(b"c", b"no-shebang", b"", *shell(b"")) == [b"F", b"%d" % errno.ENOTDIR]
    assert call.ask(b"c", b"", b"", b"no-shebang", b"x") == [b"F", b"%d" % errno.ENOEXEC]
    assert call.ask(b"c", b"", b"", *shell(b"")) == [b"D"]
    assert call.receive() == [b"E", b"0"]


def test_it_goes_on_obeying_beside_its_child_and_signals_its_whole_group(launch):
    call = launch(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    assert call.ask(b"c", b"", b"", *shell(b"/bin/sleep 600 & echo ready; wait")) == [b"D"]
    assert call.process.stdout.readline() == b"ready\n"
    assert call.ask(b"i", b"9") == [b"D", b""]
    call.tell(b"k", b"%d" % signal.SIGHUP)
    assert call.receive() == [b"E", b"%d" % signal.SIGHUP]
    call.tell(b"x", b"0")
    assert call.ending() == (0, b"", b"")  # sleep has let go of the pipes


def test_it_reports_that_its_child_has_stopped(launch):
    call = launch()
    assert call.ask(b"c", b"", b"", *shell(b"kill -STOP $$")) == [b"D"]
    assert os.WIFSTOPPED(int(call.receive()[1]))
    assert call.ask(b"k", b"9") == [b"E", b"9"]


def test_its_child_has_the_terminal_until_it_ends(launch):
    ours, theirs = pty.openpty()
    call = launch(stdin=theirs, start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY))
    assert call.ask(b"c", b"", b"", *shell(b"echo $$; read line")) == [b"D"]
    assert os.tcgetpgrp(ours) == int(call.process.stdout.readline())
    os.write(ours, b"\x03")
    assert call.receive() == [b"E", b"%d" % signal.SIGINT]
    assert os.tcgetpgrp(ours) == call.process.pid
    os.close(ours)
    os.close(theirs)


def test_a_server_that_hangs_up_has_stopped(launch, folder):
    call = launch()
    call.link.close()
    status, _, stderr = call.ending()
    assert status == 69
    assert stderr.startswith(f"sbatch: fakeslurm: the cluster {folder} has stopped".encode())


def test_a_socket_that_is_missing_or_dead_is_named(folder):
    missing = run(folder / "bin/sbatch")
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(f"{folder}/socket")
    refused = run(folder / "bin/sbatch")
    assert (missing.returncode, refused.returncode) == (69, 69)
    assert "has stopped" in missing.stderr
    assert "has died" in refused.stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_another_users_folder_is_refused(folder):
    os.chown(folder, 65534, -1)
    assert "belongs to another user" in run(folder / "bin/sbatch").stderr


def test_it_gives_up_on_a_stopped_server_unless_that_supervises_it(launch, folder):
    with subprocess.Popen(["sleep", "600"]) as server:
        try:
            server.send_signal(signal.SIGSTOP)
            (folder / "pid").write_text(str(server.pid))
            of_a_job = launch(env={"FAKESLURM_FAMILY": f"{folder}:7:"})
            status, _, stderr = launch().ending()
        finally:
            server.kill()
    assert status == 69
    assert b"does not answer" in stderr
    of_a_job.tell(b"x", b"0")
    assert of_a_job.ending() == (0, b"", b"")
