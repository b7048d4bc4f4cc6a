"""Readers for options that change nothing here, and whose values Slurm still refuses if they are bad."""

import re

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.submission.values import BAD_OPTION, Reader
from fakeslurm.releases import changes
from fakeslurm.syntax.durations import parse_minutes
from fakeslurm.syntax.profiles import GOVERNORS, LEVELS, spell_frequency
from fakeslurm.syntax.task_bindings import TaskBinding, parse_memory_binding

_FREQUENCY = f"(?:[0-9]+|{'|'.join(LEVELS)})"
_GOVERNOR = f"(?:{'|'.join(GOVERNORS)})"
_ONE_VALUE = "Please specify only one value for the desired frequency (p1)"
_GPU_BINDING = "verbose|(?:verbose,)?(?:closest|none|(?:single|per_task):[0-9]+|(?:map|mask)_gpu:.+)"
_GRES_FLAG = "(?:disable|enforce)-binding"
_SHARING_FLAG = "(?:one-task|multiple-tasks)-per-sharing|allow-task-sharing"


def _fits(pattern: str, text: str) -> bool:
    return bool(re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL))


def _list_of(item: str) -> str:
    return f"(?:{item})(?:,(?:{item}))*"


def matching(pattern: str, complaint: str | None = None) -> Reader:
    """`complaint`, with the value for {}, stands in for the usual message."""

    def read(call: Invocation, text: str) -> str:
        if not _fits(pattern, text):
            if complaint:
                call.fail(complaint.format(text), BAD_OPTION)
            raise ValueError(text)
        return text

    return read


gather_frequency = matching(
    "[0-9]+|" + _list_of("(?:task|energy|network|filesystem)=[0-9]+"),
    "Invalid --acctg-freq specification: {}",
)
gpu_frequency = matching(
    _list_of("verbose|(?:memory=)?(?:low|medium|high|highm1|[0-9]+)"), "Invalid --gpu-freq argument: gpu:{}"
)
profile = matching(".*(?:none|all|energy|task|lustre|network).*", "invalid --profile={} option")


def cpu_frequency(call: Invocation, text: str) -> str:
    """Gives it with its words written out."""
    spelt, has = spell_frequency(text), call.release.has
    if not _fits(f"{_GOVERNOR}|{_FREQUENCY}(?:-{_FREQUENCY}(?::{_GOVERNOR})?)?", spelt):
        call.error(f'unrecognized --cpu-freq argument "{text}"')
    elif has(changes.FREQUENCY_RANGE_NEEDS_GOVERNOR) and "-" in spelt and ":" not in spelt:
        call.error(
            "You must explicitly choose a governor when defining a range. "
            f"{_ONE_VALUE} or choose a specific governor (p3)."
        )
    elif has(changes.USERSPACE_GOVERNOR_TAKES_NO_RANGE) and spelt.endswith(":UserSpace"):
        call.error(
            f"{text.partition(':')[2]} governor does not support a range. "
            f"{_ONE_VALUE} or choose a different governor."
        )
    else:
        return spelt
    return call.fail("Invalid --cpu-freq argument", BAD_OPTION)


def gpu_binding(call: Invocation, text: str) -> str:
    if not _fits(_GPU_BINDING, text):
        prefix = "" if call.release.has(changes.TRES_OPTIONS) else "gpu:"
        call.fail(f"Invalid --gpu-bind argument: {prefix}{text}", BAD_OPTION)
    return text


def gres_flags(call: Invocation, text: str) -> object:
    if not call.release.has(changes.GRES_FLAGS_LIST):
        return matching(_GRES_FLAG)(call, text)
    return matching(_list_of(f"{_GRES_FLAG}|{_SHARING_FLAG}"), "Invalid --gres-flags specification: {}")(
        call, text
    )


def memory_update(call: Invocation, text: str) -> str:
    margin, at, delay = text.partition("@")
    if not at:
        call.fail("--mem-update requires MARGIN@DELAY format", BAD_OPTION)
    if not (_fits("0*[1-9][0-9]{0,4}", margin) and parse_minutes(delay)):
        raise ValueError(text)
    return text


def memory_binding(call: Invocation, text: str) -> TaskBinding:
    try:
        return parse_memory_binding(text, can_sort=not call.release.has(changes.MEM_BIND_SORT_REMOVED))
    except ValueError as item:
        call.fail(f'unrecognized --mem-bind argument "{item}"', BAD_OPTION)
