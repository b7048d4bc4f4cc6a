"""Patterns for the names of output files: slurm-%j.out."""

import re
from collections.abc import Mapping

from fakeslurm.syntax.integers import leading_integer

_MAX_WIDTH = 10
_FIELD = re.compile(r"%%|%([0-9]*)([^%]?)")


def expand_pattern(pattern: str, values: Mapping[str, str | int]) -> str:
    """Put each letter's value in place of %letter. A width, as in %4j, pads ints, and the job in %J's "7.0".

    An unknown letter stays, though of a width before it only the last digit does.
    A backslash anywhere turns all replacement off, and is dropped.
    """
    if "\\" in pattern:
        return re.sub(r"\\(.?)", r"\1", pattern, flags=re.DOTALL)

    def replace(field: re.Match[str]) -> str:
        if field[0] == "%%":
            return "%"
        digits, letter = field.groups()
        if letter not in values:
            return digits[-1] + letter if digits else field[0]
        value = values[letter]
        width = min(leading_integer(digits)[0] or 0, _MAX_WIDTH)
        if isinstance(value, str) and letter != "J":
            return value
        number, dot, step = str(value).partition(".")
        return number.zfill(width) + dot + step

    return _FIELD.sub(replace, pattern)
