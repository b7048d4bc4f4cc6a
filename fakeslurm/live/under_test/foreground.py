"""Running a command in the foreground, with this process's streams and its signals."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Sequence

from fakeslurm.live.jobs.family import adopt_orphans, children_of
from fakeslurm.live.server.loop import Server

_FORWARDED = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2)


def run_in_foreground(server: Server, argv: Sequence[str], env: dict[str, str]) -> int:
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
        is_watched = server.clock_driver.watches_processes and adopt_orphans()
        process = subprocess.Popen(argv, env=env, close_fds=False, process_group=group)
        if terminal_group is None:
            server.machine.warden.guard_group(process.pid)
        for early_number in early:
            process.send_signal(early_number)
        return _follow(server, process) if is_watched else process.wait()
    finally:
        server.machine.warden.guard_group(0)
        for number, handler in previous.items():
            signal.signal(number, handler)


def _follow(server: Server, process: subprocess.Popen[bytes]) -> int:
    """The command's orphans become our children, so that the clock still sees them, and we must reap them."""
    with server.locked():
        server.clock_driver.follow(process.pid, lambda: children_of(os.getpid()))
    while (ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)) and ended.si_pid != process.pid:
        with contextlib.suppress(ChildProcessError):  # the server has reaped a warden that was killed
            os.waitpid(ended.si_pid, 0)
    return process.wait()


def _foreground_group() -> int | None:
    """Of the controlling terminal, if there is one."""
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno())
    except OSError:
        return None
