"""The accounts, users, associations and QOS as they stand: the site's at first, and then sacctmgr's."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from itertools import groupby

from msgspec.structs import replace

from fakeslurm.releases import Release, changes
from fakeslurm.site.accounts import ROOT_ACCOUNT, Association
from fakeslurm.site.description import Site
from fakeslurm.site.limits import AMOUNT_LIMITS, NO_LIMITS, Limits

HANDED_DOWN = (
    *("max_jobs", "max_jobs_accrue", "max_submit_jobs", "max_wall", "min_prio_threshold"),
    *("max_tres", "max_tres_per_node", "max_tres_mins"),
)


class Database:
    """A change is made on a `copy`, which then takes this one's place. So whoever holds one sees none."""

    def __init__(self, site: Site, login_name: str) -> None:
        """The site's `caller` goes by `login_name`, and displaces any other user of that name."""
        self.caller = login_name = login_name.lower()
        self.accounts = {account.name: account for account in site.accounts}
        self.qos = {qos.name: qos for qos in site.qos}
        self.users = {user.name: user for user in site.users}
        associations: Iterable[Association] = site.associations
        if login_name != site.caller:
            self.users[login_name] = self.users.pop(site.caller)._replace(name=login_name)
            associations = (
                each._replace(user=login_name) if each.user == site.caller else each
                for each in associations
                if each.user != login_name
            )
        self.associations = {each.id: each for each in associations}
        self._ids = {
            (each.account, each.user, each.partition): each.id for each in self.associations.values()
        }
        self._children: dict[int, list[int]] = {}  # the latest last; a list is replaced, and never changed
        for each in self.associations.values():
            self._children.setdefault(each.parent_id, []).append(each.id)
        self._inherited: dict[int, Association] = {}
        # The ids of deleted records that jobs have used. One that is added again gets its old id.
        self.retired_associations: Mapping[tuple[str, str, str], int] = {}
        self.retired_qos: Mapping[str, int] = {}
        self.last_association_id = max(self.associations)
        self.last_qos_id = max(qos.id for qos in site.qos)

    def copy(self) -> "Database":
        other = copy(self)
        other.accounts, other.qos, other.users = dict(self.accounts), dict(self.qos), dict(self.users)
        other.associations, other._ids, other._inherited = dict(self.associations), dict(self._ids), {}
        other._children = dict(self._children)
        return other

    def find(self, account: str, user: str = "", partition: str = "") -> Association | None:
        return self.associations.get(self._ids.get((account, user, partition), 0))

    @property
    def root(self) -> Association:
        return self.associations[self._ids[ROOT_ACCOUNT, "", ""]]

    def with_ids(self, ids: Iterable[int]) -> list[Association]:
        """Those that are still there."""
        return [self.associations[number] for number in ids if number in self.associations]

    def of_user(self, name: str) -> list[Association]:
        return [each for each in self.associations.values() if each.user == name]

    def new_association(
        self, parent: Association, account: str, user: str = "", partition: str = ""
    ) -> Association:
        """It has an id, and is yet to be `put`."""
        number = self.retired_associations.get((account, user, partition)) or self.last_association_id + 1
        self.last_association_id = max(self.last_association_id, number)
        return Association(number, parent.id, account, user, partition)

    def put(self, *associations: Association) -> None:
        """Add or replace them. Siblings that come together keep their order in `nested`."""
        for parent_id, siblings in groupby(associations, key=lambda each: each.parent_id):
            arrived = []
            for each in siblings:
                before = self.associations.get(each.id)
                if before and before.parent_id != parent_id:
                    self.remove(before)
                elif before:
                    del self._ids[before.account, before.user, before.partition]
                if each.id not in self.associations:
                    arrived.append(each.id)
                self.associations[each.id] = each
                self._ids[each.account, each.user, each.partition] = each.id
                self.last_association_id = max(self.last_association_id, each.id)
            if arrived:
                self._children[parent_id] = [*self._children.get(parent_id, ()), *reversed(arrived)]
        self._inherited.clear()

    def remove(self, association: Association) -> None:
        del self.associations[association.id]
        del self._ids[association.account, association.user, association.partition]
        siblings = self._children[association.parent_id]
        self._children[association.parent_id] = [number for number in siblings if number != association.id]
        self._inherited.clear()

    def children(self, association: Association) -> list[Association]:
        """The latest first."""
        return [self.associations[number] for number in reversed(self._children.get(association.id, ()))]

    def lineage(self, association: Association) -> list[Association]:
        """The association, and then those above it up to root's."""
        line = [association]
        while parent := self.associations.get(line[-1].parent_id):
            line.append(parent)
        return line

    def path(self, association: Association) -> str:
        """Its lineage as Slurm spells it: /lab/0-ada/."""
        below_root = reversed(self.lineage(association)[:-1])
        steps = [f"0-{each.user}" if each.user else each.account for each in below_root]
        return "".join(f"/{step}" for step in (*steps, association.partition) if step) + "/"

    def is_default(self, association: Association) -> bool:
        return bool(association.user) and self.users[association.user].default_account == association.account

    def inherited(self, association: Association) -> Association:
        """With what it takes from those above it, and with its whole list of QOS."""
        if (known := self._inherited.get(association.id)) is None:
            for each in reversed(self.lineage(association)):
                if (known := self._inherited.get(each.id)) is None:
                    known = self._inherited[each.id] = _as_heir(each, self._inherited.get(each.parent_id))
        assert known
        return known

    def walk(self, top: Association | None = None) -> Iterator[tuple[int, Association]]:
        """Each association with its depth below `top`: users before accounts, and each by name."""
        return self._descend(top, lambda each: sorted(self.children(each), key=_place_among_siblings))

    def nested(self, top: Association | None = None) -> Iterator[tuple[int, Association]]:
        """As `walk`, with the latest first. That is the order of the nested set that early releases keep."""
        return self._descend(top, self.children)

    def in_stored_order(self, release: Release, top: Association | None = None) -> Iterator[Association]:
        tree = self.walk(top) if release.has(changes.ASSOCIATION_LINEAGE) else self.nested(top)
        return (each for _, each in tree)

    def in_listed_order(self, release: Release) -> Iterator[Association]:
        """As `walk`, except that early releases leave a user's partitions in the order of `nested`."""
        if release.has(changes.ASSOCIATION_LINEAGE):
            return (each for _, each in self.walk())
        tree = self._descend(
            None, lambda top: sorted(self.children(top), key=lambda a: _place_among_siblings(a)[:2])
        )
        return (each for _, each in tree)

    def _descend(
        self, top: Association | None, children: Callable[[Association], list[Association]]
    ) -> Iterator[tuple[int, Association]]:
        stack = [(0, top or self.root)]
        while stack:
            depth, association = stack.pop()
            yield depth, association
            if not association.user:
                stack += ((depth + 1, child) for child in reversed(children(association)))

    def coordinated(self, user: str) -> set[str]:
        """The accounts that a user is coordinator of, with all those below them."""
        tops = map(self.find, self.users[user].coordinator_of if user in self.users else ())
        return {each.account for top in tops if top for _, each in self.nested(top)}

    def coordinators(self, account: str) -> list[str]:
        """Those of the accounts above it too."""
        own = self.find(account)
        names = {account, *(each.account for each in (self.lineage(own) if own else ()))}
        return sorted(user.name for user in self.users.values() if names.intersection(user.coordinator_of))


def _place_among_siblings(association: Association) -> tuple[bool, str, str]:
    return not association.user, association.user or association.account, association.partition


def _as_heir(own: Association, parent: Association | None) -> Association:
    if parent is None:
        return own._replace(qos=changed_qos((), own.qos))
    return own._replace(
        qos=changed_qos(parent.qos, own.qos),
        default_qos=own.default_qos or parent.default_qos,
        priority=parent.priority if own.priority is None else own.priority,
        limits=_with_parents(own.limits, parent.limits),
    )


def changed_qos(names: tuple[str, ...], given: tuple[str, ...]) -> tuple[str, ...]:
    """`given` is a list to take the place of `names`, or names to add and remove, each with its sign."""
    if not given:
        return names
    kept = {name for name in given if name[0] not in "+-"} or set(names)
    kept |= {name[1:] for name in given if name[0] == "+"}
    return tuple(sorted(kept - {name[1:] for name in given if name[0] == "-"}))


def _with_parents(own: Limits, parents: Limits) -> Limits:
    if parents is NO_LIMITS:
        return own
    taken = {}
    for name in HANDED_DOWN:
        mine, theirs = getattr(own, name), getattr(parents, name)
        taken[name] = {**theirs, **mine} if name in AMOUNT_LIMITS else theirs if mine is None else mine
    return replace(own, **taken)
