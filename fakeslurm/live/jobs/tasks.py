"""What a newly forked process does to become one of a step's tasks."""

import contextlib
import errno
import fcntl
import os
import signal
import termios
from collections.abc import Sequence
from typing import NoReturn

from fakeslurm.live.jobs.messages import StepPlan, TaskPlan
from fakeslurm.live.launcher.python_launcher import FAMILY_VARIABLE

ALL_SIGNALS = signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}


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
        signal.set_wakeup_fd(-1)
        for number in ALL_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        for target in 2, 1, 0:
            stream = streams[target]
            os.dup2(stream if isinstance(stream, int) else open_stream(stream, writing=target > 0), target)
        if step.interactive and os.isatty(0):
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        _enter(step.work_dir)
        own = {b"SLURM_TASK_PID": b"%d" % os.getpid(), FAMILY_VARIABLE.encode(): os.fsencode(mark)}
        environment = task.environment | own
        environment[b"TMPDIR"] = _usable_temporary_folder(environment.get(b"TMPDIR", b"/tmp"))
        if not step.task_prolog or _run_prolog(step.task_prolog, environment):
            status = _execute(task, environment)
    finally:
        os._exit(status)


def _enter(folder: bytes) -> None:
    try:
        os.chdir(folder)
    except OSError as error:
        for _ in range(2):
            _complain(b"couldn't chdir to `%s': %s: going to /tmp instead" % (folder, _reason(error)))
        os.chdir("/tmp")


def _usable_temporary_folder(path: bytes) -> bytes:
    try:
        with contextlib.suppress(FileExistsError):
            os.mkdir(path, 0o700)
    except OSError as error:
        _complain(b"Unable to create TMPDIR [%s]: %s" % (path, _reason(error)))
    else:
        if not os.path.isdir(path):
            _complain(b"TMPDIR [%s] is not a directory" % path)
        elif not os.access(path, os.W_OK | os.X_OK):
            _complain(b"TMPDIR [%s] is not writeable" % path)
        else:
            return path
    _complain(b"Setting TMPDIR to /tmp")
    return b"/tmp"


def _run_prolog(program: bytes, environment: dict[bytes, bytes]) -> bool:
    """Run --task-prolog, whose output can change the task's environment and print to its stdout."""
    import subprocess

    if not program.startswith(b"/"):
        return _refuse_prolog(b"is not a fully qualified pathname (%s)" % program)
    try:
        result = subprocess.run([program], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except OSError as error:
        return _refuse_prolog(b"can not be executed (%s) %s" % (program, _reason(error)))
    for line in result.stdout.splitlines():
        verb, _, rest = line.strip().partition(b" ")
        name, equals, value = rest.partition(b"=")
        if verb == b"print":
            os.write(1, rest.lstrip() + b"\n")
        elif verb == b"export" and equals:
            environment[name.strip()] = value
        elif verb == b"unset":
            environment.pop(rest.strip(), None)
    if result.returncode:
        _complain(b"--task-prolog failed status=%d" % result.returncode)
    return not result.returncode


def _refuse_prolog(why: bytes) -> bool:
    _complain(b"run_command: user task_prolog %s" % why)
    _complain(b"user task_prolog did not exit normally. reason: Run command failed - configuration error")
    _complain(b"--task-prolog failed status=1")
    return False


def _execute(task: TaskPlan, environment: dict[bytes, bytes]) -> int:
    """Returns only if the program cannot be run, with the task's exit code."""
    program = _locate(task.argv[0], task.search_path)
    try:
        os.execve(program, [program, *task.argv[1:]], environment)
    except OSError as error:
        if error.errno == errno.ENOENT and (interpreter := _interpreter_of(program)):
            _complain(b"execve(): bad interpreter(%s): %s" % (interpreter, _reason(error)))
        else:
            _complain(b"execve(): %s: %s" % (program, _reason(error)))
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


def _reason(error: OSError) -> bytes:
    return os.strerror(error.errno or 0).encode()


def _complain(message: bytes) -> None:
    os.write(2, b"slurmstepd: error: %s\n" % message)
