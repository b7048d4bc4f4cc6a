"""The ids of jobs and steps, where Slurm refuses a bad one with "Bad job/step specified"."""

import re

from fakeslurm.commands.invocation import Invocation
from fakeslurm.releases import changes
from fakeslurm.rpc.accounting_query import Selector
from fakeslurm.syntax.integers import as_int32, integer_or_zero
from fakeslurm.syntax.sluids import parse_sluid
from fakeslurm.syntax.step_ids import NAMED_STEPS, mistake_in_step_id
from fakeslurm.vocabulary.errors import NotModelled


def read_selector(call: Invocation, item: str) -> Selector:
    if len(item) < 8 and item.isascii() and item.isdigit() and item[0] != "0":
        return Selector(int(item))
    return (_strictly if call.release.has(changes.SACCT_CHECKS_JOB_IDS) else _loosely)(call, item)


def _loosely(call: Invocation, item: str) -> Selector:
    """As with atoi, whatever follows a number's digits is ignored."""
    if (job_id := _number(item)) is None:
        call.fatal(f"Bad job/step specified: {item}")
    job, dot, step_text = item.partition(".")
    step = _number(step_text) if step_text not in NAMED_STEPS else step_text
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
    return Selector(job_id, task, step, component)


def _strictly(call: Invocation, item: str) -> Selector:
    if not re.match("[0-9s]", item):
        call.fatal(f"Bad job/step specified: {item}")
    if (sluid := _check(call, item)) is None:
        return _loosely(call, item.lower())
    return _loosely(call, f"1{item[14:].lower()}")._replace(job=sluid, is_sluid=True)


def check_job_id(call: Invocation, text: str) -> None:
    """For a command that goes on with the job's number."""
    if _check(call, text) is not None:
        raise NotModelled("a SLUID in place of a job id")


def _check(call: Invocation, text: str) -> int | None:
    """Gives the SLUID that it starts with, if any."""
    sluid = parse_sluid(text[:14]) if text[14:15] in ("", ".") else None
    mistake = mistake_in_step_id(text if sluid is None else f"1{text[14:]}")
    if sluid is None and text.startswith("s"):
        mistake = "SLUID is invalid"
    if mistake:
        call.fatal(f"Bad job/step specified: {text}: {mistake}")
    return sluid


def _number(text: str) -> int | None:
    return as_int32(integer_or_zero(text)) % 2**32 if re.match("[0-9]", text) else None
