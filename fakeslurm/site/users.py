"""Names of users and groups: the site's own first, then the machine's."""

from collections.abc import Callable, Sequence
from typing import Protocol

from fakeslurm.releases import Release, changes
from fakeslurm.site.accounts import User
from fakeslurm.syntax.integers import leading_integer


class UserDatabase(Protocol):
    def user_name(self, uid: int) -> str | None: ...

    def user_id(self, name: str) -> int | None: ...

    def group_name(self, gid: int) -> str | None: ...

    def group_id(self, name: str) -> int | None: ...


class Users:
    """Each of the site's users has a group of the same name and number."""

    def __init__(self, machine: UserDatabase, listed: Sequence[User], release: Release) -> None:
        self._release = release
        self._machine = machine
        self._names = {user.uid: user.name for user in listed if user.uid}
        self._ids = {name: uid for uid, name in self._names.items()}

    def user_name(self, uid: int) -> str | None:
        return self._names.get(uid) or self._machine.user_name(uid)

    def group_name(self, gid: int) -> str | None:
        return self._names.get(gid) or self._machine.group_name(gid)

    def user_id(self, name: str) -> int | None:
        return self._ids.get(name) or self._machine.user_id(name)

    def group_id(self, name: str) -> int | None:
        return self._ids.get(name) or self._machine.group_id(name)

    def find_user(self, text: str) -> int | None:
        """The uid for a name, or for the number of a user who exists."""
        if text == "nobody" and self._release.has(changes.NOBODY_IS_NO_USER):
            return None
        return _find(text, self.user_id, self.user_name)

    def find_group(self, text: str) -> int | None:
        return _find(text, self.group_id, self.group_name)


def _find(text: str, id_of: Callable[[str], int | None], name_of: Callable[[int], str | None]) -> int | None:
    if (found := id_of(text)) is not None:
        return found
    number, rest = leading_integer(text)
    return number if number is not None and not rest and 0 <= number < 2**31 and name_of(number) else None
