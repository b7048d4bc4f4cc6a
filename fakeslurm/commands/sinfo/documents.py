"""sinfo --json. The format, though it is not printed, still decides which nodes share a row."""

from collections.abc import Collection

from fakeslurm.commands.document_options import Serialization
from fakeslurm.commands.document_printing import print_document
from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.sinfo.fields import cpu_counts, node_counts
from fakeslurm.commands.sinfo.rows import Row
from fakeslurm.documents.envelope import Listing
from fakeslurm.documents.sinfo import SINFO, NodeGroup


def print_rows(call: Invocation, asked: Serialization, rows: list[Row], columns: Collection[str]) -> None:
    if not print_document(call, asked, SINFO, Listing([_group(row, columns) for row in rows])):
        raise Exit(1)


def _group(row: Row, columns: Collection[str]) -> NodeGroup:
    nodes = sorted((member.node for member in row.members.values()), key=lambda node: node.place)
    return NodeGroup(
        row.partition,
        nodes,
        node_counts(row),
        cpu_counts(row),
        [*dict.fromkeys(node.host_name for node in nodes if "NodeHost" in columns)],
        [*dict.fromkeys(node.address for node in nodes if "NodeAddr" in columns)],
    )
