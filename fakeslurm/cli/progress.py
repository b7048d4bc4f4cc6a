"""Long computations: on every core, with a progress bar."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from fakeslurm.cli import verdicts

if TYPE_CHECKING:
    from multiprocessing.pool import Pool

LOG_INTERVAL = 10.0  # seconds

T = TypeVar("T")
R = TypeVar("R")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def worker_pool(most: int) -> Pool:
    """A process for each core that we may use."""
    from multiprocessing import Pool

    return Pool(min(usable_cores(), most), _prepare_worker)


def track(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    """With a bar on stderr, if that is a terminal. It starts a thread, so fork any workers first."""
    console = verdicts.make_console(stderr=True)
    if not console.is_terminal:  # older versions of rich print a blank line even for a disabled bar
        yield from items
        return
    from rich.progress import Progress

    with Progress(console=console, transient=True) as bar:
        yield from bar.track(items, total, description=description)


@contextlib.contextmanager
def gauge() -> Iterator[Callable[[str, float | None], None]]:
    """Gives a function that shows how far the work is, in words and as a share if that is known.

    A terminal gets a bar, which starts a thread as `track` does. A log gets a line now and then.
    """
    console = verdicts.make_console(stderr=True)
    if console.is_terminal:
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        with Progress(*columns, console=console, transient=True) as bar:
            task = bar.add_task("", total=1)
            yield lambda words, share: bar.update(task, description=words, completed=share)
        return
    last_line = time.monotonic()

    def log(words: str, share: float | None) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= LOG_INTERVAL:
            last_line = time.monotonic()
            console.print(words if share is None else f"{words} ({share:.0%})")

    yield log


def on_all_cores(
    function: Callable[[T], R], items: Sequence[T], cost: Callable[[T], float], description: str
) -> list[R]:
    """The results in the items' order. The dearest start first, so that the cores finish together."""
    with worker_pool(len(items)) as pool:
        started = {
            item: pool.apply_async(function, (item,)) for item in sorted(items, key=cost, reverse=True)
        }
        return [started[item].get() for item in track(items, len(items), description)]


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
