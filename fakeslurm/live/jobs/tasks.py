"""What a newly forked process does to become one of a step's tasks."""

import contextlib
import errno
import fcntl
import os
import signal
import termios
from collections.abc import Sequence
from typing import NoReturn

from fakeslurm.live.jobs.family import ALL_SIGNALS, reset_signals
from fakeslurm.live.jobs.messages import StepPlan, TaskPlan
from fakeslurm.live.jobs.stepd_errors import complain, reason_for
from fakeslurm.live.launcher.python_launcher import FAMILY_VARIABLE


def open_stream(path: bytes, *, writing: bool) -> int:
    return os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT if writing else os.O_RDONLY, 0o666)


def start_task(step: StepPlan, task: TaskPlan, streams: Sequence[bytes | int], mark: str) -> int:
    """Give the new process's id. Each of `streams` is a path or an open descriptor."""
    # A signal that comes before the child has reset its handlers must wait, and not be lost.
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, ALL_SIGNALS)
    try:
        if not (pid := os.fork()):
            _become_task(step, task, streams, mark)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
    return pid


def _become_task(step: StepPlan, task: TaskPlan, streams: Sequence[bytes | int], mark: str) -> NoReturn:
    status = 1
    try:
        os.setsid()
        reset_signals()
        for target in 2, 1, 0:
            stream = streams[target]
            os.dup2(stream if isinstance(stream, int) else open_stream(stream, writing=target > 0), target)
        if step.interactive and os.isatty(0):
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        _enter(step)
        own = {b"SLURM_TASK_PID": b"%d" % os.getpid(), FAMILY_VARIABLE.encode(): os.fsencode(mark)}
        environment = task.environment | own
        environment[b"TMPDIR"] = _usable_temporary_folder(step, environment.get(b"TMPDIR", b"/tmp"))
        failure = 0
        if step.task_prolog:
            from fakeslurm.live.jobs.task_hooks import run_prolog  # other tasks start sooner without it

            failure = run_prolog(step, step.task_prolog, environment)
        status = failure or _execute(step, task, environment)
    finally:
        os._exit(status)


def _enter(step: StepPlan) -> None:
    folder = step.work_dir
    try:
        os.chdir(folder)
    except OSError as error:
        for _ in range(2):
            complain(step, b"couldn't chdir to `%s': %s: going to /tmp instead" % (folder, reason_for(error)))
        os.chdir("/tmp")


def _usable_temporary_folder(step: StepPlan, path: bytes) -> bytes:
    try:
        with contextlib.suppress(FileExistsError):
            os.mkdir(path, 0o700)
    except OSError as error:
        complain(step, b"Unable to create TMPDIR [%s]: %s" % (path, reason_for(error)))
    else:
        if not os.path.isdir(path):
            complain(step, b"TMPDIR [%s] is not a directory" % path)
        elif not os.access(path, os.W_OK | os.X_OK):
            complain(step, b"TMPDIR [%s] is not writeable" % path)
        else:
            return path
    complain(step, b"Setting TMPDIR to /tmp")
    return b"/tmp"


def _execute(step: StepPlan, task: TaskPlan, environment: dict[bytes, bytes]) -> int:
    """Returns only if the program cannot be run, with the task's exit code."""
    program = _locate(task.argv[0], task.search_path)
    try:
        os.execve(program, [program, *task.argv[1:]], environment)
    except OSError as error:
        if error.errno == errno.ENOENT and (interpreter := _interpreter_of(program)):
            complain(step, b"execve(): bad interpreter(%s): %s" % (interpreter, reason_for(error)))
        else:
            complain(step, b"execve(): %s: %s" % (program, reason_for(error)))
        return error.errno or 1


def _locate(name: bytes, search_path: bytes) -> bytes:
    if name.startswith(b"/"):
        return name
    if name.startswith(b"."):
        return os.getcwdb() + b"/" + name
    for folder in filter(None, search_path.split(b":")):
        path = folder + b"/" + name
        if os.access(path, os.X_OK) and not os.path.isdir(path):
            return path
    return name  # which execve looks for in the working folder


def _interpreter_of(program: bytes) -> bytes | None:
    with contextlib.suppress(OSError), open(program, "rb") as file:
        if (line := file.readline(255)).startswith(b"#!"):
            return line[2:].removesuffix(b"\n")
    return None
