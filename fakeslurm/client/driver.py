"""Carries out the core's effects with subprocesses, files and the wall clock."""

import fcntl
import os
import shutil
import struct
import subprocess
import tempfile
import time
from typing import Any, TypeVar

from .calls import log
from .effects import BookCall, CommandResult, Effect, Now, ReadText, Routine, RunCommand, Sleep
from .pacing import book_call
from .records import SlurmError

_T = TypeVar("_T")
_BOOKING = struct.Struct("dd")  # when it was written, and until when calls are booked


def drive(steps: Routine[_T]) -> _T:
    answer = None
    try:
        while True:
            answer = perform(steps.send(answer))
    except StopIteration as stop:
        result: _T = stop.value
        return result


def perform(effect: Effect) -> Any:
    match effect:
        case Now():
            return time.monotonic()
        case Sleep(seconds):
            return time.sleep(seconds)
        case RunCommand():
            return _run(effect)
        case ReadText(path, tail):
            return _read(path, tail)
        case BookCall(daemon, calls_per_second):
            return _reserve(daemon, calls_per_second)


def _run(call: RunCommand) -> CommandResult:
    try:
        done = subprocess.run(
            call.argv,
            executable=_executable(call),
            input=os.fsencode(call.stdin),
            capture_output=True,
            timeout=call.timeout,
            env=call.env,
            cwd=call.cwd,
        )
    except subprocess.TimeoutExpired as killed:
        return CommandResult(None, _text(killed.stdout), _text(killed.stderr))
    except OSError as error:
        raise SlurmError(f"cannot run {call.argv[0]}: {error}") from None
    return CommandResult(done.returncode, _text(done.stdout), _text(done.stderr))


def _executable(call: RunCommand) -> str | None:
    """PATH may hold relative folders, and must mean the same in the job's folder as here."""
    found = shutil.which(call.argv[0], path=call.env.get("PATH", os.defpath))
    return os.path.abspath(found) if found else None


def _text(printed: bytes | None) -> str:
    return os.fsdecode(printed or b"")  # it holds paths, which must open again


def _read(path: str, tail: int | None) -> str | None:
    try:
        with open(path, "rb") as file:
            if tail is not None:
                file.seek(max(0, os.fstat(file.fileno()).st_size - tail))
            return file.read().decode(errors="replace")
    except OSError:
        return None


def _reserve(daemon: str, calls_per_second: float) -> float:
    """The budget is a small locked file, which all of this user's processes on the host share."""
    path = os.path.join(tempfile.gettempdir(), f"slurm-call-budget-{os.getuid()}-{daemon}")
    try:
        with open(os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600), "r+b") as file:
            if os.fstat(file.fileno()).st_uid != os.geteuid():  # its owner could keep it locked for ever
                raise PermissionError(f"{path} belongs to another user")
            fcntl.flock(file, fcntl.LOCK_EX)
            stored, now = file.read(_BOOKING.size), time.monotonic()
            written, booked_until = _BOOKING.unpack(stored) if len(stored) == _BOOKING.size else (0.0, 0.0)
            if written > now:  # the clock starts again at each boot
                booked_until = 0.0
            wait, booked_until = book_call(booked_until, now, calls_per_second)
            file.seek(0)
            file.write(_BOOKING.pack(now, booked_until))
    except OSError as error:
        log.info("cannot share the call budget: %s", error)
        return 1 / calls_per_second
    return wait
