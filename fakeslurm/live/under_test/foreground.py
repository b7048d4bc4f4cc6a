"""Running a command in the foreground, with this process's streams and its signals."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Sequence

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
        process = subprocess.Popen(argv, env=env, close_fds=False, process_group=group)
        if terminal_group is None:
            server.machine.warden.guard_group(process.pid)
        for early_number in early:
            process.send_signal(early_number)
        return process.wait()
    finally:
        server.machine.warden.guard_group(0)
        for number, handler in previous.items():
            signal.signal(number, handler)


def _foreground_group() -> int | None:
    """Of the controlling terminal, if there is one."""
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno())
    except OSError:
        return None
