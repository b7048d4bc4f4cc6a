"""Requests that change nodes and partitions."""

from typing import ClassVar

from fakeslurm.model.control import node_update, partition_control
from fakeslurm.rpc.request import Context, Request
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.updates import NodeChanges, PartitionChanges


class UpdateNodes(Request[None], frozen=True):
    """Changes every node that it can, and then raises the last refusal."""

    message: ClassVar[str] = "REQUEST_UPDATE_NODE"

    names: str  # a host list, or ALL
    changes: NodeChanges

    def serve(self, context: Context) -> None:
        context.require_administrator(Refusal.USER_ID.error())
        node_update.update(context.cluster, self.names, self.changes, uid=context.caller.uid)


class CreatePartition(Request[None], frozen=True):
    message: ClassVar[str] = "REQUEST_CREATE_PARTITION"

    name: str
    changes: PartitionChanges

    def serve(self, context: Context) -> None:
        context.require_administrator(Refusal.USER_ID.error())
        partition_control.create(context.cluster, self.name, self.changes)


class UpdatePartition(Request[None], frozen=True):
    message: ClassVar[str] = "REQUEST_UPDATE_PARTITION"

    name: str
    changes: PartitionChanges

    def serve(self, context: Context) -> None:
        context.require_administrator(Refusal.USER_ID.error())
        partition_control.update(context.cluster, self.name, self.changes)


class DeletePartition(Request[None], frozen=True):
    message: ClassVar[str] = "REQUEST_DELETE_PARTITION"

    name: str

    def serve(self, context: Context) -> None:
        context.require_administrator(Refusal.USER_ID.error())
        partition_control.delete(context.cluster, self.name)
