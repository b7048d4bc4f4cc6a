"""What every edit has, and how settings are put on a record."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from fakeslurm.releases import Release
from fakeslurm.site.accounts import Association, Qos
from fakeslurm.site.database import Database
from fakeslurm.site.limits import AMOUNT_LIMITS, LIMIT_NAMES, NO_LIMITS

CLEARED = -1  # for a number, or for one resource's amount

# By the name of a field of the record or of its limits. Amounts join those that are there. A list of QOS or
# of flags takes the place of the old one, unless its names have signs.
Settings = Mapping[str, Any]
Record = TypeVar("Record", Association, Qos)


class ActiveJob(NamedTuple):
    id: int
    association: Association
    qos: str


class Outcome(NamedTuple):
    names: Sequence[str] = ()  # of the accounts, users or QOS that were added, changed or removed
    associations: Sequence[Association] = ()
    jobs: Sequence[ActiveJob] = ()


class Objection(Enum):
    NOT_PERMITTED = auto()
    OUT_OF_REACH = auto()  # of a coordinator, whose accounts these are not
    ABOVE_PARENTS_LIMITS = auto()  # which a coordinator must keep within
    DEFAULT_QOS_OUT_OF_REACH = auto()
    IS_DEFAULT_QOS = auto()
    IS_DEFAULT_ACCOUNT = auto()
    NOT_IN_DEFAULT_ACCOUNT = auto()
    UNKNOWN_PARENT = auto()
    PARENT_IS_BELOW = auto()
    JOBS_ACTIVE = auto()


class Refused(Exception):
    """`at_fault` has the records that stand in the way."""

    def __init__(self, objection: Objection, at_fault: Outcome | None = None) -> None:
        super().__init__(objection.name)
        self.objection = objection
        self.at_fault = at_fault or Outcome()


class Edit(Struct, frozen=True):
    """It passes over records that have gone since they were named."""

    def apply(self, database: Database, release: Release) -> Outcome:
        """Raises Refused, and may then have changed some of the database: give it a copy."""
        raise NotImplementedError

    def check_rights(self, database: Database, release: Release, user: str) -> None:
        """Raises Refused unless this user, who is no operator, may do it."""
        raise Refused(Objection.NOT_PERMITTED)


def check_coordinates(database: Database, user: str, accounts: Iterable[str]) -> None:
    own = database.coordinated(user)
    if not own or not own.issuperset(accounts):
        raise Refused(Objection.OUT_OF_REACH if own else Objection.NOT_PERMITTED)


def with_settings(record: Record, settings: Settings) -> Record:
    """Keys that this kind of record lacks are passed over."""
    fields: dict[str, Any] = {}
    limits: dict[str, Any] = {}
    for key, value in settings.items():
        if key in AMOUNT_LIMITS:
            amounts = {**getattr(record.limits, key), **value}
            limits[key] = {name: amount for name, amount in amounts.items() if amount != CLEARED}
        elif key in LIMIT_NAMES:
            limits[key] = None if value == CLEARED else value
        elif key in record._fields:
            fields[key] = _new_value(record, key, value)
    if limits:
        changed = replace(record.limits, **limits)
        fields["limits"] = NO_LIMITS if changed == NO_LIMITS else changed
    return record._replace(**fields)


def _new_value(record: Record, key: str, value: Any) -> Any:
    if value == CLEARED:
        return record._field_defaults[key]
    if key == "qos":
        return _new_list(getattr(record, key), value, inherits=True)
    if key in ("flags", "preempt"):
        names = _new_list(tuple(getattr(record, key)), value, inherits=False)
        return frozenset(names) if key == "flags" else names
    return value


def _new_list(old: tuple[str, ...], given: tuple[str, ...], *, inherits: bool) -> tuple[str, ...]:
    """An association without a list of its own keeps the signs, to apply to its parent's."""
    names = {name for name in given if name[0] not in "+-"}
    if given and not names:
        names = set(old)
    for signed in (name for name in given if name[0] in "+-"):
        name = signed[1:]
        names -= {name, f"+{name}", f"-{name}"}
        if inherits and all(each[0] in "+-" for each in names) and (signed[0] == "-" or name not in old):
            names.add(signed)
        elif signed[0] == "+":
            names.add(name)
    return tuple(sorted(names))


def check_default_qos(database: Database, associations: Iterable[Association]) -> None:
    whole = map(database.inherited, associations)
    if at_fault := [each for each in whole if each.default_qos and each.default_qos not in each.qos]:
        raise Refused(Objection.DEFAULT_QOS_OUT_OF_REACH, Outcome(associations=at_fault))
