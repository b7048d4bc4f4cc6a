"""Running the command under test beside a cluster, and recording how it ended."""

import contextlib
import math
import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from fakeslurm.live.folder import client_environment
from fakeslurm.live.server import Server
from fakeslurm.live.shim import VARIABLE, original_environment
from fakeslurm.live.text import parse_environment
from fakeslurm.model.journal import Exited

_FORWARDED = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2)
_POLL = 0.05


@dataclass(frozen=True)
class Ending:
    status: int  # negative is a signal
    timed_out: bool = False

    @property
    def shell_status(self) -> int:
        return self.status if self.status >= 0 else 128 - self.status


def run_command(
    server: Server,
    argv: Sequence[str],
    *,
    output: IO[bytes] | None = None,
    timeout: float | None = None,
    linger: float = 0,
    cancel: threading.Event | None = None,
) -> Ending:
    """Raises OSError if the command cannot be started. Jobs that it leaves are watched for `linger` seconds.

    Without `output` the command stands in this process's place, with its streams and signals. With it,
    the command runs apart, and every process that it started is killed: at the end, at `timeout`, on an
    exception, or when `cancel` is set, which raises KeyboardInterrupt here.
    """
    with contextlib.ExitStack() as cleanup:
        if output is None:
            ending = Ending(_run_in_our_place(server, argv))
        else:
            process = cleanup.enter_context(_running_apart(server, argv, output))
            ending = _wait(process, timeout, cancel or threading.Event())
        with server.locked():
            if server.cluster.journal:
                server.cluster.journal(Exited(server.cluster.clock.now, ending.status, ending.timed_out))
        if linger and not ending.timed_out:
            _watch_jobs(server, linger, cancel or threading.Event())
        return ending


def _environment(server: Server) -> dict[str, str]:
    base = dict(os.environ)
    if "LC_CTYPE" not in parse_environment(original_environment()):
        base.pop("LC_CTYPE", None)  # Python added it
    return client_environment(server.folder, base)


def _run_in_our_place(server: Server, argv: Sequence[str]) -> int:
    """Each signal must arrive once, whether it was sent to this process or to its whole group.

    So the command gets a group of its own and we forward, unless a terminal needs it in ours.
    """
    terminal_group = _foreground_group()
    process: subprocess.Popen[bytes] | None = None
    early: list[int] = []

    def forward(number: int, _frame: object = None) -> None:
        typed = number in (signal.SIGINT, signal.SIGQUIT) and _foreground_group() == os.getpgrp()
        if not process:
            early.append(number)
        elif terminal_group is None:
            with contextlib.suppress(OSError):
                os.killpg(process.pid, number)
        elif not typed:
            process.send_signal(number)

    caught = [number for number in _FORWARDED if signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, forward) for number in caught}
    try:
        group = 0 if terminal_group is None else None
        process = subprocess.Popen(argv, env=_environment(server), close_fds=False, process_group=group)
        if terminal_group is None:
            server.machine.guard_group(process.pid)
        for early_number in early:
            process.send_signal(early_number)
        return process.wait()
    finally:
        server.machine.guard_group(0)
        for number, handler in previous.items():
            signal.signal(number, handler)


def _foreground_group() -> int | None:
    """Of the controlling terminal, if there is one."""
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno())
    except OSError:
        return None


@contextlib.contextmanager
def _running_apart(
    server: Server, argv: Sequence[str], output: IO[bytes]
) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(
        argv,
        env=_environment(server),
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
    )
    try:
        server.machine.guard_group(process.pid)
        yield process
    finally:
        _kill_tree(process, str(server.folder))
        process.wait()
        server.machine.guard_group(0)


def _wait(process: subprocess.Popen[bytes], timeout: float | None, cancel: threading.Event) -> Ending:
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    while time.monotonic() < deadline:
        if cancel.is_set():
            raise KeyboardInterrupt
        with contextlib.suppress(subprocess.TimeoutExpired):
            return Ending(process.wait(_POLL))
    return Ending(-signal.SIGKILL, timed_out=True)


def _kill_tree(process: subprocess.Popen[bytes], cluster: str) -> None:
    """A descendant is known by its parent, its session, or the cluster that its environment names."""
    import psutil

    from fakeslurm.live.processes import MARK

    def belongs(other: psutil.Process) -> bool:
        with contextlib.suppress(psutil.Error, OSError):
            if other.status() == psutil.STATUS_ZOMBIE:
                return False
            if os.getsid(other.pid) == process.pid:
                return True
            environment = other.environ()
            return environment.get(VARIABLE) == cluster and not environment.get(MARK, "").startswith(cluster)
        return False

    killed: set[psutil.Process] = set()
    while found := set(filter(belongs, psutil.process_iter())) - killed:
        for other in tuple(found):
            with contextlib.suppress(psutil.Error):
                found.update(other.children(recursive=True))
        for other in found:
            with contextlib.suppress(psutil.Error):
                other.kill()
        killed |= found


def _watch_jobs(server: Server, seconds: float, cancel: threading.Event) -> None:
    cluster, deadline = server.cluster, time.time() + seconds
    while True:
        overdue = time.time() >= deadline
        with server.locked():
            if not any(cluster.controller.unfinished_by_user.values()):
                return
            if overdue:
                if server.manual:
                    cluster.clock.advance(seconds)
                return
        if cancel.wait(_POLL):
            raise KeyboardInterrupt
