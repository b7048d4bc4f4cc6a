"""Time limits, where a bare number is seconds to us and minutes to whoever knows slurm.conf."""

import math
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import fields

from fakeslurm.faults.keys import format_duration
from fakeslurm.scenario.errors import ScenarioError
from fakeslurm.scenario.quantities import is_bare_number, parse_duration
from fakeslurm.scenario.tables import TimeLimit


def remark_on(written: object) -> str | None:
    """How a bare limit was read. One that is no whole number of minutes was hardly meant as seconds."""
    seconds = parse_duration(written)
    if not is_bare_number(written) or seconds in (0, math.inf):
        return None
    number = int(seconds) if seconds.is_integer() else seconds
    if seconds % 60:
        raise ScenarioError(
            f"{number} is ambiguous, as a bare number is minutes in slurm.conf and seconds here: "
            f'write "{number}m" or "{number}s"'
        )
    minutes = int(seconds // 60)
    return (
        f"{number} was read as seconds, which is {minutes} minute{'' if minutes == 1 else 's'}; "
        f'write "{minutes}m" for that, or "{number}m" for minutes as in slurm.conf'
    )


def add_units(table: Struct, definition: dict[str, Any]) -> None:
    """Give each time limit in the table's definition a unit."""
    for field in fields(table):
        if field.name not in definition:
            continue
        value, written = getattr(table, field.name), definition[field.name]
        if TimeLimit in (field.type, *get_args(field.type)):
            definition[field.name] = format_duration(value)
            continue
        for item, keys in (
            zip(value, written, strict=True) if isinstance(value, tuple) else [(value, written)]
        ):
            if isinstance(item, Struct):
                add_units(item, keys)
