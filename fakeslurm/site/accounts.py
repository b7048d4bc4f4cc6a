"""What sacctmgr manages: accounts, users, the associations between them, and QOS."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

ROOT_ACCOUNT = "root"
# Stands for whoever runs the commands and is none of the site's users. No real name has a colon.
ADMINISTRATOR = ":administrator"


class Account(NamedTuple):
    name: str
    description: str
    organization: str


class User(NamedTuple):
    uid: int
    name: str
    default_account: str
    admin_level: Literal["None", "Operator", "Administrator"] = "None"


class Association(NamedTuple):
    id: int
    parent_id: int
    account: str
    user: str  # empty for the account's own
    depth: int


class Qos(NamedTuple):
    id: int
    name: str
    description: str
    priority: int = 0
    max_submit_jobs: int | None = None  # for each user; every task of an array counts


NORMAL_QOS = Qos(1, "normal", "Normal QOS default")
FIRST_ACCOUNT = Account(ROOT_ACCOUNT, "default root account", ROOT_ACCOUNT)
ROOT_ASSOCIATION = Association(1, 0, ROOT_ACCOUNT, "", 0)
ADMINISTRATOR_ASSOCIATION = Association(2, 1, ROOT_ACCOUNT, ADMINISTRATOR, 1)


def enrol(users: Iterable[User], associations: Iterable[Association]) -> Iterator[Association]:
    """The further associations that put these users in their default accounts, with new ones under root."""
    known = list(associations)
    accounts = {each.account: each for each in known if not each.user}
    number = max(each.id for each in known)
    for user in users:
        number += 2  # which leaves one free for an account before its first user
        name = user.default_account
        if name not in accounts:
            accounts[name] = Association(number - 1, ROOT_ASSOCIATION.id, name, "", 1)
            yield accounts[name]
        yield Association(number, accounts[name].id, name, user.name, accounts[name].depth + 1)


def walk_tree(associations: Iterable[Association], administrator: str) -> list[Association]:
    """Depth first, with users before accounts and each in the order of their names."""
    children: dict[int, list[Association]] = {}
    for each in associations:
        named = each._replace(user=administrator) if each.user == ADMINISTRATOR else each
        children.setdefault(each.parent_id, []).append(named)

    def below(parent_id: int) -> Iterator[Association]:
        for child in sorted(children.get(parent_id, ()), key=lambda a: (not a.user, a.user or a.account)):
            yield child
            if not child.user:
                yield from below(child.id)

    return list(below(ROOT_ASSOCIATION.parent_id))
