"""The value of --dependency: afterok:1:2,singleton."""

import re
from typing import NamedTuple

ALL_TASKS = -1  # the task_id of 7_*
KINDS = ("after", "afterany", "afterburstbuffer", "aftercorr", "afternotok", "afterok")

_JOB = re.compile(r"([0-9]{1,10})(?:_([0-9]{1,10}|\*))?(?:\+([0-9]{1,9}))?(?:\([a-z]+\))?")


class Condition(NamedTuple):
    kind: str  # one of KINDS, or "singleton", whose job_id is 0
    job_id: int
    task_id: int | None = None
    delay_minutes: int = 0


class DependencySpec(NamedTuple):
    any_of: bool  # joined by "?": one condition is enough
    conditions: tuple[Condition, ...]


def parse_dependency(text: str) -> DependencySpec:
    """Read a list of conditions. "" and "0" are no condition at all."""
    if text in ("", "0"):
        return DependencySpec(False, ())
    conditions = []
    for item in re.split("[,?]", text):
        kind, colon, jobs = item.partition(":")
        kind = kind.lower() if kind.isascii() else kind
        if kind == "singleton" and not colon:
            conditions.append(Condition(kind, 0))
        elif kind in KINDS:
            conditions += [_parse_job(kind, job) for job in jobs.split(":")]
        else:
            conditions.append(_parse_job("afterany", item))
    return DependencySpec("?" in text, tuple(conditions))


def _parse_job(kind: str, text: str) -> Condition:
    match = _JOB.fullmatch(text)
    if not match or int(match[1]) == 0:
        raise ValueError(f"invalid dependency: {text!r}")
    job, task, delay = match.groups()
    task_id = None if task is None else ALL_TASKS if task == "*" else int(task)
    return Condition(kind, int(job), task_id, int(delay or 0))
