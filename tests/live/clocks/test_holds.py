"""What the virtual clock must not jump over.

In each test a sleeper wants an hour to pass while something holds the clock. The holder is let go only once
fakeslurm has named it, so a clock that did not hold would never name it, and would show in the time taken.
"""

import fcntl
import os
import pty
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.shell import FAKESLURM, PATIENCE, needs_native, output, until

pytestmark = [needs_native, pytest.mark.usefixtures("work")]
needs_compiler = pytest.mark.skipif(not shutil.which("cc"), reason="compiles a program")

SCRIPT = 'sleep 1h & "$@"; echo "${?}" $SECONDS >held; wait; echo $SECONDS >released'
UNTIL_GO = '#include <unistd.h>\nint main(void) { while (access("go", F_OK)) usleep(20000); }\n'


def assert_holds(argv, reason, let_go=lambda: Path("go").touch(), name=None, **how):
    command = [*FAKESLURM, "run", "--clock", "virtual", "--", "bash", "-c", SCRIPT, "-", *argv]
    how.setdefault("stdin", subprocess.DEVNULL)
    with open("notices", "w") as notices, subprocess.Popen(command, stderr=notices, **how) as process:
        try:
            until(lambda: reason in Path("notices").read_text() or process.poll() is not None)
            assert not Path("held").exists()
            let_go()
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()
    [notice] = [line for line in Path("notices").read_text().splitlines() if reason in line]
    assert f"'{name or os.path.basename(argv[0])}' (process " in notice
    status, held = map(int, Path("held").read_text().split())
    assert (status, held < PATIENCE) == (0, True)
    assert int(Path("released").read_text()) >= 3599


def python(code):
    return [sys.executable, "-IS", "-c", code]


def test_a_thread_that_computes():
    spin = "import os, threading\ndef spin():\n while not os.path.exists('go'): pass\n"
    assert_holds(python(f"{spin}threading.Thread(target=spin).start()"), "computes")


def test_a_job_that_computes():
    assert_holds(["sbatch", "-QW", "--wrap", "until [ -e go ]; do :; done"], "computes", name="sh")


@needs_compiler
def test_a_thread_in_the_sleep_that_the_kernel_uses_for_disks():
    """The parent of vfork sleeps so."""
    Path("disk.c").write_text(
        UNTIL_GO.replace("while", "if (vfork()) return 0; while").replace("}", "_exit(0); }")
    )
    output("cc", "-o", "disk", "disk.c")
    assert_holds(["./disk"], "waits for a disk")


WAITS = {
    "blocking": "link.recv(1)",
    "timeout": "link.settimeout(600); link.recv(1)",
    "select": "assert select.select([link], [], [], 600)[0]",
    "epoll": "poller = select.epoll(); poller.register(link, select.EPOLLIN); assert poller.poll(600)",
}


@pytest.mark.parametrize(("family", "wait"), [*(("AF_INET", wait) for wait in WAITS), ("AF_UNIX", "timeout")])
def test_a_server_outside_the_run(family, wait):
    with socket.socket(getattr(socket, family)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else "server")
        listener.listen()
        connect = f"link = socket.socket(socket.{family}); link.connect({listener.getsockname()!r})"

        def answer():
            with listener.accept()[0] as link:
                link.send(b"x")

        assert_holds(python(f"import select, socket; {connect}; {WAITS[wait]}"), "a server outside", answer)


@needs_compiler
def test_a_static_program():
    Path("static.c").write_text(UNTIL_GO)
    if subprocess.run(["cc", "-static", "-o", "static", "static.c"], capture_output=True).returncode:
        pytest.skip("there is no static C library")
    assert_holds(["./static"], "is not on the shared clock")


@needs_compiler
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a program away")
def test_a_setuid_program():
    if os.statvfs(".").f_flag & os.ST_NOSUID:
        pytest.skip("this folder is mounted nosuid")
    Path("setuid.c").write_text(UNTIL_GO)
    output("cc", "-o", "setuid", "setuid.c")
    os.chown("setuid", 65534, -1)
    os.chmod("setuid", 0o4755)
    assert_holds(["./setuid"], "is not on the shared clock")


def test_a_timeout_that_bypasses_the_c_library():
    """As those of Go do. The C library's own `poll` is not the one that stands in front of it."""
    code = "import ctypes, os\nwhile not os.path.exists('go'): ctypes.CDLL('libc.so.6').poll(0, 0, 1000)"
    assert_holds(python(code), "without the C library")


@pytest.mark.parametrize("argv", [["head", "-1"], ["srun", "head", "-1"]], ids=["client", "task"])
def test_a_terminal(argv):
    ours, theirs = pty.openpty()
    assert_holds(argv, "the terminal", lambda: os.write(ours, b"\n"), name="head", stdin=theirs)
    os.close(ours)
    os.close(theirs)


def test_a_terminal_that_no_task_reads_holds_nothing():
    ours, theirs = pty.openpty()
    assert output(*FAKESLURM, "run", "--clock", "virtual", "--", "srun", "sleep", "1d", stdin=theirs) == ""
    os.close(ours)
    os.close(theirs)


def test_a_pipe_from_outside():
    reader, writer = os.pipe()
    assert_holds(["cat"], "a pipe that leads out", lambda: os.close(writer), stdin=reader)
    os.close(reader)


def test_a_named_pipe_from_outside():
    os.mkfifo("pipe")
    writer = os.open("pipe", os.O_RDWR)
    assert_holds(["cat", "pipe"], "a pipe that leads out", lambda: os.close(writer))


def test_a_lock_that_is_held_outside():
    with open("lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert_holds(["flock", "lock", "true"], "a lock that is held outside", lock.close)
