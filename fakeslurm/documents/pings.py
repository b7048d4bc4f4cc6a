"""Whether the controller and the database answer."""

from typing import NamedTuple

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.envelope import Document
from fakeslurm.documents.shapes import BOOLEAN, INT64, TEXT, Field, ListOf, Object


class Pinged(NamedTuple):
    host: str
    seconds: float  # that the answer, or the failure, took
    failure: str | None = None  # in Slurm's words


_HOST = Field[Pinged]("hostname", TEXT, lambda ping: ping.host)
_LATENCY = Field[Pinged]("latency", INT64, lambda ping: max(ping.seconds * 1e6, 1))
_STATUS = Field[Pinged](
    "status", TEXT, lambda ping: ping.failure or "No error", since=changes.PING_HAS_STATUS
)

_CONTROLLER = Object[Pinged](
    "controller_ping",
    [
        _HOST,
        Field("pinged", TEXT, lambda ping: "DOWN" if ping.failure else "UP", until=changes.PING_HAS_STATUS),
        Field("responding", BOOLEAN, lambda ping: not ping.failure, since=changes.PING_TELLS_RESPONDING),
        _LATENCY,
        Field("mode", TEXT, value="primary", until=changes.PING_HAS_STATUS),
        Field("primary", BOOLEAN, value=True, since=changes.PING_TELLS_RESPONDING),
        _STATUS,
    ],
)
_DATABASE = Object[Pinged](
    "slurmdbd_ping",
    [
        _HOST,
        Field("responding", BOOLEAN, lambda ping: not ping.failure),
        _LATENCY,
        Field("primary", BOOLEAN, value=True),
        _STATUS,
    ],
)

PING = Document[list[Pinged]]("openapi_ping_array_resp", [Field("pings", ListOf(_CONTROLLER), list)])
DATABASE_PING = Document[list[Pinged]](
    "openapi_slurmdbd_ping_resp", [Field("pings", ListOf(_DATABASE), list)], since=changes.DATABASE_PING
)
