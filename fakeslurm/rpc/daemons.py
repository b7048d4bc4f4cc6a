"""Requests that concern a daemon itself, and no job or node."""

from dataclasses import dataclass
from typing import ClassVar

from fakeslurm.model.seams import Daemon
from fakeslurm.rpc.request import Context, Request


@dataclass(frozen=True, slots=True)
class Ping(Request[None]):
    is_query: ClassVar[bool] = True

    @property
    def messages(self) -> tuple[str, ...]:
        return ("REQUEST_PING",)

    def serve(self, context: Context) -> None:
        """That an answer comes is the answer."""


@dataclass(frozen=True, slots=True)
class FindClusters(Request[tuple[str, ...]]):
    """The names that --clusters can take."""

    daemon: ClassVar[Daemon] = "database"

    @property
    def messages(self) -> tuple[str, ...]:
        return ("DBD_GET_CLUSTERS",)

    def serve(self, context: Context) -> tuple[str, ...]:
        return (context.cluster.site.name,)
