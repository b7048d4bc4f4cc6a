"""Lengths of time: limits such as 1-12:00:00, and the two ways in which Slurm prints them."""

import re
from functools import lru_cache

from fakeslurm.syntax.integers import as_int32, integer_or_zero

UNLIMITED = 2**32 - 1
YEAR = 365 * 86400  # Slurm's own "never", where it has to plan with a time or print one

_NO_LIMIT = re.compile(r"-1|infinite|unlimited", re.ASCII | re.IGNORECASE)
_WITH_DAYS = re.compile(r"([0-9]+(?=-)|-[0-9]+$)-?(?:([0-9]+)(?::([0-9]+)(?::([0-9]+))?)?)?")
_WITHOUT_DAYS = re.compile(r"(?:([0-9]+):(?=.*:))?([0-9]+)(?::([0-9]+))?")


def parse_seconds(text: str) -> int:
    """Read M, M:S, H:M:S, D-H, D-H:M or D-H:M:S. A bare number is minutes.

    Slurm counts in 32 bits and checks no range, so -5 days or a hundred years wrap around.
    """
    if _NO_LIMIT.fullmatch(text):
        return UNLIMITED
    match = _WITH_DAYS.fullmatch(text) or _WITHOUT_DAYS.fullmatch(text)
    if not match:
        raise ValueError(f"invalid time limit: {text!r}")
    smallest_first = (integer_or_zero(digits) for digits in reversed(match.groups("")))
    return sum(n * unit for n, unit in zip(smallest_first, (1, 60, 3600, 86400), strict=False)) % 2**32


def parse_minutes(text: str) -> int:
    """Read a time limit, rounded up to whole minutes."""
    seconds = parse_seconds(text)
    return UNLIMITED if seconds == UNLIMITED else int((as_int32(seconds) + 59) / 60) % 2**32


def format_compact(seconds: float) -> str:
    """As squeue prints it: 0:05, 1:30:00, 1-02:00:00, and INVALID for more than a year."""
    whole = int(seconds)
    if YEAR < whole != UNLIMITED:
        return "INVALID"
    if not 0 <= whole < 86400:
        return format_duration(whole)
    if whole < 3600:
        return f"{whole // 60}:{whole % 60:02}"
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"


@lru_cache(1024)  # a long listing repeats itself
def format_duration(seconds: float) -> str:
    """As sacct and scontrol print it: 00:00:05, 1-02:00:00."""
    whole = int(seconds)
    if whole == UNLIMITED:
        return "UNLIMITED"
    if whole < 0:
        return "INVALID"
    clock = f"{whole // 3600 % 24:02}:{whole // 60 % 60:02}:{whole % 60:02}"
    return f"{whole // 86400}-{clock}" if whole >= 86400 else clock


def format_limit(minutes: int) -> str:
    return "UNLIMITED" if minutes == UNLIMITED else format_duration(minutes * 60)
