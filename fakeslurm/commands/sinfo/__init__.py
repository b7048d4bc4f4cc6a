"""sinfo: partitions and their nodes."""

from collections.abc import Hashable

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.layout import Column, Layout, render
from fakeslurm.commands.options import comma_list
from fakeslurm.commands.sinfo.fields import FIELDS, GRES_USED, SinfoField
from fakeslurm.commands.sinfo.formats import compile_layout, widened
from fakeslurm.commands.sinfo.options import OPTIONS, Query, read_query
from fakeslurm.commands.sinfo.ordering import sort_rows
from fakeslurm.commands.sinfo.reservations import list_reservations
from fakeslurm.commands.sinfo.rows import Member, Row, View, gather
from fakeslurm.commands.viewing import repeat_listing
from fakeslurm.rpc.load_nodes import LoadPartitionsAndNodes
from fakeslurm.rpc.node_info import NodeInfo
from fakeslurm.rpc.partition_info import PartitionInfo
from fakeslurm.rpc.waiting import Run

TABLES = {"Options": OPTIONS, "Format letters": FIELDS.letters, "Fields": FIELDS.names}


def main(call: Invocation) -> Run[int]:
    query = read_query(call)
    if "reservation" in query.given:
        return (
            yield from repeat_listing(
                call,
                query.given,
                query.iterate,
                "slurm_load_reservations",
                lambda: list_reservations(call, header="noheader" not in query.given),
            )
        )
    layout = compile_layout(call, query)
    if query.serialization:
        query.given.pop("long", None)  # which would print the date
    return (
        yield from repeat_listing(
            call,
            query.given,
            query.iterate,
            "slurm_load_partitions",
            lambda: _list_nodes(call, query, layout),
        )
    )


def _list_nodes(call: Invocation, query: Query, layout: Layout[View, Row]) -> Run[None]:
    hidden_too = "all" in query.given or "partition" in query.given
    partitions, nodes = yield from call.send(LoadPartitionsAndNodes(query.nodes, hidden_too))
    view, given = View(call, partitions), query.given
    fields = {p.field for p in layout if isinstance(p, Column) and isinstance(p.field, SinfoField)}
    rows = _rows(view, query, fields | {GRES_USED} if query.serialization else fields, nodes)
    sort_rows(view, rows, given.get("sort", "N" if "Node" in given else "#P,-t"))
    if query.serialization:
        from fakeslurm.commands.sinfo.documents import print_rows

        return print_rows(call, query.serialization, rows, {field.name for field in fields})
    if query.format is None:
        layout = widened(layout, view, rows)
    call.stdout.append(render(layout, view, rows, header="noheader" not in given))


def _rows(view: View, query: Query, fields: set[SinfoField], nodes: dict[str, NodeInfo]) -> list[Row]:
    given, partitions = query.given, list(view.partitions)
    if "partition" in given:
        names = set(comma_list(given["partition"]))
        partitions = [partition for partition in partitions if partition.name in names]
    members = {name: view.member(node) for name, node in nodes.items()}
    members = {name: member for name, member in members.items() if query.wants(member.status)}

    partition_keys = [field.partition_key for field in fields if field.partition_key]
    node_keys = [field.node_key for field in fields if field.node_key]
    if "exact" in given:
        node_keys += (field.exact_key for field in fields if field.exact_key)

    def partition_key(partition: PartitionInfo) -> Hashable:
        return None if "list-reasons" in given else tuple(key(view, partition) for key in partition_keys)

    def node_key(member: Member) -> Hashable:
        return tuple(key(view, member) for key in node_keys)

    if "Node" in given:
        return gather(partitions, members, partition_key, None, placeholders=())
    shows_names = any(field.letter in ("P", "R") for field in fields)
    return gather(partitions, members, partition_key, node_key, placeholders=partitions * shows_names)
