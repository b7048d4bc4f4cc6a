"""Readers for options that change nothing here, and whose values Slurm still refuses if they are bad."""

import re

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.submission.values import BAD_OPTION, Reader
from fakeslurm.releases import changes
from fakeslurm.syntax.durations import parse_minutes

_FREQUENCY = r"(?:[0-9]+|lo\w*|me\w*|hi\w*)"
_GOVERNOR = r"(?:co|on|perf|pow|user|sche)\w*"
_GPU_BINDING = "verbose|(?:verbose,)?(?:closest|none|(?:single|per_task):[0-9]+|(?:map|mask)_gpu:.+)"
# A bare number goes on with the list of a map or a mask.
_MEMORY_BINDING = "q|quiet|v|verbose|p|prefer|no|none|rank|local|(?:(?:map|mask)_?mem[:=]|[0-9]).*"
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
    if _fits(f"{_GOVERNOR}|{_FREQUENCY}(?:-{_FREQUENCY}:{_GOVERNOR})?", text):
        return text
    if not _fits(f"{_FREQUENCY}-{_FREQUENCY}", text):
        call.error(f'unrecognized --cpu-freq argument "{text}"')
    elif not call.release.has(changes.FREQUENCY_RANGE_NEEDS_GOVERNOR):
        return text
    else:
        call.error(
            "You must explicitly choose a governor when defining a range. Please specify only one value for "
            "the desired frequency (p1) or choose a specific governor (p3)."
        )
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


def memory_binding(call: Invocation, text: str) -> str:
    for word in filter(None, text.split(",")):
        sorts = _fits("sort|nosort", word) and not call.release.has(changes.MEM_BIND_SORT_REMOVED)
        if not (sorts or _fits(_MEMORY_BINDING, word)):
            call.fail(f'unrecognized --mem-bind argument "{word}"', BAD_OPTION)
    return text
