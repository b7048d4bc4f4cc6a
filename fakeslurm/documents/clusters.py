"""The clusters that the database knows, of which there is one."""

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.accounts import SHORT_ASSOCIATION, Row, listing
from fakeslurm.documents.shapes import INT32, TEXT, TEXTS, Field, Object
from fakeslurm.documents.tres import AMOUNTS
from fakeslurm.documents.values import HOSTS
from fakeslurm.site.description import Site
from fakeslurm.site.tracking import total_amounts
from fakeslurm.syntax import hostlist

F = Field[Row[Site]]

_CLUSTER = Object[Row[Site]](
    "cluster_rec",
    [
        F("controller/host", TEXT, value="127.0.0.1"),
        F("controller/port", INT32, "item.controller_port"),
        F("flags", TEXTS, value=["REGISTERING", "MULTIPLE_SLURMD"]),
        F("name", TEXT, "item.name"),
        F("nodes", HOSTS, lambda row: sorted((node.name for node in row.item.nodes), key=hostlist.sort_key)),
        F("select_plugin", TEXT, until=changes.DEAD_FIELDS_DROPPED),
        F("associations/root", SHORT_ASSOCIATION, "database.root"),
        F("rpc_version", INT32, lambda row: row.item.release.api << 8),
        F("tres", AMOUNTS, lambda row: total_amounts(row.item, row.item.nodes, row.item.licenses)),
    ],
)

CLUSTERS = listing("openapi_clusters_resp", "clusters", _CLUSTER)
