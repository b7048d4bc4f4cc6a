"""Model time: seconds since the Unix epoch, and the timers that wait for it. Someone else moves it."""

import heapq
import itertools
import math
from collections.abc import Callable


class Timer:
    """A cancelled timer stays queued and does nothing, which is cheaper than finding it in the queue."""

    __slots__ = ("action",)

    def __init__(self, action: Callable[[], object]) -> None:
        self.action: Callable[[], object] | None = action

    def cancel(self) -> None:
        self.action = None


class Clock:
    """Time moves only in `step` and `run_until`: a live server follows the wall clock, a test its own.

    Choose `speed` so that the longest modelled delay that a test sits out takes a second or two.
    """

    def __init__(self, start: float, speed: float = 1) -> None:
        self.now = start
        self._queue: list[tuple[float, int, Timer]] = []  # timers of one moment fire in the order of setting
        self._numbers = itertools.count()
        self.speed = speed
        # The end of the last blocked call, which a manual clock must still be moved to.
        self.owed_until = start
        # The seconds that a virtual clock may let the client oversleep. Jobs and the model stay on time.
        self.stride = 0.0
        self.last_change = start  # of any job's state
        self.patience = 0.0  # how long a fault may wait for the client, which depends on what waiting costs
        self.client_busy = 0.0  # the seconds in which the client has not been resting, where that is known
        self.wall_time = 0.0  # as a virtual clock last read it, to tell what a wait has cost
        self.timeout = math.inf  # the wall time after which the client is killed

    def scaled(self, seconds: float) -> float:
        """A modelled delay under `speed`. Never for a delay that races a real process."""
        return seconds / self.speed

    def after(self, seconds: float, action: Callable[[], object]) -> Timer:
        timer = Timer(action)
        if seconds < math.inf:
            heapq.heappush(self._queue, (self.now + max(seconds, 0), next(self._numbers), timer))
        return timer

    def next_due(self) -> float:
        """Infinite if no timer is queued."""
        return self._queue[0][0] if self._queue else math.inf

    def last_due(self) -> float:
        """Of the timers that have not been cancelled, or now."""
        return max((due for due, _, timer in self._queue if timer.action), default=self.now)

    def step(self) -> None:
        """Move to the next timer, and fire it."""
        self.now, _, timer = heapq.heappop(self._queue)
        action, timer.action = timer.action, None
        if action:
            action()

    def run_until(self, moment: float) -> None:
        """Fire every timer up to and including `moment`."""
        while self._queue and self._queue[0][0] <= moment:
            self.step()
        self.now = max(self.now, moment)

    def advance(self, seconds: float) -> None:
        self.run_until(self.now + seconds)
