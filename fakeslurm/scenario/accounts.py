"""From a scenario's accounts, users and QOS to the site's."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import Any, Protocol, TypeVar

from msgspec import structs
from msgspec.structs import replace

from fakeslurm.scenario import account_tables as tables
from fakeslurm.scenario.errors import shown, unknown
from fakeslurm.scenario.format import ClusterSettings
from fakeslurm.scenario.reading import Misread
from fakeslurm.site.accounts import (
    FIRST_ACCOUNT,
    NORMAL_QOS,
    PARENTS_SHARES,
    ROOT_ACCOUNT,
    ROOT_ASSOCIATION,
    ROOT_USER,
    ROOT_USERS_ASSOCIATION,
    Account,
    Association,
    Enforced,
    Qos,
    User,
    usual_organization,
)
from fakeslurm.site.description import Site
from fakeslurm.site.limits import AMOUNT_LIMITS, LIMIT_NAMES, NO_LIMITS, Limits
from fakeslurm.site.priority import PrioritySettings
from fakeslurm.site.tres import ALWAYS_TRACKED, is_resource
from fakeslurm.syntax.amounts import parse_amounts

FIRST_UID = 2_000_000  # above the machine's own users, and below the background's
MAX_DEPTH = 100

_IMPLIED: dict[Enforced, tuple[Enforced, ...]] = {
    "limits": ("associations",),
    "nojobs": ("nosteps",),
    "qos": ("associations",),
    "safe": ("associations", "limits"),
    "wckeys": ("associations",),
}
_PER_USER = {f"{name}_per_user": name for name in ("max_jobs", "max_jobs_accrue", "max_submit_jobs")}
_LIMIT_OF_KEY = {name: name for name in LIMIT_NAMES} | _PER_USER


class _Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=_Named)


def with_accounts(site: Site, settings: ClusterSettings) -> Site:
    """Raises ScenarioError if a name is unknown or given twice."""
    enforced = {
        implied for each in settings.accounting_enforce for implied in (each, *_IMPLIED.get(each, ()))
    }
    qos = _all_qos(settings.qos)
    if (most := settings.max_submit_jobs) is not None:
        enforced.add("limits")  # and no more, so that a client may name any account
        qos = {name: _capped(each, most) for name, each in qos.items()}
    for index, partition in enumerate(settings.partitions):
        if partition.qos and settings.accounting:
            _known("QOS", partition.qos, qos, f"cluster.partitions[{index}].qos")
    tree = _Tree(qos.keys())
    tree.add_accounts(settings.accounts)
    caller = settings.caller.lower()
    users = tree.add_users(settings.users, settings.associations, caller)
    return replace(
        site,
        enforced=frozenset(enforced),
        private_data=frozenset(settings.private_data),
        caller=caller,
        qos=tuple(qos.values()),
        accounts=tuple(tree.accounts),
        users=users,
        associations=tuple(tree.associations.values()),
        priority=_priority(settings.priority),
    )


def _by_name(listed: Sequence[N], path: str) -> dict[str, tuple[str, N]]:
    """Each table with its place in the file."""
    found: dict[str, tuple[str, N]] = {}
    for index, table in enumerate(listed):
        if (name := table.name.lower()) in found:
            raise Misread(f"{path}[{index}].name", f"{name} is listed twice")
        found[name] = f"{path}[{index}]", table
    return found


def _known(what: str, name: str, names: Collection[str], path: str) -> str:
    if name.lower() not in names:
        raise Misread(path, unknown(what, name, names))
    return name.lower()


def _all_qos(listed: Sequence[tables.Qos]) -> dict[str, Qos]:
    found = _by_name(listed, "cluster.qos")
    all_qos, names = {NORMAL_QOS.name: NORMAL_QOS}, {NORMAL_QOS.name, *found}
    taken = {table.id for table in listed}
    free_ids = (number for number in count(2) if number not in taken)
    ids = {NORMAL_QOS.id: NORMAL_QOS.name}
    for name, (path, table) in found.items():
        is_normal = name == NORMAL_QOS.name
        number = table.id or (NORMAL_QOS.id if is_normal else next(free_ids))
        if ids.setdefault(number, name) != name:
            raise Misread(f"{path}.id", f"{number} is the id of {ids[number]}")
        all_qos[name] = Qos(
            number,
            name,
            table.description or (NORMAL_QOS.description if is_normal else name),
            table.priority,
            frozenset(table.flags),
            _limits(table, path),
            table.usage_factor,
            table.usage_threshold,
            table.limit_factor,
            _seconds(table.grace_time) or 0,
            tuple(sorted(_known("QOS", other, names, f"{path}.preempt") for other in table.preempt)),
            table.preempt_mode.lower(),
            _seconds(table.preempt_exempt_time),
        )
    return all_qos


def _seconds(duration: float | None) -> int | None:
    return None if duration is None or duration == math.inf else math.ceil(duration)


def _capped(qos: Qos, most: int) -> Qos:
    own = qos.limits.max_submit_jobs
    return qos._replace(
        limits=structs.replace(qos.limits, max_submit_jobs=most if own is None else min(most, own))
    )


def _limits(table: tables.Limited, path: str) -> Limits:
    given: dict[str, Any] = {}
    for key, value in zip(table.__struct_fields__, structs.astuple(table), strict=True):
        if value is None or value == "" or value == math.inf or not (name := _LIMIT_OF_KEY.get(key)):
            continue
        if name in AMOUNT_LIMITS:
            value = _amounts(value, f"{path}.{key}")
        given[name] = math.ceil(value / 60) if name.endswith("_wall") else value
    return Limits(**given) if given else NO_LIMITS


def _amounts(text: str, path: str) -> dict[str, int]:
    try:
        amounts = parse_amounts(text)
    except ValueError as error:
        raise Misread(path, f"{shown(str(error))} is not an amount such as cpu=16 or gres/gpu=2") from None
    for name in amounts:
        if not is_resource(name):
            raise Misread(path, unknown("resource", name, (*ALWAYS_TRACKED, "gres/gpu")))
    return amounts


def _priority(table: tables.Priority) -> PrioritySettings:
    given = structs.asdict(table)
    given["weight_tres"] = _amounts(table.weight_tres, "cluster.priority.weight_tres")
    given["weight_tres_text"] = table.weight_tres
    given["flags"] = tuple(flag.upper() for flag in table.flags)
    given |= {key: _seconds(given[key]) or 0 for key in ("max_age", "calc_period", "decay_half_life")}
    return PrioritySettings(**given)


class _Tree:
    """Numbers the associations as sacctmgr would: the accounts' first, and then the users'."""

    def __init__(self, qos_names: Collection[str]) -> None:
        self._qos_names = qos_names
        self._ids = count(ROOT_USERS_ASSOCIATION.id + 1)
        self._account_ids = {ROOT_ACCOUNT: ROOT_ASSOCIATION.id}
        self.accounts = [FIRST_ACCOUNT]
        self.associations = {(a.account, a.user, ""): a for a in (ROOT_ASSOCIATION, ROOT_USERS_ASSOCIATION)}

    def add_accounts(self, listed: Sequence[tables.Account]) -> None:
        found = _by_name(listed, "cluster.accounts")
        self._account_ids |= {name: next(self._ids) for name in found if name != ROOT_ACCOUNT}
        parents = {
            name: _known("account", table.parent, self._account_ids, f"{path}.parent")
            for name, (path, table) in found.items()
        }
        for name, (path, table) in found.items():
            if name == ROOT_ACCOUNT:
                if parents[name] != ROOT_ACCOUNT:
                    raise Misread(f"{path}.parent", "root has no parent")
                root = self._with_settings(ROOT_ASSOCIATION, table, path)
                self.associations[name, "", ""] = root._replace(qos=root.qos or ROOT_ASSOCIATION.qos)
                continue
            top = name
            for _ in range(MAX_DEPTH):
                if parents[top] == ROOT_ACCOUNT:
                    break
                top = parents[top]
            else:
                raise Misread(f"{path}.parent", f"{name} is below itself, or over {MAX_DEPTH} accounts deep")
            organization = usual_organization(name, parents[name])
            self.accounts.append(Account(name, table.description or name, table.organization or organization))
            bare = Association(self._account_ids[name], self._account_ids[parents[name]], name)
            self.associations[name, "", ""] = self._with_settings(bare, table, path)

    def add_users(
        self, listed: Sequence[tables.User], associations: Sequence[tables.Association], caller: str
    ) -> tuple[User, ...]:
        """An association may name a user who is not listed. So may `caller`, where none are."""
        users = {ROOT_USER.name: ROOT_USER}
        for name, (path, table) in _by_name(listed, "cluster.users").items():
            accounts = [*self._accounts(table.accounts, f"{path}.accounts")]
            users[name] = user = users.get(name) or User(None, name, "", table.admin_level)
            users[name] = user._replace(
                default_account=accounts[0] if accounts else user.default_account,
                coordinator_of=tuple(self._accounts(table.coordinator_of, f"{path}.coordinator_of")),
            )
            for account in accounts:
                self._member(account, name, "")
        seen = set()
        for index, own in enumerate(associations):
            path = f"cluster.associations[{index}]"
            account = _known("account", own.account, self._account_ids, f"{path}.account")
            names = account, own.user.lower(), own.partition or ""
            if names in seen:
                raise Misread(path, f"the association of {own.user} and {account} is listed twice")
            seen.add(names)
            self.associations[names] = self._with_settings(self._member(*names), own, path)
            user = users.get(names[1]) or User(None, names[1], "")
            users[user.name] = user._replace(default_account=user.default_account or account)
        if caller not in users and len(users) == 1:
            users[caller] = User(None, caller, "")
        _known("user", caller, users, "cluster.caller")
        return tuple(
            user if user.name in (caller, ROOT_USER.name) else user._replace(uid=FIRST_UID + number)
            for number, user in enumerate(users.values())
        )

    def _accounts(self, names: Iterable[str], path: str) -> Iterator[str]:
        return (_known("account", name, self._account_ids, path) for name in names)

    def _member(self, account: str, user: str, partition: str) -> Association:
        if (names := (account, user, partition)) not in self.associations:
            self.associations[names] = Association(next(self._ids), self._account_ids[account], *names)
        return self.associations[names]

    def _with_settings(self, association: Association, table: tables.Associated, path: str) -> Association:
        for name in table.qos:
            _known("QOS", name.lstrip("+-"), self._qos_names, f"{path}.qos")
        default = table.default_qos and _known(
            "QOS", table.default_qos, self._qos_names, f"{path}.default_qos"
        )
        return association._replace(
            shares=PARENTS_SHARES if table.parents_shares else table.shares,
            priority=table.priority,
            qos=tuple(name.lower() for name in table.qos),
            default_qos=default or "",
            limits=_limits(table, path),
        )
