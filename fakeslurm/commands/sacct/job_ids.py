"""The items of --jobs."""

import re
from typing import NoReturn

from fakeslurm.commands.invocation import Invocation
from fakeslurm.releases import changes
from fakeslurm.rpc.accounting_query import Selector
from fakeslurm.syntax.integers import as_int32, integer_or_zero
from fakeslurm.syntax.sluids import parse_sluid
from fakeslurm.syntax.step_ids import NAMED_STEPS, mistake_in_step_id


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
    def refuse(why: str) -> NoReturn:
        call.fatal(f"Bad job/step specified: {item}: {why}")

    if item.startswith("s"):
        if (sluid := parse_sluid(item[:14])) is None or item[14:15] not in ("", "."):
            refuse("SLUID is invalid")
        return _strictly(call, f"1{item[14:]}")._replace(job=sluid, is_sluid=True)
    if not re.match("[0-9]", item):
        call.fatal(f"Bad job/step specified: {item}")
    if mistake := mistake_in_step_id(item):
        refuse(mistake)
    return _loosely(call, item.lower())


def _number(text: str) -> int | None:
    return as_int32(integer_or_zero(text)) % 2**32 if re.match("[0-9]", text) else None
