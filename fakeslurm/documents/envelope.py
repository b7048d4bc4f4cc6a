"""What every document has around its own fields: meta, errors and warnings."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from fakeslurm.documents.shapes import INT32, TEXT, TEXTS, Field, Json, ListOf, Object, Schema, Schemas, View
from fakeslurm.documents.values import MOMENT
from fakeslurm.documents.versions import Api, ApiChange

Body = TypeVar("Body")
Item = TypeVar("Item")


class Meta(NamedTuple):
    """Who asked, and how. A command leaves the plugin and the source empty."""

    user: str = ""
    group: str = ""
    command: Sequence[str] = ()
    source: str = ""
    plugin_type: str = ""
    plugin_name: str = ""
    parser_flags: str = ""  # what followed the version, as in v0.0.42+fast


class Error(NamedTuple):
    description: str
    number: int
    error: str  # Slurm's words for the number
    source: str = ""


class Caution(NamedTuple):
    """An entry of `warnings`."""

    description: str
    source: str = ""


class Listing(NamedTuple, Generic[Item]):
    """The body of most documents. An answer that failed has no items, and was never updated."""

    items: Sequence[Item] = ()
    last_update: float = 0


LAST_UPDATE = Field[Listing[Any]]("last_update", MOMENT, "last_update")


def _accounting_plugin(view: View) -> str:
    return "accounting_storage/slurmdbd" if view.site.accounting else ""


_META = Object[Meta](
    "openapi_meta",
    [
        Field("plugin/type", TEXT, lambda meta: meta.plugin_type),
        Field("plugin/name", TEXT, lambda meta: meta.plugin_name),
        Field("plugin/data_parser", TEXT, read_with=lambda meta, view: view.api.plugin + meta.parser_flags),
        Field("plugin/accounting_storage", TEXT, read_with=lambda _, view: _accounting_plugin(view)),
        Field("client/source", TEXT, lambda meta: meta.source),
        Field("client/user", TEXT, lambda meta: meta.user),
        Field("client/group", TEXT, lambda meta: meta.group),
        Field("command", TEXTS, lambda meta: meta.command),
        Field("slurm/version/major", TEXT, read_with=lambda _, view: view.api.release.name[:2]),
        Field("slurm/version/micro", TEXT, read_with=lambda _, view: str(view.api.release.patch)),
        Field("slurm/version/minor", TEXT, read_with=lambda _, view: view.api.release.name[3:]),
        Field("slurm/release", TEXT, read_with=lambda _, view: view.api.release.full_name),
        Field("slurm/cluster", TEXT, read_with=lambda _, view: view.site.name),
    ],
)
_ERROR = Object[Error](
    "openapi_error",
    [
        Field("description", TEXT, lambda error: error.description),
        Field("error_number", INT32, lambda error: error.number),
        Field("error", TEXT, lambda error: error.error),
        Field("source", TEXT, lambda error: error.source),
    ],
)
_WARNING = Object[Caution](
    "openapi_warning",
    [
        Field("description", TEXT, lambda warning: warning.description),
        Field("source", TEXT, lambda warning: warning.source),
    ],
)
_ENVELOPE = {"meta": _META, "errors": ListOf(_ERROR), "warnings": ListOf(_WARNING)}


class Document(Generic[Body]):
    """A whole answer. `name` is that of its schema, without the version: openapi_job_info_resp."""

    def __init__(
        self,
        name: str,
        fields: Sequence[Field[Body]],
        cautions: Callable[[Body, Api], Sequence[Caution]] = lambda _body, _api: (),
        *,
        since: ApiChange | None = None,
    ) -> None:
        """`cautions` are the warnings that writing the body gives, such as "Zero jobs to dump"."""
        self._name = name
        self._body = Object(None, fields, takes_none=True)
        self._cautions = cautions
        self._since = since

    def exists_in(self, api: Api) -> bool:
        return api.is_within(self._since)

    def write(
        self,
        body: Body,
        view: View,
        meta: Meta,
        errors: Sequence[Error] = (),
        warnings: Sequence[Caution] = (),
    ) -> dict[str, Json]:
        """The result shares its unchanging parts with other documents, so do not alter it."""
        written: dict[str, Json] = self._body.writer(view.api)(body, view)
        values = meta, errors, [*warnings, *self._cautions(body, view.api)]
        for (key, shape), value in zip(_ENVELOPE.items(), values, strict=True):
            written[key] = shape.writer(view.api)(value, view)
        return written

    def schema(self, schemas: Schemas) -> Schema:
        def build() -> Schema:
            schema = self._body.schema(schemas)
            schema["properties"] |= {key: shape.schema(schemas) for key, shape in _ENVELOPE.items()}
            return schema

        return schemas.refer(self._name, build)


def if_empty(description: str) -> Callable[[Listing[Item], Api], Sequence[Caution]]:
    """The warning for an answer that came, and held nothing."""
    return lambda listing, _: [Caution(description)] if listing.last_update and not listing.items else ()


EMPTY = Document[tuple[()]]("openapi_resp", [])  # write it with the body ()
