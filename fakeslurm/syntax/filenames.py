"""Patterns for the names of output files: slurm-%j.out."""

import re
from collections.abc import Mapping

from fakeslurm.syntax.integers import leading_integer

_MAX_WIDTH = 10
_FIELD = re.compile(r"%%|%([0-9]*)([^%]?)")


def expand_pattern(pattern: str, values: Mapping[str, str | int]) -> str:
    """Put each letter's value in place of %letter. A width, as in %4j, pads the values that are ints.

    A backslash anywhere turns all replacement off, and is dropped.
    """
    if "\\" in pattern:
        return re.sub(r"\\(.?)", r"\1", pattern, flags=re.DOTALL)

    def replace(field: re.Match[str]) -> str:
        if field[0] == "%%":
            return "%"
        value = values.get(field[2], field[0])
        width = min(leading_integer(field[1])[0] or 0, _MAX_WIDTH)
        return value if isinstance(value, str) else str(value).zfill(width)

    return _FIELD.sub(replace, pattern)
