"""Running the user's command many times, for `check` and `explore`."""

from __future__ import annotations

import contextlib
import math
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fakeslurm.cli.common import BadInput, Duration
from fakeslurm.cli.output_files import writing
from fakeslurm.cli.progress import usable_cores
from fakeslurm.live.under_test.scratch import removed_if_killed

if TYPE_CHECKING:
    from fakeslurm.audit.findings import Result
    from fakeslurm.live.under_test.check_runs import ScenarioRun

DEFAULT_TIMEOUT = 300
MAX_PARALLEL = 64


def _read_parallel(ctx: click.Context, param: click.Parameter, value: str) -> int:
    if value.lower() == "auto":
        return min(usable_cores(), MAX_PARALLEL)
    if not value.isdecimal():
        raise click.BadParameter(f"{value!r} is neither a number nor auto")
    return int(click.IntRange(1, MAX_PARALLEL).convert(int(value), param, ctx))


timeout_option = click.option(
    "--timeout",
    type=Duration(0.001, math.inf),
    default=DEFAULT_TIMEOUT,
    help="The limit on each run of CMD, in wall time.  [default: 5m]",
)
parallel_option = click.option(
    "--parallel",
    metavar="N|auto",
    default="1",
    callback=_read_parallel,
    help="Run N copies of CMD at once, or with auto one on each core. They must not share files.",
)


def timeout_arguments(timeout: float) -> list[str]:
    from fakeslurm.faults.keys import format_duration

    return [] if timeout == DEFAULT_TIMEOUT else ["--timeout", format_duration(timeout)]


@contextlib.contextmanager
def interruptible() -> Iterator[tuple[threading.Event, list[int]]]:
    """A signal only sets the event, so that a second Ctrl-C cannot cut the clean-up short."""
    cancel = threading.Event()
    caught: list[int] = []

    def note(number: int, _frame: object) -> None:
        caught.append(number)
        if len(caught) == 1:
            cancel.set()

    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    with contextlib.ExitStack() as stack:
        for number in numbers:
            stack.callback(signal.signal, number, signal.signal(number, note))
        yield cancel, caught


@contextlib.contextmanager
def logs_folder(keep: Path | None, has_failed: Callable[[], bool]) -> Iterator[Path]:
    """A temporary one goes again unless the client has failed."""
    if keep:
        with writing(keep):
            keep.mkdir(parents=True, exist_ok=True)
    folder = keep or Path(tempfile.mkdtemp(prefix="fakeslurm-check-"))
    try:
        with contextlib.nullcontext() if keep else removed_if_killed(folder):
            yield folder
    finally:
        if keep or has_failed():
            click.echo(f"Output and journals are kept in {click.format_filename(folder)}", err=True)
        else:
            shutil.rmtree(folder, ignore_errors=True)


def run_all(
    runs: Sequence[ScenarioRun],
    run_one: Callable[[int], Result | None],
    program: str,
    parallel: int,
    cancel: threading.Event,
) -> list[Result | None]:
    """`run_one` gets a run's place in `runs`. Those that cannot run beside others come last, one by one."""
    from concurrent.futures import Future, ThreadPoolExecutor, wait

    from fakeslurm.cli.run import why_not_started
    from fakeslurm.live.under_test.check_runs import MixedUp
    from fakeslurm.live.under_test.client import CannotStart

    def run(place: int) -> Result | None:
        try:
            return run_one(place)
        except MixedUp:
            raise
        except BaseException:
            cancel.set()
            raise

    def run_each(places: list[int], at_once: int) -> dict[int, Future[Result | None]]:
        with ThreadPoolExecutor(at_once) as pool:
            futures = {place: pool.submit(run, place) for place in places}
            # A signal may land on any thread, and its handler runs only when this one wakes.
            while wait(futures.values(), timeout=0.2).not_done:
                pass
        return futures

    places = range(len(runs))
    done = run_each([n for n in places if parallel == 1 or not runs[n].must_run_alone], parallel)
    done |= run_each([n for n in places if n not in done or isinstance(done[n].exception(), MixedUp)], 1)
    try:
        return [done[place].result() for place in places]
    except CannotStart as error:
        raise BadInput(why_not_started(program, error)) from None
    except OSError as error:
        raise BadInput(str(error)) from None
