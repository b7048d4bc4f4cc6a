"""What runs inside a step: real processes on a `Machine`, or a scripted outcome."""

import signal
from collections.abc import Callable
from datetime import tzinfo
from typing import Protocol

from msgspec import Struct

from fakeslurm.model import statuses
from fakeslurm.model.clock import Clock, Timer
from fakeslurm.model.jobs import Usage

OnExit = Callable[[int, int, Usage | None], None]  # a task's rank, its wait status, its usage
Stream = str | int  # a path, or the number of one of srun's own three streams


class Task(Struct, frozen=True):
    """One process."""

    argv: tuple[str, ...]  # for a batch step, only the script's arguments
    environment: dict[str, str]
    stdin: Stream
    stdout: Stream
    stderr: Stream
    label: str = ""  # put before each line of output


class Launch(Struct, frozen=True, kw_only=True):
    tasks: tuple[Task, ...]
    script: str | None = None
    work_dir: str
    umask: int
    streams: object = None  # srun's descriptors, as its `LendStreams` got them
    unbuffered: bool = False  # the tasks write to a terminal, and parts of lines are passed on
    interactive: bool = False  # the first task has a terminal for all three streams
    task_prolog: str | None = None
    task_epilog: str | None = None


class Body(Protocol):
    def signal(self, number: int, *, leaders_only: bool = False) -> None:
        """Signal every process, or only those that were launched and not their children."""

    def say(self, line: str) -> None:
        """Add a line to the first task's stderr, in a step that srun launched."""


class Machine(Protocol):
    """Everything outside the model: processes, output files and the user database."""

    zone: tzinfo  # the nodes' own, for slurmstepd's lines

    def run(self, launch: Launch, on_exit: OnExit) -> Body:
        """Start the tasks. `on_exit` is called once for each, and never before this returns."""

    def create(self, path: str, *, append: bool, make_folders: bool, umask: int) -> bool:
        """Create or empty an output file, and say whether that worked."""

    def append(self, path: str, text: str) -> None: ...

    def is_readable(self, path: str) -> bool: ...

    def withhold(self, path: str) -> None:
        """From now on, keep what is written to this output file out of sight."""

    def publish(self, path: str) -> None:
        """Undo `withhold`: the file appears, with all that was written."""

    def user_name(self, uid: int) -> str | None: ...

    def user_id(self, name: str) -> int | None: ...

    def group_name(self, gid: int) -> str | None: ...

    def group_id(self, name: str) -> int | None: ...


_HARMLESS_SIGNALS = {0, signal.SIGCHLD, signal.SIGURG, signal.SIGWINCH, signal.SIGTSTP}


class ScriptedBody:
    """Takes model time, and reacts to signals as a process without handlers does."""

    __slots__ = ("_clock", "_due", "_left", "_on_exit", "_status", "_timer")
    _due: float
    _left: float | None  # while stopped
    _timer: Timer

    def __init__(self, clock: Clock, seconds: float, exit_code: int, on_exit: OnExit) -> None:
        self._clock = clock
        self._on_exit = on_exit
        self._status = statuses.exited(exit_code)
        self._run_for(seconds)

    def signal(self, number: int, *, leaders_only: bool = False) -> None:
        if self._timer.action is None and self._left is None:
            return
        if number == signal.SIGCONT:
            if self._left is not None:
                self._run_for(self._left)
        elif number == signal.SIGSTOP:
            if self._left is None:
                self._timer.cancel()
                self._left = self._due - self._clock.now
        elif number not in _HARMLESS_SIGNALS:
            self._timer.cancel()
            self._status = statuses.signal_of(self._status) or int(number)
            self._run_for(0)

    def say(self, line: str) -> None:
        """There are no streams."""

    def _run_for(self, seconds: float) -> None:
        self._left = None
        self._due = self._clock.now + seconds
        self._timer = self._clock.after(seconds, self._exit)

    def _exit(self) -> None:
        self._on_exit(0, self._status, None)


def exit_at_once(clock: Clock, launch: Launch, exit_code: int, on_exit: OnExit) -> Body:
    """Stands in for tasks that are not run."""

    def exit_all(_rank: int, status: int, _usage: object) -> None:
        for rank in range(len(launch.tasks)):
            on_exit(rank, status, None)

    return ScriptedBody(clock, 0, exit_code, exit_all)
