"""How commands spell the tasks of an array's waiting record."""

from collections.abc import Mapping, Sequence

from fakeslurm.syntax.arrays import format_stepped
from fakeslurm.syntax.integers import as_int32, integer_or_zero

TASK_LIST_LENGTH = 64
MAX_TASK_LIST_LENGTH = 4096


def format_task_list(tasks: Sequence[int], throttle: int | None, env: Mapping[str, str]) -> str:
    """The indices of an array's waiting record, such as 1-3,7%2, cut as SLURM_BITSTR_LEN says."""
    text = format_stepped(tasks)
    if ":" not in text:
        text = shorten_task_list(text, env)
    return f"{text}%{throttle}" if throttle else text


def shorten_task_list(text: str, env: Mapping[str, str]) -> str:
    length = TASK_LIST_LENGTH
    if "SLURM_BITSTR_LEN" in env:
        length = as_int32(integer_or_zero(env["SLURM_BITSTR_LEN"]))
    length = TASK_LIST_LENGTH if length < 0 else min(length, MAX_TASK_LIST_LENGTH)
    if not length or len(text) < length - 2:
        return text
    return text[: max(length - 4, 0)] + "." * min(length - 1, 3)
