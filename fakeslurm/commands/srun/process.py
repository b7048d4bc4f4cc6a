"""srun's own end of things: its streams, the signals sent to it, and the lines that it prints."""

from collections import deque
from typing import NoReturn

from fakeslurm.commands.invocation import Exit, LendStreams, ReadFile
from fakeslurm.commands.submission import Options
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.integers import leading_integer


class SrunProcess:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.call = options.call
        self.streams: object = None
        self.signals: deque[int] = deque()

    @property
    def own_job(self) -> bool:
        """Whether srun must ask for a job, and so give it back."""
        return "jobid" not in self.options

    def borrow(self) -> Run[None]:
        self.call.on_signal = self._signalled
        self.streams = yield LendStreams()

    def why_unreadable(self, path: str) -> Run[str | None]:
        try:
            yield ReadFile(path, limit=0)
        except OSError as error:
            return str(error.strerror)
        return None

    def flush(self) -> Run[None]:
        """Returns once the caller has printed what it was given, since it answers only after that."""
        yield from self.why_unreadable("/dev/null")

    def _signalled(self, number: int) -> None:
        if number not in self.options.get("ignore-signals", ()):
            self.signals.append(number)
            self.call.wake()

    def info(self, message: str, *, source: str = "") -> None:
        """`source` is the function that a line names while it comes from a launch plugin."""
        if "quiet" not in self.options:
            from_plugin = source and not self.options.has(changes.LAUNCH_PLUGIN_BUILT_IN)
            self.call.info(f"launch/slurm: {source}: {message}" if from_plugin else message)

    def verbose(self, message: str, *, source: str = "") -> None:
        if "verbose" in self.options:
            self.info(message, source=source)

    def give_up(self, complaint: str) -> NoReturn:
        """End an --immediate request that would have to wait."""
        self.call.error(complaint)
        raise Exit(leading_integer(self.call.env.get("SLURM_EXIT_IMMEDIATE", ""))[0] or 1)
