"""The model's time stands still, but for `advance` and for what a blocked call costs."""

import math
import time
from collections.abc import Callable

from fakeslurm.live.clocks.driver import ClockDriver

_LAST_PRINTABLE_TIME = (9000 - 1970) * 365 * 86400


class ManualClock(ClockDriver):
    name = "manual"

    def catch_up(self) -> None:
        """Playing what is due can block a call, and so owe the clock more time."""
        clock = self.clock
        clock.advance(0)
        while clock.owed_until > clock.now:
            clock.run_until(clock.owed_until)

    def seconds_until_due(self) -> float:
        return math.inf

    def advance(self, seconds: float, must_pause: Callable[[], bool] = lambda: False) -> float:
        clock, end = self.clock, self.clock.now + seconds
        if not end <= _LAST_PRINTABLE_TIME:
            raise ValueError("the clock cannot advance so far: that is past the year 9000")
        while (due := clock.next_due()) < end:
            clock.run_until(due)
            if must_pause():
                return end - due
        clock.run_until(end)
        return 0

    def linger(self, seconds: float) -> Callable[[], bool]:
        """The jobs' processes get that long by the wall clock, and then the model must see it pass too."""
        deadline, end = time.time() + seconds, self.clock.now + seconds

        def is_over() -> bool:
            if time.time() >= deadline:
                self.clock.run_until(end)
            return self.clock.now >= end

        return is_over
