"""Changing the settings of QOS, accounts, users and associations."""

from collections.abc import Iterator
from typing import Any

from fakeslurm.releases import Release, changes
from fakeslurm.site.accounts import Association
from fakeslurm.site.database import HANDED_DOWN, Database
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
from fakeslurm.site.limits import AMOUNT_LIMITS, LIMIT_NAMES


class ModifyQos(Edit, frozen=True):
    names: tuple[str, ...]
    settings: Settings

    def apply(self, database: Database, release: Release) -> Outcome:
        settings = dict(self.settings)
        if "flags" in settings and not release.has(changes.PREEMPT_IS_SET_BESIDE_FLAGS):
            settings.pop("preempt", None)
        found = [name for name in self.names if name in database.qos]
        database.qos |= {name: with_settings(database.qos[name], settings) for name in found}
        return Outcome(found)


class ModifyAccounts(Edit, frozen=True):
    names: tuple[str, ...]
    settings: Settings  # description and organization

    def apply(self, database: Database, release: Release) -> Outcome:
        found = [name for name in self.names if name in database.accounts]
        database.accounts |= {name: database.accounts[name]._replace(**self.settings) for name in found}
        return Outcome(found)


class ModifyUsers(Edit, frozen=True):
    names: tuple[str, ...]
    settings: Settings  # default_account and admin_level

    def apply(self, database: Database, release: Release) -> Outcome:
        found = [name for name in self.names if name in database.users]
        if account := self.settings.get("default_account"):
            members = {each.user for each in database.associations.values() if each.account == account}
            if outsiders := [name for name in found if name not in members]:
                raise Refused(Objection.NOT_IN_DEFAULT_ACCOUNT, Outcome(outsiders))
        database.users |= {name: database.users[name]._replace(**self.settings) for name in found}
        return Outcome(found)

    def check_rights(self, database: Database, release: Release, user: str) -> None:
        """Anyone may choose their own default account."""
        if self.names != (user,):
            raise Refused(Objection.NOT_PERMITTED)
        if self.settings.keys() != {"default_account"}:
            raise Refused(Objection.NOT_PERMITTED, Outcome([user]))


class ModifyAssociations(Edit, frozen=True):
    """Its outcome has each as it was, followed by those below it that Slurm names as heirs of the change."""

    ids: tuple[int, ...]
    settings: Settings

    def apply(self, database: Database, release: Release) -> Outcome:
        found = database.with_ids(self.ids)
        for each in found:
            database.put(self._moved(database, with_settings(each, self.settings)))
        if self.settings.keys() & {"qos", "default_qos"}:
            below = (database.in_stored_order(release, top) for top in database.with_ids(self.ids))
            check_default_qos(database, {each.id: each for tree in below for each in tree}.values())
        named = (heir for each in found for heir in (each, *self._heirs(database, release, each)))
        return Outcome(associations=list(named))

    def check_rights(self, database: Database, release: Release, user: str) -> None:
        if not database.coordinated(user) and all(each.user == user for each in database.with_ids(self.ids)):
            raise Refused(Objection.NOT_PERMITTED, Outcome([user]))
        moved_to = [self.settings["parent"]] if "parent" in self.settings else []
        check_coordinates(
            database, user, [*(each.account for each in database.with_ids(self.ids)), *moved_to]
        )
        if not release.has(changes.COORDINATORS_KEEP_WITHIN_PARENTS):
            return
        for each in database.with_ids(self.ids):
            parents = database.inherited(database.lineage(each)[:2][-1]).limits
            if any(_is_above(self.settings.get(key), getattr(parents, key)) for key in LIMIT_NAMES):
                raise Refused(Objection.ABOVE_PARENTS_LIMITS)

    def _moved(self, database: Database, association: Association) -> Association:
        if "parent" not in self.settings or association.user:
            return association
        if not (parent := database.find(self.settings["parent"])):
            raise Refused(Objection.UNKNOWN_PARENT, Outcome(associations=[association]))
        if any(above.id == association.id for above in database.lineage(parent)):
            raise Refused(Objection.PARENT_IS_BELOW, Outcome(associations=[association]))
        return association._replace(parent_id=parent.id)

    def _heirs(self, database: Database, release: Release, top: Association) -> Iterator[Association]:
        is_nested_set = not release.has(changes.ASSOCIATION_LINEAGE)
        goes_deep = is_nested_set or release.has(changes.MODIFY_NAMES_EVERY_HEIR)
        has_moved = "parent" in self.settings and not is_nested_set
        reached = {top.id}
        for each in database.in_stored_order(release, top):
            if each.parent_id in reached and (has_moved or self._is_heir(each)):
                if goes_deep:
                    reached.add(each.id)
                if each.user or not is_nested_set:
                    yield each

    def _is_heir(self, association: Association) -> bool:
        unset = {
            "qos": all(name[0] in "+-" for name in association.qos),
            "default_qos": not association.default_qos,
            "priority": association.priority is None,
            **{key: key in AMOUNT_LIMITS or getattr(association.limits, key) is None for key in HANDED_DOWN},
        }
        return any(unset.get(key) for key in self.settings)


def _is_above(given: Any, limit: Any) -> bool:
    if isinstance(given, dict):
        return any(_is_above(amount, limit.get(name)) for name, amount in given.items())
    return given is not None and limit is not None and given > limit
