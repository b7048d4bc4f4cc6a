"""`sacctmgr show ENTITY [CONDITION...] [format=FIELD,...]`."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from fakeslurm.commands.console import Console, abbreviates
from fakeslurm.commands.invocation import Exit, Invocation, ReadFile
from fakeslurm.commands.sacct.arguments import read_moment
from fakeslurm.commands.sacct.filters import split_list
from fakeslurm.commands.sacctmgr.entities import ENTITIES, Entity, Key
from fakeslurm.commands.sacctmgr.fields import Field, Kind, field_meant_by
from fakeslurm.commands.sacctmgr.records import Record, association_records
from fakeslurm.commands.table import BadField, Column, Style, print_table, split_width
from fakeslurm.releases import changes
from fakeslurm.rpc.database import DatabaseContents
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.accounts import ROOT_ACCOUNT
from fakeslurm.syntax import hostlist

_TREE_WIDTH = -20
_ADMIN_LEVELS = {"n": "none", "o": "operator", "a": "administrator", "s": "administrator"}


@dataclass(slots=True)
class Listing:
    entity: Entity
    switches: set[str]
    format: list[str] = field(default_factory=list)
    # The values that a field may have, in lower case, by its heading.
    own: dict[str, set[str]] = field(default_factory=dict)
    of_association: dict[str, set[str]] = field(default_factory=dict)
    period: dict[str, int] = field(default_factory=dict)


def read_listing(console: Console, entity: Entity, words: list[str], *, with_associations: bool) -> Listing:
    wanted = Listing(entity, {"WithAssoc"} if with_associations and entity.joins_on else set())
    unknown = [word for word in words if not _read_word(console, wanted, word)]
    if unknown:
        complaints = ((f" Unknown condition: {word}", entity.hint) for word in unknown)
        console.abort(*(line for lines in complaints for line in lines if line))
    return wanted


def _read_word(console: Console, wanted: Listing, word: str) -> bool:
    name, equals, value = word.partition("=")
    name, entity = name.rstrip("+-"), wanted.entity
    if not equals:
        switches = (s for s, (shortest, _) in entity.switches.items() if abbreviates(word, s, shortest))
        if switch := next(switches, None):
            wanted.switches.add(switch)
        elif word.lower() != "where":
            return _add_condition(console, wanted, entity.keys[0], word)
        return True
    if key := next((key for key in entity.keys if abbreviates(name, key.name, key.shortest)), None):
        return _add_condition(console, wanted, key, value)
    if abbreviates(name, "Format", 1):
        wanted.format += split_list(value) or [""]
        return True
    return False


def _add_condition(console: Console, wanted: Listing, key: Key, text: str) -> bool:
    values = [value.lower() for value in split_list(text)] or [""]
    if key.heading in ("since", "until"):
        wanted.period[key.heading] = read_moment(console.call, text)
        return True
    if key.heading == "ID" and key.of_association and not all(value.isdigit() for value in values):
        console.call.fail(f"Invalid value for AssocId ({text})")
    known = [qos.name for qos in console.call.site.qos]
    if key.heading in ("QOS", "Def QOS") and (wrong := [v for v in values if v not in known]):
        console.call.error(f"You gave a bad qos '{wrong[0]}'. Valid QOS's are {','.join(known)}")
        return False
    if key.heading == "Admin":
        values = [_ADMIN_LEVELS.get(value[:1], value) for value in values]
    if key.heading == "NodeName":
        values = _node_names(text)
    conditions = wanted.of_association if key.of_association else wanted.own
    conditions.setdefault(key.heading, set()).update(values)
    return True


def _node_names(text: str) -> list[str]:
    try:
        return hostlist.expand(text.lower())
    except ValueError:
        return []


def confirm(call: Invocation, wanted: Listing) -> Run[bool]:
    """Slurm asks before it lists users or accounts by conditions on associations that it will not show."""
    harmless = {"Cluster"} if wanted.entity.joins_on == "User" else set()
    if (
        not wanted.entity.joins_on
        or "WithAssoc" in wanted.switches
        or wanted.of_association.keys() <= harmless
    ):
        return True
    call.out("You requested options that are only valid when querying with the withassoc option.")
    call.out("Are you sure you want to continue? (You have 30 seconds to decide)\n(N/y): ")
    if (yield ReadFile(None, limit=1))[:1].lower() == "y":
        return True
    call.out("Aborted")
    return False


def select(console: Console, database: DatabaseContents, wanted: Listing) -> list[Record]:
    entity = wanted.entity
    records = [record for record in entity.records(console.call, database) if _fits(record, wanted.own)]
    if entity.joins_on:
        return list(_joined(console, wanted, records, association_records(console.call, database)))
    if entity is ENTITIES["associations"]:
        return _associations(console, wanted, records)
    return [record for record in records if _in_period(record, wanted.period)]


def _fits(record: Record, conditions: dict[str, set[str]]) -> bool:
    return all(str(record.get(heading, "")).lower() in values for heading, values in conditions.items())


def _in_period(record: Record, period: dict[str, int]) -> bool:
    span = record.get("span")
    if not isinstance(span, tuple):
        return True
    start, end = span
    return bool(start < period.get("until", start + 1) and (end is None or end >= period.get("since", 0)))


def _associations(console: Console, wanted: Listing, records: list[Record]) -> list[Record]:
    conditions, switches = dict(wanted.of_association), wanted.switches
    if "WithSubAccounts" in switches and ROOT_ACCOUNT in conditions.get("Account", ()):
        del conditions["Account"]
    records = [record for record in records if _fits(record, conditions)]
    if "QOS" in conditions and console.has(changes.QOS_CONDITION_SKIPS_HEIRS):
        records = [record for record in records if not record["depth"]]
    if "OnlyDefaults" in switches:
        records = [record for record in records if record["User"]]
    if switches & {"WOPInfo", "WOPLimits"}:
        records = [record | {"QOS": "", "QOS_RAW": ""} if record["depth"] else record for record in records]
    return list(_indented(records)) if "Tree" in switches else records


def _indented(records: list[Record]) -> Iterator[Record]:
    """An association stands one place further in than its parent, if that is listed."""
    depths: dict[object, int] = {}
    for record in records:
        depth = depths[record["ID"]] = depths.get(record["ParentID"], -1) + 1
        yield record | {"Account": f"{' ' * depth}{record['Account']}"}


def _joined(
    console: Console, wanted: Listing, records: list[Record], associations: list[Record]
) -> Iterator[Record]:
    """A user or account stays in the listing even if no association of it meets the conditions."""
    heading = wanted.entity.joins_on or ""
    members: dict[object, list[Record]] = {}
    for association in _associations(console, wanted, associations):
        members.setdefault(association[heading], []).append(association)
    for record in records:
        found = members.get(record[heading], [])
        if not found:
            yield record | {"Def Acct": ""}
        elif "WithAssoc" in wanted.switches:
            yield from (association | record for association in found)
        else:
            yield record


def choose_columns(console: Console, wanted: Listing) -> list[tuple[Field, Column]]:
    call, entity = console.call, wanted.entity
    widths = {**entity.widths, **({"Account": _TREE_WIDTH} if "Tree" in wanted.switches else {})}
    chosen = []
    for item in _without_repeats(wanted.format or _default_format(console, wanted)):
        try:
            name, width = split_width(item)
        except BadField as error:
            call.fail(str(error))
        found = field_meant_by(name, call.release)
        if not found:
            call.err(f"Unknown field '{name}'")
            raise Exit(1)
        heading = "WCKey" if entity is ENTITIES["wckeys"] and found.heading == "Name" else found.heading
        width = width or widths.get(found.heading, found.width)
        chosen.append((found, Column(heading, width, found.kind.value[0])))
    return chosen


def _default_format(console: Console, wanted: Listing) -> list[str]:
    entity, switches = wanted.entity, wanted.switches
    earlier = entity.earlier_columns
    parts = [earlier.columns if earlier and not console.has(earlier.until) else entity.columns]
    parts += [] if "WOLimits" in switches else [entity.limits]
    parts += (columns for switch, (_, columns) in entity.switches.items() if switch in switches)
    return split_list(",".join(parts))


def print_records(
    console: Console, style: Style, columns: list[tuple[Field, Column]], records: list[Record]
) -> None:
    is_blank = console.has(changes.SACCTMGR_BLANK_WHERE_NOT_APPLICABLE)
    blanks = {f.heading: "" if is_blank and f.kind is not Kind.DATE else f.kind.value[1] for f, _ in columns}
    rows = ([str(record.get(f.heading, blanks[f.heading])) for f, _ in columns] for record in records)
    print_table(console.call, style, [column for _, column in columns], rows, len(records))


def _without_repeats(items: list[str]) -> list[str]:
    """Of an item that is given twice, the later one stays."""
    return [*dict.fromkeys(item.lower() for item in reversed(items))][::-1]
