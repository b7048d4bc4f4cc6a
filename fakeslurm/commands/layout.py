"""The -o and -O formats that squeue and sinfo share, and the printing of their tables."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.options import Dated
from fakeslurm.releases import Release
from fakeslurm.rpc.resource_text import NULL
from fakeslurm.syntax.columns import first_byte, fit
from fakeslurm.syntax.integers import as_int32, integer_or_zero, leading_integer
from fakeslurm.vocabulary.errors import NotModelled

View = TypeVar("View")
Row = TypeVar("Row")

DEFAULT_WIDTH = 20
MAX_PADDED_BYTES = 1 << 27

Fit = Callable[[str, int, bool], str]  # text, width, whether to the right

_LETTER = re.compile(r"(\.?)([0-9]*)(.?)(.*)", re.DOTALL)


class Field(Dated, Generic[View, Row], frozen=True):
    """`name` is for -O and `letter` for -o; either may be missing."""

    name: str
    letter: str
    header: str
    value: Callable[[View, Row], object] | str  # or, which is faster, the name of the row's attribute
    listed: bool = True  # in --helpFormat
    fit: Fit | None = None  # for a field that is not simply cut to its width

    def values(self, view: View, rows: Sequence[Row]) -> list[object]:
        value = self.value
        if isinstance(value, str):
            return [*map(attrgetter(value), rows)]
        return [value(view, row) for row in rows]


def spilling(when: Callable[[str], object]) -> Fit:
    """Some texts, such as times and node lists, run over a right-justified column instead of being cut."""

    def fit_or_spill(text: str, width: int, right: bool) -> str:
        return text if right and len(text) > width and when(text) else fit(text, width, right=right)

    return fit_or_spill


SPILLS = spilling(lambda text: True)


class Item(NamedTuple):
    """One field of a format, as it was written."""

    key: str
    width: int
    right: bool
    suffix: str
    text: str


class Column(NamedTuple, Generic[View, Row]):
    field: Field[View, Row]
    width: int = 0  # 0 is as wide as the value; a negative one adds a blank to that
    right: bool = False


Layout = list[str | Column[View, Row]]


@lru_cache(16)
def split_letters(text: str) -> tuple[str, tuple[Item, ...]]:
    """The text before the first %, and the fields of an -o format."""
    prefix, *tokens = text.split("%")
    items = []
    for token in filter(None, tokens):
        match = _LETTER.fullmatch(token)
        assert match
        width = as_int32(integer_or_zero(match[2]))
        items.append(Item(match[3], width, bool(match[1]), match[4], token))
    return prefix, tuple(items)


def from_letters(
    text: str, find: Callable[[str], Field[View, Row] | None], complain: Callable[[str], None]
) -> Layout[View, Row]:
    """An -o format. What has an unknown letter is complained of, and printed as it stands."""
    prefix, items = split_letters(text)
    layout: Layout[View, Row] = [prefix]
    for item in items:
        if field := find(item.key):
            layout += (Column(field, item.width, item.right), item.suffix)
        else:
            complain(first_byte(item.key))
            layout.append(f"%{item.text}")
    return layout


def split_names(text: str) -> Iterator[Item]:
    """The fields of an -O format."""
    for token in filter(None, text.split(",")):
        name, colon, shape = token.partition(":")
        width, suffix = leading_integer(shape.removeprefix("."))
        yield Item(name, as_int32(width or 0) if colon else DEFAULT_WIDTH, shape[:1] == ".", suffix, token)


class FieldTable(Generic[View, Row]):
    def __init__(self, *fields: Field[View, Row]) -> None:
        self.fields = fields
        self._by_letter: dict[str, list[Field[View, Row]]] = {}
        self._by_name: dict[str, list[Field[View, Row]]] = {}
        for field in fields:
            if field.letter:
                self._by_letter.setdefault(field.letter, []).append(field)
            if field.name:
                self._by_name.setdefault(field.name.lower(), []).append(field)

    def by_letter(self, letter: str, release: Release) -> Field[View, Row] | None:
        return next((f for f in self._by_letter.get(letter, ()) if f.exists_in(release)), None)

    def by_name(self, name: str, release: Release) -> Field[View, Row] | None:
        return next((f for f in self._by_name.get(name.lower(), ()) if f.exists_in(release)), None)

    @property
    def letters(self) -> Mapping[str, Field[View, Row]]:
        return {f"%{letter}": fields[0] for letter, fields in self._by_letter.items()}

    @property
    def names(self) -> Mapping[str, Field[View, Row]]:
        return {fields[0].name: fields[0] for fields in self._by_name.values()}


def print_grid(call: Invocation, words: Sequence[str], *, across: int, width: int, gap: str = "") -> None:
    for first in range(0, len(words), across):
        call.out(gap.join(word.ljust(width) for word in words[first : first + across]))


def limit_listing(size: int) -> None:
    if size > MAX_PADDED_BYTES:
        raise NotModelled(f"a listing of more than {MAX_PADDED_BYTES >> 20} MB")


def render(layout: Layout[View, Row], view: View, rows: Sequence[Row], *, header: bool) -> str:
    """The whole table. It is made a column at a time, so that C's loops do the padding and joining."""
    columns = [part for part in layout if not isinstance(part, str)]
    padded = sum(len(part) if isinstance(part, str) else max(part.width, 0) for part in layout)
    limit_listing((padded + len(columns)) * (len(rows) + 1))
    cells = [[column.field.header] * header + column.field.values(view, rows) for column in columns]
    count = len(rows) + header
    table = _join(layout, cells, count, is_ascii=True)
    return table if table.isascii() else _join(layout, cells, count, is_ascii=False)


def _join(layout: Layout[View, Row], cells: list[list[object]], count: int, *, is_ascii: bool) -> str:
    """Widths count bytes, which Python's own padding gets right only for ASCII."""
    template = ""
    fitted: list[Sequence[object]] = []
    for part in layout:
        if isinstance(part, str):
            template += part.replace("%", "%%")
            continue
        values, (field, width, right) = cells[len(fitted)], part
        if 0 < width < len(NULL) and not right:
            values = ["" if value == NULL else value for value in values]  # C prints all of it or nothing
        if width <= 0:
            template += "%s " if width else "%s"
        elif not is_ascii or (field.fit and max(map(len, map(str, values)), default=0) > width):
            template += "%s"
            texts = map(str, values)
            values = [field.fit(t, width, right) if field.fit else fit(t, width, right=right) for t in texts]
        else:
            template += f"%{'' if right else '-'}{width}.{width}s"
        fitted.append(values)
    lines = zip(*fitted, strict=True) if fitted else [()] * count
    return "".join(map(f"{template}\n".__mod__, lines))


def sort_keys(text: str, signs: str = "+-") -> Iterator[tuple[str, str]]:
    """Each letter of a --sort with the signs before it, from the last to the first. Commas are optional."""
    keys = re.findall(f"([{re.escape(signs)}]*)([^{re.escape(signs)},]|,|$)", text)
    return ((letter, prefix) for prefix, letter in reversed(keys) if letter not in ("", ","))
