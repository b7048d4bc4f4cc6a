"""The caller's time zone. The server answers callers in many zones at once, so it never calls tzset."""

import io
import re
import struct
import zoneinfo
from datetime import UTC, tzinfo
from functools import lru_cache
from pathlib import Path

_MACHINE_ZONE = "/etc/localtime"
_NAME = r"(?:[A-Za-z]{3,}|<[A-Za-z0-9+-]{3,}>)"
_OFFSET = r"[+-]?(?:[01]?[0-9]|2[0-2])(?![0-9])(?::[0-5]?[0-9]){0,2}"  # under a day even in summer
_RULE = re.compile(rf"({_NAME}{_OFFSET})(?:({_NAME}(?:{_OFFSET})?)(,[ -~]+)?)?")
_DEFAULT_SUMMER = ",M3.2.0,M11.1.0"


@lru_cache(maxsize=64)
def zone_from_tz(value: str | None) -> tzinfo:
    """Read a TZ variable as libc does: a zone's name or file, else a POSIX rule, else UTC."""
    text = _MACHINE_ZONE if value is None else value.removeprefix(":")
    return _from_file(text) or _from_rule(text) or UTC


def _from_file(name: str) -> tzinfo | None:
    for folder in zoneinfo.TZPATH or ("/",):
        path = Path(folder, name)
        try:
            if path.is_file():
                with path.open("rb") as file:
                    return zoneinfo.ZoneInfo.from_file(file, key=name)
        except (OSError, ValueError, struct.error):
            continue
    return None


def _from_rule(text: str) -> tzinfo | None:
    match = _RULE.match(text)
    if not match:
        return None
    winter, summer, changes = match.groups()
    rule = winter + (summer + (changes or _DEFAULT_SUMMER) if summer else "")
    # zoneinfo takes a rule only as the last line of a zone file, so make one that has nothing else.
    table = b"TZif2" + struct.pack(">15x6l", 0, 0, 0, 0, 1, 4) + struct.pack(">lbb4s", 0, 0, 0, b"UTC")
    try:
        return zoneinfo.ZoneInfo.from_file(io.BytesIO(table * 2 + f"\n{rule}\n".encode()), key=text)
    except ValueError:
        return None
