"""Client: the core, driven by subprocesses and the wall clock."""

import math
import os
import pwd
import signal
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from types import FrameType, TracebackType
from typing import Self

from .calls import log
from .core import OUTPUT_WAIT, ClientCore
from .driver import drive
from .effects import Login
from .pacing import ClientSettings
from .records import CancelError, Diagnosis, Job, ListedJob, Outcome

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP)


class Client:
    """Submits and follows Slurm jobs. Use it from one thread at a time.

    As a context manager it cancels, on the way out, every job that it submitted and that has not
    ended; SIGTERM and SIGHUP leave the block as Ctrl-C does, unless the program handles them itself.

    Times are in seconds.

    env: the environment of Slurm's commands, and so of the jobs. By default, this process's.
    min_interval, max_interval: the pause between rounds of polling grows from one to the other.
    call_timeout: when a command is killed. It doubles for a command that keeps running into it.
    calls_per_second: the queries that this user's clients on this host make to a daemon, together.
    patience: how long to wait for accounting to catch up on a job that the controller has forgotten.
    cancel_timeout: how long `cancel` and `close` try before they raise CancelError.
    """

    def __init__(
        self,
        *,
        env: Mapping[str, str] | None = None,
        min_interval: float = ClientSettings.min_interval,
        max_interval: float = ClientSettings.max_interval,
        call_timeout: float = ClientSettings.call_timeout,
        calls_per_second: float = ClientSettings.calls_per_second,
        patience: float = ClientSettings.patience,
        cancel_timeout: float = ClientSettings.cancel_timeout,
    ) -> None:
        settings = ClientSettings(
            min_interval, max_interval, call_timeout, calls_per_second, patience, cancel_timeout
        )
        login = Login(os.getuid(), _user_name(), os.environ if env is None else dict(env), _host_name())
        self._core = ClientCore(settings, login, Random())
        self._handled: list[signal.Signals] = []
        self._closing = False

    def submit(
        self,
        script: str | os.PathLike[str],
        *args: str,
        options: Sequence[str] = (),
        array: str | Iterable[int] | None = None,
        cwd: str | os.PathLike[str] | None = None,
        retries: int = 0,
        timeout: float | None = None,
    ) -> Job:
        """Submit a script once, waiting out outages and submit limits.

        script: a path, or the script's text if it starts with "#!".
        options: for sbatch, such as ["--time=10", "--mem=2G"].
        array: indexes, or a spec such as "0-99%10".
        retries: how often to submit it, or a task of it, again after a failure that is transient.

        Raises SubmitError if Slurm refuses the job or keeps failing with no known reason, and
        TimeoutError after `timeout`.
        """
        if isinstance(options, str):
            raise TypeError("options must be a list of words, such as ['--time=10', '--mem=2G']")
        if retries < 0:
            raise ValueError(f"retries cannot be negative: {retries}")
        if array is not None:
            options = [*options, f"--array={_array_spec(array)}"]
        folder = os.path.abspath(cwd or os.curdir)
        return drive(
            self._core.submit(
                os.fspath(script), args, options=options, cwd=folder, retries=retries, timeout=timeout
            )
        )

    def attach(self, job: Job | str | int) -> Job:
        """Follow a job, array or task that was submitted elsewhere. `close` leaves it alone."""
        return drive(self._core.attach(job if isinstance(job, Job) else Job(str(job).strip())))

    def detach(self, *jobs: Job) -> None:
        """Stop following these jobs, or all, and let them run on."""
        drive(self._core.detach(jobs))

    def poll(self) -> dict[str, str]:
        """The state of every job and task, by id. It asks Slurm only if a round is due."""
        return drive(self._core.poll())

    def as_completed(self, *jobs: Job, timeout: float | None = None) -> Iterator[Outcome]:
        """The outcomes of these jobs as they come, one for each task.

        With no jobs given: of all, including those submitted meanwhile.
        Raises TimeoutError after `timeout`; the jobs are still followed.
        """
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        return self._follow(self._core.results(jobs), deadline)

    def wait(self, *jobs: Job, timeout: float | None = None) -> list[Outcome]:
        """The outcomes of these jobs, or of all, in the order of the jobs and of their tasks."""
        place = {job: position for position, job in enumerate(jobs)}

        def order(outcome: Outcome) -> tuple[int, ...]:
            position = place.get(Job(outcome.id, outcome.job.tag), place.get(outcome.job, 0))
            return position, *map(int, outcome.id.split("_"))

        return sorted(self.as_completed(*jobs, timeout=timeout), key=order)

    def cancel(self, *jobs: Job) -> None:
        """Cancel these jobs or tasks, or all, and return once Slurm confirms it. Raises CancelError."""
        drive(self._core.cancel(jobs))

    def output(self, outcome: Outcome, *, stderr: bool = False, timeout: float = OUTPUT_WAIT) -> str | None:
        """What the job wrote, waiting for a shared file system to show it. None if there is no such file."""
        return drive(self._core.output(outcome, stderr, timeout))

    def diagnose(self, outcome: Outcome) -> Diagnosis:
        """Why the job ended as it did, from its state and Slurm's lines in its output."""
        return drive(self._core.diagnose(outcome))

    def list_jobs(self, *, timeout: float = 120.0) -> list[ListedJob]:
        """Everyone's queued and running jobs, with their owners. Raises SlurmError after `timeout`."""
        return drive(self._core.list_jobs(timeout))

    def close(self) -> None:
        """Cancel every job submitted here that has not ended or been detached. Raises CancelError."""
        self._closing = True
        try:
            drive(self._core.close())
        except KeyboardInterrupt:
            if left := self._core.left_behind():
                log.error("%s", CancelError(left))
            raise
        finally:
            self._closing = False

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in _STOP_SIGNALS:
                if signal.getsignal(number) is signal.SIG_DFL:
                    signal.signal(number, self._stop)
                    self._handled.append(number)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            self.close()
        except CancelError as unconfirmed:
            if error is None:
                raise
            # The first error matters more; the log is for SystemExit, which prints no notes.
            log.error("%s", unconfirmed)
            error.add_note(str(unconfirmed))
        finally:
            while self._handled:
                signal.signal(self._handled.pop(), signal.SIG_DFL)

    def _follow(self, results: Iterator[Outcome | None], deadline: float) -> Iterator[Outcome]:
        for outcome in results:
            if outcome is None:
                drive(self._core.advance(deadline))
            else:
                yield outcome

    def _stop(self, number: int, frame: FrameType | None) -> None:
        if not self._closing:
            raise SystemExit(128 + number)


def _array_spec(array: str | Iterable[int]) -> str:
    if isinstance(array, str):
        return array
    runs: list[list[int]] = []
    for index in sorted(set(array)):
        if runs and runs[-1][1] == index - 1:
            runs[-1][1] = index
        else:
            runs.append([index, index])
    if not runs or runs[0][0] < 0:
        raise ValueError("an array needs at least one index, and none that is negative")
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


def _user_name() -> str:
    try:
        return pwd.getpwuid(os.getuid()).pw_name  # Slurm goes by the uid, whatever USER says
    except KeyError:  # a uid without a name, as in many containers
        return str(os.getuid())


def _host_name() -> str:
    return os.uname().nodename.partition(".")[0]
