"""Reading sacct's command line into a query and a way to show its answer."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, tzinfo
from typing import Any

from msgspec import Struct, field

from fakeslurm.commands.document_options import SERIALIZERS, Serialization
from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.job_ids import read_selector
from fakeslurm.commands.readers import read_moment
from fakeslurm.commands.sacct.filters import FILTERS, narrow, split_list
from fakeslurm.commands.sacct.options import OPTIONS
from fakeslurm.commands.table import Style
from fakeslurm.releases import changes
from fakeslurm.rpc.accounting_query import AccountingQuery
from fakeslurm.site import policy
from fakeslurm.syntax import hostlist
from fakeslurm.vocabulary.states import state_named

_NOT_ACCOUNTED = frozenset(
    {"COMPLETING", "CONFIGURING", "RESV_DEL_HOLD", "REQUEUE_FED", "REQUEUE_HOLD"}
    | {"SIGNALING", "SPECIAL_EXIT", "STAGE_OUT", "STOPPED"}
)
_UNITS = "KMGTP"


class Arguments(Struct):
    query: AccountingQuery = field(default_factory=AccountingQuery)
    style: Style = field(default_factory=Style)
    switches: set[str] = field(default_factory=set)  # the options given that take no value
    formats: list[str] = field(default_factory=list)
    serialization: Serialization | None = None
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
        elif name in SERIALIZERS:
            arguments.serialization = Serialization(name, value)
        elif name == "whole-hetjob":
            _read_whole_hetjob(call, arguments, "yes" if value is None else value)
        elif value is None:
            arguments.switches.add(name)
        elif name in FILTERS:
            arguments.filters[name] += FILTERS[name](call, value)
        else:
            _READERS[name](call, arguments, value)
    arguments.style.header = "noheader" not in arguments.switches
    arguments.query.duplicates = "duplicates" in arguments.switches
    return arguments


def complete_query(call: Invocation, arguments: Arguments) -> None:
    """Fill in what the caller left to the defaults, and add the filters."""
    query, filters = arguments.query, arguments.filters
    settle_window(query, int(call.now), call.zone)
    if "uid" not in filters and not query.selectors and (call.caller.uid or not policy.is_root(call.site, 0)):
        filters["uid"] = [call.caller.uid]
    if "allusers" in arguments.switches:
        filters.pop("uid", None)
    if "allclusters" in arguments.switches:
        filters.pop("clusters", None)
    if filters:
        narrow(query, filters)


def settle_window(query: AccountingQuery, now: int, zone: tzinfo) -> None:
    if not query.start and not query.selectors:
        midnight = datetime.fromtimestamp(now, zone).replace(hour=0, minute=0, second=0)
        query.start = now if query.states else int(midnight.timestamp())
    if not query.end:
        query.end = query.start if query.states and query.start else now
    if query.end in (query.start, now):
        query.end += 1


def read_past_moment(call: Invocation, text: str) -> int:
    if (moment := read_moment(call, text, past=True)) is None:
        raise Exit(1)
    return moment


def read_jobs(call: Invocation, arguments: Arguments, text: str) -> None:
    for item in split_list(text):
        selector = read_selector(call, item)
        if selector.job:
            arguments.query.selectors.setdefault(selector.job, []).append(selector)
            arguments.query.has_sluids |= selector.is_sluid


def _read_states(call: Invocation, arguments: Arguments, text: str) -> None:
    for word in split_list(text):
        state = state_named(word)
        is_expediting = word.upper() == "EXPEDITING" and call.release.has(changes.EXPEDITING_STATE)
        if is_expediting or state in _NOT_ACCOUNTED:
            call.fatal(f"job state {word} is not supported / accounted")
        if state is None:
            call.fatal(f"unrecognized job state value '{word}'")
        if state not in arguments.query.states:
            arguments.query.states.append(state)


def _read_names(_call: Invocation, arguments: Arguments, text: str) -> None:
    names = {name.lower() for name in split_list(text) or [""]}
    arguments.query.names = (arguments.query.names or set()) | names


def _read_nodes(call: Invocation, arguments: Arguments, text: str) -> None:
    try:
        arguments.query.nodes = set(hostlist.expand(text, release=call.release))
    except ValueError:
        if call.release.has(changes.SACCT_CHECKS_FILTERS):
            call.fail("Invalid argument")
        arguments.query.nodes = set()


def _read_unit(call: Invocation, arguments: Arguments, text: str) -> None:
    unit = text[:1].upper()
    if not unit or unit not in _UNITS:
        rest = f"{text[0]}'. Possible options are '{_UNITS}'" if text else ""
        call.error(f"Invalid unit type '{rest}")
        call.fatal("Invalid unit type")
    arguments.unit = unit


def _read_whole_hetjob(call: Invocation, arguments: Arguments, text: str) -> None:
    if text.lower() not in ("yes", "y", "no", "n"):
        call.fail(f'Invalid --whole-hetjob value "{text}". Valid values: [yes|no].')
    arguments.query.whole_het_jobs = text.lower().startswith("y")


def _autocomplete(call: Invocation, _arguments: Arguments, prefix: str) -> None:
    for flag in OPTIONS.flags:
        if flag.exists_in(call.release) and flag.spelling.startswith(prefix):
            call.out(flag.spelling + (" " if flag.argument is flag.argument.NONE else "="))
    raise Exit(0)


_READERS: dict[str, Callable[[Invocation, Arguments, str], None]] = {
    "autocomplete": _autocomplete,
    "delimiter": lambda _, arguments, text: setattr(arguments.style, "delimiter", text),
    "endtime": lambda call, arguments, text: setattr(arguments.query, "end", read_past_moment(call, text)),
    "file": lambda _, arguments, text: setattr(arguments, "file", text),
    "format": lambda _, arguments, text: arguments.formats.append(text),
    "jobs": read_jobs,
    "name": _read_names,
    "nodelist": _read_nodes,
    "starttime": lambda call, arguments, text: setattr(
        arguments.query, "start", read_past_moment(call, text)
    ),
    "state": _read_states,
    "units": _read_unit,
}
