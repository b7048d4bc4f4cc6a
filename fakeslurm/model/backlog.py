"""What the controller would do by itself, and leaves undone for as long as a fault keeps it away."""

from collections.abc import Callable, Sequence

from fakeslurm.model.clock import Clock, Timer
from fakeslurm.model.seams import Seams


class Backlog:
    def __init__(self, clock: Clock, seams: Sequence[Seams]) -> None:
        self._clock = clock
        self._seams = seams
        self._undone: list[Timer] = []

    def now(self, action: Callable[[], object]) -> None:
        """Act at once, or else when the controller is back."""
        self._attend(Timer(action), action)

    def after(self, seconds: float, action: Callable[[], object]) -> Timer:
        """As `Clock.after`."""
        timer: Timer = self._clock.after(seconds, lambda: self._attend(timer, action))
        return timer

    def catch_up(self) -> None:
        """Call when the controller may be back."""
        undone, self._undone = self._undone, []
        for timer in undone:
            if action := timer.action:
                self._attend(timer, action)

    def _attend(self, timer: Timer, action: Callable[[], object]) -> None:
        if self._seams and any(seams.keeps_controller_away() for seams in self._seams):
            timer.action = action  # so that it can still be cancelled
            self._undone.append(timer)
        else:
            timer.action = None
            action()
