"""The kinds of value that are written in one of Slurm's small languages."""

import math
import re
from typing import NamedTuple

from fakeslurm.commands.invocation import Exit
from fakeslurm.commands.submission import checks
from fakeslurm.commands.submission import values as options
from fakeslurm.documents import shapes, values
from fakeslurm.documents.shapes import Json
from fakeslurm.releases import changes
from fakeslurm.rest import api_changes
from fakeslurm.rest.call import RestCall
from fakeslurm.rest.problems import Problem
from fakeslurm.rest.reading import (
    COUNT32,
    Kind,
    Unreadable,
    as_integer,
    as_text,
    flags,
    quoted,
    read_number,
    refuse,
    type_name,
)
from fakeslurm.rpc.accounting_query import Selector
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.moments import parse_moment
from fakeslurm.syntax.signals import parse_signal
from fakeslurm.syntax.sizes import parse_megabytes
from fakeslurm.syntax.sluids import format_sluid, parse_sluid
from fakeslurm.syntax.step_ids import mistake_in_step_id
from fakeslurm.vocabulary.job_request import MAX_NICE
from fakeslurm.vocabulary.refusals import Refusal

_LAST_MOMENT = 2**37  # in the year 6325; Python's dates end soon after
_JOB_ID = re.compile(
    r"(?P<job>[0-9]+)(?:_(?P<task>[0-9]{1,9}))?(?:\+(?P<component>[0-9]+))?(?:\.(?P<step>.+))?"
)


def _moment(call: RestCall, value: Json, at: str) -> int | None:
    takes_digits = call.api.has(api_changes.TIMES_TAKEN_AS_DIGITS)
    if isinstance(value, str) and not (takes_digits and re.fullmatch("[0-9]{1,18}", value)):
        try:
            return (
                value and parse_moment(value, call.now, call.invocation.zone, release=call.release)
            ) or None
        except ValueError:
            refuse(call, Problem.CONVERSION, f"Parsing of {value} for timestamp failed", at)
    number = read_number(call, value, at)
    return None if number is None else int(min(number, _LAST_MOMENT))


def _needed_moment(call: RestCall, value: Json, at: str) -> int:
    if (moment := _moment(call, value, at)) is None:
        refuse(call, Problem.CONVERSION, "Invalid or unset timestamp value", at)
    return moment


def _megabytes(call: RestCall, value: Json, at: str) -> int | None:
    """0 is all of a node's memory."""
    if not isinstance(value, str):
        number = read_number(call, value, at)
        return 0 if number == math.inf else None if number is None else int(number)
    try:
        return parse_megabytes(value)
    except ValueError:
        refuse(call, Problem.CONVERSION, f"Invalid formatted memory size: {value}", at)


def _nice(call: RestCall, value: Json, at: str) -> int | None:
    COUNT32.check_type(call, value, at)  # so Slurm warns twice
    try:
        nice = as_integer(value)
    except Unreadable:
        refuse(call, Problem.CONVERSION, f"Expected integer but got {quoted(value)}", at)
    if abs(nice) > MAX_NICE:
        refuse(call, Refusal.NICE, f"Nice value not within +/- {MAX_NICE}", at)
    return None if value is None else nice


def _signal(call: RestCall, value: Json, at: str) -> int | None:
    """One that is unknown is an error that stops nothing. It counts as none, which means SIGKILL."""
    text = as_text(value)
    try:
        return parse_signal(text, release=call.release)
    except ValueError:
        if text.strip("0"):
            call.error(Problem.NONE, "Unknown signal (null)", at)
        return None


def _user(call: RestCall, value: Json, at: str) -> int | None:
    uid = call.invocation.users.find_user(name := as_text(value))
    if uid is None and name:
        refuse(call, Problem.USER, f"Unable to resolve user: {name}", at)
    return uid


def _group(call: RestCall, value: Json, at: str) -> int | None:
    gid = call.invocation.users.find_group(name := as_text(value))
    if gid is None and name:
        refuse(call, Problem.GROUP, f"Unable to resolve group: {name}", at)
    return gid


class NodeRange(NamedTuple):
    least: int
    most: int
    counts: tuple[int, ...] = ()


def _node_range(call: RestCall, value: Json, at: str) -> NodeRange | None:
    if isinstance(value, dict):
        refuse(call, Problem.CONVERSION, f"Expected string instead of {type_name(value)} for node counts", at)
    if value is None:
        return None
    text = "-".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
    try:
        least, most = options.node_range(call.invocation, text)
    except Exit:
        least = most = -1
    if min(least, most) < 0:
        refuse(call, Problem.CONVERSION, f"Unknown format: {quoted(value)}", at)
    return NodeRange(least, most, options.node_counts(text))


def _distribution(call: RestCall, value: Json, at: str) -> options.Distribution:
    try:
        return options.distribution(call.invocation, as_text(value))
    except ValueError:
        refuse(call, Problem.DISTRIBUTION, "Invalid distribution specification", at)


def hosts_in(call: RestCall, text: str) -> tuple[str, ...]:
    try:
        return tuple(sorted(set(hostlist.expand(text, release=call.release)), key=hostlist.sort_key))
    except ValueError:
        return (text,)  # which the controller refuses


def _frequency(call: RestCall, value: Json, at: str) -> str | None:
    try:
        return checks.cpu_frequency(call.invocation, text) if (text := as_text(value)) else None
    except Exit:
        refuse(call, Refusal.UNSPECIFIED, "Invalid cpu_frequency", at)


def read_job_id(call: RestCall, value: Json, _at: str = "") -> Selector:
    """7, 7_2, 7+1 or 7.batch, or a SLUID."""
    text = as_text(value).strip()
    if call.release.has(changes.SLUIDS_AS_JOB_IDS) and (sluid := parse_sluid(text)) is not None:
        return Selector(sluid, is_sluid=True)
    if not (parts := _JOB_ID.fullmatch(text[:100].lower())) or mistake_in_step_id(parts[0]):
        raise Unreadable
    job, task, component, step = (int(p) if p and p.isdecimal() else p for p in parts.groups())
    assert isinstance(job, int) and not isinstance(task, str) and not isinstance(component, str)
    return Selector(job, task, step, component)


def job_text(job: Selector) -> str:
    """As the controller takes it for a signal or an update, which pass over any step."""
    if job.is_sluid:
        return format_sluid(job.job)
    return str(job.job + (job.component or 0)) if job.task is None else f"{job.job}_{job.task}"


MOMENT = Kind(_moment, values.NUMBER64)
NEEDED_MOMENT = Kind(_needed_moment, shapes.INT64)
MEGABYTES = Kind(_megabytes, values.NUMBER64)
NICE = Kind(_nice, shapes.INT32, int)
SIGNAL = Kind(_signal, shapes.TEXT, str)
USER = Kind(_user, shapes.TEXT, str)
GROUP = Kind(_group, shapes.TEXT, str)
NODE_RANGE = Kind(_node_range, shapes.TEXT, str)
DISTRIBUTION = Kind(_distribution, shapes.TEXT, str)
FREQUENCY = Kind(_frequency, shapes.TEXT, str)
JOB_ID = Kind(read_job_id, shapes.TEXT)
SHOW_FLAGS = flags("ALL DETAIL MIXED LOCAL SIBLING FEDERATION FUTURE")
SIGNAL_FLAGS = flags(
    "BATCH_JOB ARRAY_TASK FULL_STEPS_ONLY FULL_JOB FEDERATION_REQUEUE HURRY OUT_OF_MEMORY NO_SIBLING_JOBS "
    "RESERVATION_JOB VERBOSE CRON_JOBS WARNING_SENT"
)
JOB_STATES = flags(
    "PENDING RUNNING SUSPENDED COMPLETED CANCELLED FAILED TIMEOUT NODE_FAIL PREEMPTED BOOT_FAIL DEADLINE "
    "OUT_OF_MEMORY LAUNCH_FAILED REQUEUED REQUEUE_HOLD SPECIAL_EXIT RESIZING CONFIGURING COMPLETING STOPPED "
    "RECONFIG_FAIL POWER_UP_NODE REVOKED REQUEUE_FED RESV_DEL_HOLD SIGNALING STAGE_OUT"
)
