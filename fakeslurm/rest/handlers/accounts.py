"""Reading what the database holds besides jobs. Nothing in it is ever kept as deleted."""

from collections.abc import Iterable
from typing import Any, TypeVar

from fakeslurm.documents import tres
from fakeslurm.documents.accounts import Records
from fakeslurm.documents.envelope import Listing
from fakeslurm.rest import api_changes as changes
from fakeslurm.rest.call import RestCall
from fakeslurm.rest.handlers.common import read
from fakeslurm.rest.handlers.database import ask_database, warn_if_none
from fakeslurm.rest.problems import Problem
from fakeslurm.rest.reading import BOOLEAN, NAMES, SWITCH, TEXT, Form, Key
from fakeslurm.rest.slurm_values import MOMENT
from fakeslurm.rpc.database import DatabaseContents, OpenDatabase
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.accounts import Association
from fakeslurm.site.database import Database
from fakeslurm.vocabulary.errors import NotModelled

T = TypeVar("T")

_WITH = ("with_assocs", "with_coords", "with_deleted")
_ACCOUNT_FLAGS = ("DELETED", "WithAssociations", "WithCoordinators", "NoUsersAreCoords", "UsersAreCoords")
ACCOUNTS_CONDITION = Form(
    "ACCOUNT_CONDITION",
    {
        "description": NAMES,
        **dict.fromkeys(_WITH, Key(BOOLEAN, until=changes.ACCOUNT_QUERY_HAS_FLAGS)),
        **dict.fromkeys(_ACCOUNT_FLAGS, Key(SWITCH, since=changes.ACCOUNT_QUERY_HAS_FLAGS)),
    },
)
ACCOUNT_QUERY = Form("OPENAPI_ACCOUNT_QUERY", dict.fromkeys(_WITH, BOOLEAN))
USERS_CONDITION = Form(
    "USER_CONDITION",
    {
        "admin_level": TEXT,
        **dict.fromkeys(("default_account", "default_wckey"), NAMES),
        **dict.fromkeys((*_WITH, "with_wckeys", "without_defaults"), BOOLEAN),
    },
)
USER_QUERY = Form("OPENAPI_USER_QUERY", dict.fromkeys((*_WITH, "with_wckeys"), BOOLEAN))
QOS_QUERY = Form("OPENAPI_SLURMDBD_QOS_QUERY", {"with_deleted": BOOLEAN})
# The older name of each switch, and the newer.
_ASSOCIATION_SWITCHES = {
    "only_defaults": "Filter to only defaults",
    "with_usage": "Include usage",
    "with_deleted": "Include deleted associations",
    "with_raw_qos": "Include the raw QOS or delta_qos",
    "with_sub_accts": "Include sub acct information",
    "without_parent_info": "Exclude parent id/name",
    "without_parent_limits": "Exclude limits from parents",
}
ASSOCIATIONS_CONDITION = Form(
    "ASSOC_CONDITION",
    {
        **dict.fromkeys(("account", "cluster", "default_qos", "id", "parent_account", "partition"), NAMES),
        **dict.fromkeys(("qos", "user"), NAMES),
        **dict.fromkeys(("usage_end", "usage_start"), MOMENT),
        "format": Key(NAMES, until=changes.FORMAT_AND_POWER_FLAGS_REMOVED),
        **dict.fromkeys(_ASSOCIATION_SWITCHES, Key(BOOLEAN, until=changes.ASSOCIATION_QUERY_HAS_FLAGS)),
        **dict.fromkeys(
            _ASSOCIATION_SWITCHES.values(), Key(SWITCH, since=changes.ASSOCIATION_QUERY_HAS_FLAGS)
        ),
    },
)
_UNMODELLED_SWITCHES = ("with_usage", "with_raw_qos", "without_parent_info")
_FIRST_OWN_TRES = tres.Counted("dynamic_offset", 1000)  # a row that sacctmgr hides


def _open(call: RestCall, form: Form | None, source: str) -> Run[tuple[DatabaseContents, dict[str, Any]]]:
    contents = yield from ask_database(call, OpenDatabase())
    return contents, read(call, form, source, "query parameters") if form else {}


def _among(wanted: Iterable[str] | None, *values: str) -> bool:
    return not wanted or not {each.lower() for each in wanted}.isdisjoint(value.lower() for value in values)


def _named(call: RestCall, table: dict[str, T]) -> list[T]:
    """All of them, or the one in the path."""
    return [each for name, each in sorted(table.items()) if call.subject.lower() in ("", name)]


def _associations(contents: DatabaseContents) -> list[Association]:
    return [each for _, each in contents.records.walk() if contents.shows(each)]


def _records(contents: DatabaseContents, items: list[T], given: dict[str, Any]) -> Records[T]:
    joins = bool(given.get("with_assocs") or given.get("WithAssociations"))
    with_coordinators = bool(given.get("with_coords") or given.get("WithCoordinators"))
    return Records(
        contents.records, items, _associations(contents) if joins else (), with_coordinators=with_coordinators
    )


def list_accounts(call: RestCall) -> Run[Records[Any]]:
    form = ACCOUNT_QUERY if call.subject else ACCOUNTS_CONDITION
    contents, given = yield from _open(call, form, "op_handler_accounts")
    found = [
        each
        for each in _named(call, contents.records.accounts)
        if contents.shows_account(each.name) and _among(given.get("description"), each.description)
    ]
    return _records(contents, warn_if_none(call, found, "accounts", "_dump_accounts"), given)


def list_users(call: RestCall) -> Run[Records[Any]]:
    contents, given = yield from _open(
        call, USER_QUERY if call.subject else USERS_CONDITION, "op_handler_users"
    )
    found = [
        user
        for user in _named(call, contents.records.users)
        if contents.shows_user(user.name)
        and _among(given.get("default_account"), user.default_account)
        and given.get("admin_level", "Not Set").lower() in ("not set", user.admin_level.lower())
        and "default_wckey" not in given
    ]
    return _records(contents, warn_if_none(call, found, "users", "_dump_users"), given)


def list_qos(call: RestCall) -> Run[Records[Any]]:
    """Slurm does not read the query of the whole list."""
    contents, _ = yield from _open(call, QOS_QUERY if call.subject else None, "op_handler_single_qos")
    found = sorted(_named(call, contents.records.qos), key=lambda qos: qos.id)
    return Records(contents.records, warn_if_none(call, found, "qos", "_op_handler_qos"))


def list_clusters(call: RestCall) -> Run[Records[Any]]:
    contents, _ = yield from _open(call, None, "op_handler_clusters")
    return Records(
        contents.records,
        warn_if_none(call, _named(call, {call.site.name: call.site}), "clusters", "_dump_clusters"),
    )


def list_tres(call: RestCall) -> Run[Listing[Any]]:
    yield from _open(call, None, "op_handler_tres")
    return Listing(sorted([*tres.tracked(call.site), _FIRST_OWN_TRES], key=lambda each: each.id))


def list_associations(call: RestCall) -> Run[Records[Association]]:
    contents, given = yield from _open(call, ASSOCIATIONS_CONDITION, "op_handler_associations")
    given |= {old: given[new] for old, new in _ASSOCIATION_SWITCHES.items() if new in given}
    if asked := next((key for key in _UNMODELLED_SWITCHES if given.get(key)), None):
        raise NotModelled(f"`{asked}` in a query for associations")
    found = [each for each in _associations(contents) if _matches(call, contents.records, each, given)]
    return Records(
        contents.records,
        warn_if_none(call, found, "associations", "_dump_assoc_cond"),
        inherits=not given.get("without_parent_limits"),
    )


def get_association(call: RestCall) -> Run[Records[Association]]:
    records = yield from list_associations(call)
    if len(records.items) > 1:
        ambiguous = "Ambiguous request: More than 1 association would have been dumped."
        call.error(Problem.AMBIGUOUS, ambiguous, "_dump_assoc_cond")
        return Records()
    return records


def _matches(call: RestCall, database: Database, association: Association, given: dict[str, Any]) -> bool:
    line, whole = database.lineage(association), database.inherited(association)
    user = database.users.get(association.user)

    def qos_words(*names: str) -> list[str]:
        return [word for name in names if name in database.qos for word in (name, str(database.qos[name].id))]

    words = {
        "account": [each.account for each in (line if given.get("with_sub_accts") else line[:1])],
        "cluster": [call.site.name],
        "default_qos": qos_words(whole.default_qos),
        "id": [str(association.id)],
        "parent_account": [each.account for each in line[1:2] if not association.user],
        "partition": [association.partition],
        "qos": qos_words(*whole.qos),
        "user": [association.user],
    }
    is_default = user is not None and user.default_account == association.account
    return all(_among(given.get(key), *values) for key, values in words.items()) and (
        is_default or not given.get("only_defaults")
    )
