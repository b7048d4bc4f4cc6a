"""Reading what the database holds besides jobs, and the controller's shares."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from fakeslurm.journal.records import Purpose
from fakeslurm.model.seams import Daemon
from fakeslurm.rpc.request import Context, Request
from fakeslurm.site.accounts import Association, walk_tree
from fakeslurm.site.description import NodeConfig, Site


class NodeOutage(NamedTuple):
    node: NodeConfig
    state: str
    reason: str
    uid: int
    start_time: float
    end_time: float | None


class DatabaseContents(NamedTuple):
    site: Site  # with its accounts, users and QOS
    administrator: str  # the caller's name
    boot_time: float
    node_outages: list[NodeOutage]

    @property
    def associations(self) -> list[Association]:
        return walk_tree(self.site.associations, self.administrator)


def _caller_name(context: Context) -> str:
    return (context.cluster.users.user_name(context.caller.uid) or str(context.caller.uid)).lower()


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
        return DatabaseContents(cluster.site, _caller_name(context), cluster.inventory.boot_time, outages)


@dataclass(frozen=True, slots=True)
class LoadShares(Request[list[Association]]):
    """Names are in lower case."""

    purpose: ClassVar[Purpose] = "read"
    message: ClassVar[str] = "REQUEST_SHARE_INFO"

    accounts: Collection[str]  # none means all
    users: Collection[str] | None  # None means the caller
    all_users: bool

    def serve(self, context: Context) -> list[Association]:
        site, caller = context.cluster.site, _caller_name(context)
        users = [caller] if self.users is None else self.users
        return [
            each
            for each in (walk_tree(site.associations, caller) if site.accounting else ())
            if (not each.user or self.all_users or each.user in users)
            and (not self.accounts or each.account in self.accounts)
        ]
