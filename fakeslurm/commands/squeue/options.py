"""squeue's options, and what a command line asks for."""

import re
from typing import NamedTuple

from msgspec import Struct, field

from fakeslurm.commands.document_options import SERIALIZERS, SERIALIZERS_OF_EVERY_RELEASE, Serialization
from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.options import (
    ACCEPTED,
    NOT_MODELLED,
    OPTIONAL_VALUE,
    VALUE,
    Flag,
    OptionTable,
    comma_list,
    user_ids,
)
from fakeslurm.commands.squeue.job_fields import JOB_FIELDS
from fakeslurm.commands.viewing import print_choices, refuse_long_with_format
from fakeslurm.releases import changes
from fakeslurm.rpc.load_jobs import JobId
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import format_duration, parse_seconds
from fakeslurm.syntax.filenames import NO_TASK
from fakeslurm.syntax.integers import as_int32, leading_integer
from fakeslurm.syntax.sluids import parse_sluid
from fakeslurm.vocabulary.states import STATE_CODES, state_named

# In Slurm's order, which shows when an abbreviation is ambiguous.
OPTIONS = OptionTable(
    Flag("autocomplete", None, VALUE, NOT_MODELLED, since=changes.AUTOCOMPLETE_OPTION),
    Flag("accounts", "A", VALUE, variables=("SQUEUE_ACCOUNT",)),
    Flag("all", "a", variables=("SQUEUE_ALL",)),
    Flag("array", "r", variables=("SQUEUE_ARRAY",)),
    Flag("array-unique", until=changes.ARRAY_UNIQUE_OPTION_REMOVED, variables=("SQUEUE_ARRAY_UNIQUE",)),
    Flag("expand-patterns", since=changes.EXPAND_PATTERNS_OPTION),
    Flag("Format", "O", VALUE, variables=("SQUEUE_FORMAT2",)),
    Flag("format", "o", VALUE, variables=("SQUEUE_FORMAT",)),
    Flag("federation", support=ACCEPTED, variables=("SQUEUE_FEDERATION",)),
    Flag("help"),
    Flag("helpstate", since=changes.OPTIONS_LIST_FIELDS_AND_STATES),
    Flag("helpformat", since=changes.OPTIONS_LIST_FIELDS_AND_STATES),
    Flag("helpFormat", since=changes.OPTIONS_LIST_FIELDS_AND_STATES),
    Flag("hide", support=ACCEPTED),
    Flag("iterate", "i", VALUE),
    Flag("jobs", "j", OPTIONAL_VALUE),
    Flag("local", support=ACCEPTED, variables=("SQUEUE_LOCAL",)),
    Flag("long", "l"),
    Flag("licenses", "L", VALUE, variables=("SQUEUE_LICENSES",)),
    Flag("cluster", "M", VALUE, alias_of="clusters"),
    Flag("clusters", "M", VALUE, variables=("SLURM_CLUSTERS",)),
    Flag("me"),
    Flag("name", "n", VALUE, variables=("SQUEUE_NAMES",)),
    Flag("noconvert"),
    Flag("node", "w", VALUE, alias_of="nodelist"),
    Flag("nodes", "w", VALUE, alias_of="nodelist"),
    Flag("nodelist", "w", VALUE),
    Flag("noheader", "h"),
    Flag("notme", since=changes.NOT_ME_OPTION),
    Flag("only-job-state", since=changes.ONLY_JOB_STATE_OPTION),
    Flag("partitions", "p", VALUE, variables=("SQUEUE_PARTITION",)),
    Flag("priority", "P", variables=("SQUEUE_PRIORITY",)),
    Flag("qos", "q", VALUE, variables=("SQUEUE_QOS",)),
    Flag("reservation", "R", VALUE),
    Flag("running-over", None, VALUE, since=changes.RUN_TIME_FILTERS),
    Flag("running-under", None, VALUE, since=changes.RUN_TIME_FILTERS),
    Flag("sib", support=ACCEPTED, alias_of="sibling"),
    Flag("sibling", support=ACCEPTED, variables=("SQUEUE_SIB", "SQUEUE_SIBLING")),
    Flag("sort", "S", VALUE, variables=("SQUEUE_SORT",)),
    Flag("start"),
    Flag("steps", "s", OPTIONAL_VALUE),
    Flag("states", "t", VALUE, variables=("SQUEUE_STATES",)),
    Flag("usage"),
    Flag("user", "u", VALUE, variables=("SQUEUE_USERS",)),
    Flag("users", "u", VALUE, alias_of="user"),
    Flag(None, "U", VALUE, alias_of="user"),
    Flag("verbose", "v"),
    Flag("version", "V"),
    *SERIALIZERS_OF_EVERY_RELEASE,
)


# What --only-job-state cannot go with: these as options, and the first two also as variables.
NEEDS_WHOLE_RECORDS = (
    "all", "priority", "accounts", "licenses", "long", "me", "name", "nodelist", "notme", "partitions", "qos",
    "reservation", "running-over", "running-under", "start", "steps", "user",
)  # fmt: skip
_PLAIN_IDS = re.compile(r"[1-9][0-9]{0,8}+(?:,[1-9][0-9]{0,8}+)*+")
_JOB_ID = re.compile(r"\s*\+?([0-9]+)(?:_([0-9]+)|\+[0-9]+)?(?:\.(?:[0-9]+|batch|extern|interactive))?")


class WantedStep(NamedTuple):
    job: JobId
    step_id: int


class Query(Struct):
    """A filter that is None lets everything through; an empty one, nothing."""

    given: dict[str, str] = field(default_factory=dict)  # the last value of each option; "" for a switch
    jobs: list[JobId] | None = None
    steps: list[WantedStep] | None = None
    states: set[str] | None = None
    users: set[int] | None = None
    nodes: set[str] | None = None
    running_over: int = 0  # seconds
    running_under: int = 0
    iterate: int = 0
    serialization: Serialization | None = None
    operand: str | None = None  # the list after -j or -s, if it stood apart

    @property
    def chosen_states(self) -> set[str] | None:
        """None without --states, and for "all", which takes in states that have no name too."""
        return None if self.given.get("states", "").lower() == "all" else self.states

    def names(self, option: str) -> list[str] | None:
        return comma_list(self.given[option]) if option in self.given else None


def read_query(call: Invocation) -> Query:
    query = Query()
    operands = []
    for name, value in OPTIONS.scan(call, call.args):
        if name is None:
            operands.append(value or "")
        else:
            _apply(call, query, name, value)
    given = query.given
    if operands and (name := next((each for each in ("jobs", "steps") if each in given), None)):
        query.operand = operands.pop(0)
        _apply(call, query, name, query.operand)
    if operands:
        call.error(f"Unrecognized option: {operands[0]}")
        call.out("Usage: squeue [OPTIONS...]")
        raise Exit(1)

    refuse_long_with_format(call, given)
    variables = dict(OPTIONS.from_environment(call))
    if "only-job-state" in given and call.release.has(changes.ONLY_JOB_STATE_REFUSES_FILTERS):
        _refuse_filters(call, given.keys() | (variables.keys() & NEEDS_WHOLE_RECORDS[:2]))
    if "only-job-state" in given and "steps" in given:
        call.fatal(
            "Options --only-job-state and -s(--steps) are mutually exclusive. Please remove one and retry."
        )
    if 0 < query.running_under <= query.running_over:
        over, under = format_duration(query.running_over), format_duration(query.running_under)
        call.fatal(f"--running-over={over} and --running-under={under} will return 0 jobs.")
    if given.keys() & {"format", "Format", "long", "start", "steps"}:
        variables.pop("format", None)
        variables.pop("Format", None)
    elif "format" in variables:
        variables.pop("Format", None)
    for name, value in variables.items():
        if name not in given:
            _apply(call, query, name, value)
    if query.nodes and (unknown := sorted(query.nodes - {node.name for node in call.site.nodes})):
        call.fail(f"Invalid node name {unknown[0]}")
    if "start" in given and "steps" not in given:
        given.setdefault("sort", "S")
        if query.states is None:
            _apply(call, query, "states", "PD")
    return query


def _refuse_filters(call: Invocation, options: set[str]) -> None:
    if options.intersection(NEEDS_WHOLE_RECORDS):
        call.fatal(
            "Option --only-job-state only works alone, with -j (--jobs) and/or -t (--states) parameters, "
            "parameters for cluster/federation selection, and the printing options."
        )


def _apply(call: Invocation, query: Query, name: str, value: str | None) -> None:
    given, text = query.given, value or ""
    match name:
        case "format" if "Format" in given:
            call.fail("-o (--format) is incompatible with -O (--Format)")
        case "Format" if "format" in given:
            call.fail("-O (--Format) is incompatible with -o (--format)")
        case "jobs" if value is not None:
            query.jobs = _read_jobs(call, value)
        case "steps" if value is not None:
            query.steps = [_read_step(call, item) for item in comma_list(value)]
        case "jobs" | "steps":
            text = given.get(name, "")
        case "states":
            query.states = _read_states(call, text)
        case "user":
            query.users = user_ids(call, text, any_number=call.release.has(changes.ANY_UID_FILTERS_JOBS))
        case "me":
            query.users = {call.caller.uid}
            given["user"] = str(call.caller.uid)
        case "nodelist":
            try:
                query.nodes = set(hostlist.expand(text, release=call.release))
            except ValueError:
                call.fail(f"'{text}' invalid entry for --nodelist")
        case "running-over":
            query.running_over = _read_run_time(call, text)
        case "running-under":
            query.running_under = _read_run_time(call, text)
        case "iterate":
            query.iterate = as_int32(_number(text)[0])
            if query.iterate <= 0:
                call.fail(f"--iterate={text}\n")
        case _ if name in SERIALIZERS:
            query.serialization = Serialization(name, value)
        case "helpstate" | "helpformat" | "helpFormat":
            print_choices(call, name, _state_names(call), JOB_FIELDS)
    given[name] = text


def _number(text: str) -> tuple[int, str]:
    number, rest = leading_integer(text)
    return number or 0, rest


def _read_jobs(call: Invocation, text: str) -> list[JobId]:
    if _PLAIN_IDS.fullmatch(text):  # a poller names thousands
        return [*map(JobId, map(int, text.split(",")))]
    return [_read_job(call, item) for item in comma_list(text)]


def _read_job(call: Invocation, item: str) -> JobId:
    if call.release.has(changes.SLUIDS_AS_JOB_IDS) and (sluid := parse_sluid(item)) is not None:
        return JobId(0, sluid=sluid)
    number, rest = _number(item)
    if call.release.has(changes.SQUEUE_CHECKS_JOB_IDS) and not (_JOB_ID.fullmatch(item) and number < 2**31):
        number = 0
    if as_int32(number) <= 0:
        call.fail(f"Invalid job id: {item}")
    task_id = _number(rest[1:])[0] % 2**32 if rest.startswith("_") else NO_TASK
    return JobId(as_int32(number), None if task_id == NO_TASK else task_id)


def _read_step(call: Invocation, item: str) -> WantedStep:
    job, _, step = item.lstrip(".").partition(".")
    if not step:
        call.fail(f"Invalid job_step id: {job}.??")
    number, rest = _number(job)
    step_id = as_int32(_number(step)[0])
    if as_int32(number) <= 0 or step_id < 0:
        call.fail(f"Invalid job_step id: {job}.{step}")
    return WantedStep(
        JobId(as_int32(number), _number(rest[1:])[0] if rest.startswith("_") else None), step_id
    )


def _read_run_time(call: Invocation, text: str) -> int:
    try:
        seconds = parse_seconds(text)
    except ValueError:
        seconds = 0
    return seconds or call.fatal("Invalid time limit specification")


def _state_names(call: Invocation) -> list[str]:
    names = list(STATE_CODES)
    if call.release.has(changes.EXPEDITING_STATE):
        names.insert(names.index("CONFIGURING") + 1, "EXPEDITING")
    return names


def _read_states(call: Invocation, text: str) -> set[str]:
    if text.lower() == "all":
        return set(STATE_CODES)
    states, names = set(), _state_names(call)
    for word in comma_list(text):
        if (state := state_named(word) or word.upper()) not in names:
            valid = ",".join(names)
            valid = valid.lower() if call.release.has(changes.VALID_STATES_IN_LOWER_CASE) else valid
            call.error(f"Invalid job state specified: {word}")
            call.fail(f"Valid job states include: {valid}\n")
        states.add(state)
    return states
