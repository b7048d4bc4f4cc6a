"""A small process beside each cluster, which starts its steps and outlives it to clean up.

The server may be a thread of someone's test process, where forking is unsafe and SIGKILL can come
at any time. The warden learns of the server's end from its socket, whatever the cause.
"""

import contextlib
import os
import signal
import socket
import sys
from collections.abc import Callable

from fakeslurm.live.jobs import client_supervisor, stepd
from fakeslurm.live.jobs.family import Family
from fakeslurm.live.jobs.messages import CLIENT, GOODBYE, GROUP, RENAME, STEP, receive
from fakeslurm.live.launcher.python_launcher import CLOCK_FILE


def main(descriptor: int, folder: str, guard_copy: str, keep_remains: bool) -> None:
    """With `keep_remains`, the folder of a cluster that died stays, so that its users are told."""
    link = socket.socket(fileno=descriptor)
    family = Family(f"{folder}:")
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.SIG_IGN)
    group, order = 0, b""
    renames: list[tuple[bytes, bytes, int | None]] = []
    with contextlib.suppress(ConnectionError):
        while True:
            order, descriptors, _, _ = socket.recv_fds(link, 1, 4)
            if order == STEP:
                _fork(stepd.main, link, folder, descriptors)
            elif order == CLIENT:
                _fork(client_supervisor.main, link, folder, descriptors)
            elif order == GROUP:
                [group] = receive(link)
            elif order == RENAME:
                renames.append(receive(link))
            else:
                break
    if group:
        with contextlib.suppress(OSError):
            os.killpg(group, signal.SIGKILL)
    family.extinguish()
    if order != GOODBYE:
        _release_clock(f"{folder}/{CLOCK_FILE}")
        for rename in sorted(renames, key=lambda rename: rename[2] is not None):
            _rename(*rename)
    if order == GOODBYE or not keep_remains:
        for path in filter(None, [guard_copy, folder]):
            _remove(path)
    os._exit(0)


def _release_clock(path: str) -> None:
    if os.path.exists(path) and not os.path.islink(path):  # a link is to an outer run's
        from fakeslurm.live.clocks.virtual.page import Page
        from fakeslurm.live.clocks.virtual.waking import release

        with contextlib.suppress(OSError):
            release(Page(path))


def _rename(source: bytes, target: bytes, replaceable: int | None) -> None:
    with contextlib.suppress(OSError):
        if replaceable is None or not os.path.lexists(target) or os.lstat(target).st_ino == replaceable:
            os.replace(source, target)


def _remove(folder: str) -> None:
    """Not with shutil, whose import every `run` would wait for."""
    with contextlib.suppress(OSError):
        for entry in list(os.scandir(folder)):
            (_remove if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
        os.rmdir(folder)


def _fork(
    supervise: Callable[[str, int, list[int]], None], link: socket.socket, folder: str, descriptors: list[int]
) -> None:
    with contextlib.suppress(OSError):  # if fork fails, the server finds the step's socket closed
        if os.fork() == 0:
            try:
                link.close()
                supervise(folder, descriptors[0], descriptors[1:])
            except ConnectionError:
                pass
            except BaseException as error:
                sys.excepthook(type(error), error, error.__traceback__)
                sys.stderr.flush()
            finally:
                os._exit(0)
    for descriptor in descriptors:
        os.close(descriptor)
