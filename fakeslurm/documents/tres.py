"""Trackable resources as accounting lists them: each with its type, name, id and count."""

from collections.abc import Mapping
from typing import NamedTuple

from fakeslurm.documents.envelope import Document, Listing
from fakeslurm.documents.shapes import INT32, INT64, TEXT, Field, ListOf, Object, View
from fakeslurm.documents.values import Converted
from fakeslurm.site.description import Site


class Counted(NamedTuple):
    name: str  # such as cpu or gres/gpu
    id: int
    amount: int = 0
    node: str = ""  # where a step used the most or the least of it


def counted(amounts: Mapping[str, int] | None, view: View, node: str = "") -> list[Counted]:
    """Those that the site tracks, in the order of their ids."""
    if not amounts:
        return []
    ids = view.site.tracked_resources
    return [Counted(name, number, amounts[name], node) for name, number in ids.items() if name in amounts]


TRES_FIELDS = [
    Field[Counted]("type", TEXT, lambda tres: tres.name.partition("/")[0]),
    Field[Counted]("name", TEXT, lambda tres: tres.name.partition("/")[2]),
    Field[Counted]("id", INT32, "id"),
    Field[Counted]("count", INT64, "amount"),
]
_TRES_LIST = ListOf(Object("tres", TRES_FIELDS))
AMOUNTS = Converted(_TRES_LIST, counted)  # from amounts by name

TRES = Document[Listing[Counted]]("openapi_tres_resp", [Field("TRES", _TRES_LIST, "items")])


def tracked(site: Site) -> list[Counted]:
    """The items of that document."""
    return [Counted(name, number) for name, number in site.tracked_resources.items()]
