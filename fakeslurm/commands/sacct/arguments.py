"""Reading sacct's command line into a query and a way to show its answer."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.sacct.filters import FILTERS, split_list
from fakeslurm.commands.sacct.options import OPTIONS
from fakeslurm.commands.sacct.query import Query, Selector
from fakeslurm.commands.table import Style
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.integers import as_int32, leading_integer
from fakeslurm.syntax.moments import MomentError, parse_moment
from fakeslurm.vocabulary.states import state_named

_NOT_ACCOUNTED = frozenset(
    {"COMPLETING", "CONFIGURING", "RESV_DEL_HOLD", "REQUEUE_FED", "REQUEUE_HOLD"}
    | {"SIGNALING", "SPECIAL_EXIT", "STAGE_OUT", "STOPPED"}
)
_NAMED_STEPS = ("batch", "extern", "interactive")
_UNITS = "KMGTP"


@dataclass(slots=True)
class Arguments:
    query: Query = field(default_factory=Query)
    style: Style = field(default_factory=Style)
    switches: set[str] = field(default_factory=set)  # the options given that take no value
    formats: list[str] = field(default_factory=list)
    unit: str | None = None
    file: str | None = None
    operands: list[str] = field(default_factory=list)
    filters: defaultdict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))


def read_arguments(call: Invocation) -> Arguments:
    arguments = Arguments()
    for name, value in OPTIONS.scan(call, call.args):
        if name is None:
            arguments.operands.append(value or "")
        elif name in ("parsable", "parsable2"):
            arguments.style.make_parsable(closed=name == "parsable")
        elif value is None:
            arguments.switches.add(name)
        elif name in FILTERS:
            arguments.filters[name] += FILTERS[name].read(call, value)
        else:
            _READERS[name](call, arguments, value)
    arguments.style.header = "noheader" not in arguments.switches
    arguments.query.duplicates = "duplicates" in arguments.switches
    return arguments


def complete_query(call: Invocation, arguments: Arguments) -> None:
    """Fill in what the caller left to the defaults, and turn the filters into tests."""
    query, filters = arguments.query, arguments.filters
    query.settle_window(int(call.now), call.zone)
    if "uid" not in filters and not query.selectors and call.caller.uid:
        filters["uid"] = [call.caller.uid]
    if "allusers" in arguments.switches:
        filters.pop("uid", None)
    if "allclusters" in arguments.switches:
        filters.pop("clusters", None)
    if "timelimit-min" in filters:
        lowest = filters["timelimit-min"][-1]
        filters["timelimit-min"] = [(lowest, filters.get("timelimit-max", [lowest])[-1])]
    tests = (FILTERS[name].test(call, values) for name, values in filters.items())
    query.tests += filter(None, tests)


def read_moment(call: Invocation, text: str) -> int:
    try:
        return parse_moment(text, call.now, call.zone, past=True, release=call.release)
    except MomentError as error:
        call.err(str(error))
        raise Exit(1) from None


def _read_jobs(call: Invocation, arguments: Arguments, text: str) -> None:
    for item in split_list(text):
        selector = _selector(call, item)
        if selector.job:
            arguments.query.selectors.setdefault(selector.job, []).append(selector)
            task = "" if selector.task is None else f"_{selector.task}"
            call.record.asked.append(f"{selector.job}{task}")


def _selector(call: Invocation, item: str) -> Selector:
    """As with atoi, whatever follows a number's digits is ignored."""
    if len(item) < 10 and item.isascii() and item.isdigit():
        return Selector(int(item))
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


def _number(text: str) -> int | None:
    return as_int32(leading_integer(text)[0] or 0) % 2**32 if re.match("[0-9]", text) else None


def _read_states(call: Invocation, arguments: Arguments, text: str) -> None:
    for word in split_list(text):
        state = state_named(word)
        if state is None:
            call.fatal(f"unrecognized job state value '{word}'")
        if state in _NOT_ACCOUNTED:
            call.fatal(f"job state {word} is not supported / accounted")
        if state not in arguments.query.states:
            arguments.query.states.append(state)


def _read_names(_call: Invocation, arguments: Arguments, text: str) -> None:
    names = {name.lower() for name in split_list(text) or [""]}
    arguments.query.names = (arguments.query.names or set()) | names


def _read_nodes(call: Invocation, arguments: Arguments, text: str) -> None:
    try:
        arguments.query.nodes = set(hostlist.expand(text, release=call.release))
    except ValueError:
        if not call.release.is_old:
            call.fail("Invalid argument")
        arguments.query.nodes = set()


def _read_unit(call: Invocation, arguments: Arguments, text: str) -> None:
    unit = text[:1].upper()
    if not unit or unit not in _UNITS:
        rest = f"{text[0]}'. Possible options are '{_UNITS}'" if text else ""
        call.error(f"Invalid unit type '{rest}")
        call.fatal("Invalid unit type")
    arguments.unit = unit


def _check_whole_hetjob(call: Invocation, _arguments: Arguments, text: str) -> None:
    if text.lower() not in ("yes", "y", "no", "n"):
        call.fail(f'Invalid --whole-hetjob value "{text}". Valid values: [yes|no].')


def _autocomplete(call: Invocation, _arguments: Arguments, prefix: str) -> None:
    for flag in OPTIONS.flags:
        if flag.exists_in(call.release) and flag.spelling.startswith(prefix):
            call.out(flag.spelling + (" " if flag.argument is flag.argument.NONE else "="))
    raise Exit(0)


_READERS: dict[str, Callable[[Invocation, Arguments, str], None]] = {
    "autocomplete": _autocomplete,
    "delimiter": lambda _, arguments, text: setattr(arguments.style, "delimiter", text),
    "endtime": lambda call, arguments, text: setattr(arguments.query, "end", read_moment(call, text)),
    "file": lambda _, arguments, text: setattr(arguments, "file", text),
    "format": lambda _, arguments, text: arguments.formats.append(text),
    "jobs": _read_jobs,
    "name": _read_names,
    "nodelist": _read_nodes,
    "starttime": lambda call, arguments, text: setattr(arguments.query, "start", read_moment(call, text)),
    "state": _read_states,
    "units": _read_unit,
    "whole-hetjob": _check_whole_hetjob,
}
