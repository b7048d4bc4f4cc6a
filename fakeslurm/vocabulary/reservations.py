"""What an administrator says of a reservation."""

from enum import Flag, auto
from typing import TypedDict


class ReservationFlag(Flag):
    """In the order in which they are listed."""

    MAINT = auto()
    FLEX = auto()
    OVERLAP = auto()
    IGNORE_JOBS = auto()
    HOURLY = auto()
    DAILY = auto()
    WEEKDAY = auto()
    WEEKEND = auto()
    WEEKLY = auto()
    SPEC_NODES = auto()
    ALL_NODES = auto()
    ANY_NODES = auto()
    STATIC = auto()
    PART_NODES = auto()
    TIME_FLOAT = auto()
    REPLACE_DOWN = auto()
    PURGE_COMP = auto()
    NO_HOLD_JOBS_AFTER_END = auto()
    MAGNETIC = auto()
    USER_DELETE = auto()


NO_FLAGS = ReservationFlag(0)
RECURRING = (
    ReservationFlag.HOURLY
    | ReservationFlag.DAILY
    | ReservationFlag.WEEKDAY
    | ReservationFlag.WEEKEND
    | ReservationFlag.WEEKLY
)


class ReservationChanges(TypedDict, total=False):
    """In an update, a name or a host list after "+" is added, and one after "-" is taken out."""

    start: float
    end: float
    duration: float  # seconds, as are the delays
    longer_by: float
    nodes: str  # a host list, or ALL
    node_count: int
    partition: str
    features: str
    licenses: str
    users: tuple[str, ...]  # at creation, names after "-" are those who may not use it
    groups: tuple[str, ...]
    accounts: tuple[str, ...]
    flags: ReservationFlag
    cleared_flags: ReservationFlag
    purge_delay: int
    max_start_delay: int
    comment: str
    skip: bool  # the next occurrence
