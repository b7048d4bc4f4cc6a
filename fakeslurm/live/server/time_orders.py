"""`advance` and `end`, with pauses in which a job can set its trap for a warning signal, and run it.

The pauses are the caller's, so that the server goes on answering: a trap often calls sbatch or scontrol.
"""

import contextlib
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from fakeslurm.live.isolation.preload import inherited_clock

Order = Callable[..., Any]  # calls the method of `Steering` that its first argument names

# In seconds of wall time. A trap may sleep for a moment, while a script sets its trap before it first sleeps.
_LONGEST_TRAP, _STILL_AFTER_TRAP = 10.0, 1.0
_LONGEST_START, _STILL_AFTER_START = 2.0, 0.05
_POLL = 0.01


class Warnable(NamedTuple):
    """A running script that has asked for a warning of its time limit."""

    label: str
    restarts: int
    notice: int  # seconds
    is_warned: bool


def advance(order: Order, duration: str | float) -> None:
    if _shares_clock(order):
        time.sleep(order("seconds_in", duration))
        return
    while True:
        before = _warnable(order)
        processes = _let_start(order) if not all(job.is_warned for job in before) else {}
        duration = order("advance", duration)
        _let_traps_run(order, _warnable(order) - before, processes)
        if not duration:
            return


def end(order: Order, label: str, state: str) -> None:
    if unwarned := order("unwarned", label, state):
        processes, before = _let_start(order), _warnable(order)
        order("warn", unwarned)
        warned = _warnable(order) - before
        _let_traps_run(order, warned, processes)
        # A trap may have ended its job, or requeued it. The job then keeps the end that it chose.
        if not warned & _warnable(order):
            return
    order("end", label, state)


def _shares_clock(order: Order) -> bool:
    return bool(inherited_clock() and order("skips_waits"))


def _warnable(order: Order) -> set[Warnable]:
    return {Warnable(*fields) for fields in order("warnable")}


def _let_start(order: Order) -> dict[int, object]:
    return _settle(order, _LONGEST_START, _STILL_AFTER_START, lambda: False, None)


def _let_traps_run(order: Order, jobs: set[Warnable], before: dict[int, object]) -> None:
    if not (warned := {job for job in jobs if job.is_warned}):
        return
    notice = max(job.notice for job in warned)
    if _shares_clock(order):  # which can afford them all their notice
        deadline = time.monotonic() + notice
        while warned & _warnable(order) and time.monotonic() < deadline:
            time.sleep(notice / 100)
    else:
        _settle(order, _LONGEST_TRAP, _STILL_AFTER_TRAP, lambda: not warned & _warnable(order), before)


def _settle(
    order: Order,
    longest: float,
    stillness: float,
    is_over: Callable[[], bool],
    before: dict[int, object] | None,
) -> dict[int, object]:
    """Wait until no process of any job has run for a while, and none is left that was not there `before`."""
    seen = _processes(warden := order("warden"))
    start = still_since = now = time.monotonic()
    while now - start < longest and now - still_since < stillness and not is_over():
        time.sleep(_POLL)
        now = time.monotonic()
        seen, earlier = _processes(warden), seen
        if not seen or seen != earlier or (before is not None and seen.keys() - before.keys()):
            still_since = time.monotonic()
    return seen


def _processes(warden: int) -> dict[int, object]:
    """Each with a value that changes whenever it runs, or wants to."""
    import psutil

    found: dict[int, object] = {}
    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(warden).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                is_busy = process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
                found[process.pid] = (
                    object() if is_busy else (process.num_ctx_switches(), process.cpu_times())
                )
    return found
