"""Removing QOS, accounts, users, associations and coordinators."""

from collections.abc import Collection

from fakeslurm.releases import Release, changes
from fakeslurm.site.accounts import Association
from fakeslurm.site.database import Database
from fakeslurm.site.editing.edit import Edit, Objection, Outcome, Refused, check_coordinates


class RemoveQos(Edit, frozen=True):
    names: tuple[str, ...]

    def apply(self, database: Database, release: Release) -> Outcome:
        found = [name for name in self.names if name in database.qos]
        everyone = list(database.in_stored_order(release))
        if at_fault := [each for each in everyone if each.default_qos in found]:
            raise Refused(Objection.IS_DEFAULT_QOS, Outcome(associations=at_fault))
        database.qos = {
            name: qos._replace(preempt=_without(qos.preempt, found))
            for name, qos in database.qos.items()
            if name not in found
        }
        database.put(*(each._replace(qos=_without(each.qos, found)) for each in everyone if each.qos))
        return Outcome(found)


def _without(names: tuple[str, ...], gone: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name.lstrip("+-") not in gone)


class RemoveAssociations(Edit, frozen=True):
    """Those below them go too. Its outcome names the users whose last association this was, and who go."""

    ids: tuple[int, ...]

    def apply(self, database: Database, release: Release) -> Outcome:
        found = database.with_ids(self.ids)
        _remove_trees(database, release, found)
        members = {each.user for each in database.associations.values()}
        left_out = sorted({each.user for each in found if each.user} - members)
        for name in left_out:
            del database.users[name]
        return Outcome(left_out, found)

    def check_rights(self, database: Database, release: Release, user: str) -> None:
        check_coordinates(database, user, (each.account for each in database.with_ids(self.ids)))


class RemoveAccounts(Edit, frozen=True):
    """The accounts below them, and their users, lose their associations and stay."""

    names: tuple[str, ...]

    def apply(self, database: Database, release: Release) -> Outcome:
        found = [name for name in self.names if name in database.accounts]
        _remove_trees(database, release, [top for name in found if (top := database.find(name))])
        for name in found:
            del database.accounts[name]
        RemoveCoordinators((), tuple(found)).apply(database, release)
        return Outcome(found)


class RemoveUsers(Edit, frozen=True):
    names: tuple[str, ...]

    def apply(self, database: Database, release: Release) -> Outcome:
        found = [name for name in self.names if name in database.users]
        gone = set(found)
        _remove_trees(
            database, release, [each for each in database.associations.values() if each.user in gone]
        )
        for name in found:
            del database.users[name]
        return Outcome(found)


class RemoveCoordinators(Edit, frozen=True):
    """No names means all, and so does no accounts. In its outcome, associations stand for the posts."""

    names: tuple[str, ...]
    accounts: tuple[str, ...]

    def apply(self, database: Database, release: Release) -> Outcome:
        posts: list[Association] = []
        for user in sorted(database.users.values(), key=lambda user: user.name):
            if user.coordinator_of and (user.name in self.names or not self.names):
                kept = tuple(
                    name for name in user.coordinator_of if self.accounts and name not in self.accounts
                )
                posts += (
                    Association(0, 0, name, user.name) for name in user.coordinator_of if name not in kept
                )
                database.users[user.name] = user._replace(coordinator_of=kept)
        return Outcome(associations=posts)

    def check_rights(self, database: Database, release: Release, user: str) -> None:
        check_coordinates(database, user, self.accounts or database.accounts)


def _remove_trees(database: Database, release: Release, tops: list[Association]) -> None:
    gone = {each.id: each for top in tops for each in database.in_stored_order(release, top)}
    for each in gone.values():
        database.remove(each)
    left = {(each.user, each.account) for each in database.associations.values()}
    members = {user for user, _ in left}
    defaults = [
        each
        for each in gone.values()
        if each.user
        and database.users[each.user].default_account == each.account
        and (each.user, each.account) not in left
    ]
    at_fault = [each for each in defaults if each.user in members]
    if at_fault and release.has(changes.DEFAULT_ACCOUNT_CANNOT_BE_REMOVED):
        raise Refused(Objection.IS_DEFAULT_ACCOUNT, Outcome(associations=at_fault))
    database.users |= {each.user: database.users[each.user]._replace(default_account="") for each in defaults}
