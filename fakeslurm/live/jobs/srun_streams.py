"""Carries srun's stdin to its tasks, and their output back: by whole lines, and labelled if asked.

srun's descriptors are shared with its caller, so they cannot be made non-blocking. Threads do the
blocking, and the step's supervisor stays free to hear signals.
"""

import contextlib
import os
import select
import selectors
import termios
import threading
import tty
from collections.abc import Callable, Iterable
from queue import SimpleQueue
from typing import Any

from fakeslurm.live.jobs.messages import StepPlan, TaskPlan
from fakeslurm.live.jobs.tasks import open_stream
from fakeslurm.live.launcher.python_launcher import write_all

_LONGEST_LINE = 1024  # Slurm's message size: a longer line is passed on, and labelled, in pieces
_CHUNK = 1 << 16
_MOST_IN_A_PIPE = 1 << 20


class _Output:
    """One task's stdout or stderr."""

    def __init__(self, source: int, sink: int, label: bytes, *, by_lines: bool) -> None:
        os.set_blocking(source, False)
        self.source = source
        self._sink = sink
        self._label = label
        self._by_lines = by_lines
        self._held = b""

    def pump(self) -> int | None:
        """Pass on what has come, and say how much that was. None means that no more will."""
        try:
            data = os.read(self.source, _CHUNK)
        except BlockingIOError:
            return 0
        except OSError:  # how a terminal ends
            data = b""
        text = self._held + data
        ready = len(text)
        if data and self._by_lines:
            ready -= (ready - text.rfind(b"\n") - 1) % _LONGEST_LINE
        self._held = text[ready:]
        self.emit(text[:ready])
        return len(data) or None

    def drain(self) -> None:
        """Pass on all that the task wrote. What it left running may write for ever, hence the limit."""
        left = _MOST_IN_A_PIPE
        while left > 0 and (size := self.pump()):
            left -= size
        held, self._held = self._held, b""
        self.emit(held)

    def emit(self, text: bytes) -> None:
        if self._label and text:
            text = b"".join(
                self._label + line[start : start + _LONGEST_LINE] + b"\n"
                for line in text.removesuffix(b"\n").split(b"\n")
                for start in range(0, len(line) or 1, _LONGEST_LINE)
            )
        with contextlib.suppress(OSError):  # as with srun, tasks run on when nobody listens
            write_all(self._sink, text)


class Relay:
    def __init__(self, step: StepPlan, lent: list[int]) -> None:
        self._step = step
        self._lent = lent
        self._files: dict[bytes, int] = {}
        self._outputs: list[list[_Output]] = []  # by rank; stderr is last
        self._inputs: list[int] = []
        self._orders: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._bell, self._clapper = os.pipe()
        self._terminal_mode: list[Any] | None = None

    def connect(self, task: TaskPlan) -> list[bytes | int]:
        """The next task's three streams. The caller closes the descriptors once the task has them."""
        if self._step.interactive and not self._outputs:
            return self._connect_terminal()
        stdin = task.stdin
        if isinstance(stdin, int):
            stdin, ours = os.pipe()
            self._inputs.append(ours)
        ours, stdout = os.openpty() if self._step.unbuffered else os.pipe()
        if self._step.unbuffered:
            tty.setraw(stdout)
        our_errors, stderr = os.pipe()
        self._outputs.append(
            [
                _Output(source, self._sink(stream), task.label, by_lines=not self._step.unbuffered)
                for source, stream in ((ours, task.stdout), (our_errors, task.stderr))
            ]
        )
        return [stdin, stdout, stderr]

    def _connect_terminal(self) -> list[bytes | int]:
        ours, theirs = os.openpty()
        with contextlib.suppress(termios.error):
            self._terminal_mode = termios.tcgetattr(self._lent[0])
            termios.tcsetwinsize(theirs, termios.tcgetwinsize(self._lent[0]))
            tty.setraw(self._lent[0], termios.TCSANOW)
        self._inputs.append(os.dup(ours))
        self._outputs.append([_Output(ours, self._lent[1], b"", by_lines=False)])
        return [theirs, os.dup(theirs), os.dup(theirs)]

    def restore_terminal(self) -> None:
        if self._terminal_mode:
            with contextlib.suppress(termios.error):
                termios.tcsetattr(self._lent[0], termios.TCSANOW, self._terminal_mode)
            self._terminal_mode = None

    def _sink(self, stream: bytes | int) -> int:
        if isinstance(stream, int):
            return self._lent[stream]
        if stream not in self._files:
            try:
                self._files[stream] = open_stream(stream, writing=True)
            except OSError:  # it has gone since srun made it
                self._files[stream] = os.open(os.devnull, os.O_WRONLY)
        return self._files[stream]

    def start(self) -> None:
        threading.Thread(target=self._carry_output, daemon=True).start()
        if self._inputs:
            threading.Thread(target=self._carry_input, daemon=True).start()

    def say(self, line: bytes) -> None:
        def emit() -> None:
            for output in self._outputs[0]:
                output.pump()
            self._outputs[0][-1].emit(line)

        self._order(emit)

    def after_output_of(self, ranks: Iterable[int], action: Callable[[], object]) -> None:
        for rank in ranks:
            for output in self._outputs[rank]:
                self._order(output.drain)
        self._order(action)

    def wait_until_idle(self, seconds: float) -> None:
        idle = threading.Event()
        self._order(idle.set)
        idle.wait(seconds)

    def _order(self, action: Callable[[], object]) -> None:
        self._orders.put(action)
        os.write(self._clapper, b"\0")

    def _carry_output(self) -> None:
        selector = selectors.DefaultSelector()
        selector.register(self._bell, selectors.EVENT_READ)
        for outputs in self._outputs:
            for output in outputs:
                selector.register(output.source, selectors.EVENT_READ, output)
        while True:
            for key, _ in selector.select():
                if not key.data:
                    for _ in os.read(self._bell, _CHUNK):
                        self._orders.get()()
                elif key.data.pump() is None:
                    selector.unregister(key.fd)

    def _carry_input(self) -> None:
        listeners = self._inputs
        while listeners and (data := self._read_input()):
            for descriptor in list(listeners):
                try:
                    write_all(descriptor, data)
                except OSError:
                    listeners.remove(descriptor)
        for descriptor in listeners:
            os.close(descriptor)

    def _read_input(self) -> bytes:
        while True:
            try:
                return os.read(self._lent[0], _CHUNK)
            except BlockingIOError:
                select.select([self._lent[0]], [], [])
            except OSError:
                return b""
