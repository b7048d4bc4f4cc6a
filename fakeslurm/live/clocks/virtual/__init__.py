"""A clock that skips the time in which the client and its jobs all wait. See docs/virtual-time.md.

Every command imports this file, so the rest is imported only when it is needed.
"""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING

from fakeslurm.live.clocks.wall import WallClock
from fakeslurm.live.isolation.preload import inherited_clock

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from fakeslurm.live.clocks.stalls import Stall
    from fakeslurm.live.clocks.virtual.conductor import Conductor


def wall_seconds() -> float:
    """As `time.monotonic`, but without the time that an outer virtual run has skipped."""
    if not (page := inherited_clock()):
        return time.monotonic()
    from fakeslurm.live.clocks.virtual.page import seconds_skipped

    return time.monotonic() - seconds_skipped(page)


class VirtualClock(WallClock):
    """Inside another virtual run there is nothing to conduct: this process's own clock is the shared one."""

    name = "virtual"
    patience = math.inf
    watches_processes = True
    _conductor: Conductor | None = None

    @classmethod
    def why_unusable(cls, *, runs_client: bool) -> str | None:
        if inherited_clock():
            return None
        if not runs_client:
            return (
                "a virtual clock must be shared by every process from its start; put"
                " `fakeslurm run --clock virtual --` in front of the whole command, as in"
                " `fakeslurm run --clock virtual -- pytest`"
            )
        from fakeslurm.live.clocks.virtual.support import what_is_missing

        return what_is_missing()

    @property
    def skips_waits(self) -> bool:
        return True

    def open(self, folder: Path) -> None:
        if not inherited_clock():
            from fakeslurm.live.clocks.virtual.conductor import Conductor

            self._conductor = Conductor(folder, self.clock)

    def close(self) -> None:
        if self._conductor:
            self._conductor.close()

    def read(self) -> float:
        return self._conductor.read() if self._conductor else time.time()

    def catch_up(self) -> None:
        self.clock.wall_time = wall_seconds()
        if self._conductor:
            self.clock.client_busy = max(self.clock.client_busy, self._conductor.client_busy())
        super().catch_up()

    def seconds_until_due(self) -> float:
        due = super().seconds_until_due()
        return min(due, self._conductor.seconds_until_look()) if self._conductor else due

    def advance(self, seconds: float, must_pause: Callable[[], bool] = lambda: False) -> float:
        raise ValueError(
            "only a process of this run can advance its virtual clock, which it does by sleeping"
        )

    def follow(self, client: int, ancestors: Callable[[], list[int]], stall: Stall | None = None) -> None:
        if self._conductor:
            self._conductor.follow(client, ancestors, stall)

    def linger(self, seconds: float) -> Callable[[], bool]:
        is_over = super().linger(seconds)
        if self._conductor:
            self._conductor.linger(seconds)
        return is_over

    def has_woken(self, *, was_called: bool, is_silent: Callable[[], bool]) -> None:
        if self._conductor:
            self._conductor.take_turn(was_called, is_silent)
