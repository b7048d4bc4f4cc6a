"""The value of --dependency: afterok:1:2,singleton."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from fakeslurm.releases import DEFAULT_RELEASE, Release, changes
from fakeslurm.syntax.arrays import parse_array
from fakeslurm.syntax.integers import integer_or_zero

ALL_TASKS = -1  # the task_id of 7_*
KINDS = ("after", "afterany", "afterburstbuffer", "aftercorr", "afternotok", "afterok")
MAX_CONDITIONS = 65_536  # 7_[1-3] is a condition for each task, so a short text can ask for many

_SEPARATOR = re.compile(r"([,?])(?![0-9,-]{0,1000}\])")  # but not a comma in brackets
# The word in brackets lets a dependency be given back as squeue printed it.
_JOB = re.compile(
    r"(?P<job>\s*[+-]?\d+)(?:_(?P<task>\*|\d*|\[[\d,-]+\]))?(?P<delay>\+\d+)?(?:\([a-z]+\))?", re.ASCII
)


class Condition(NamedTuple):
    kind: str  # one of KINDS, or "singleton", whose job_id is 0
    job_id: int
    task_id: int | None = None
    delay_minutes: int = 0
    failed: bool = False  # for good: a later run of the job does not undo it


class DependencySpec(NamedTuple):
    any_of: bool  # one "?" anywhere makes any one condition enough
    conditions: tuple[Condition, ...]


def parse_dependency(text: str, *, release: Release = DEFAULT_RELEASE) -> DependencySpec:
    """Read a list of conditions, dropping repeats. "" and "0" are no condition at all."""
    if text in ("", "0"):
        return DependencySpec(False, ())
    conditions = list(islice(_parse_conditions(text, release), MAX_CONDITIONS + 1))
    if len(conditions) > MAX_CONDITIONS:
        raise ValueError(f"a dependency has more than {MAX_CONDITIONS} conditions")
    if release.has(changes.MIXED_DEPENDENCY_SEPARATORS_REFUSED) and len(set(_SEPARATOR.findall(text))) > 1:
        raise ValueError('a dependency mixes "," and "?"')
    return DependencySpec("?" in text, tuple(dict.fromkeys(conditions)))


def _parse_conditions(text: str, release: Release) -> Iterator[Condition]:
    pieces = _SEPARATOR.split(text)
    for item, separator in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        kind, colon, jobs = item.partition(":")
        kind = kind.lower() if kind.isascii() else kind
        if kind == "singleton" and not colon:
            yield Condition(kind, 0)
        elif kind in KINDS:
            yield from _parse_jobs(kind, jobs, release)
        elif re.fullmatch(r"[0-9][^:+(]*", item) and separator != "?":
            yield from _parse_jobs("afterany", item, release)  # also the 2 of afterok:1,2
        else:
            raise ValueError(f"invalid dependency: {item!r}")


def _parse_jobs(kind: str, text: str, release: Release) -> Iterator[Condition]:
    delay = 0  # carries over to the jobs that follow
    for item in text.split(":"):
        match = _JOB.fullmatch(item)
        if not match:
            raise ValueError(f"invalid dependency: {item!r}")
        job_id = _number(match["job"])
        if not job_id or (
            release.has(changes.STRICT_DEPENDENCY_IDS) and ("-" in match["job"] or match["task"] == "")
        ):
            raise ValueError(f"invalid job id in dependency: {item!r}")
        if match["delay"] and not (delay := _number(match["delay"])):
            raise ValueError(f"invalid delay in dependency: {item!r}")
        for task_id in _task_ids(match["task"]):
            yield Condition(kind, job_id, task_id, delay)


def _task_ids(text: str | None) -> tuple[int | None, ...]:
    if text is None:
        return (None,)
    if text.startswith("["):
        return parse_array(text, MAX_CONDITIONS).indices
    return (ALL_TASKS if text == "*" else _number(text),)


def _number(text: str) -> int:
    return integer_or_zero(text) % 2**32


def format_dependency(spec: DependencySpec | None) -> str | None:
    """As the controller shows it: afterok:1(unfulfilled),afterany:2_*(failed)."""
    if not spec:
        return None
    parts = []
    for condition in spec.conditions:
        text = condition.kind + (f":{condition.job_id}" if condition.job_id else "")
        if condition.task_id is not None:
            text += "_*" if condition.task_id == ALL_TASKS else f"_{condition.task_id}"
        if condition.delay_minutes:
            text += f"+{condition.delay_minutes}"
        parts.append(text + ("(failed)" if condition.failed else "(unfulfilled)"))
    return ("?" if spec.any_of else ",").join(parts)
