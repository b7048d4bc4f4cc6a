"""sacctmgr --json, for the listings that have a document. The others stay tables."""

from collections.abc import Sequence
from typing import Any

from fakeslurm.commands.document_printing import print_document
from fakeslurm.commands.sacctmgr.listing import Listing, matching_associations, matching_records
from fakeslurm.commands.sacctmgr.manager import Manager
from fakeslurm.documents import envelope, tres
from fakeslurm.documents.accounts import ACCOUNTS, ASSOCIATIONS, USERS, WCKEYS, Records
from fakeslurm.documents.clusters import CLUSTERS
from fakeslurm.documents.envelope import Document
from fakeslurm.documents.pings import DATABASE_PING, Pinged
from fakeslurm.documents.qos import QOS

DOCUMENTS: dict[str, Document[Any]] = {
    "accounts": ACCOUNTS,
    "associations": ASSOCIATIONS,
    "clusters": CLUSTERS,
    "qos": QOS,
    "tres": tres.TRES,
    "users": USERS,
    "wckeys": WCKEYS,
}


def print_records(manager: Manager, name: str, wanted: Listing, words: Sequence[str]) -> None:
    assert manager.serialization
    body = _body(manager, name, wanted)
    if not print_document(manager.call, manager.serialization, DOCUMENTS[name], body, words=words):
        manager.status = 1


def print_ping(manager: Manager) -> None:
    """It exits 0 whatever it finds."""
    assert manager.serialization
    call = manager.call
    pings = [Pinged("localhost", call.now - call.record.time, call.record.failure)]
    if not print_document(call, manager.serialization, DATABASE_PING, pings, words=()):
        call.err("unable to run ping")


def _body(manager: Manager, name: str, wanted: Listing) -> object:
    site, database, switches = manager.call.site, manager.contents.records, wanted.switches
    if name == "associations":
        inherits = switches.isdisjoint(("WOPLimits", "WOPInfo"))
        return Records(database, matching_associations(manager, wanted), inherits=inherits)
    found = matching_records(manager, wanted)
    if name == "tres":
        ids = {record["ID"] for record in found}
        return envelope.Listing([each for each in tres.tracked(site) if each.id in ids])
    if name == "qos":
        return Records(database, [database.qos[str(record["Name"])] for record in found])
    if not (heading := wanted.entity.joins_on):
        return Records(database, [site for _ in found])
    table = database.users if name == "users" else database.accounts
    return Records(
        database,
        [table[str(record[heading])] for record in found],
        matching_associations(manager, wanted),
        joins="WithAssoc" in switches,
        with_coordinators=any(switch.startswith("WithCoord") for switch in switches),
    )
