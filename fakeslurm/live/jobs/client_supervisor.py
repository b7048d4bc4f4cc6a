"""Starts the command under test and adopts its orphans, so that none outlives the run. The warden forks it.

It reports the start and the end of the command. When the server hangs up, or dies, it kills what is left.
"""

import contextlib
import errno
import os
import select
import socket

from fakeslurm.live.jobs.family import ALL_SIGNALS, Family, child_alarm
from fakeslurm.live.jobs.messages import frame, receive
from fakeslurm.live.launcher.python_launcher import FAMILY_VARIABLE


def main(folder: str, descriptor: int, others: list[int]) -> None:
    for each in descriptor, *others:
        os.set_inheritable(each, False)
    output, work_dir = others
    link = socket.socket(fileno=descriptor)
    family = Family(f"{folder}:{os.getpid()}:")
    with child_alarm() as alarm, contextlib.ExitStack() as cleanup:
        cleanup.callback(family.extinguish)
        argv, environment = receive(link)
        try:
            os.fchdir(work_dir)
            client = _spawn(argv, environment | {FAMILY_VARIABLE.encode(): os.fsencode(family.mark)}, output)
        except OSError as error:
            link.sendall(frame((error.errno, 0)))
            return
        link.sendall(frame((0, client)))
        while link not in select.select([link, alarm], [], [])[0]:
            alarm.recv(4096)
            with contextlib.suppress(ChildProcessError):
                while (child := os.waitpid(-1, os.WNOHANG))[0]:
                    if child[0] == client:
                        link.sendall(frame((os.waitstatus_to_exitcode(child[1]),)))


def _spawn(argv: list[bytes], environment: dict[bytes, bytes], output: int) -> int:
    if not argv[0]:
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
    os.environb[b"PATH"] = environment[b"PATH"]  # the search uses this process's own
    streams = [(os.POSIX_SPAWN_DUP2, output, stream) for stream in (1, 2)]  # stdin is already /dev/null
    # Not setsid, which Pythons that are built for an old glibc lack, such as conda's. We have no terminal.
    return os.posix_spawnp(
        argv[0], argv, environment, file_actions=streams, setpgroup=0, setsigdef=ALL_SIGNALS, setsigmask=()
    )
