"""Node states. The numbers are Slurm's, which sinfo sorts by."""

from enum import IntEnum, IntFlag
from typing import NamedTuple


class NodeState(IntEnum):
    DOWN = 1
    IDLE = 2
    ALLOCATED = 3
    MIXED = 5


class NodeFlag(IntFlag):
    """In the order in which they are listed."""

    COMPLETING = 0x400
    DRAIN = 0x200
    FAIL = 0x2000
    MAINTENANCE = 0x8000
    RESERVED = 0x20
    PLANNED = 0x200000
    NOT_RESPONDING = 0x800


class NodeStatus(NamedTuple):
    state: NodeState
    flags: NodeFlag
    cpus: int  # in use
    memory: int

    @property
    def words(self) -> tuple[str, ...]:
        return self.state.name, *(flag.name or "" for flag in NodeFlag if flag in self.flags)
