"""Adding QOS, accounts, users and coordinators. What is there already stays as it is."""

from itertools import product

from fakeslurm.releases import Release, changes
from fakeslurm.site.accounts import ROOT_ACCOUNT, Account, AdminLevel, Qos, User, usual_organization
from fakeslurm.site.database import Database
from fakeslurm.site.editing.edit import (
    Edit,
    Objection,
    Outcome,
    Refused,
    Settings,
    check_coordinates,
    check_default_qos,
    with_settings,
)


class AddQos(Edit, frozen=True):
    names: tuple[str, ...]
    settings: Settings

    def apply(self, database: Database, release: Release) -> Outcome:
        new = [name for name in self.names if name not in database.qos]
        for name in new:
            number = database.retired_qos.get(name) or database.last_qos_id + 1
            database.last_qos_id = max(database.last_qos_id, number)
            database.qos[name] = with_settings(Qos(number, name, name), self.settings)
        database.qos = dict(sorted(database.qos.items(), key=lambda item: item[1].id))
        return Outcome(new)


class AddAccounts(Edit, frozen=True):
    names: tuple[str, ...]
    settings: Settings  # those of the association, and description, organization and parent

    @property
    def parent(self) -> str:
        return str(self.settings.get("parent", ROOT_ACCOUNT))

    def apply(self, database: Database, release: Release) -> Outcome:
        if not (parent := database.find(self.parent)):
            raise Refused(Objection.UNKNOWN_PARENT)
        new = [name for name in self.names if name not in database.accounts]
        for name in new:
            organization = usual_organization(name, self.parent)
            database.accounts[name] = Account(
                name, self.settings.get("description", name), self.settings.get("organization", organization)
            )
        added = [
            with_settings(database.new_association(parent, name), self.settings)
            for name in self.names
            if not database.find(name)
        ]
        database.put(*added)
        return Outcome(new, added)

    def check_rights(self, database: Database, release: Release, user: str) -> None:
        check_coordinates(database, user, [self.parent])


class AddUsers(Edit, frozen=True):
    """Each user joins each of the accounts that exist, once for each partition."""

    names: tuple[str, ...]
    accounts: tuple[str, ...]
    settings: Settings
    partitions: tuple[str, ...] = ()
    default_account: str = ""
    admin_level: AdminLevel = "None"  # only for those who are new

    def apply(self, database: Database, release: Release) -> Outcome:
        parents = [found for name in self.accounts if (found := database.find(name))]
        if release.has(changes.SLURMDBD_ADDS_ASSOCIATIONS):
            pairs = list(product(parents, self.names))
        else:
            pairs = [(parent, name) for name in self.names for parent in parents]
        added = [
            with_settings(database.new_association(parent, parent.account, name, partition), self.settings)
            for (parent, name), partition in product(pairs, self.partitions or ("",))
            if not database.find(parent.account, name, partition)
        ]
        database.put(*added)
        if release.has(changes.SLURMDBD_ADDS_ASSOCIATIONS):
            check_default_qos(database, added)
        new = [name for name in self.names if name not in database.users and added]
        database.users |= {name: User(None, name, "", self.admin_level) for name in new}
        for each in added:
            user = database.users[each.user]
            if each.account == self.default_account or not user.default_account:
                database.users[user.name] = user._replace(default_account=each.account)
        return Outcome(new, added)

    def check_rights(self, database: Database, release: Release, user: str) -> None:
        if self.admin_level != "None":
            raise Refused(Objection.NOT_PERMITTED)
        check_coordinates(database, user, self.accounts)


class AddCoordinators(Edit, frozen=True):
    names: tuple[str, ...]
    accounts: tuple[str, ...]

    def apply(self, database: Database, release: Release) -> Outcome:
        users = [database.users[name] for name in self.names if name in database.users]
        for user in users:
            accounts = tuple(dict.fromkeys((*user.coordinator_of, *self.accounts)))
            database.users[user.name] = user._replace(coordinator_of=accounts)
        return Outcome([user.name for user in users])

    def check_rights(self, database: Database, release: Release, user: str) -> None:
        check_coordinates(database, user, self.accounts)
