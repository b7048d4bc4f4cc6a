"""srun's --task-prolog and --task-epilog, which run before and after each task."""

import contextlib
import errno
import os
import signal
import subprocess
from collections.abc import Iterator

from fakeslurm.live.jobs.family import reset_signals
from fakeslurm.live.jobs.messages import StepPlan, TaskPlan
from fakeslurm.live.jobs.stepd_errors import complain, reason_for, release_of
from fakeslurm.releases import changes

_LONGEST_EPILOG = 5.0  # seconds
_NOT_EXECUTED = 127


def run_prolog(step: StepPlan, program: bytes, environment: dict[bytes, bytes]) -> int:
    """Its output can change the task's environment and print to its stdout. A failure gives an exit code."""
    if code := _obey_prolog(step, program, environment):
        complain(step, b"--task-prolog failed status=%d" % code)
    return code


def _obey_prolog(step: StepPlan, program: bytes, environment: dict[bytes, bytes]) -> int:
    if not program.startswith(b"/"):
        article = b"a " * release_of(step).has(changes.PROLOG_PATH_ERROR_HAS_ARTICLE)
        return _refuse_prolog(step, b"is not %sfully qualified pathname (%s)" % (article, program))
    try:
        result = subprocess.run([program], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except OSError as error:
        if error.errno == errno.ENOEXEC:
            return _NOT_EXECUTED
        return _refuse_prolog(step, b"can not be executed (%s) %s" % (program, reason_for(error)))
    if result.returncode < 0:
        complain(step, b"user task_prolog did not exit normally. reason: " + result.stdout)
        return 1
    for line in result.stdout.splitlines():
        verb, _, rest = line.strip().partition(b" ")
        name, equals, value = rest.partition(b"=")
        if verb == b"print":
            os.write(1, rest.lstrip() + b"\n")
        elif verb == b"export" and equals:
            environment[name.strip()] = value
        elif verb == b"unset":
            environment.pop(rest.strip(), None)
    return result.returncode


def _refuse_prolog(step: StepPlan, why: bytes) -> int:
    complain(step, b"run_command: user task_prolog %s" % why)
    complain(
        step, b"user task_prolog did not exit normally. reason: Run command failed - configuration error"
    )
    return 1


def run_epilog(step: StepPlan, program: bytes, task: TaskPlan) -> Iterator[bytes]:
    """Gives what slurmstepd has to say of it. Whatever happens, the task's status stands."""
    is_reworked = release_of(step).has(changes.TASK_EPILOG_REWORKED)
    path = os.path.join(step.work_dir, program)
    denied = b"Could not run user task_epilog [%s]: access denied" % program
    if not is_reworked and not (program.startswith(b"/") and os.access(path, os.X_OK)):
        yield denied
        yield b"TaskEpilog failed status=-1"
        return
    try:
        code = _run_briefly(path, task, step.work_dir)
    except OSError as error:
        yield b"execve(%s): %s" % (program, reason_for(error))
        if error.errno == errno.EACCES:
            yield denied
        code = _NOT_EXECUTED
    if code > 0:
        yield b"TaskEpilog failed status=%d" % (code if is_reworked else code << 8)
    elif code and (is_reworked or code != -signal.SIGTERM):
        yield b"TaskEpilog failed status=%d" % -code


def _run_briefly(path: bytes, task: TaskPlan, folder: bytes) -> int:
    """Gives the exit code, or minus the signal. What it started goes with it."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        [path],
        env=task.environment,
        cwd=folder if os.path.isdir(folder) else "/tmp",
        stdout=quiet,
        stderr=quiet,
        process_group=0,
        preexec_fn=reset_signals,
    ) as epilog:
        with contextlib.suppress(subprocess.TimeoutExpired):
            epilog.wait(_LONGEST_EPILOG)
        with contextlib.suppress(OSError):
            os.killpg(epilog.pid, signal.SIGKILL)
    return epilog.returncode
