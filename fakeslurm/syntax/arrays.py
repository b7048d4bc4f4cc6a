"""Job array indices: 0-15:4,20%2."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from fakeslurm.syntax.integers import as_int32, integer_or_zero, leading_integer


class ArraySpec(NamedTuple):
    indices: tuple[int, ...]  # sorted, without repeats; none for "" and ",", which make an ordinary job
    throttle: int | None = None  # how many tasks may run at once


def parse_array(text: str, max_size: int) -> ArraySpec:
    """Read the value of --array. Every index must be below `max_size`, the cluster's MaxArraySize."""
    ranges = {_parse_range(item.partition("%")[0], max_size) for item in text.split(",") if item}
    throttle = as_int32(integer_or_zero(text.partition("%")[2]))
    chosen = bytearray(max((each.stop for each in ranges), default=0))
    for each in ranges:  # by slices, as thousands of long ranges may overlap
        chosen[each.start : each.stop : each.step] = b"\1" * len(each)
    indices = tuple(match.start() for match in re.finditer(b"\1", chosen))
    return ArraySpec(indices, throttle if throttle > 0 else None)


def array_step(text: str) -> int:
    """What SLURM_ARRAY_TASK_STEP says: the first step that was written, whatever follows it."""
    return integer_or_zero(text.partition(":")[2]) or 1


def _parse_range(item: str, max_size: int) -> range:
    first, rest = _number(item.removeprefix("["))
    last, step = first, 1
    if rest.startswith("-"):
        last, rest = _number(rest[1:])
        if rest.startswith(":"):
            step, rest = _number(rest[1:])
    if rest or not 0 < step < max_size or not 0 <= first <= last < max_size:
        raise ValueError(f"invalid array indices {item!r}: they run from 0 to {max_size - 1}")
    return range(first, last + 1, step)


def _number(text: str) -> tuple[int, str]:
    number, rest = leading_integer(text)
    return number or 0, rest.removeprefix("]")


def format_indices(indices: Sequence[int]) -> str:
    """Sorted indices as ranges: 1-3,5."""
    ranges = []
    for _, run in groupby(enumerate(indices), lambda pair: pair[1] - pair[0]):
        first, *others = (index for _, index in run)
        ranges.append(f"{first}-{others[-1]}" if others else str(first))
    return ",".join(ranges)


def format_stepped(indices: Sequence[int]) -> str:
    """As `format_indices`, but six or more evenly spaced indices that span over ten become 10-500:10."""
    if len(indices) > 5 and indices[-1] - indices[0] > 10:
        step = indices[1] - indices[0]
        if step > 1 and all(later - earlier == step for earlier, later in pairwise(indices)):
            return f"{indices[0]}-{indices[-1]}:{step}"
    return format_indices(indices)
