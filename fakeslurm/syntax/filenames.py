"""Patterns for the names of output files: slurm-%j.out."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from fakeslurm.syntax.integers import integer_or_zero

NO_TASK = 4294967294  # what %a expands to outside an array

_MAX_WIDTH = 10
_FIELD = re.compile(r"%%|%([0-9]*)([^%]?)")


Values = dict[str, str | int]
Stream = Literal["stdin", "stdout", "stderr"]


def default_pattern(*, is_array: bool) -> str:
    """Where a batch script's output goes if it names no file."""
    return "slurm-%A_%a.out" if is_array else "slurm-%j.out"


def job_values(
    job_id: int, array_id: int | None, task_id: int | None, user: str, name: str, *, task_digit: bool
) -> Values:
    """The letters that mean the same in every step of a job. With `task_digit`, %b is one of them."""
    task = NO_TASK if task_id is None else task_id
    values: Values = {"A": array_id or job_id, "a": task, "j": job_id, "u": user, "x": name}
    return values | {"b": task % 10} if task_digit else values


def batch_values(job_id: int, node: str) -> Values:
    """The further letters of a batch script that has its node."""
    return {"J": job_id, "N": node, "n": 0, "s": "batch", "t": 0}


def in_folder(folder: str, path: str) -> str:
    """As Slurm joins them: nothing is tidied."""
    return path if path.startswith("/") else f"{folder}/{path}"


def expand_pattern(pattern: str, values: Mapping[str, str | int]) -> str:
    """Put each letter's value in place of %letter. A width, as in %4j, pads ints, and the job in %J's "7.0".

    An unknown letter stays, though of a width before it only the last digit does.
    A backslash anywhere turns all replacement off, and is dropped.
    """
    if "\\" in pattern:
        return re.sub(r"\\(.?)", r"\1", pattern, flags=re.DOTALL)

    fields, end = _split(pattern)
    text = ""
    for before, letter, width, unknown in fields:
        value = values.get(letter)
        if value is None:
            value = unknown
        elif width and (letter == "J" or not isinstance(value, str)):
            number, dot, step = str(value).partition(".")
            value = number.zfill(width) + dot + step
        text += f"{before}{value}"
    return text + end


@lru_cache(64)  # most jobs share their patterns
def _split(pattern: str) -> tuple[tuple[tuple[str, str, int, str], ...], str]:
    """Each field's preceding text, letter, width, and text if the letter is unknown; and the rest."""
    fields, done = [], 0
    for field in _FIELD.finditer(pattern):
        digits, letter = field.groups("")
        width = min(integer_or_zero(digits), _MAX_WIDTH)
        unknown = digits[-1] + letter if digits else f"%{letter}"
        fields.append((pattern[done : field.start()], letter, width, unknown))
        done = field.end()
    return tuple(fields), pattern[done:]
