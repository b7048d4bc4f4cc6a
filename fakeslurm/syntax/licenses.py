"""Requests for licences, such as matlab:2,ansys."""

import re
from collections import Counter
from functools import lru_cache

from fakeslurm.releases import Release, changes

LicenseCounts = tuple[tuple[str, int], ...]


@lru_cache(256)
def parse_licenses(text: str, release: Release) -> tuple[LicenseCounts, ...]:
    """Each set of licences that would do: one, unless `|` offers a choice. Raises ValueError."""
    if "|" not in text or not release.has(changes.CHOICE_OF_LICENSES):
        return (_counts(re.split("[,;]", text), release),)
    if re.search("[,;]", text):
        raise ValueError(text)
    return tuple(_counts([item], release) for item in text.split("|") if item) or ((),)


def _counts(items: list[str], release: Release) -> LicenseCounts:
    marks = ":=" if release.has(changes.LICENSE_COUNT_AFTER_EQUALS) else ":"
    digits = "[0-9]{1,10}" if release.has(changes.LICENSE_COUNT_NEEDS_DIGITS) else "[0-9]{0,10}"
    totals: Counter[str] = Counter()
    for item in filter(None, items):
        if not (match := re.fullmatch(rf"([^\s{marks}]+)(?:[{marks}]({digits}))?", item)):
            raise ValueError(item)
        totals[match[1]] += 1 if match[2] is None else int(match[2] or 0)
    return tuple(totals.items())


def format_licenses(counts: LicenseCounts) -> str:
    return ";".join(f"{name}:{count}" for name, count in counts)
