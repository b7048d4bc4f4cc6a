"""All that the server knows of its kind of clock."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from fakeslurm.live.clocks.stalls import Stall
    from fakeslurm.model.clock import Clock


class ClockDriver(ABC):
    """Moves the model's clock, which never moves by itself. The server holds its lock for every call."""

    name: ClassVar[str]  # as in --clock
    patience: ClassVar[float] = 0  # see Clock
    watches_processes: ClassVar[bool] = False

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        clock.patience = self.patience

    @classmethod
    def why_unusable(cls, *, runs_client: bool) -> str | None:
        """`runs_client` says whether the cluster will start the client itself, as `run` does."""
        return None

    @property
    def skips_waits(self) -> bool:
        return False

    @abstractmethod
    def catch_up(self) -> None:
        """Play the events that are due. If one raises, the server calls this again for the rest."""

    @abstractmethod
    def seconds_until_due(self) -> float:
        """How long the server may sleep, in wall time, if nobody calls. It may be infinite, or negative."""

    @abstractmethod
    def advance(self, seconds: float, must_pause: Callable[[], bool] = lambda: False) -> float:
        """Obey `fakeslurm advance`, or raise a ValueError that says why not. Gives the seconds left."""

    @abstractmethod
    def linger(self, seconds: float) -> Callable[[], bool]:
        """The client has ended, and its jobs are watched for this much longer. Gives a test for the end."""

    # The rest matter only to a clock that watches processes.

    def open(self, folder: Path) -> None:  # noqa: B027
        """The cluster has its folder, and no process yet."""

    def close(self) -> None:  # noqa: B027
        """The cluster has stopped."""

    def follow(self, client: int, ancestors: Callable[[], list[int]], stall: Stall | None = None) -> None:  # noqa: B027
        """The client has started. It, the jobs and their supervisors are among or below `ancestors`."""

    def has_woken(self, *, was_called: bool, is_silent: Callable[[], bool]) -> None:  # noqa: B027
        """The server has done what woke it. `is_silent` says whether it still has nothing to hear."""
