"""The table of a scenario's [cluster] for a reservation."""

from typing import Annotated, Literal

from msgspec import Meta

from fakeslurm.faults.keys import Duration
from fakeslurm.scenario.tables import Hostlist, Name, Table

FlagName = Literal[
    "maint", "overlap", "flex", "magnetic", "no_hold_jobs_after_end",
    "hourly", "daily", "weekday", "weekend", "weekly",
]  # fmt: skip


class Reservation(Table, frozen=True, kw_only=True):
    """Without `nodes` it has all of its partition. Without users, groups or accounts it is the caller's."""

    name: Name
    after: Duration = 0.0
    duration: Duration = float("inf")
    nodes: Hostlist | None = None
    partition: Name | None = None
    licenses: Annotated[str, Meta(title="list", description='Such as "matlab:2".')] = ""
    users: tuple[Name, ...] = ()
    groups: tuple[Name, ...] = ()
    accounts: tuple[Name, ...] = ()
    flags: tuple[FlagName, ...] = ()
