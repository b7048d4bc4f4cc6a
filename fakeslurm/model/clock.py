"""Model time: seconds since the Unix epoch, on a SimPy environment that someone else drives."""

import math
from collections.abc import Callable

import simpy


class Timer:
    """SimPy cannot cancel a timeout, so a cancelled timer stays queued and does nothing."""

    __slots__ = ("action",)

    def __init__(self, action: Callable[[], object]) -> None:
        self.action: Callable[[], object] | None = action

    def __call__(self, _event: simpy.Event) -> None:
        action, self.action = self.action, None
        if action:
            action()

    def cancel(self) -> None:
        self.action = None


class Clock:
    """Time moves only in `run_until`: a live server calls it with the wall clock, a test by hand.

    Choose `speed` so that the longest modelled delay that a test sits out takes a second or two.
    """

    def __init__(self, start: float, speed: float = 1) -> None:
        self.env = simpy.Environment(start)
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

    @property
    def now(self) -> float:
        return self.env._now  # SimPy's `now` would cost a second call

    def scaled(self, seconds: float) -> float:
        """A modelled delay under `speed`. Never for a delay that races a real process."""
        return seconds / self.speed

    def after(self, seconds: float, action: Callable[[], object]) -> Timer:
        timer = Timer(action)
        if seconds < math.inf:
            simpy.Timeout(self.env, max(seconds, 0)).callbacks.append(timer)
        return timer

    def last_due(self) -> float:
        """Of the timers that have not been cancelled, or now."""
        queued = ((due, timer) for due, *_, event in self.env._queue for timer in event.callbacks)
        return max(
            (due for due, timer in queued if isinstance(timer, Timer) and timer.action), default=self.now
        )

    def run_until(self, moment: float) -> None:
        """Play every event up to and including `moment`; `env.run` would skip those exactly at it."""
        env = self.env
        while env.peek() <= moment:
            env.step()
        if moment > env.now:
            env.timeout(moment - env.now)
            env.step()

    def advance(self, seconds: float) -> None:
        self.run_until(self.now + seconds)
