"""Reading what the database holds besides jobs, and the controller's shares."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from fakeslurm.journal.records import Purpose
from fakeslurm.model.seams import Daemon
from fakeslurm.rpc.request import Context, Request
from fakeslurm.site.accounts import Association
from fakeslurm.site.database import Database
from fakeslurm.site.description import NodeConfig, Site


class NodeOutage(NamedTuple):
    node: NodeConfig
    state: str
    reason: str
    uid: int
    start_time: float
    end_time: float | None


class DatabaseContents(NamedTuple):
    site: Site
    records: Database  # those that the caller may see
    boot_time: float
    node_outages: list[NodeOutage]


@dataclass(frozen=True, slots=True)
class OpenDatabase(Request[DatabaseContents]):
    """A caller connects once, and a fault meets it only then, so it gets everything at once."""

    daemon: ClassVar[Daemon] = "database"
    purpose: ClassVar[Purpose] = "database"
    message: ClassVar[str] = "REQUEST_PERSIST_INIT"

    def serve(self, context: Context) -> DatabaseContents:
        cluster = context.cluster
        outages = [
            NodeOutage(each.node.config, each.state, each.reason, each.uid, each.start_time, each.end_time)
            for each in cluster.accounting.node_events
        ]
        return DatabaseContents(cluster.site, cluster.database, cluster.inventory.boot_time, outages)


@dataclass(frozen=True, slots=True)
class LoadShares(Request[list[tuple[int, Association]]]):
    """Names are in lower case."""

    purpose: ClassVar[Purpose] = "read"
    message: ClassVar[str] = "REQUEST_SHARE_INFO"

    accounts: Collection[str]  # none means all
    users: Collection[str] | None  # None means the caller
    all_users: bool

    def serve(self, context: Context) -> list[tuple[int, Association]]:
        site, caller = context.cluster.site, context.cluster.database_user(context.caller.uid)
        users = [caller] if self.users is None else self.users
        return [
            (depth, each)
            for depth, each in (context.cluster.database.walk() if site.accounting else ())
            if (not each.user or self.all_users or each.user in users)
            and (not self.accounts or each.account in self.accounts)
        ]
