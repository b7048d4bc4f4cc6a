"""The items of --jobs."""

import re
from typing import NoReturn

from fakeslurm.commands.invocation import Invocation
from fakeslurm.releases import changes
from fakeslurm.rpc.accounting_query import Selector
from fakeslurm.syntax.integers import as_int32, leading_integer
from fakeslurm.vocabulary.errors import NotModelled

_NAMED_STEPS = ("batch", "extern", "interactive")
_PARTS = re.compile(r"([0-9]+)(?:_([0-9]*))?(?:\+([0-9]*))?([^.]*)(?:\.(.*))?", re.DOTALL)
_NOT_NUMERIC = "includes unexpected non-numeric characters"
_TOO_LARGE = "larger than acceptable range"
_LARGEST_JOB, _LARGEST_COMPONENT, _LARGEST_STEP = 2**26, 128, 2**32 - 17


def read_selector(call: Invocation, item: str) -> Selector:
    if len(item) < 8 and item.isascii() and item.isdigit() and item[0] != "0":
        return Selector(int(item))
    return (_strictly if call.release.has(changes.SACCT_CHECKS_JOB_IDS) else _loosely)(call, item)


def _loosely(call: Invocation, item: str) -> Selector:
    """As with atoi, whatever follows a number's digits is ignored."""
    job, dot, step_text = item.partition(".")
    step = _number(step_text) if step_text not in _NAMED_STEPS else step_text
    if dot and step is None:
        call.fatal(f"Bad step specified: {job}")
    task = component = None
    if "_" in job:
        job, _, rest = job.partition("_")
        if (task := _number(rest)) is None:
            call.fatal(f"Bad job array element specified: {job}")
    elif "+" in job[1:]:
        job, _, rest = job.partition("+")
        if (component := _number(rest)) is None:
            call.fatal(f"Bad hetjob offset specified: {job}")
    if (job_id := _number(job)) is None:
        call.fatal(f"Bad job/step specified: {item}")
    return Selector(job_id, task, step, component)


def _strictly(call: Invocation, item: str) -> Selector:
    def refuse(why: str) -> NoReturn:
        call.fatal(f"Bad job/step specified: {item}: {why}")

    if re.fullmatch("s[0-9A-Za-z]{13}([.].*)?", item):
        raise NotModelled("a SLUID in place of a job id")
    if item.startswith("s"):
        refuse("SLUID is invalid")
    match = _PARTS.fullmatch(item) or call.fatal(f"Bad job/step specified: {item}")
    job, task, component, rest, step = match.groups()
    if not 0 < _exact(job) <= _LARGEST_JOB:
        refuse(f"JobID {_TOO_LARGE if _exact(job) else 'can not be zero'}")
    if task == "" and not rest.startswith("["):
        refuse(f"Job Array ID {_NOT_NUMERIC if rest or step is not None else 'must not be an empty string'}")
    if task and component is not None:
        refuse("Unknown error 2145")
    if component == "":
        refuse("Unknown error 2149" if rest else "HetJob component must not be an empty string")
    if component and _exact(component) > _LARGEST_COMPONENT:
        refuse(f"HetJob component {_TOO_LARGE}")
    if rest:
        refuse(f"JobID {_NOT_NUMERIC}")
    if step is not None and step.lower() not in _NAMED_STEPS:
        if not re.fullmatch("[0-9]+", step):
            refuse(f"StepID {_NOT_NUMERIC if step else 'must not be an empty string'}")
        if _exact(step) > _LARGEST_STEP:
            refuse(f"StepID {_TOO_LARGE}")
    return _loosely(call, item.lower())


def _exact(digits: str) -> int:
    return leading_integer(digits)[0] or 0


def _number(text: str) -> int | None:
    return as_int32(_exact(text)) % 2**32 if re.match("[0-9]", text) else None
