"""Stand-ins for a step's processes, which take model time and run nothing."""

import signal

from fakeslurm.model.clock import Clock, Timer
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.machine import Launch, OnExit, OnSamples, Processes

_HARMLESS_SIGNALS = {0, signal.SIGCHLD, signal.SIGURG, signal.SIGWINCH, signal.SIGTSTP}


class ScriptedProcesses:
    """Takes model time, and reacts to signals as a process without handlers does."""

    __slots__ = ("_clock", "_due", "_left", "_on_exit", "_status", "_timer")
    _due: float
    _left: float | None  # while stopped
    _timer: Timer

    def __init__(self, clock: Clock, seconds: float, exit_code: int, on_exit: OnExit) -> None:
        self._clock = clock
        self._on_exit = on_exit
        self._status = wait_status.exited(exit_code)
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
            self._status = wait_status.signal_of(self._status) or int(number)
            self._run_for(0)

    def say(self, line: str) -> None:
        """There are no streams."""

    def measure(self, on_samples: OnSamples) -> None:
        on_samples({})

    def _run_for(self, seconds: float) -> None:
        self._left = None
        self._due = self._clock.now + seconds
        self._timer = self._clock.after(seconds, self._exit)

    def _exit(self) -> None:
        self._on_exit(0, self._status, None)


def exit_at_once(clock: Clock, launch: Launch, exit_code: int, on_exit: OnExit) -> Processes:
    """Stands in for tasks that are not run."""

    def exit_all(_rank: int, status: int, _usage: object) -> None:
        for rank in range(len(launch.tasks)):
            on_exit(rank, status, None)

    return ScriptedProcesses(clock, 0, exit_code, exit_all)
