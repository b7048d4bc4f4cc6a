"""Requests that change nodes and partitions."""

from typing import ClassVar

from fakeslurm.model.control import node_update, partition_control
from fakeslurm.rpc.request import Context, Request
from fakeslurm.site import policy
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.updates import NodeChanges, PartitionChanges


class UpdateNodes(Request[None], frozen=True):
    """Changes every node that it can, and then raises the last refusal."""

    message: ClassVar[str] = "REQUEST_UPDATE_NODE"

    names: str  # a host list, or ALL
    changes: NodeChanges

    def serve(self, context: Context) -> None:
        _check_administrator(context)
        node_update.update(context.cluster, self.names, self.changes, uid=context.caller.uid)


class CreatePartition(Request[None], frozen=True):
    message: ClassVar[str] = "REQUEST_CREATE_PARTITION"

    name: str
    changes: PartitionChanges

    def serve(self, context: Context) -> None:
        _check_administrator(context)
        partition_control.create(context.cluster, self.name, self.changes)


class UpdatePartition(Request[None], frozen=True):
    message: ClassVar[str] = "REQUEST_UPDATE_PARTITION"

    name: str
    changes: PartitionChanges

    def serve(self, context: Context) -> None:
        _check_administrator(context)
        partition_control.update(context.cluster, self.name, self.changes)


class DeletePartition(Request[None], frozen=True):
    message: ClassVar[str] = "REQUEST_DELETE_PARTITION"

    name: str

    def serve(self, context: Context) -> None:
        _check_administrator(context)
        partition_control.delete(context.cluster, self.name)


def _check_administrator(context: Context) -> None:
    if not policy.is_administrator(context.cluster.site, context.caller.uid):
        raise Refusal.USER_ID.error()
