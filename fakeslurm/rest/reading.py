"""How slurmrestd reads a request's values: it converts what it can, with a warning, and seldom says no.

A `Form` is a table of keys, and a `Kind` reads the value of one. The same table gives the OpenAPI schema.
"""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, NoReturn

from fakeslurm.documents import shapes, values
from fakeslurm.documents.shapes import Json, Schema, Schemas, Shape
from fakeslurm.documents.versions import Api, ApiChange
from fakeslurm.rest import api_changes as changes
from fakeslurm.rest.call import Cause, RestCall
from fakeslurm.rest.problems import Problem

Parse = Callable[[RestCall, Any, str], Any]  # the last is the value's place, such as #/job/name/

# What Slurm's messages call each type: OpenAPI's name, and its own.
_TYPE_NAMES: dict[type, tuple[str, str]] = {
    type(None): ("null", "null"),
    bool: ("boolean", "boolean"),
    int: ("integer", "64 bit integer"),
    float: ("number", "floating point number"),
    str: ("string", "string"),
    list: ("array", "list"),
    dict: ("object", "dictionary"),
}
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")


class Unreadable(Exception):
    """Reading stops here. Whether an error says so is up to the kind of value."""


def refuse(call: RestCall, cause: Cause, description: str, at: str) -> NoReturn:
    call.error(cause, description, at)
    raise Unreadable


def type_name(value: Json) -> str:
    return _TYPE_NAMES[type(value)][1]


def quoted(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("/", r"\/")


@dataclass(frozen=True)
class Kind:
    parse: Parse
    shape: Shape
    expects: type | None = None  # any other type but null earns a warning

    def read(self, call: RestCall, value: Json, at: str) -> Any:
        self.check_type(call, value, at)
        return self.parse(call, value, at)

    def check_type(self, call: RestCall, value: Json, at: str) -> None:
        if not self.expects or value is None or type(value) is self.expects:
            return
        wanted, got = _TYPE_NAMES[self.expects], _TYPE_NAMES[type(value)]
        width = (
            f" format={self.shape.format}" if self.expects is int and hasattr(self.shape, "format") else ""
        )
        shown = f": {quoted(value)}" if call.api.has(changes.WARNINGS_QUOTE_THE_VALUE) else ""
        call.warn(
            f"Expected OpenAPI type={wanted[0]}{width} (Slurm type={wanted[1]}) "
            f"but got OpenAPI type={got[0]} (Slurm type={got[1]}){shown}",
            at,
        )


@dataclass(frozen=True)
class Key:
    kind: Kind
    _: KW_ONLY
    since: ApiChange | None = None
    until: ApiChange | None = None


class Form(Shape):
    """The keys are in Slurm's order, which is that of its warnings. `name` is Slurm's for the form."""

    def __init__(self, name: str, keys: Mapping[str, Kind | Key], *, is_part: bool = False) -> None:
        """A part of another form goes by that form's name."""
        self.name = name
        self._is_part = is_part
        self._keys = {name: key if isinstance(key, Key) else Key(key) for name, key in keys.items()}
        self._kinds: dict[Api, dict[str, Kind]] = {}
        self.kind = Kind(self.read, self)

    def kinds(self, api: Api) -> dict[str, Kind]:
        if api not in self._kinds:
            self._kinds[api] = {
                name: key.kind for name, key in self._keys.items() if api.is_within(key.since, key.until)
            }
        return self._kinds[api]

    def read(self, call: RestCall, given: Json, at: str = "#/") -> dict[str, Any]:
        """A key that was left out, or given a value that stands for none, is absent."""
        if not isinstance(given, dict):
            refuse(call, Problem.NOT_AN_OBJECT, f"Rejecting {type_name(given)} when dictionary expected", at)
        kinds = self.kinds(call.api)
        found = {
            key: kind.read(call, given[key], f"{at}{key}/") for key, kind in kinds.items() if key in given
        }
        for key, value, place in _leaves({key: given[key] for key in given if key not in kinds}, at):
            what = f'"{key}" of type {type_name(value)}'
            call.warn(f"Ignoring unknown field {what} in DATA_PARSER_{self.name}", place)
        return {key: value for key, value in found.items() if value is not None}

    def schema(self, schemas: Schemas) -> Schema:
        def build() -> Schema:
            kinds = self.kinds(schemas.api)
            return {
                "type": "object",
                "properties": {k: kind.shape.schema(schemas) for k, kind in kinds.items()},
            }

        return build() if self._is_part else schemas.refer(self.name.lower(), build)


def _leaves(members: dict[str, Json], at: str) -> Iterator[tuple[str, Json, str]]:
    for key, value in members.items():
        place = f"{at}{key[:200]}/"  # or a long key would be repeated for all that lies under it
        yield from _leaves(value, place) if isinstance(value, dict) else [(key, value, place)]


def as_text(value: Json) -> str:
    if isinstance(value, dict | list):
        raise Unreadable
    if isinstance(value, float):
        return f"{value:f}"
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def as_integer(value: Json) -> int:
    if isinstance(value, float) and abs(value) < 2**63:
        return round(value)
    if type(value) is int or (isinstance(value, str) and _INTEGER.fullmatch(value)):
        return int(value)
    if value is None:
        return 0
    raise Unreadable


def _boolean(_call: RestCall, value: Json, _at: str) -> bool:
    if isinstance(value, dict | list):
        raise Unreadable
    return value.lower() not in ("", "0", "f", "false", "n", "no") if isinstance(value, str) else bool(value)


def _unsigned(number: int, bits: int) -> float | None:
    """The largest number of its width stands for infinity, and the one before it for none."""
    if bits == 32 and not -(2**31) <= number < 2**32:
        return None
    number %= 2**bits
    return {2**bits - 1: math.inf, 2**bits - 2: None}.get(number, number)


def _count(bits: int) -> Kind:
    def parse(_call: RestCall, value: Json, _at: str) -> float | None:
        number = _unsigned(as_integer(value), bits)
        return None if number == math.inf else number

    return Kind(parse, shapes.INT32, int)


TEXT = Kind(lambda _call, value, _at: None if value is None else as_text(value), shapes.TEXT, str)
BOOLEAN = Kind(_boolean, shapes.BOOLEAN, bool)
SWITCH = Kind(_boolean, shapes.BOOLEAN)  # in a query, where everything is text
COUNT16, COUNT32 = _count(16), _count(32)
_INT64 = Kind(lambda _call, value, _at: as_integer(value), shapes.INT64, int)
_NUMBER_STRUCT = Form("UINT64_NO_VAL_STRUCT", {"set": BOOLEAN, "infinite": BOOLEAN, "number": _INT64})


def read_number(call: RestCall, value: Json, at: str, bits: int = 64) -> float | None:
    """A plain number, or an object with `set`, `infinite` and `number`."""
    is_struct = call.api.has(changes.NUMBERS_READ_AS_STRUCTS)
    if isinstance(value, dict):
        known = len(call.warnings)
        parts = _NUMBER_STRUCT.read(call, value, at)
        if not is_struct:
            del call.warnings[known:]
        value = -1 if parts.get("infinite") else parts.get("number", 0) if parts.get("set") else None
    if value is None:
        return None
    if isinstance(value, float) and not math.isfinite(value):
        return math.inf if math.isinf(value) else None
    try:
        return _unsigned(as_integer(value), bits)
    except Unreadable:
        if is_struct:
            refuse(call, Problem.CONVERSION, f"Expected integer but got {quoted(value)}", at)
        refuse(call, Problem.NOT_AN_OBJECT, f"Expected dictionary but got {type_name(value)}", at)


def _number(bits: int, shape: Shape) -> Kind:
    def parse(call: RestCall, value: Json, at: str) -> float | None:
        if not call.api.has(changes.NUMBERS_READ_AS_STRUCTS):
            Kind(parse, shape, dict).check_type(call, value, at)
        return read_number(call, value, at, bits)

    return Kind(parse, shape)


NUMBER16 = _number(16, values.NUMBER16)
NUMBER32 = _number(32, values.NUMBER32)
NUMBER64 = _number(64, values.NUMBER64)


def _texts(call: RestCall, value: Json, at: str) -> list[str] | None:
    if isinstance(value, dict):
        return [f"{name}={as_text(each)}" for name, each in value.items()]
    if not isinstance(value, list | None):
        refuse(call, Problem.NOT_A_LIST, f"expected a list of strings but got {quoted(value)}", at)
    return value and [*map(as_text, value)]


def _names(call: RestCall, value: Json, at: str) -> list[str] | None:
    return [*filter(None, (_joined(call, value, at) or "").split(","))] or None


def _joined(_call: RestCall, value: Json, _at: str) -> str | None:
    items = value if isinstance(value, list) else [*value.values()] if isinstance(value, dict) else [value]
    return ",".join(map(as_text, items)) if items else None


TEXTS = Kind(_texts, shapes.TEXTS, list)
NAMES = Kind(_names, shapes.TEXT)  # parted by commas, or in a list
JOINED = Kind(_joined, shapes.TEXTS, list)  # a list that Slurm keeps as one text, with commas


def flags(words: str | shapes.Flags, *, takes_boolean: bool = False) -> Kind:
    shape = shapes.Flags(words) if isinstance(words, str) else words
    known = {word.lower(): word for word in shape.words}

    def parse(call: RestCall, value: Json, at: str) -> list[str]:
        if not isinstance(value, list | str) and not (takes_boolean and isinstance(value, bool)):
            refuse(call, Problem.NOT_FLAGS, f"Expected a List but found a {type_name(value)}", at)
        found = []
        for place, word in enumerate(map(as_text, value if isinstance(value, list) else [value])):
            if word.lower() in known:
                found.append(known[word.lower()])
                continue
            call.error(Problem.FLAG, f'Unknown flag "{word}"', f"{at[:-1]}[{place}]/")
            if not call.api.has(changes.UNKNOWN_FLAG_PASSED_OVER):
                refuse(call, Problem.FLAG, "Parsing flags failed", at)
        return found

    return Kind(parse, shape)


def each_of(kind: Kind) -> Kind:
    """A list, or one value alone, as a key that a query does not repeat has."""

    def parse(call: RestCall, value: Json, at: str) -> list[Any]:
        items = value if isinstance(value, list) else [] if value is None else [value]
        return [kind.parse(call, item, f"{at[:-1]}[{place}]/") for place, item in enumerate(items)]

    return Kind(parse, shapes.ListOf(kind.shape))
