"""Printing points in time, as SLURM_TIME_FORMAT asks."""

import re
from collections.abc import Callable
from datetime import datetime, tzinfo
from functools import cache

from fakeslurm.releases import DEFAULT_RELEASE, Release, changes
from fakeslurm.syntax.columns import byte_length, fit

_MAX_FORMAT_BYTES = 31
_SHORT_RESULT_BYTES = 31
_CONVERSION = re.compile(r"%[-_0^#]*[0-9]*[EO]?[ -~]")


def is_valid_time_format(time_format: str | None) -> bool:
    """For an invalid one, Slurm says "invalid SLURM_TIME_FORMAT = '...'" and uses the standard format."""
    if not time_format or time_format in ("standard", "relative"):
        return True
    return "%" in time_format and byte_length(time_format) <= _MAX_FORMAT_BYTES


def moment_formatter(
    time_format: str | None, zone: tzinfo, now: float, *, release: Release = DEFAULT_RELEASE
) -> Callable[[float], str]:
    """A function that prints a moment as the caller's SLURM_TIME_FORMAT asks."""
    if time_format == "relative":
        today = datetime.fromtimestamp(now, zone)
        return _remembering(lambda local: local.strftime(_relative_format(local, today)), zone)
    if not time_format or time_format == "standard" or not is_valid_time_format(time_format):
        return _remembering(lambda local: local.isoformat()[:19], zone)

    def render(local: datetime) -> str:
        text = _CONVERSION.sub(lambda match: _convert(match[0], local), time_format)
        if not release.has(changes.LONG_TIME_FORMATS) and byte_length(text) > _SHORT_RESULT_BYTES:
            return fit(text, _SHORT_RESULT_BYTES, right=False)
        return text

    return _remembering(render, zone)


def format_date_line(moment: float, zone: tzinfo) -> str:
    """The line that `squeue -l` and `sinfo -l` start with."""
    local = _local(int(moment), zone)
    return f"{local:%a %b %d %H:%M:%S} {local.year}"  # releases of Python differ on whether %Y is padded


def _remembering(render: Callable[[datetime], str], zone: tzinfo) -> Callable[[float], str]:
    """A long listing repeats the same few seconds, so each is rendered once."""
    render_second = cache(lambda second: render(_local(second, zone)))
    return lambda moment: render_second(int(moment))


def _local(second: int, zone: tzinfo) -> datetime:
    try:
        return datetime.fromtimestamp(second, zone)
    except (OverflowError, ValueError):  # a deadline at the end of 9999 is, in UTC, past Python's last year
        return (datetime.max if second > 0 else datetime.min).replace(tzinfo=zone)


def _convert(conversion: str, local: datetime) -> str:
    if conversion.endswith("s"):  # libc would work it out in this process's zone, not the caller's
        return str(int(local.timestamp()))
    if conversion == "%f":  # Python's own; libc leaves it alone
        return conversion
    return local.strftime(conversion)


def _relative_format(local: datetime, today: datetime) -> str:
    if local.year != today.year:
        return "%-d %b %Y"
    days = local.toordinal() - today.toordinal()
    if abs(days) <= 1:
        return ("Ystday %H:%M", "%H:%M:%S", "Tomorr %H:%M")[days + 1]
    return "%a %H:%M" if 1 < days <= 6 else "%-d %b %H:%M"
