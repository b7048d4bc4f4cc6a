"""The language in which documents are described. A shape both writes a value and gives its schema."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from fakeslurm.documents.versions import Api, ApiChange
from fakeslurm.releases.dating import Change
from fakeslurm.site.description import Site
from fakeslurm.site.users import UserDatabase

Record = TypeVar("Record")
Json = Any
Schema = dict[str, Any]

_NO_ITEMS: list[Json] = []  # shared, like all that does not vary


class View(NamedTuple):
    """What writing needs besides the records: the version, and what any process on a login node has."""

    api: Api
    site: Site
    users: UserDatabase
    now: float
    env: Mapping[str, str] = {}  # a command's; slurmrestd does not see its caller's


Writer = Callable[[Any, View], Json]


class Schemas:
    """Gathers the named schemas of one version, for `components.schemas` of an OpenAPI document."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.components: dict[str, Schema] = {}

    def refer(self, name: str, build: Callable[[], Schema]) -> Schema:
        key = f"{self.api.name}_{name}"
        if key not in self.components:
            self.components[key] = build()
        return {"$ref": f"#/components/schemas/{key}"}


class Shape:
    """Any shape writes None as what Slurm writes for a value that nobody has set."""

    def writer(self, api: Api) -> Writer:
        raise NotImplementedError

    def schema(self, schemas: Schemas) -> Schema:
        raise NotImplementedError


@dataclass(frozen=True)
class Scalar(Shape):
    write: Writer
    type: str
    format: str | None = None

    def writer(self, api: Api) -> Writer:
        return self.write

    def schema(self, schemas: Schemas) -> Schema:
        return {"type": self.type} | ({"format": self.format} if self.format else {})


TEXT = Scalar(lambda value, _: value or "", "string")
BOOLEAN = Scalar(lambda value, _: bool(value), "boolean")
INT32 = Scalar(lambda value, _: int(value or 0), "integer", "int32")
INT64 = Scalar(INT32.write, "integer", "int64")
FLOAT = Scalar(lambda value, _: float(value or 0), "number", "double")


@dataclass(frozen=True)
class ListOf(Shape):
    item: Shape

    def writer(self, api: Api) -> Writer:
        write = self.item.writer(api)
        return lambda items, view: [write(each, view) for each in items] if items else _NO_ITEMS

    def schema(self, schemas: Schemas) -> Schema:
        return {"type": "array", "items": self.item.schema(schemas)}


TEXTS = ListOf(TEXT)


class Flags(Shape):
    """Those of some fixed words that apply, in Slurm's order. It lists only the words that are modelled."""

    def __init__(self, words: str) -> None:
        self.words = words.split()

    def writer(self, api: Api) -> Writer:
        """A word that a fault has invented comes last."""
        rank = {word: place for place, word in enumerate(self.words)}
        return lambda words, _: (
            sorted(words, key=lambda word: rank.get(word, len(rank))) if words else _NO_ITEMS
        )

    def schema(self, schemas: Schemas) -> Schema:
        return {"type": "array", "items": {"type": "string", "enum": self.words}}


@dataclass(frozen=True)
class Keyed(Shape):
    """An object whose keys are data."""

    item: Shape

    def writer(self, api: Api) -> Writer:
        write = self.item.writer(api)
        return lambda items, view: {str(key): write(each, view) for key, each in (items or {}).items()}

    def schema(self, schemas: Schemas) -> Schema:
        return {"type": "object", "additionalProperties": self.item.schema(schemas)}


@dataclass(frozen=True)
class OrNull(Shape):
    shape: Shape

    def writer(self, api: Api) -> Writer:
        write = self.shape.writer(api)
        return lambda value, view: None if value is None else write(value, view)

    def schema(self, schemas: Schemas) -> Schema:
        return {"nullable": True, "allOf": [self.shape.schema(schemas)]}


@dataclass(frozen=True)
class Field(Generic[Record]):
    """One row of a table. With neither `read` nor `read_with`, it always has `value`."""

    path: str  # slashes make objects inside the object
    shape: Shape
    read: Callable[[Record], object] | str | None = None  # or an attribute, such as "details.wckey"
    _: KW_ONLY
    read_with: Callable[[Record, View], object] | None = None
    value: object = None
    since: ApiChange | Change | None = None
    until: ApiChange | Change | None = None


class Object(Shape, Generic[Record]):
    """`name` is that of its schema, without the version. Without one, the schema stands where it is used."""

    def __init__(
        self, name: str | None, fields: Sequence[Field[Record]], *, takes_none: bool = False
    ) -> None:
        self._takes_none = takes_none  # as a record like any other, and not as an empty object
        self.name = name
        self.fields = fields
        self._writers: dict[Api, Writer] = {}

    def writer(self, api: Api) -> Writer:
        if api not in self._writers:
            self._writers[api] = self._build_writer(api)
        return self._writers[api]

    def schema(self, schemas: Schemas) -> Schema:
        def build() -> Schema:
            members = self._members(schemas.api)
            return {
                "type": "object",
                "properties": {each.path: each.shape.schema(schemas) for each in members},
            }

        return schemas.refer(self.name, build) if self.name else build()

    def _members(self, api: Api) -> list[Field[Record]]:
        """The rows of one version, with those whose paths start alike gathered into one."""
        groups: dict[str, list[Field[Record]]] = {}
        for each in self.fields:
            if api.is_within(each.since, each.until):
                groups.setdefault(each.path.partition("/")[0], []).append(each)
        return [_gathered(key, group) for key, group in groups.items()]

    def _build_writer(self, api: Api) -> Writer:
        """Most fields of a job never vary, so they are written once, and each record starts from a copy."""
        members = [(each, each.shape.writer(api)) for each in self._members(api)]
        plain = [(each.path, _reader(each.read), write) for each, write in members if each.read]
        viewing = [(each.path, each.read_with, write) for each, write in members if each.read_with]
        template: dict[str, Json] = {}

        def write_object(record: Any, view: View) -> Json:
            if record is None and not self._takes_none:
                return {}
            if not template:
                template.update(
                    (each.path, None if each.read or each.read_with else write(each.value, view))
                    for each, write in members
                )
            written = template.copy()
            for key, read, write in plain:
                written[key] = write(read(record), view)
            for key, read_with, write in viewing:
                written[key] = write(read_with(record, view), view)
            return written

        return write_object


def _reader(read: Callable[[Record], object] | str) -> Callable[[Record], object]:
    return attrgetter(read) if isinstance(read, str) else read


def _gathered(key: str, group: Iterable[Field[Record]]) -> Field[Record]:
    first, *others = group
    if first.path == key:
        if others:
            raise ValueError(f"two rows of one version have the path {key}")
        return first
    inner = [
        Field(each.path.partition("/")[2], each.shape, each.read, read_with=each.read_with, value=each.value)
        for each in (first, *others)
    ]
    if any(each.read or each.read_with for each in inner):
        return Field(key, Object(None, inner), lambda record: record)
    return Field(key, Object(None, inner), value=())
