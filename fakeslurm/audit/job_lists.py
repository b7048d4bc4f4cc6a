"""All the jobs that a call named or showed, in little room: "1-40 7_0-999"."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from fakeslurm.audit.calls import Call
from fakeslurm.journal.records import Called


class JobLists(NamedTuple):
    asked: str
    said: dict[str, str]  # by state
    hidden: str
    cancelled: str


def job_lists(call: Call | Called) -> JobLists:
    said = {state: as_ranges(jobs) for state, jobs in call.said.items() if jobs}
    return JobLists(as_ranges(call.asked), said, as_ranges(call.hidden), as_ranges(call.cancelled))


def holds(ranges: str, label: str) -> bool:
    """Whether the label was among those that `as_ranges` was given."""
    words, runs = _read_ranges(ranges)
    array, underscore, number = label.rpartition("_")
    return label in words or (
        number.isdecimal() and any(int(number) in run for run in runs.get(array + underscore, ()))
    )


@lru_cache(64)
def _read_ranges(ranges: str) -> tuple[set[str], dict[str, list[range]]]:
    words, runs = set(), defaultdict(list)
    for word in ranges.split():
        if run := re.fullmatch(r"([0-9]+_|)([0-9]{1,19})-([0-9]{1,19})", word):
            runs[run[1]].append(range(int(run[2]), int(run[3]) + 1))
        else:
            words.add(word)
    return words, runs


def as_ranges(labels: Iterable[str]) -> str:
    return _as_ranges(tuple(labels))


@lru_cache(64)  # a poller repeats itself
def _as_ranges(labels: tuple[str, ...]) -> str:
    numbered, words = [], []
    for label in dict.fromkeys(labels):
        array, underscore, number = label.rpartition("_")
        if number.isdecimal() and len(number) < 20:
            numbered.append((len(array), array + underscore, int(number)))
        else:
            words.append(label)
    ranges = []
    # Along a run of consecutive numbers, each stands equally far from its place in the list.
    for (array, _), run in groupby(enumerate(sorted(numbered)), lambda at: (at[1][1], at[1][2] - at[0])):
        numbers = [number for _, (_, _, number) in run]
        if len(numbers) > 2:
            ranges.append(f"{array}{numbers[0]}-{numbers[-1]}")
        else:
            ranges += [f"{array}{number}" for number in numbers]
    return " ".join(ranges + words)
