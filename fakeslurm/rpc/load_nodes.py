"""Reading the controller's nodes and partitions, and its topology, which our clusters are without."""

from typing import ClassVar, NamedTuple

from fakeslurm.journal.records import Purpose
from fakeslurm.rpc.node_info import NodeInfo
from fakeslurm.rpc.partition_info import PartitionInfo
from fakeslurm.rpc.request import Context, Reply, Request
from fakeslurm.rpc.visibility import check_not_private, hidden_partitions


class _Load(Request[Reply], frozen=True):
    purpose: ClassVar[Purpose] = "read"


class LoadNodes(_Load[dict[str, NodeInfo]], frozen=True):
    """By name. Slurm sends them all; `names` only spares what the caller would drop."""

    message: ClassVar[str] = "REQUEST_NODE_INFO"

    names: tuple[str, ...] | None = None

    def serve(self, context: Context) -> dict[str, NodeInfo]:
        check_not_private(context, "nodes")
        cluster, nodes = context.cluster, context.cluster.inventory.nodes
        unborn = cluster.site.future_nodes
        names = nodes if self.names is None else self.names
        return {
            name: NodeInfo(nodes[name], cluster) for name in names if name in nodes and name not in unborn
        }


class LoadPartitions(_Load[list[PartitionInfo]], frozen=True):
    message: ClassVar[str] = "REQUEST_PARTITION_INFO"

    hidden_too: bool = True

    def serve(self, context: Context) -> list[PartitionInfo]:
        check_not_private(context, "partitions")
        cluster, hidden = context.cluster, () if self.hidden_too else hidden_partitions(context)
        partitions = cluster.inventory.partitions.values()
        return [PartitionInfo(each, cluster.site) for each in partitions if each.name not in hidden]


class PartitionsAndNodes(NamedTuple):
    partitions: list[PartitionInfo]
    nodes: dict[str, NodeInfo]


class LoadPartitionsAndNodes(_Load[PartitionsAndNodes], frozen=True):
    message: ClassVar[str] = LoadPartitions.message

    node_names: tuple[str, ...] | None = None
    hidden_too: bool = True

    def serve(self, context: Context) -> PartitionsAndNodes:
        context.note_message("REQUEST_NODE_INFO")  # the nodes are asked for only if the partitions came
        return PartitionsAndNodes(
            LoadPartitions(self.hidden_too).serve(context), LoadNodes(self.node_names).serve(context)
        )


class LoadTopology(_Load[tuple[()]], frozen=True):
    message: ClassVar[str] = "REQUEST_TOPO_INFO"

    def serve(self, context: Context) -> tuple[()]:
        return ()
