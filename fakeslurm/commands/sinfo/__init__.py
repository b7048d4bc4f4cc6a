"""sinfo: partitions and their nodes."""

from collections.abc import Hashable

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.layout import Column, Layout, render
from fakeslurm.commands.options import comma_list
from fakeslurm.commands.sinfo.fields import FIELDS, SinfoField
from fakeslurm.commands.sinfo.formats import compile_layout, widened
from fakeslurm.commands.sinfo.options import OPTIONS, Query, read_query
from fakeslurm.commands.sinfo.ordering import sort_rows
from fakeslurm.commands.sinfo.rows import Member, Row, View, gather
from fakeslurm.commands.viewing import repeat_listing
from fakeslurm.model.records.nodes import Partition
from fakeslurm.rpc.waiting import Run

TABLES = {"Options": OPTIONS, "Format letters": FIELDS.letters, "Fields": FIELDS.names}


def main(call: Invocation) -> Run[int]:
    query = read_query(call)
    if "reservation" in query.given:
        return (
            yield from repeat_listing(
                call, query.given, query.iterate, "slurm_load_reservations", lambda: _list_reservations(call)
            )
        )
    layout = compile_layout(call, query)
    return (
        yield from repeat_listing(
            call,
            query.given,
            query.iterate,
            "slurm_load_partitions",
            lambda: _list_nodes(call, query, layout),
        )
    )


def _list_reservations(call: Invocation) -> Run[None]:
    yield from call.ask(("REQUEST_RESERVATION_INFO",), lambda: None)
    call.out("No reservations in the system")


def _list_nodes(call: Invocation, query: Query, layout: Layout[View, Row]) -> Run[None]:
    view, given = View(call), query.given
    rows = yield from call.ask(("REQUEST_PARTITION_INFO",), lambda: _rows(view, query, layout))
    call.record.controller_rpcs += 1  # for the nodes, which are asked for only if the partitions came
    sort_rows(view, rows, given.get("sort", "N" if "Node" in given else "#P,-t"))
    if query.format is None:
        layout = widened(layout, view, rows)
    call.stdout.append(render(layout, view, rows, header="noheader" not in given))


def _rows(view: View, query: Query, layout: Layout[View, Row]) -> list[Row]:
    given, inventory = query.given, view.cluster.inventory
    partitions = list(inventory.partitions.values())
    if "partition" in given:
        names = set(comma_list(given["partition"]))
        partitions = [partition for partition in partitions if partition.name in names]
    named = inventory.nodes.keys() & query.nodes if query.nodes is not None else inventory.nodes
    members = {name: view.member(inventory.nodes[name]) for name in named}
    members = {name: member for name, member in members.items() if query.wants(member.status)}

    fields = {p.field for p in layout if isinstance(p, Column) and isinstance(p.field, SinfoField)}
    partition_keys = [field.partition_key for field in fields if field.partition_key]
    node_keys = [field.node_key for field in fields if field.node_key]
    if "exact" in given:
        node_keys += (field.exact_key for field in fields if field.exact_key)

    def partition_key(partition: Partition) -> Hashable:
        return None if "list-reasons" in given else tuple(key(partition) for key in partition_keys)

    def node_key(member: Member) -> Hashable:
        return tuple(key(view, member) for key in node_keys)

    if "Node" in given:
        return gather(partitions, members, partition_key, None, placeholders=())
    shows_names = any(field.letter in ("P", "R") for field in fields)
    return gather(partitions, members, partition_key, node_key, placeholders=partitions * shows_names)
