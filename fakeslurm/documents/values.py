"""The small shapes that many documents share."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from fakeslurm.documents.shapes import (
    BOOLEAN,
    FLOAT,
    INT32,
    INT64,
    Json,
    Scalar,
    Schema,
    Schemas,
    Shape,
    View,
    Writer,
)
from fakeslurm.documents.versions import Api

_UNSET = {"set": False, "infinite": False, "number": 0}
_INFINITE = {"set": False, "infinite": True, "number": 0}


@dataclass(frozen=True)
class Number(Shape):
    """A number that may also be unset (None) or infinite (`math.inf`)."""

    name: str
    number: Scalar
    convert: Callable[[float], float] = int

    def writer(self, api: Api) -> Writer:
        convert = self.convert
        unset, infinite = (each | {"number": convert(0)} for each in (_UNSET, _INFINITE))

        def write(value: float | None, _: View) -> Json:
            if value is None:
                return unset
            return infinite if value == inf else {"set": True, "infinite": False, "number": convert(value)}

        return write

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
MOMENT = Converted(NUMBER64, lambda moment, _: moment or 0)  # one that has not come is 0, and not unset
