"""The tree of accounts and users that the accounting database holds.

Under the account `root` stand the administrator, and the accounts of the generated users.
"""

from typing import NamedTuple

from fakeslurm.site.description import DEFAULT_ACCOUNT
from fakeslurm.site.users import Users

ROOT_ID = 1
ADMINISTRATOR_ID = 2


class Association(NamedTuple):
    id: int
    parent_id: int
    account: str
    user: str  # empty for the account's own
    depth: int


def association_id(users: Users, uid: int) -> int:
    """Generated users take every other id, which leaves one free for an account before its first user."""
    if uid not in users.generated:
        return ADMINISTRATOR_ID
    return ADMINISTRATOR_ID + 2 * (1 + abs(uid - next(iter(users.generated))))


def associations(users: Users, administrator: str) -> list[Association]:
    """Depth first, with users before accounts and each in the order of their names."""
    members: dict[str, list[tuple[str, int]]] = {}
    for user in users.generated.values():
        members.setdefault(user.account, []).append((user.name, association_id(users, user.uid)))
    tree = [
        Association(ROOT_ID, 0, DEFAULT_ACCOUNT, "", 0),
        Association(ADMINISTRATOR_ID, ROOT_ID, DEFAULT_ACCOUNT, administrator, 1),
    ]
    for account, named in sorted(members.items()):
        account_id = named[0][1] - 1
        tree.append(Association(account_id, ROOT_ID, account, "", 1))
        tree += (Association(user_id, account_id, account, name, 2) for name, user_id in sorted(named))
    return tree
