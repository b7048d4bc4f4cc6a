"""Reading what the database holds besides jobs."""

from typing import ClassVar, NamedTuple

from fakeslurm.journal.records import Purpose
from fakeslurm.model.seams import Daemon
from fakeslurm.releases import changes
from fakeslurm.rpc.request import Context, Request
from fakeslurm.rpc.reservations import ReservationInfo, accounted_reservations
from fakeslurm.site import policy
from fakeslurm.site.accounts import Association, Private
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
    records: Database  # all of them; list only those that the `shows` methods let through
    boot_time: float
    node_outages: list[NodeOutage]
    reservations: list[ReservationInfo]
    user: str  # the caller
    is_operator: bool
    private: frozenset[Private]  # what PrivateData keeps from the caller
    coordinated: set[str]  # the caller's accounts as a coordinator
    own_associations: list[Association]  # only where users are private
    lists_nothing: bool  # a fault has every listing come back empty

    def shows(self, association: Association) -> bool:
        is_own = association.user == self.user or association.account in self.coordinated
        if is_own or "users" not in self.private:
            return True
        return not self.site.release.has(changes.PRIVATE_USERS_SEE_NO_ACCOUNTS) and any(
            association in self.records.lineage(own) for own in self.own_associations
        )

    def shows_user(self, name: str) -> bool:
        return name == self.user or "users" not in self.private or bool(self.coordinated)

    def shows_account(self, name: str) -> bool:
        return name in self.coordinated or "accounts" not in self.private


def database_contents(context: Context) -> DatabaseContents:
    cluster, site = context.cluster, context.cluster.site
    outages = [
        NodeOutage(each.node.config, each.state, each.reason, each.uid, each.start_time, each.end_time)
        for each in cluster.accounting.node_events
    ]
    user, is_operator = (
        cluster.database_user(context.caller.uid),
        policy.is_operator(site, context.caller.uid),
    )
    return DatabaseContents(
        site,
        cluster.database,
        cluster.inventory.boot_time,
        outages,
        accounted_reservations(cluster),
        user,
        is_operator,
        frozenset() if is_operator else site.private_data,
        cluster.database.coordinated(user),
        cluster.database.of_user(user) if "users" in site.private_data else [],
        context.exchange.blind,
    )


class OpenDatabase(Request[DatabaseContents], frozen=True):
    """A caller connects once, and a fault meets it only then, so it gets everything at once."""

    daemon: ClassVar[Daemon] = "database"
    purpose: ClassVar[Purpose] = "database"
    message: ClassVar[str] = "REQUEST_PERSIST_INIT"

    def serve(self, context: Context) -> DatabaseContents:
        return database_contents(context)


class LoadQosNames(Request[list[str]], frozen=True):
    daemon: ClassVar[Daemon] = "database"
    purpose: ClassVar[Purpose] = "accounting"
    message: ClassVar[str] = "DBD_GET_QOS"

    def serve(self, context: Context) -> list[str]:
        return list(context.cluster.database.qos)
