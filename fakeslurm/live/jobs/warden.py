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
from fakeslurm.live.jobs.messages import CLIENT, GOODBYE, GROUP, STEP, receive


def main(descriptor: int, folder: str, keep_remains: bool) -> None:
    """With `keep_remains`, the folder of a cluster that died stays, so that its users are told."""
    link = socket.socket(fileno=descriptor)
    family = Family(f"{folder}:")
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.SIG_IGN)
    group, order = 0, b""
    with contextlib.suppress(ConnectionError):
        while True:
            order, descriptors, _, _ = socket.recv_fds(link, 1, 4)
            if order == STEP:
                _fork(stepd.main, link, folder, descriptors)
            elif order == CLIENT:
                _fork(client_supervisor.main, link, folder, descriptors)
            elif order == GROUP:
                [group] = receive(link)
            else:
                break
    if group:
        with contextlib.suppress(OSError):
            os.killpg(group, signal.SIGKILL)
    family.extinguish()
    if order == GOODBYE or not keep_remains:
        # Not before, since the first job waits for this process to start.
        from pathlib import Path

        from fakeslurm.live.isolation.folder import remove_folder

        remove_folder(Path(folder))
    os._exit(0)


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
