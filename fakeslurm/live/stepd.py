"""Supervises the processes of one step, as slurmstepd does. The warden forks one for each step."""

import contextlib
import errno
import os
import select
import shutil
import signal
import socket
import sys
from typing import NamedTuple, NoReturn

from fakeslurm.live.processes import MARK, Family
from fakeslurm.live.shim import frame, receive


class TaskPlan(NamedTuple):
    environment: dict[bytes, bytes]
    stdin: bytes | None
    stdout: bytes | None
    stderr: bytes | None
    label: bytes


def main(folder: str, descriptor: int, streams: list[int]) -> None:
    for each in descriptor, *streams:
        os.set_inheritable(each, False)
    link = socket.socket(fileno=descriptor)
    family = Family(f"{folder}:{os.getpid()}:")
    wakeup, alarm = socket.socketpair()
    alarm.setblocking(False)
    signal.signal(signal.SIGCHLD, lambda _number, _frame: None)
    signal.set_wakeup_fd(alarm.fileno(), warn_on_full_buffer=False)

    tasks, argv, script, work_dir, umask = receive(link)
    spool = f"{folder}/spool/job{os.getpid()}"
    try:
        if script is not None:
            argv = [_spool_script(spool, script), *argv]
        os.umask(umask)
        ranks = {}
        for rank, task in enumerate(tasks):
            if not (pid := os.fork()):
                _become_task(TaskPlan(*task), argv, script, work_dir, family.mark)
            ranks[pid] = rank
        _supervise(link, wakeup, family, ranks)
    finally:
        family.extinguish()
        shutil.rmtree(spool, ignore_errors=True)


def _spool_script(spool: str, script: bytes) -> bytes:
    os.makedirs(spool, exist_ok=True)
    path = f"{spool}/slurm_script"
    with open(path, "wb") as file:
        file.write(script)
    os.chmod(path, 0o700)
    return os.fsencode(path)


def _supervise(link: socket.socket, wakeup: socket.socket, family: Family, ranks: dict[int, int]) -> None:
    while ranks:
        readable, _, _ = select.select([link, wakeup], [], [])
        if link in readable:
            number, leaders_only = receive(link)
            with contextlib.suppress(OSError, ValueError, OverflowError):  # no such signal
                for pid in ranks if leaders_only else ():
                    os.kill(pid, number)
                if not leaders_only:
                    family.signal(number)
            continue
        wakeup.recv(4096)
        while ranks and (child := os.wait4(-1, os.WNOHANG))[0]:
            pid, status, usage = child
            if (rank := ranks.pop(pid, None)) is None:
                continue
            if not ranks:
                family.extinguish()  # before anyone hears that the step is over
            kilobytes = usage.ru_maxrss // (1024 if sys.platform == "darwin" else 1)
            link.sendall(frame((rank, status & ~0x80, usage.ru_utime, usage.ru_stime, kilobytes)))


def _become_task(
    task: TaskPlan, argv: list[bytes], script: bytes | None, work_dir: bytes, mark: str
) -> NoReturn:
    status = 1
    try:
        os.setpgid(0, 0)
        signal.set_wakeup_fd(-1)
        for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        for target, path in (2, task.stderr), (1, task.stdout), (0, task.stdin):
            flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT if target else os.O_RDONLY
            os.dup2(os.open(path or os.devnull, flags, 0o666), target)
        try:
            os.chdir(work_dir)
        except OSError as error:
            line = b"couldn't chdir to `%s': %s: going to /tmp instead" % (work_dir, _reason(error))
            _complain(line)
            _complain(line)
            os.chdir("/tmp")
        own = {b"SLURM_TASK_PID": b"%d" % os.getpid(), MARK.encode(): os.fsencode(mark)}
        os.execve(argv[0], argv, task.environment | own)
    except OSError as error:
        status = error.errno or 1
        if script is not None and error.errno == errno.ENOENT and error.filename == argv[0]:
            interpreter = script[2:].partition(b"\n")[0]
            _complain(b"execve(): bad interpreter(%s): %s" % (interpreter, _reason(error)))
        else:
            _complain(b"execve(): %s: %s" % (os.fsencode(error.filename or argv[0]), _reason(error)))
    finally:
        os._exit(status)


def _reason(error: OSError) -> bytes:
    return os.strerror(error.errno or 0).encode()


def _complain(message: bytes) -> None:
    os.write(2, b"slurmstepd: error: %s\n" % message)
