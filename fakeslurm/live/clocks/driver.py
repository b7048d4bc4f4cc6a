"""All that the server knows of its kind of clock."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from fakeslurm.model.clock import Clock


class ClockDriver(ABC):
    """Moves the model's clock, which never moves by itself. The server holds its lock for every call."""

    name: ClassVar[str]  # as in --clock

    def __init__(self, clock: Clock) -> None:
        self.clock = clock

    @abstractmethod
    def catch_up(self) -> None:
        """Play the events that are due. If one raises, the server calls this again for the rest."""

    @abstractmethod
    def seconds_until_due(self) -> float:
        """How long the server may sleep, in wall time, if nobody calls. It may be infinite, or negative."""

    @abstractmethod
    def advance(self, seconds: float) -> None:
        """Obey `fakeslurm advance`, or raise a ValueError that says why not."""

    @abstractmethod
    def have_waited(self, seconds: float) -> None:
        """fakeslurm itself has waited this long by the wall clock, and the model must see that time pass."""
