"""What moves the model's time in a live cluster. To add a kind, write a `ClockDriver` and list it here."""

from fakeslurm.live.clocks.driver import ClockDriver
from fakeslurm.live.clocks.manual import ManualClock
from fakeslurm.live.clocks.virtual import VirtualClock
from fakeslurm.live.clocks.wall import WallClock

__all__ = ["CLOCKS", "DEFAULT_CLOCK", "ClockDriver", "VirtualClock", "WallClock"]

CLOCKS: dict[str, type[ClockDriver]] = {kind.name: kind for kind in (WallClock, ManualClock, VirtualClock)}
DEFAULT_CLOCK = WallClock.name
