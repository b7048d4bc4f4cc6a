"""The server's side of the warden: starting it, giving it orders, and waiting for it to clean up."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from fakeslurm.live.isolation.folder import public_guard
from fakeslurm.live.isolation.preload import preloading
from fakeslurm.live.jobs.messages import CLIENT, GOODBYE, GROUP, RENAME, STEP, frame
from fakeslurm.live.launcher.python_launcher import CLOCK_FILE


class Warden:
    """With `keep_remains`, the folder of a cluster that dies stays, so that its users are told."""

    def __init__(self, folder: Path, *, keep_remains: bool) -> None:
        self._arguments = str(folder), str(public_guard(folder) or ""), keep_remains
        self._guarded_group = 0
        self._has_forked = False
        # Supervisors have timeouts of their own, which must be on the clock that their jobs are on.
        shares_clock = (folder / CLOCK_FILE).exists()
        self._environment = {**os.environ, **preloading(folder, os.environ)} if shares_clock else None
        self._start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def _start(self) -> None:
        self._link, theirs = socket.socketpair()
        with theirs:
            search_path = [str(Path(__file__).parents[3]), *filter(None, sys.path)]
            code = (
                f"import sys; sys.path += {search_path!a}; from fakeslurm.live.jobs.warden import main;"
                f"main({theirs.fileno()}, *{self._arguments!a})"
            )
            self._process = subprocess.Popen(
                [sys.executable, "-IS", "-c", code],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd="/",
                env=self._environment,
                start_new_session=True,
            )

    def close(self) -> None:
        """Returns when every process of every job is gone."""
        if not self._has_forked and not self._guarded_group:
            self._process.kill()  # it has nothing to clear away, and may not even have started yet
        with self._link, contextlib.suppress(OSError):
            self._link.sendall(GOODBYE)
        self._process.send_signal(signal.SIGCONT)  # whoever suspended the server may have caught it too
        self._process.wait()

    def guard_group(self, group: int) -> None:
        """Have a process group killed if this process is; 0 takes that back."""
        self._guarded_group = group
        self._tell(GROUP + frame((group,)))

    def rename_if_killed(self, source: bytes, target: bytes, replaceable: int | None = None) -> None:
        """With `replaceable`, this is done after the others, and replaces only the file with that inode."""
        self._tell(RENAME + frame((source, target, replaceable)))

    def supervise_step(self, streams: Sequence[int]) -> socket.socket:
        """Gives the link to a new stepd."""
        return self._fork(STEP, streams)

    def supervise_client(self, output: int, work_dir: int) -> socket.socket:
        """Gives the link to a new supervisor for the command under test."""
        return self._fork(CLIENT, [output, work_dir])

    def _fork(self, order: bytes, descriptors: Sequence[int]) -> socket.socket:
        if self._process.poll() is not None:  # the OOM killer, say
            self._link.close()
            self._start()
            self.guard_group(self._guarded_group)
        self._has_forked = True
        ours, theirs = socket.socketpair()
        with theirs, contextlib.suppress(OSError):  # with no warden, the link is found closed
            socket.send_fds(self._link, [order], [theirs.fileno(), *descriptors])
        return ours

    def _tell(self, order: bytes) -> None:
        with contextlib.suppress(OSError):
            self._link.sendall(order)
