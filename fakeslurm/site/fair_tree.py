"""Fair Tree: siblings are ranked by their shares over their usage, from the top down."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from fakeslurm.site.accounts import PARENTS_SHARES, Association
from fakeslurm.site.database import Database


class Standing(NamedTuple):
    """Each usage is a fraction: of the parent's, and of the whole cluster's."""

    effective_usage: float = 0
    normalised_usage: float | None = None
    level: float = 0
    factor: float = 0  # only a user has one: their rank among all users, from 1 down


def _siblings(database: Database, parent: Association) -> Iterator[Association]:
    """Those that share out the parent's. An account with Fairshare=parent gives way to its children."""
    for each in database.children(parent):
        if each.shares == PARENTS_SHARES and not each.user:
            yield from _siblings(database, each)
        else:
            yield each


def normalised_shares(database: Database) -> dict[int, float]:
    """Each association's fraction of the shares at its level, by its id."""
    fractions = {database.root.id: 0.0}
    for _, parent in database.nested():
        if parent.shares == PARENTS_SHARES:
            fractions[parent.id] = fractions.get(parent.parent_id, 0)
        elif not parent.user:
            own = [each for each in _siblings(database, parent) if each.shares != PARENTS_SHARES]
            total = sum(each.shares for each in own)
            fractions |= {each.id: each.shares and each.shares / total for each in own}
    return fractions


def with_descendants(database: Database, own: Mapping[int, float]) -> Counter[int]:
    """From the usage of each association's own jobs, that of all the jobs below it."""
    totals: Counter[int] = Counter()
    for number, amount in own.items():
        if association := database.associations.get(number):
            totals.update({each.id: amount for each in database.lineage(association)})
    return totals


def standings(database: Database, usage: Mapping[int, float]) -> dict[int, Standing]:
    """`usage` has that of the associations below too."""
    shares, root = normalised_shares(database), database.root
    total = usage.get(root.id, 0)
    users = rank = sum(bool(each.user) for each in database.associations.values())
    result = dict.fromkeys(database.associations, Standing(0, 0)) | {root.id: Standing(1)}

    def weighed(parent: Association) -> Iterator[Association]:
        for each in _siblings(database, parent):
            used = usage.get(each.id, 0)
            effective = used and used / usage[parent.id]
            if each.shares == PARENTS_SHARES:
                level = math.inf
            else:
                level = shares[each.id] and (shares[each.id] / effective if effective else math.inf)
            result[each.id] = Standing(effective, used and used / total, level)
            yield each

    def ranked(parents: list[Association], tied: list[Association]) -> Iterator[list[Association]]:
        """The users below, best first, in groups that tie. Those in `tied` tie with the best."""
        below = sorted(
            (each for parent in parents for each in weighed(parent)), key=lambda a: -result[a.id].level
        )
        for _, group in groupby(below, key=lambda each: result[each.id].level):
            equals = list(group)
            yield from ranked(
                [each for each in equals if not each.user], tied + [each for each in equals if each.user]
            )
            tied = []
        yield tied

    for group in ranked([root], []):
        result |= {each.id: result[each.id]._replace(factor=rank / users) for each in group}
        rank -= len(group)
    return result
