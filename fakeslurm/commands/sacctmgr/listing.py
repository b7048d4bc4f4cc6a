"""`sacctmgr show ENTITY [CONDITION...] [format=FIELD,...]`."""

from collections.abc import Iterator

from msgspec import Struct, field

from fakeslurm.commands.console import Console, abbreviates
from fakeslurm.commands.invocation import Exit
from fakeslurm.commands.sacct.arguments import read_past_moment
from fakeslurm.commands.sacct.filters import split_list
from fakeslurm.commands.sacctmgr.entities import ENTITIES, Entity, Key
from fakeslurm.commands.sacctmgr.fields import Field, Kind, field_meant_by
from fakeslurm.commands.sacctmgr.manager import Manager
from fakeslurm.commands.sacctmgr.records import Record, association_record, nested_set
from fakeslurm.commands.sacctmgr.settings import ADMIN_LEVELS
from fakeslurm.commands.table import BadField, Column, Style, print_table, split_width
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.accounts import ROOT_USERS_ASSOCIATION, Association
from fakeslurm.syntax import hostlist

_TREE_WIDTH = -20


class Listing(Struct):
    entity: Entity
    switches: set[str]
    format: list[str] = field(default_factory=list)
    # The values that a field may have, in lower case, by its heading.
    own: dict[str, set[str]] = field(default_factory=dict)
    of_association: dict[str, set[str]] = field(default_factory=dict)
    period: dict[str, int] = field(default_factory=dict)


def read_listing(manager: Manager, entity: Entity, words: list[str], *, with_associations: bool) -> Listing:
    wanted = Listing(entity, {"WithAssoc"} if with_associations and entity.joins_on else set())
    unknown = [word for word in words if not _read_word(manager, wanted, word)]
    if unknown:
        complaints = ((f" Unknown condition: {word}", entity.hint) for word in unknown)
        manager.abort(*(line for lines in complaints for line in lines if line))
    return wanted


def _read_word(manager: Manager, wanted: Listing, word: str) -> bool:
    name, equals, value = word.partition("=")
    name, entity = name.rstrip("+-"), wanted.entity
    if not equals:
        switches = (s for s, (shortest, _) in entity.switches.items() if abbreviates(word, s, shortest))
        if switch := next(switches, None):
            wanted.switches.add(switch)
        elif word.lower() != "where":
            return _add_condition(manager, wanted, entity.keys[0], word)
        return True
    if key := next((key for key in entity.keys if abbreviates(name, key.name, key.shortest)), None):
        return _add_condition(manager, wanted, key, value)
    if abbreviates(name, "Format", 1):
        wanted.format += split_list(value) or [""]
        return True
    return False


def _add_condition(manager: Manager, wanted: Listing, key: Key, text: str) -> bool:
    values = [value.lower() for value in split_list(text)] or [""]
    if key.heading in ("since", "until"):
        wanted.period[key.heading] = read_past_moment(manager.call, text)
        return True
    if key.heading == "ID" and key.of_association and not all(value.isdigit() for value in values):
        manager.call.fail(f"Invalid value for AssocId ({text})")
    if key.heading in ("QOS", "Def QOS") and not manager.knows_qos(values):
        return False
    if key.heading == "Admin":
        values = [ADMIN_LEVELS.get(value[:1], value).lower() for value in values]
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


def confirm(manager: Manager, wanted: Listing) -> Run[bool]:
    """Slurm asks before it lists users or accounts by conditions on associations that it will not show."""
    harmless = {"Cluster"} if wanted.entity.joins_on == "User" else set()
    if (
        not wanted.entity.joins_on
        or "WithAssoc" in wanted.switches
        or wanted.of_association.keys() <= harmless
    ):
        return True
    warning = "You requested options that are only valid when querying with the withassoc option."
    return (yield from manager.goes_on(warning))


def select(manager: Manager, wanted: Listing) -> list[Record]:
    entity = wanted.entity
    if manager.database and manager.database.lists_nothing:
        return []
    if entity is ENTITIES["associations"]:
        records = _association_records(manager, wanted, matching_associations(manager, wanted))
        records = records if manager.has(changes.ASSOCIATION_LINEAGE) else _sorted_by_family(records)
        return list(_indented(records)) if "Tree" in wanted.switches else records
    records = matching_records(manager, wanted)
    if entity.joins_on:
        return list(_joined(manager, wanted, records))
    return [record for record in records if _in_period(record, wanted.period)]


def matching_records(manager: Manager, wanted: Listing) -> list[Record]:
    """Those that meet the conditions on their own fields."""
    records = [
        each for each in wanted.entity.records(manager.call, manager.contents) if _fits(each, wanted.own)
    ]
    is_by_name = wanted.entity is ENTITIES["qos"] and "Name" in wanted.own
    return sorted(records, key=lambda record: str(record["Name"])) if is_by_name else records


def _fits(record: Record, conditions: dict[str, set[str]]) -> bool:
    return all(str(record.get(heading, "")).lower() in values for heading, values in conditions.items())


def _in_period(record: Record, period: dict[str, int]) -> bool:
    span = record.get("span")
    if not isinstance(span, tuple):
        return True
    start, end = span
    return bool(start < period.get("until", start + 1) and (end is None or end >= period.get("since", 0)))


def matching_associations(manager: Manager, wanted: Listing) -> list[Association]:
    """In the database's own order. A condition on the names of users or accounts holds for them too."""
    contents, conditions = manager.contents, dict(wanted.of_association)
    database, heading = contents.records, wanted.entity.joins_on
    if heading and heading in wanted.own:
        conditions[heading] = wanted.own[heading]
    qos = conditions.pop("QOS", None)
    above = conditions.pop("Account", None) if "WithSubAccounts" in wanted.switches else None

    def fits(each: Association) -> bool:
        parent = None if each.user else database.associations.get(each.parent_id)
        own: Record = {"Account": each.account, "User": each.user, "Partition": each.partition, "ID": each.id}
        own |= {"Cluster": contents.site.name, "Def QOS": each.default_qos}
        return _fits(own | {"ParentName": parent.account if parent else ""}, conditions)

    def has_qos(each: Association, names: set[str]) -> bool:
        """Whether it or one above it was given any. Early releases put the conditions to that one."""
        given = [
            a for a in database.lineage(each) if not names.isdisjoint(name.lstrip("+") for name in a.qos)
        ]
        if not manager.has(changes.QOS_CONDITION_IS_ON_THE_HEIR):
            return any(map(fits, given))
        return fits(each) and bool(given) and (each.id != ROOT_USERS_ASSOCIATION.id or each in given)

    def is_wanted(each: Association) -> bool:
        return (
            (has_qos(each, qos) if qos else fits(each))
            and (not above or any(other.account in above for other in database.lineage(each)))
            and ("OnlyDefaults" not in wanted.switches or database.is_default(each))
            and contents.shows(each)
        )

    return list(filter(is_wanted, database.in_stored_order(manager.call.release)))


def _association_records(manager: Manager, wanted: Listing, associations: list[Association]) -> list[Record]:
    call, database = manager.call, manager.contents.records
    bounds = {} if manager.has(changes.ASSOCIATION_LINEAGE) else nested_set(database)
    return [
        association_record(call, database, each, wanted.switches) | bounds.get(each.id, {})
        for each in associations
    ]


def _sorted_by_family(records: list[Record]) -> list[Record]:
    """Each follows its parent, if that is listed. Among equals, users come first, and each kind by name."""
    listed = {record["ID"] for record in records}
    families: dict[object, list[Record]] = {}
    for record in sorted(
        records, key=lambda r: (not r["User"], str(r["ParentID"] and (r["User"] or r["Account"])))
    ):
        families.setdefault(record["ParentID"] if record["ParentID"] in listed else None, []).append(record)
    ordered, stack = [], families.get(None, [])[::-1]
    while stack:
        ordered.append(stack.pop())
        stack += reversed(families.get(ordered[-1]["ID"], ()))
    return ordered


def _indented(records: list[Record]) -> Iterator[Record]:
    """An association stands one place further in than its parent, if that is listed."""
    depths: dict[object, int] = {}
    for record in records:
        depth = depths[record["ID"]] = depths.get(record["ParentID"], -1) + 1
        yield record | {"Account": f"{' ' * depth}{record['Account']}"}


def _joined(manager: Manager, wanted: Listing, records: list[Record]) -> Iterator[Record]:
    """A user or account stays in the listing even if no association of it meets the conditions."""
    heading = wanted.entity.joins_on or ""
    members: dict[object, list[Record]] = {}
    for association in _association_records(manager, wanted, matching_associations(manager, wanted)):
        members.setdefault(association[heading], []).append(association)
    for record in records:
        found = members.get(record[heading], [])
        if all(association["Account"] != record.get("Def Acct") for association in found):
            record["Def Acct"] = ""
        if found and "WithAssoc" in wanted.switches:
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
