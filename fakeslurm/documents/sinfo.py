"""sinfo's rows. slurmrestd has no such document."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.envelope import Document, Listing
from fakeslurm.documents.nodes import NODE_STATE, gres, gres_used, hundredfold_load
from fakeslurm.documents.partitions import PARTITION
from fakeslurm.documents.shapes import INT32, INT64, TEXT, TEXTS, Field, ListOf, Object, Shape, View
from fakeslurm.documents.values import JOINED, LIMIT32, NUMBER64, USER
from fakeslurm.rpc.node_info import NodeInfo
from fakeslurm.rpc.partition_info import PartitionInfo

_STANDINGS = ("allocated", "idle", "other", "total")


class NodeGroup(NamedTuple):
    """Where its nodes differ, it shows the first, or the least and the most. It can be without nodes."""

    partition: PartitionInfo
    nodes: Sequence[NodeInfo]
    node_counts: Sequence[int]  # allocated, idle, other and total
    cpu_counts: Sequence[int]
    host_names: Sequence[str] = ()  # only if the format has a column for them
    addresses: Sequence[str] = ()


F = Field[NodeGroup]


def _first(read: Callable[[NodeInfo], object], empty: object = None) -> Callable[[NodeGroup], object]:
    return lambda group: read(group.nodes[0]) if group.nodes else empty


def _counts(name: str, read: Callable[[NodeGroup], Sequence[int]]) -> Iterator[F]:
    def count(place: int) -> Callable[[NodeGroup], int]:
        return lambda group: read(group)[place]

    return (F(f"{name}/{standing}", INT32, count(place)) for place, standing in enumerate(_STANDINGS))


def _range(name: str, read: Callable[[NodeInfo], int], shape: Shape = INT32) -> Iterator[F]:
    yield F(f"{name}/minimum", shape, lambda group: min(map(read, group.nodes), default=0))
    yield F(f"{name}/maximum", shape, lambda group: max(map(read, group.nodes), default=0))


def _gres_used(group: NodeGroup, view: View) -> str:
    return gres_used(group.nodes[0], view) if group.nodes else ""


_GROUP = Object[NodeGroup](
    "sinfo_data",
    [
        F("port", INT32, _first(lambda node: node.port)),
        F("node/state", NODE_STATE, _first(lambda node: node.status.words, ["UNKNOWN"])),
        *_counts("nodes", lambda group: group.node_counts),
        F("nodes/hostnames", TEXTS, "host_names"),
        F("nodes/addresses", TEXTS, "addresses"),
        F("nodes/nodes", TEXTS, lambda group: [node.name for node in group.nodes]),
        *_counts("cpus", lambda group: group.cpu_counts),
        *_range("cpus", lambda node: node.cpus),
        *_range("cpus/load", hundredfold_load),
        F(
            "cpus/per_node/max",
            LIMIT32,
            lambda group: group.partition.settings.max_cpus_per_node if group.nodes else 0,
        ),
        *_range("sockets", lambda node: node.sockets),
        *_range("cores", lambda node: node.cores_per_socket),
        *_range("threads", lambda node: node.threads_per_core),
        *_range("disk", lambda node: node.tmp_disk),
        *_range("memory", lambda node: node.memory, INT64),
        *_range("memory/free", lambda node: node.free_memory, NUMBER64),
        F("memory/allocated", INT64, lambda group: group.nodes and group.nodes[-1].status.memory),
        *_range("weight", lambda node: node.weight),
        F("features/total", JOINED, _first(lambda node: node.available_features)),
        F("features/active", JOINED, _first(lambda node: node.active_features)),
        F("gres/total", TEXT, _first(gres)),
        F("gres/used", TEXT, read_with=_gres_used),
        F("cluster", TEXT),
        F("comment", TEXT, _first(lambda node: node.comment)),
        F("extra", TEXT, _first(lambda node: node.extra)),
        F("reason/description", TEXT, _first(lambda node: node.reason)),
        F("reason/time", INT64, _first(lambda node: node.reason_time)),
        F(
            "reason/user",
            USER,
            _first(lambda node: node.reason_uid, 0),
            until=changes.SINFO_REASON_USER_MOVED,
        ),
        F("reservation", TEXT, _first(lambda node: node.reservation)),
        F(
            "reason_set_by_user",
            USER,
            _first(lambda node: node.reason_uid),
            since=changes.SINFO_REASON_USER_MOVED,
        ),
        F("resource_spec/cpus", TEXT, since=changes.SINFO_RESOURCE_SPEC),
        F(
            "resource_spec/memory",
            INT64,
            _first(lambda node: node.system_memory),
            since=changes.SINFO_RESOURCE_SPEC,
        ),
        F("partition", PARTITION, "partition"),
    ],
)

SINFO = Document[Listing[NodeGroup]]("openapi_sinfo_resp", [Field("sinfo", ListOf(_GROUP), "items")])
