"""Printing points in time; with the names of `durations` and `moments`, all that concerns time."""

import re
from collections.abc import Callable
from datetime import datetime, tzinfo
from functools import cache

from fakeslurm.syntax.columns import byte_length
from fakeslurm.syntax.durations import (
    UNLIMITED,
    format_compact,
    format_duration,
    parse_minutes,
    parse_seconds,
)
from fakeslurm.syntax.moments import MomentError, parse_moment

__all__ = [
    "UNLIMITED",
    "MomentError",
    "format_compact",
    "format_date_line",
    "format_duration",
    "moment_formatter",
    "parse_minutes",
    "parse_moment",
    "parse_seconds",
]

_MAX_FORMAT_BYTES = 31
_CONVERSION = re.compile(r"%[-_0^#]*[0-9]*[EO]?[ -~]")


def moment_formatter(time_format: str | None, zone: tzinfo, now: float) -> Callable[[float], str]:
    """A function that prints a moment as the caller's SLURM_TIME_FORMAT asks."""
    if time_format == "relative":
        today = datetime.fromtimestamp(now, zone)
        return _remembering(lambda local: local.strftime(_relative_format(local, today)), zone)
    if not time_format or "%" not in time_format or byte_length(time_format) > _MAX_FORMAT_BYTES:
        return _remembering(lambda local: local.isoformat()[:19], zone)
    return _remembering(lambda local: _CONVERSION.sub(lambda m: _convert(m[0], local), time_format), zone)


def format_date_line(moment: float, zone: tzinfo) -> str:
    """The line that `squeue -l` and `sinfo -l` start with."""
    return datetime.fromtimestamp(moment, zone).strftime("%a %b %d %H:%M:%S %Y")


def _remembering(render: Callable[[datetime], str], zone: tzinfo) -> Callable[[float], str]:
    """A long listing repeats the same few seconds, so each is rendered once."""
    render_second = cache(lambda second: render(datetime.fromtimestamp(second, zone)))
    return lambda moment: render_second(int(moment))


def _convert(conversion: str, local: datetime) -> str:
    if conversion.endswith("s"):  # libc would work it out in this process's zone, not the caller's
        return str(int(local.timestamp()))
    if conversion == "%f":  # Python's own; libc leaves it alone
        return conversion
    return local.strftime(conversion)


def _relative_format(local: datetime, today: datetime) -> str:
    days = local.toordinal() - today.toordinal()
    if abs(days) <= 1:
        return ("Ystday %H:%M", "%H:%M:%S", "Tomorr %H:%M")[days + 1]
    if abs(days) > 365:
        return "%-d %b %Y"
    return "%a %H:%M" if 1 < days <= 6 else "%-d %b %H:%M"
