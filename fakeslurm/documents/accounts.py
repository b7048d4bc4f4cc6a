"""Accounts, users, and the associations between them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.envelope import Document
from fakeslurm.documents.shapes import BOOLEAN, INT32, TEXT, TEXTS, Field, ListOf, Object, View
from fakeslurm.documents.tres import AMOUNTS
from fakeslurm.documents.values import LIMIT32, cluster_name
from fakeslurm.releases.changes import ONLY_USERS_ASSOCIATIONS_ARE_DEFAULT
from fakeslurm.site.accounts import Account, Association, User
from fakeslurm.site.database import Database

Item = TypeVar("Item")


class Records(Generic[Item]):
    """The body of a document of the database's records. An answer that failed has no database."""

    def __init__(
        self,
        database: Database | None = None,
        items: Sequence[Item] = (),
        associations: Sequence[Association] = (),  # to list under their users or accounts
        *,
        joins: bool = True,  # if not, those only tell a user's defaults
        with_coordinators: bool = False,
        inherits: bool = True,  # whether an association shows what it takes from those above it
    ) -> None:
        self._database = database
        self.items = items
        self._associations = associations
        self.joins = joins
        self.with_coordinators = with_coordinators
        self.inherits = inherits

    @property
    def rows(self) -> list["Row[Item]"]:
        return [Row(item, self._database, self) for item in self.items] if self._database else []

    @cached_property
    def associations_of(self) -> dict[tuple[type, str], list[Association]]:
        members: dict[tuple[type, str], list[Association]] = {}
        for each in self._associations:
            members.setdefault((Account, each.account), []).append(each)
            members.setdefault((User, each.user), []).append(each)
        return members


class Row(NamedTuple, Generic[Item]):
    item: Item
    database: Database
    records: Records[Item]


def listing(name: str, key: str, table: Object[Row[Item]]) -> Document[Records[Item]]:
    return Document(name, [Field(key, ListOf(table), "rows")])


SHORT_ASSOCIATION = Object[Association](
    "assoc_short",
    [
        Field("account", TEXT, "account"),
        Field("cluster", TEXT, read_with=cluster_name),
        Field("partition", TEXT, "partition"),
        Field("user", TEXT, "user"),
        Field("id", INT32, "id"),
    ],
)


def _associations(row: Row[Account] | Row[User]) -> list[Association] | None:
    return row.records.associations_of.get((type(row.item), row.item.name))


def _joined(row: Row[Account] | Row[User]) -> list[Association] | None:
    return _associations(row) if row.records.joins else None


class _Coordinating(NamedTuple):
    name: str  # the user's under an account, and the account's under a user
    is_direct: bool


def _coordinators(row: Row[Account]) -> list[_Coordinating]:
    account, database = row.item.name, row.database
    names = database.coordinators(account) if row.records.with_coordinators else ()
    return [_Coordinating(name, account in database.users[name].coordinator_of) for name in names]


def _coordinated(row: Row[User]) -> list[_Coordinating]:
    names = row.database.coordinated(row.item.name) if row.records.with_coordinators else ()
    return [_Coordinating(name, name in row.item.coordinator_of) for name in sorted(names)]


def _default_association(row: Row[User]) -> Association | None:
    """The database finds a user's defaults only among the associations that it was asked for."""
    return next(filter(row.database.is_default, _associations(row) or ()), None)


def _default_qos(row: Row[User]) -> int:
    default = _default_association(row)
    name = default and row.database.inherited(default).default_qos
    return row.database.qos[name].id if name else 0


_COORDINATING = ListOf(
    Object[_Coordinating]("coord", [Field("name", TEXT, "name"), Field("direct", BOOLEAN, "is_direct")])
)
_ACCOUNT = Object[Row[Account]](
    "account",
    [
        Field("associations", ListOf(SHORT_ASSOCIATION), _joined),
        Field("coordinators", _COORDINATING, _coordinators),
        Field("description", TEXT, "item.description"),
        Field("name", TEXT, "item.name"),
        Field("organization", TEXT, "item.organization"),
        Field("flags", TEXTS),
    ],
)
_USER = Object[Row[User]](
    "user",
    [
        Field("administrator_level", TEXTS, lambda row: [row.item.admin_level]),
        Field("associations", ListOf(SHORT_ASSOCIATION), _joined),
        Field("coordinators", _COORDINATING, _coordinated),
        Field("default/qos", INT32, _default_qos, since=changes.USER_DEFAULT_QOS),
        Field("default/account", TEXT, lambda row: _default_association(row) and row.item.default_account),
        Field("default/wckey", TEXT),
        Field("flags", TEXTS, value=["NONE"]),
        Field("name", TEXT, "item.name"),
        Field("old_name", TEXT),
        Field("wckeys", TEXTS),
    ],
)


def _shown(row: Row[Association]) -> Association:
    return row.database.inherited(row.item) if row.records.inherits else row.item


def _limit(path: str, name: str) -> Field[Row[Association]]:
    return Field(path, AMOUNTS if "tres" in name else LIMIT32, lambda row: getattr(_shown(row).limits, name))


def _is_default(row: Row[Association], view: View) -> bool:
    if row.item.user or view.api.has(ONLY_USERS_ASSOCIATIONS_ARE_DEFAULT):
        return row.database.is_default(row.item)
    return bool(row.item.parent_id)


def _parent_account(row: Row[Association]) -> str:
    parent = None if row.item.user else row.database.associations.get(row.item.parent_id)
    return parent.account if parent else ""


_NUMBERED, _FILLED_IN = changes.ASSOCIATION_ID_IS_A_NUMBER, changes.ASSOCIATION_ID_FILLED_IN
_ASSOCIATION = Object[Row[Association]](
    "assoc",
    [
        Field("accounting", TEXTS),
        Field("account", TEXT, "item.account"),
        Field("cluster", TEXT, read_with=cluster_name),
        Field("comment", TEXT, "item.comment"),
        Field("default/qos", TEXT, lambda row: _shown(row).default_qos),
        Field("flags", TEXTS),
        _limit("max/jobs/per/count", "grp_jobs"),
        _limit("max/jobs/per/accruing", "grp_jobs_accrue"),
        _limit("max/jobs/per/submitted", "grp_submit_jobs"),
        _limit("max/jobs/per/wall_clock", "max_wall"),
        _limit("max/jobs/active", "max_jobs"),
        _limit("max/jobs/accruing", "max_jobs_accrue"),
        _limit("max/jobs/total", "max_submit_jobs"),
        _limit("max/tres/total", "grp_tres"),
        _limit("max/tres/group/minutes", "grp_tres_mins"),
        _limit("max/tres/group/active", "grp_tres_run_mins"),
        Field("max/tres/minutes/total", AMOUNTS),
        _limit("max/tres/minutes/per/job", "max_tres_mins"),
        _limit("max/tres/per/job", "max_tres"),
        _limit("max/tres/per/node", "max_tres_per_node"),
        _limit("max/per/account/wall_clock", "grp_wall"),
        Field("id", SHORT_ASSOCIATION, "item", until=_NUMBERED),
        Field("id", INT32, since=_NUMBERED, until=_FILLED_IN),
        Field("id", INT32, "item.id", since=_FILLED_IN),
        Field("is_default", BOOLEAN, read_with=_is_default),
        Field("lineage", TEXT, lambda row: row.database.path(row.item)),
        _limit("min/priority_threshold", "min_prio_threshold"),
        Field("parent_account", TEXT, _parent_account),
        Field("partition", TEXT, "item.partition"),
        Field("priority", LIMIT32, lambda row: _shown(row).priority),
        Field("qos", TEXTS, lambda row: _shown(row).qos),
        Field("shares_raw", INT32, "item.shares"),
        Field("user", TEXT, "item.user"),
    ],
)

ACCOUNTS = listing("openapi_accounts_resp", "accounts", _ACCOUNT)
ASSOCIATIONS = listing("openapi_assocs_resp", "associations", _ASSOCIATION)
USERS = listing("openapi_users_resp", "users", _USER)
WCKEYS = listing("openapi_wckey_resp", "wckeys", Object[Row[Any]]("wckey", []))  # no site has any
