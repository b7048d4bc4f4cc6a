"""What Slurm finds wrong with the id of a job or a step, where it checks: 7, 7_2, 7+1, 7.0, 7.batch."""

import re

from fakeslurm.syntax.integers import integer_or_zero

NAMED_STEPS = ("batch", "extern", "interactive")
_PARTS = re.compile(r"(\s*[+-]?[0-9]*)(?:_([0-9]*))?(?:\+([0-9]*))?([^.]*)(?:\.(.*))?", re.DOTALL)
_NOT_NUMERIC = "includes unexpected non-numeric characters"
_EMPTY = "must not be an empty string"
_NEGATIVE = "can not be a negative number"
_TOO_LARGE = "larger than acceptable range"
_LARGEST_JOB, _LARGEST_COMPONENT, _LARGEST_STEP = 2**32 - 4, 128, 2**32 - 17


def mistake_in_step_id(text: str) -> str | None:
    match = _PARTS.fullmatch(text)
    assert match
    job, task, component, rest, step = match.groups()
    if not text:
        return f"JobID {_EMPTY}"
    if integer_or_zero(job) < 0:
        return f"JobID {_NEGATIVE}"
    if not 0 < integer_or_zero(job) <= _LARGEST_JOB:
        return f"JobID {_TOO_LARGE if integer_or_zero(job) else 'can not be zero'}"
    if task == "" and not rest.startswith("["):
        return f"Job Array ID {_NOT_NUMERIC if rest or step is not None else _EMPTY}"
    if task and component is not None:
        return "Unknown error 2145"
    if component == "":
        return "Unknown error 2149" if rest else f"HetJob component {_EMPTY}"
    if component and integer_or_zero(component) > _LARGEST_COMPONENT:
        return f"HetJob component {_TOO_LARGE}"
    if rest:
        return f"JobID {_NOT_NUMERIC}"
    return None if step is None or step.lower() in NAMED_STEPS else _mistake_in_step(step)


def _mistake_in_step(step: str) -> str | None:
    if integer_or_zero(step) < 0:
        return f"StepID {_NEGATIVE}"
    if not re.fullmatch("[0-9]+", step):
        return f"StepID {_NOT_NUMERIC if step else _EMPTY}"
    return f"StepID {_TOO_LARGE}" if integer_or_zero(step) > _LARGEST_STEP else None
