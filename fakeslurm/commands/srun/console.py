"""srun's own end of things: its streams, the signals sent to it, and the lines that it prints."""

from collections import deque
from typing import NoReturn

from fakeslurm.commands.call import Exit, LendStreams, Run
from fakeslurm.commands.submission import Options
from fakeslurm.syntax.integers import leading_integer
from fakeslurm.syntax.releases import is_old


class Console:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.call = options.call
        self.old = is_old(self.call.version.release)
        self.streams: object = None
        self.signals: deque[int] = deque()

    def borrow(self) -> Run[None]:
        self.call.on_signal = self._signalled
        self.streams = yield LendStreams()

    def _signalled(self, number: int) -> None:
        self.signals.append(number)
        self.call.wake()

    def info(self, message: str) -> None:
        if "quiet" not in self.options:
            self.call.info(message)

    def verbose(self, message: str) -> None:
        if "verbose" in self.options:
            self.call.info(message)

    def fail(self, message: str, *, immediate: bool = False) -> NoReturn:
        self.call.error(message)
        self.exit(immediate=immediate)

    def exit(self, *, immediate: bool = False) -> NoReturn:
        """With the status that the caller's variables choose for Slurm's own errors."""
        chosen = self.call.env.get("SLURM_EXIT_IMMEDIATE" if immediate else "SLURM_EXIT_ERROR", "")
        raise Exit(leading_integer(chosen)[0] or 1)
