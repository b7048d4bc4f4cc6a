"""Running a command in the background, with its output in a file, and killing all that it started."""

import contextlib
import os
import select
import signal
import socket
import subprocess
from collections.abc import Iterator, Sequence
from typing import IO

from fakeslurm.live.jobs.messages import frame, receive
from fakeslurm.live.server.loop import Server

_FOLDER_ONLY = getattr(os, "O_PATH", os.O_RDONLY)  # which needs no right to list it


class RunningClient:
    """The command under test, as seen through its supervisor."""

    def __init__(self, link: socket.socket, pid: int) -> None:
        self.pid = pid
        self._link = link
        self._status: int | None = None

    def signal_group(self, number: int) -> None:
        """As a terminal does for Ctrl-C."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, number)

    def wait(self, timeout: float) -> int:
        """As `Popen.wait`: a negative status is a signal, and TimeoutExpired says that it still runs."""
        if self._status is None:
            news = select.poll()
            news.register(self._link, select.POLLIN)
            if not news.poll(timeout * 1000):
                raise subprocess.TimeoutExpired("the command under test", timeout)
            try:
                [self._status] = receive(self._link)
            except ConnectionError:  # someone has killed the supervisor
                self._status = -signal.SIGKILL
        return self._status


@contextlib.contextmanager
def running_in_background(
    server: Server, argv: Sequence[str], env: dict[str, str], output: IO[bytes]
) -> Iterator[RunningClient]:
    """Raises OSError if it cannot start. No process of its outlives the block, or this process."""
    work_dir = os.open(".", _FOLDER_ONLY)
    try:
        with server.locked():
            link = server.machine.warden.supervise_client(output.fileno(), work_dir)
    finally:
        os.close(work_dir)
    with link:
        try:
            environment = {os.fsencode(name): os.fsencode(value) for name, value in env.items()}
            link.sendall(frame(([*map(os.fsencode, argv)], environment)))
            error, pid = receive(link)
            if error:
                raise OSError(error, os.strerror(error), argv[0])
            yield RunningClient(link, pid)
        finally:
            with contextlib.suppress(OSError):
                link.shutdown(socket.SHUT_WR)
                while link.recv(4096):  # it closes its end once they are all gone
                    pass
