"""Running the command under test beside a cluster, and recording how it ended."""

import contextlib
import math
import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from typing import IO

from msgspec import Struct

from fakeslurm.journal.records import Exited
from fakeslurm.live.clocks.stalls import Stall
from fakeslurm.live.clocks.virtual import wall_seconds
from fakeslurm.live.isolation.environment import client_environment
from fakeslurm.live.launcher.python_launcher import original_environment
from fakeslurm.live.server.loop import Server
from fakeslurm.live.text import parse_environment
from fakeslurm.live.under_test.background import RunningClient, running_in_background
from fakeslurm.live.under_test.foreground import run_in_foreground

_POLL = 0.05
_SHORT_POLL = 0.005


class Ending(Struct, frozen=True):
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
    cancelled: Callable[[], bool] = lambda: False,
) -> Ending:
    """Raises OSError if the command cannot be started. Jobs that it leaves are watched for `linger` seconds.

    Without `output` the command runs in the foreground, with our streams and signals. With it,
    it runs in the background, and every process that it started is killed: at the end, after `timeout`
    seconds of wall time, when a virtual clock shows that it will never end, on an exception, or once
    `cancelled` says so, which raises KeyboardInterrupt here.
    """
    with contextlib.ExitStack() as cleanup:
        if output is None:
            ending = Ending(run_in_foreground(server, argv, _environment(server)))
        else:
            process = cleanup.enter_context(running_in_background(server, argv, _environment(server), output))
            ending = _wait(server, process, math.inf if timeout is None else timeout, cancelled)
        with server.locked():
            server.cluster.signal_client = None
            if server.cluster.journal:
                server.cluster.journal(Exited(server.cluster.clock.now, ending.status, ending.timed_out))
        if linger and not ending.timed_out:
            # To someone at the terminal, Ctrl-C here means only that they will not wait.
            with contextlib.nullcontext() if output else contextlib.suppress(KeyboardInterrupt):
                _watch_jobs(server, linger, cancelled)
        return ending


def _environment(server: Server) -> dict[str, str]:
    base = dict(os.environ)
    if "LC_CTYPE" not in parse_environment(original_environment()):
        base.pop("LC_CTYPE", None)  # Python added it
    return client_environment(server.folder, base)


def _wait(server: Server, process: RunningClient, timeout: float, cancelled: Callable[[], bool]) -> Ending:
    deadline, cluster = wall_seconds() + timeout, server.cluster
    with server.locked():
        stall, cluster.clock.timeout = Stall(cluster.clock, timeout), timeout
        cluster.signal_client = process.signal_group
        server.clock_driver.follow(process.pid, lambda: [server.machine.warden.pid], stall)
    while wall_seconds() < deadline and not stall.is_certain:
        if cancelled():
            raise KeyboardInterrupt
        with contextlib.suppress(subprocess.TimeoutExpired):
            return Ending(process.wait(_POLL))
    return Ending(-signal.SIGKILL, timed_out=True)


def _watch_jobs(server: Server, seconds: float, cancelled: Callable[[], bool]) -> None:
    with server.locked():
        is_over = server.clock_driver.linger(seconds)
    while True:
        with server.locked():
            if not any(server.cluster.controller.unfinished_by_user.values()) or is_over():
                return
        if cancelled():
            raise KeyboardInterrupt
        time.sleep(_SHORT_POLL)
