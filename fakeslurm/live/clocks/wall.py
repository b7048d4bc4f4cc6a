"""The model follows the wall clock."""

import time

from fakeslurm.live.clocks.driver import ClockDriver

_LONGEST_CATCH_UP = 0.25  # seconds of CPU


class WallClock(ClockDriver):
    name = "real"
    patience = 35.0  # for a client that polls every 30 s

    def read(self) -> float:
        return time.time()

    def catch_up(self) -> None:
        """At a high `speed` events can come faster than they are played. Then time lags, and calls get in."""
        clock, now = self.clock, self.read()
        give_way_at = time.thread_time() + _LONGEST_CATCH_UP
        while (due := clock.env.peek()) <= now:
            clock.run_until(due)
            if time.thread_time() > give_way_at:
                return
        clock.run_until(max(now, clock.now))

    def seconds_until_due(self) -> float:
        return self.clock.env.peek() - self.read()

    def advance(self, seconds: float) -> None:
        raise ValueError("this cluster follows the wall clock; start it with a manual clock to advance it")

    def have_waited(self, seconds: float) -> None:
        """It has seen it."""
