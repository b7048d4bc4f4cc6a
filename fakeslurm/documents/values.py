"""The small shapes that many documents share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from math import inf
from typing import NamedTuple

from fakeslurm.documents.shapes import (
    BOOLEAN,
    FLOAT,
    INT32,
    INT64,
    TEXT,
    Field,
    Flags,
    Json,
    Object,
    Scalar,
    Schema,
    Schemas,
    Shape,
    View,
    Writer,
)
from fakeslurm.documents.versions import Api
from fakeslurm.rpc.resource_text import format_tres
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.syntax.signals import signal_name
from fakeslurm.syntax.sluids import format_sluid
from fakeslurm.vocabulary import wait_status

NO_VALUE = 4294967294  # how Slurm writes a plain count or moment that is not set
ENDLESS = 4294967295  # and one that is infinite


@dataclass(frozen=True)
class Number(Shape):
    """A number that may also be unset (None) or infinite (`math.inf`)."""

    name: str
    number: Scalar
    convert: Callable[[float], float] = int
    default: float | None = None  # what None is written as

    def writer(self, api: Api) -> Writer:
        convert = self.convert

        @lru_cache(256)  # most jobs have the same few, and the garbage collector visits each that is made
        def written(value: float | None) -> Json:
            value = self.default if value is None else value
            if value is None or value == inf:
                return {"set": False, "infinite": value == inf, "number": convert(0)}
            return {"set": True, "infinite": False, "number": convert(value)}

        return lambda value, _: written(value)

    def schema(self, schemas: Schemas) -> Schema:
        parts = {"set": BOOLEAN, "infinite": BOOLEAN, "number": self.number}
        properties = {key: shape.schema(schemas) for key, shape in parts.items()}
        return schemas.refer(
            f"{self.name}_no_val_struct", lambda: {"type": "object", "properties": properties}
        )


@dataclass(frozen=True)
class Converted(Shape):
    """Another shape, after a change to the value."""

    shape: Shape
    convert: Writer

    def writer(self, api: Api) -> Writer:
        write, convert = self.shape.writer(api), self.convert
        return lambda value, view: write(convert(value, view), view)

    def schema(self, schemas: Schemas) -> Schema:
        return self.shape.schema(schemas)


NUMBER16 = Number("uint16", INT32)
NUMBER32 = Number("uint32", INT32)
NUMBER64 = Number("uint64", INT64)
REAL = Number("float64", FLOAT, float)
MOMENT = replace(NUMBER64, default=0)  # one that has not come is 0, and not unset
COUNT16 = replace(NUMBER16, default=0)  # likewise
COUNT32 = replace(NUMBER32, default=0)
LIMIT16 = replace(NUMBER16, default=inf)
LIMIT32 = replace(NUMBER32, default=inf)
MINUTES = Converted(NUMBER32, lambda minutes, _: inf if minutes == UNLIMITED else minutes)

HOSTS = Converted(TEXT, lambda names, _: names and hostlist.fold(names))
JOINED = Converted(TEXT, lambda words, _: words and ",".join(words))
SLUID = Converted(TEXT, lambda sluid, _: format_sluid(sluid))
TRES_TEXT = Converted(TEXT, lambda tres, _: tres and format_tres(tres))
USER = Converted(TEXT, lambda uid, view: uid is not None and view.users.user_name(uid))
GROUP = Converted(TEXT, lambda gid, view: view.users.group_name(gid))
DISTRIBUTION = Converted(TEXT, lambda name, _: name.capitalize() if name else "Unknown")
NOTHING = Object[tuple[()]](None, [])  # what is left of a field that Slurm has given up


def cluster_name(_record: object, view: View) -> str:
    return view.site.name


class _Ending(NamedTuple):
    word: str
    code: int | None = None
    signal: int | None = None


@cache
def _ending(status: int | None) -> _Ending:
    if status is None:
        return _Ending("PENDING")
    if signal := wait_status.signal_of(status):
        return _Ending("SIGNALED", signal=signal)
    return _Ending("ERROR" if status else "SUCCESS", wait_status.code_of(status))


_ENDING = Object[_Ending](
    "process_exit_code_verbose",
    [
        Field("status", Flags("PENDING SUCCESS ERROR SIGNALED"), lambda ending: [ending.word]),
        Field("return_code", NUMBER32, "code"),
        Field("signal/id", NUMBER16, "signal"),
        Field("signal/name", TEXT, lambda ending: ending.signal and signal_name(ending.signal)),
    ],
)
EXIT_CODE = Converted(_ENDING, lambda status, _: _ending(status))  # from a wait status
