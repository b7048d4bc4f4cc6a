"""The model follows the wall clock."""

import time
from collections.abc import Callable

from fakeslurm.live.clocks.driver import ClockDriver
from fakeslurm.live.isolation.preload import inherited_clock

_LONGEST_CATCH_UP = 0.25  # seconds of CPU


class WallClock(ClockDriver):
    name = "real"
    patience = 35.0  # for a client that polls every 30 s

    @property
    def skips_waits(self) -> bool:
        """Inside a virtual run, that run's clock is the only one that this process has."""
        return bool(inherited_clock())

    def read(self) -> float:
        return time.time()

    def catch_up(self) -> None:
        """At a high `speed` events can come faster than they are played. Then time lags, and calls get in."""
        clock, now = self.clock, self.read()
        give_way_at = time.thread_time() + _LONGEST_CATCH_UP
        while (due := clock.next_due()) <= now:
            clock.run_until(due)
            if time.thread_time() > give_way_at:
                return
        clock.run_until(max(now, clock.now))

    def seconds_until_due(self) -> float:
        return self.clock.next_due() - self.read()

    def advance(self, seconds: float, must_pause: Callable[[], bool] = lambda: False) -> float:
        raise ValueError("this cluster follows the wall clock; start it with a manual clock to advance it")

    def linger(self, seconds: float) -> Callable[[], bool]:
        end = self.read() + seconds
        return lambda: self.read() >= end
