"""The KEY=VALUE words that set something on an association, a QOS, an account or a user."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from fakeslurm.commands.console import abbreviates_any
from fakeslurm.commands.options import NOT_MODELLED, Dated, Support
from fakeslurm.commands.sacct.filters import split_list
from fakeslurm.commands.sacctmgr.manager import Manager
from fakeslurm.releases import changes
from fakeslurm.site.accounts import PARENTS_SHARES, AdminLevel, qos_flags
from fakeslurm.site.editing.edit import CLEARED
from fakeslurm.syntax.amounts import parse_amounts
from fakeslurm.syntax.durations import UNLIMITED, parse_minutes, parse_seconds
from fakeslurm.syntax.integers import integer_or_zero, leading_integer
from fakeslurm.vocabulary.errors import NotModelled

ADMIN_LEVELS: dict[str, AdminLevel] = {
    "n": "None",
    "o": "Operator",
    "a": "Administrator",
    "s": "Administrator",
}
WHERE_HINT = " Use keyword 'where' to modify condition"


class Word(NamedTuple):
    whole: str
    key: str
    sign: str  # of += and -=
    value: str | None  # None for a word without "="

    @classmethod
    def of(cls, whole: str) -> "Word":
        key, equals, value = whole.partition("=")
        sign = key[-1] if equals and key.endswith(("+", "-")) else ""
        return cls(whole, key.removesuffix(sign), sign, value if equals else None)

    @property
    def text(self) -> str:
        """The value in lower case, without the quotes around it."""
        value = self.value or ""
        return (value[1:].partition(value[0])[0] if value.startswith(("'", '"')) else value).lower()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(split_list((self.whole if self.value is None else self.value).lower())))


# It gives None for a value that it cannot take, and has then said so.
Reader = Callable[[Manager, Word, "Setting"], Any]


class Setting(Dated, frozen=True):
    spellings: str  # as `abbreviates_any` takes them
    key: str  # in `Settings`
    read: Reader
    resource: str = ""  # for the older names, each of which sets the amount of one
    support: Support = Support.MODELLED

    @property
    def name(self) -> str:
        return self.spellings.partition(":")[0]


def _text(manager: Manager, word: Word, setting: Setting) -> str:
    return word.text


def _count(manager: Manager, word: Word, setting: Setting) -> int | dict[str, int] | None:
    number, rest = leading_integer(word.text)
    if rest and (not number or manager.has(changes.SACCTMGR_READS_WHOLE_NUMBERS)):
        manager.call.error(f"Invalid value for {setting.name} ({word.text})")
        return None
    number = max(number or 0, CLEARED)
    if setting.resource:
        return {setting.resource: number}
    return CLEARED if number % 2**32 == UNLIMITED else number % 2**32


def _factor(manager: Manager, word: Word, setting: Setting) -> float | None:
    try:
        number = float(word.text)
    except ValueError:
        manager.call.error(f"Invalid value for {setting.name} ({word.text})")
        return None
    return number if 0 <= number < UNLIMITED else CLEARED


def _duration(parse: Callable[[str], int], name: str) -> Reader:
    def read(manager: Manager, word: Word, setting: Setting) -> int | None:
        try:
            length = parse(word.text)
        except ValueError:
            manager.complain(f" Bad {name} time format: {word.whole}")
            return None
        return CLEARED if length == UNLIMITED else length

    return read


def _amounts(manager: Manager, word: Word, setting: Setting) -> dict[str, int] | None:
    amounts: dict[str, int] = {}
    for item in filter(None, (word.value or "").split(",")):
        name, equals, number = item.partition("=")
        if not equals or name.lower() not in manager.call.site.tracked_resources:
            complaint = f"no TRES known by type {name}" if equals else f"no TRES id found for {item}"
            manager.complain(f"sacctmgr: error: slurmdb_format_tres_str: {complaint}")
            return None
        try:
            amounts |= parse_amounts(item)
        except ValueError:
            amounts[name.lower()] = max(integer_or_zero(number), CLEARED)
    return amounts


def _shares(manager: Manager, word: Word, setting: Setting) -> object:
    return PARENTS_SHARES if word.text.startswith("parent") else _count(manager, word, setting)


def _qos_list(manager: Manager, word: Word, setting: Setting) -> tuple[str, ...] | None:
    names = tuple(name if name[0] in "+-" else word.sign + name for name in word.names)
    return names if manager.knows_qos(name[1:] if name[0] in "+-" else name for name in names) else None


def _preempted(manager: Manager, word: Word, setting: Setting) -> tuple[str, ...] | None:
    names = _qos_list(manager, word, setting)
    manager.status |= names is None
    return names


def _default_qos(manager: Manager, word: Word, setting: Setting) -> str:
    if word.text not in ("-1", *manager.contents.records.qos):
        manager.abort(f"You gave a bad default qos '{word.value}'.  Use 'list qos' to get complete list.")
    return "" if word.text == "-1" else word.text


def _flags(manager: Manager, word: Word, setting: Setting) -> tuple[str, ...]:
    known = {flag.lower(): flag for flag in qos_flags(manager.call.release)}
    if word.text == "-1":
        return ()
    if not word.names or not known.keys() >= set(word.names):
        manager.out(" Unknown QOS flag used in:", f"  '{word.value}'")
        manager.abort_on_stdout(" Valid QOS flags are", f"  '{','.join(known.values())}'")
    if "relative" in word.names:
        raise NotModelled("the QOS flag Relative")
    return tuple(word.sign + known[name] for name in word.names)


def _admin_level(manager: Manager, word: Word, setting: Setting) -> str:
    return ADMIN_LEVELS.get(word.text[:1], "")


def _not_modelled(spellings: str) -> Setting:
    return Setting(spellings, "", _text, support=NOT_MODELLED)


_SHARED = (
    Setting("GrpCPUMins:7", "grp_tres_mins", _count, "cpu"),
    Setting("GrpCPURunMins:7", "grp_tres_run_mins", _count, "cpu"),
    Setting("GrpCPUs:7", "grp_tres", _count, "cpu"),
    Setting("GrpJobs:4", "grp_jobs", _count),
    Setting("GrpJobsAccrue:8", "grp_jobs_accrue", _count),
    Setting("GrpMemory:4", "grp_tres", _count, "mem"),
    Setting("GrpNodes:4", "grp_tres", _count, "node"),
    Setting("GrpSubmitJobs:4", "grp_submit_jobs", _count),
    Setting("GrpTRES:7", "grp_tres", _amounts),
    Setting("GrpTRESMins:8", "grp_tres_mins", _amounts),
    Setting("GrpTRESRunMins:8", "grp_tres_run_mins", _amounts),
    Setting("GrpWall:4", "grp_wall", _duration(parse_minutes, "GrpWall")),
    Setting("MaxCPUMinsPerJob:7", "max_tres_mins", _count, "cpu"),
    Setting("MaxCPUsPerJob:7", "max_tres", _count, "cpu"),
    Setting("MaxNodesPerJob:4", "max_tres", _count, "node"),
    Setting("MaxTRESPerJob:7 MaxTRESPJ:9", "max_tres", _amounts),
    Setting("MaxTRESPerNode:11 MaxTRESPN:9", "max_tres_per_node", _amounts),
    Setting("MaxTRESMinsPerJob:8 MaxTRESMinsPJ:13", "max_tres_mins", _amounts),
    Setting("MaxWallDurationPerJob:4", "max_wall", _duration(parse_minutes, "MaxWall")),
    Setting("MinPrioThresh:4", "min_prio_threshold", _count),
    Setting("Priority:3", "priority", _count),
    Setting("RawUsage:7", "usage", _count),
)
# An abbreviation means the first row that it fits.
OF_ASSOCIATIONS = (
    Setting("Comment:2", "comment", _text, since=changes.ASSOCIATION_COMMENTS),
    Setting("DefaultQOS:8", "default_qos", _default_qos),
    Setting("FairShare:1 Shares:1", "shares", _shares),
    *_SHARED,
    Setting("MaxJobs:4", "max_jobs", _count),
    Setting("MaxJobsAccrue:8", "max_jobs_accrue", _count),
    Setting("MaxSubmitJobs:4", "max_submit_jobs", _count),
    Setting("Parent:4", "parent", _text),
    Setting("QosLevel:1", "qos", _qos_list),
)
OF_ACCOUNTS = (
    Setting("Description:1", "description", _text),
    Setting("Organization:1", "organization", _text),
    _not_modelled("Flags:2"),
    *OF_ASSOCIATIONS,
)
OF_USERS = (
    Setting("AdminLevel:2", "admin_level", _admin_level),
    Setting("DefaultAccount:8", "default_account", _text),
    *map(_not_modelled, ("DefaultWCKey:8", "NewName:1", "WCKeys:1")),
    *OF_ASSOCIATIONS,
)
OF_QOS = (
    Setting("Description:1", "description", _text),
    Setting("Flags:2", "flags", _flags),
    Setting("GraceTime:3", "grace_time", _count),
    *_SHARED,
    Setting("LimitFactor:6", "limit_factor", _factor),
    Setting("MaxCPUsPerUser:11 MaxCPUsPU:9", "max_tres_per_user", _count, "cpu"),
    Setting("MaxJobsPU:4 MaxJobsPerUser:4", "max_jobs", _count),
    Setting("MaxJobsPA:9 MaxJobsPerAccount:11", "max_jobs_per_account", _count),
    Setting("MaxJobsAccruePA:15 MaxJobsAccruePerAccount:17", "max_jobs_accrue_per_account", _count),
    Setting("MaxJobsAccruePU:15 MaxJobsAccruePerUser:17", "max_jobs_accrue", _count),
    Setting("MaxNodesPerUser:8 MaxNodesPU:10", "max_tres_per_user", _count, "node"),
    Setting("MaxSubmitJobsPerUser:4 MaxSubmitJobsPU:4", "max_submit_jobs", _count),
    Setting("MaxSubmitJobsPerAccount:17 MaxSubmitJobsPA:15", "max_submit_jobs_per_account", _count),
    Setting("MaxTRESPerAccount:11 MaxTRESPA:9", "max_tres_per_account", _amounts),
    Setting("MaxTRESPerUser:11 MaxTRESPU:9", "max_tres_per_user", _amounts),
    Setting("MaxTRESRunMinsPerAccount:18 MaxTRESRunMinsPA:16", "max_tres_run_mins_per_account", _amounts),
    Setting("MaxTRESRunMinsPerUser:8 MaxTRESRunMinsPU:8", "max_tres_run_mins_per_user", _amounts),
    Setting("MinCPUsPerJob:7", "min_tres", _count, "cpu"),
    Setting("MinTRESPerJob:7", "min_tres", _amounts),
    _not_modelled("Name:1"),
    Setting("Preempt:7", "preempt", _preempted),
    Setting("PreemptExemptTime:8", "preempt_exempt_time", _duration(parse_seconds, "PreemptExemptTime")),
    Setting("PreemptMode:8", "preempt_mode", _text),
    Setting("UsageFactor:6", "usage_factor", _factor),
    Setting("UsageThreshold:6", "usage_threshold", _factor),
)


def read_settings(manager: Manager, words: Sequence[Word], table: Sequence[Setting]) -> dict[str, Any]:
    """It gives up on any that it cannot take, except on a QOS's number, which it leaves out."""
    settings: dict[str, Any] = {}
    earlier_status, manager.status = manager.status, 0
    try:
        for word in unread(manager, words, table, settings):
            if table is OF_QOS:
                manager.out(f" Unknown option: {word.whole}", WHERE_HINT)
                manager.status = 1
            else:
                manager.complain(f" Unknown option: {word.whole}\n{WHERE_HINT}")
        if manager.status:
            manager.abort()
    finally:
        manager.status |= earlier_status
    return settings


def unread(
    manager: Manager, words: Sequence[Word], table: Sequence[Setting], settings: dict[str, Any]
) -> Iterator[Word]:
    """Read the words into `settings`, and give those that Slurm calls unknown options."""
    for word in words:
        rows = (
            row
            for row in table
            if row.exists_in(manager.call.release) and abbreviates_any(word.key, row.spellings)
        )
        if word.value is None or not (row := next(rows, None)):
            yield word
        elif row.support is NOT_MODELLED:
            raise NotModelled(f"the setting {row.name}")
        elif (value := row.read(manager, word, row)) is not None:
            settings[row.key] = _joined(settings.get(row.key), value)
        elif table is not OF_QOS:
            yield word


def _joined(earlier: Any, value: Any) -> Any:
    if isinstance(earlier, dict):
        return earlier | value
    return earlier + value if isinstance(earlier, tuple) else value
