"""What sacctmgr manages: accounts, users, the associations between them, and QOS. Names are lower case."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from fakeslurm.releases import Release, changes
from fakeslurm.site.limits import NO_LIMITS, Limits

ROOT_ACCOUNT = "root"
PARENTS_SHARES = 0x7FFFFFFF  # Fairshare=parent

AdminLevel = Literal["None", "Operator", "Administrator"]
Enforced = Literal["associations", "limits", "nojobs", "nosteps", "qos", "safe", "wckeys"]
Private = Literal[
    "accounts", "cloud", "events", "jobs", "nodes", "partitions", "reservations", "usage", "users"
]
QosFlag = Literal[
    "DenyOnLimit",
    "EnforceUsageThreshold",
    "NoDecay",
    "NoReserve",
    "OverPartQOS",
    "PartitionMaxNodes",
    "PartitionMinNodes",
    "PartitionTimeLimit",
    "RequiresReservation",
    "UsageFactorSafe",
]


def qos_flags(release: Release) -> tuple[str, ...]:
    """In the order in which the release lists them."""
    if release.has(changes.QOS_FLAGS_REORDERED):
        middle = (
            *("PartitionMinNodes", "PartitionMaxNodes", "PartitionTimeLimit", "RequiresReservation"),
            *("OverPartQOS", "NoReserve"),
        )
    else:
        middle = (
            *("NoReserve", "PartitionMaxNodes", "PartitionMinNodes", "OverPartQOS", "PartitionTimeLimit"),
            "RequiresReservation",
        )
    relative = ("Relative",) if release.has(changes.RELATIVE_QOS) else ()
    return "DenyOnLimit", "EnforceUsageThreshold", *middle, "NoDecay", *relative, "UsageFactorSafe"


class Account(NamedTuple):
    name: str
    description: str
    organization: str


class User(NamedTuple):
    uid: int | None  # None for one of the machine's own users
    name: str
    default_account: str
    admin_level: AdminLevel = "None"
    coordinator_of: tuple[str, ...] = ()


class Association(NamedTuple):
    """It holds only what was set on it. `Database.inherited` fills the rest in from those above."""

    id: int
    parent_id: int
    account: str
    user: str = ""  # empty for the account's own
    partition: str = ""
    shares: int = 1
    priority: int | None = None
    qos: tuple[str, ...] = ()  # either the whole list, or changes to the parent's such as +high and -low
    default_qos: str = ""
    limits: Limits = NO_LIMITS
    comment: str = ""


class Qos(NamedTuple):
    id: int
    name: str
    description: str
    priority: int = 0
    flags: frozenset[QosFlag] = frozenset()
    limits: Limits = NO_LIMITS
    usage_factor: float = 1.0
    usage_threshold: float | None = None
    limit_factor: float | None = None
    grace_time: int = 0  # seconds
    preempt: tuple[str, ...] = ()
    preempt_mode: str = "cluster"
    preempt_exempt_time: int | None = None  # seconds


NORMAL_QOS = Qos(1, "normal", "Normal QOS default")
FIRST_ACCOUNT = Account(ROOT_ACCOUNT, "default root account", ROOT_ACCOUNT)
ROOT_USER = User(None, "root", ROOT_ACCOUNT, "Administrator")
ROOT_ASSOCIATION = Association(1, 0, ROOT_ACCOUNT, qos=(NORMAL_QOS.name,))
ROOT_USERS_ASSOCIATION = Association(2, 1, ROOT_ACCOUNT, ROOT_USER.name)


def usual_organization(account: str, parent: str) -> str:
    return account if parent == ROOT_ACCOUNT else parent


def enrol(users: Iterable[User], associations: Iterable[Association]) -> Iterator[Association]:
    """The further associations that put these users in their default accounts, with new ones under root."""
    known = list(associations)
    accounts = {each.account: each for each in known if not each.user}
    number = max(each.id for each in known)
    for user in users:
        number += 2  # which leaves one free for an account before its first user
        name = user.default_account
        if name not in accounts:
            accounts[name] = Association(number - 1, ROOT_ASSOCIATION.id, name)
            yield accounts[name]
        yield Association(number, accounts[name].id, name, user.name)
