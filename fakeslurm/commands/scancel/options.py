"""scancel's options, input variables and job ids."""

import re

from msgspec import Struct, field

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.options import ACCEPTED, NOT_MODELLED, VALUE, Flag, OptionTable
from fakeslurm.commands.readers import expand_list
from fakeslurm.releases import changes
from fakeslurm.rpc.load_jobs import JobId
from fakeslurm.syntax.integers import integer_or_zero
from fakeslurm.syntax.signals import parse_signal
from fakeslurm.syntax.sluids import parse_sluid
from fakeslurm.vocabulary.states import state_named

OPTIONS = OptionTable(
    Flag("autocomplete", None, VALUE, NOT_MODELLED, since=changes.AUTOCOMPLETE_OPTION),
    Flag("account", "A", VALUE, variables=("SCANCEL_ACCOUNT",)),
    Flag("admin-comment", None, VALUE, since=changes.SCANCEL_ADMIN_COMMENT),
    Flag("batch", "b", variables=("SCANCEL_BATCH",)),
    Flag("ctld", variables=("SCANCEL_CTLD",)),
    Flag("cron", "c", support=ACCEPTED, since=changes.SCANCEL_CRON_OPTION, variables=("SCANCEL_CRON",)),
    Flag("full", "f", variables=("SCANCEL_FULL",)),
    Flag("help"),
    Flag("hurry", "H", support=ACCEPTED, variables=("SCANCEL_HURRY",)),
    Flag("interactive", "i", variables=("SCANCEL_INTERACTIVE",)),
    Flag("cluster", "M", VALUE, alias_of="clusters"),
    Flag("clusters", "M", VALUE, variables=("SLURM_CLUSTERS",)),
    Flag("jobname", "n", VALUE, alias_of="name"),
    Flag("me"),
    Flag("name", "n", VALUE, variables=("SCANCEL_NAME",)),
    Flag("nodelist", "w", VALUE),
    Flag("partition", "p", VALUE, variables=("SCANCEL_PARTITION",)),
    Flag("qos", "q", VALUE, variables=("SCANCEL_QOS",)),
    Flag("quiet", "Q"),
    Flag("reservation", "R", VALUE),
    Flag("sibling", None, VALUE, NOT_MODELLED),
    Flag("signal", "s", VALUE),
    Flag("state", "t", VALUE, variables=("SCANCEL_STATE",)),
    Flag("usage"),
    Flag("user", "u", VALUE, variables=("SCANCEL_USER",)),
    Flag("verbose", "v", variables=("SCANCEL_VERBOSE",)),
    Flag("version", "V"),
    Flag("wckey", None, VALUE, variables=("SCANCEL_WCKEY",)),
)
# The filters, each with its name in scancel's messages, in the order in which they come there.
FILTERS = {
    "account": "account",
    "name": "job_name",
    "nodelist": "nodelist",
    "partition": "partition",
    "qos": "qos",
    "reservation": "reservation",
    "state": "state",
    "user": "user_name",
    "wckey": "wckey",
}
_TRUE_OR_FALSE = ("batch", "cron", "full", "interactive", "verbose")
_NUMBER = r"\s*\+?[0-9]+"
_JOB = re.compile(
    rf"(?P<job>{_NUMBER})(?:_(?P<tasks>\[[^\]]*\]|\*|(?:{_NUMBER})?))?(?P<offset>\+[0-9]*)?"
    rf"(?:\.(?P<step>(?:{_NUMBER})?))?(?:,(?P<rest>.*))?",
    re.ASCII | re.DOTALL,
)


class Operand(Struct, frozen=True):
    text: str
    job_id: int
    tasks: tuple[int, ...] | None  # None when no task is named
    step_id: int | None
    is_sluid: bool = False  # `job_id` is one

    @property
    def id(self) -> JobId:
        return JobId(0, sluid=self.job_id) if self.is_sluid else JobId(self.job_id)

    @property
    def component(self) -> str | None:
        """7+1, if it names one component of a heterogeneous job."""
        job = self.text.partition(".")[0]
        return job if "+" in job.strip()[1:] else None

    @property
    def every_task(self) -> bool:
        return "*" in self.text


class Settings(Struct):
    filters: dict[str, str] = field(default_factory=dict)
    switches: set[str] = field(default_factory=set)
    operands: list[Operand] = field(default_factory=list)
    signal: int | None = None
    clusters: str | None = None
    uid: int | None = None
    verbosity: int = 0
    admin_comment: str | None = None

    def describe_filters(self) -> str:
        return "".join(f"{FILTERS[name]}={self.filters[name]} " for name in FILTERS if name in self.filters)


def read_settings(call: Invocation) -> Settings:
    settings = Settings()
    for name, text in OPTIONS.from_environment(call):
        if name in _TRUE_OR_FALSE and text.lower() not in ("t", "true"):
            if text.lower() not in ("f", "false"):
                call.error(f"Unrecognized SCANCEL_{name.upper()} value: {text}")
        elif name == "state":
            settings.filters[name] = _read_state(call, text, "Unrecognized SCANCEL_STATE value")
        else:
            _take(call, settings, name, text)
    for option, value in OPTIONS.scan(call, call.args):
        if option:
            _take(call, settings, option, value or "")
        else:
            settings.operands += _read_operands(call, value or "")
    if (user := settings.filters.get("user")) is not None:
        settings.uid = call.caller.uid if "me" in settings.switches else call.users.find_user(user)
        if settings.uid is None:
            call.fail(f"Invalid user name: {user}")
    if not settings.filters and not settings.operands:
        call.fail("No job identification provided")
    return settings


def _take(call: Invocation, settings: Settings, name: str, value: str) -> None:
    if name == "state":
        settings.filters[name] = _read_state(call, value, "Invalid job state specified")
    elif name == "me":
        settings.filters["user"] = str(call.caller.uid)
        settings.switches.add(name)
    elif name in FILTERS:
        settings.filters[name] = value.lower() if name in ("account", "qos") else value
        if name == "user":
            settings.switches.discard("me")
    elif name == "signal":
        try:
            settings.signal = parse_signal(value, release=call.release)
        except ValueError:
            settings.signal = 0
        if not settings.signal:
            call.err(f"Unknown job signal: {value}")
            raise Exit(1)
    elif name == "clusters":
        settings.clusters = value
        settings.switches.add("ctld")
    elif name == "admin-comment":
        settings.admin_comment = value
    elif name == "verbose":
        settings.verbosity += 1
    elif name == "quiet":
        settings.verbosity = -1
    else:
        settings.switches.add(name)


def _read_state(call: Invocation, text: str, complaint: str) -> str:
    state = state_named(text)
    if state is None:
        call.err(f"{complaint}: {text}")
        call.err("Valid job states are PENDING, RUNNING, and SUSPENDED")
        raise Exit(1)
    return state


def _read_operands(call: Invocation, word: str) -> list[Operand]:
    operands = []
    rest: str | None = word
    while rest is not None:
        if rest.startswith("s") and call.release.has(changes.SLUIDS_AS_JOB_IDS):
            text, comma, more = rest.partition(",")
            name, dot, step = text.partition(".")
            if (sluid := parse_sluid(name)) is None:
                call.fail(f"Invalid SLUID {rest}")
            operands.append(Operand(text, sluid, None, integer_or_zero(step) if dot else None, is_sluid=True))
            rest = more if comma else None
            continue
        match = _JOB.fullmatch(rest)
        ranged = match and (match["tasks"] or "").startswith("[")
        if not match or not integer_or_zero(match["job"]) or (ranged and match["step"] is not None):
            call.fail(f"Invalid job id {rest}")
        text = rest if match["rest"] is None else rest[: match.start("rest") - 1]
        step_id = None if match["step"] is None else integer_or_zero(match["step"])
        operands.append(
            Operand(text, integer_or_zero(match["job"]), _read_tasks(call, match["tasks"], rest), step_id)
        )
        rest = match["rest"]
    return operands


def _read_tasks(call: Invocation, text: str | None, word: str) -> tuple[int, ...] | None:
    if text is None or text == "*":
        return None
    if (tasks := expand_list(call, text) if "[" in text else [text]) is None:
        call.fail(f"Invalid job id {word}")
    return tuple(map(integer_or_zero, tasks))
