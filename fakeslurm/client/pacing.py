"""When to call, and when to stop hoping."""

import math
from dataclasses import dataclass
from random import Random

BURST = 5
JITTER = 0.2


@dataclass(frozen=True)
class ClientSettings:
    """Times are in seconds. Client documents each of these."""

    min_interval: float = 2.0
    max_interval: float = 15.0
    call_timeout: float = 60.0
    calls_per_second: float = 4.0
    patience: float = 3600.0
    cancel_timeout: float = 120.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 < value < math.inf:
                raise ValueError(f"{name} must be a positive number, not {value!r}")


def book_call(booked_until: float, now: float, calls_per_second: float) -> tuple[float, float]:
    """A token bucket kept as one number. Returns the wait, and the new `booked_until`."""
    booked_until = max(booked_until, now) + 1 / calls_per_second
    return max(0.0, booked_until - now - BURST / calls_per_second), booked_until


class Backoff:
    """Pauses that grow from a floor to a ceiling, spread so that processes drift out of step."""

    def __init__(self, floor: float, random: Random) -> None:
        self._floor = floor
        self._random = random
        self._pause = floor

    def reset(self) -> None:
        self._pause = self._floor

    def next(self, ceiling: float, growth: float = 2.0) -> float:
        pause = max(self._floor, min(self._pause, ceiling))
        self._pause = pause * growth
        return pause * self._random.uniform(1, 1 + JITTER)


class Patience:
    """Time spent waiting for accounting to catch up.

    Only the time between answers in a row counts, since a failed query says nothing. It never runs out
    on the first answers after an outage, which are stale. An outage that never ends is given
    OUTAGE_FACTOR times as long.
    """

    OUTAGE_FACTOR = 24
    RECOVERY = 60.0

    def __init__(self, seconds: float, now: float) -> None:
        self._seconds = seconds
        self._started = self._last_answer = now
        self._answering_since: float | None = None
        self._waited = 0.0
        self.spent = False

    def note(self, answered: bool, now: float) -> None:
        overdue = now - self._started >= self._seconds * self.OUTAGE_FACTOR
        if not answered:
            self._answering_since = None
            # Accounting that only comes and goes has the last word, so do not give up between its answers.
            self.spent = overdue and now - self._last_answer >= self._seconds
            return
        if self._answering_since is None:
            self._answering_since = now
        else:
            self._waited += now - self._last_answer
        self._last_answer = now
        recovered = now - self._answering_since >= min(self.RECOVERY, self._seconds)
        self.spent = overdue or (recovered and self._waited >= self._seconds)
