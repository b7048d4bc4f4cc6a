"""The tables that sacct, sacctmgr and sshare print: fixed columns under a rule, or delimited."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.layout import limit_listing
from fakeslurm.commands.options import Dated
from fakeslurm.releases import changes
from fakeslurm.syntax.columns import byte_length, fit
from fakeslurm.syntax.integers import as_int32, integer_or_zero

Row = TypeVar("Row")

MAX_WIDTH = 100_000


class Overflow(Enum):
    """What becomes of a value that is wider than its column."""

    MARKED = "cut, and ends in +"
    SPILLS = "printed whole"
    REAL = "printed whole, with an exponent"
    DATE = "hatched out, or in early releases cut"


class Column(NamedTuple):
    heading: str
    width: int  # negative justifies left
    overflow: Overflow = Overflow.MARKED


class Field(Dated, Generic[Row], frozen=True):
    name: str
    width: int
    render: Callable[[Row], object]
    overflow: Overflow = Overflow.MARKED


class Style(Struct):
    header: bool = True
    parsable: bool = False
    closed: bool = False  # the delimiter also ends each line
    delimiter: str = "|"

    def make_parsable(self, *, closed: bool) -> None:
        self.parsable, self.closed = True, closed


class BadField(ValueError):
    """The message about an item of a format."""


def split_width(item: str) -> tuple[str, int | None]:
    """The name and width in `JobName%-30`."""
    name, percent, digits = item.partition("%")
    width = as_int32(integer_or_zero(digits))
    if abs(width) > MAX_WIDTH:
        raise BadField(f"fakeslurm prints no column wider than {MAX_WIDTH}")
    return name, width if percent else None


def full_name(start: str, names: Iterable[str]) -> str:
    """The first of `names` that starts so."""
    for name in names:
        if name.lower().startswith(start.lower()):
            return name
    raise BadField(f'Invalid field requested: "{start}"')


def choose_columns(
    items: Iterable[str], meant_by: Callable[[str], Sequence[Field[Row]]]
) -> tuple[list[Field[Row]], list[Column]]:
    """A width belongs to the field, so the last one given holds wherever the field appears."""
    fields: list[Field[Row]] = []
    widths: dict[str, int] = {}
    for item in items:
        start, width = split_width(item.lstrip())
        chosen = meant_by(start)
        fields += chosen
        if width is not None:
            widths |= {field.name: width for field in chosen}
    return fields, [Column(f.name, widths.get(f.name, f.width), f.overflow) for f in fields]


def print_table(
    call: Invocation, style: Style, columns: Sequence[Column], rows: Iterable[list[str]], count: int
) -> None:
    """`count` is the number of rows, so that too large a table is refused before any is made."""
    cuts_dates = not call.release.has(changes.LONG_DATES_HATCHED_OUT)
    padding = sum(len(style.delimiter) if style.parsable else abs(column.width) + 1 for column in columns)
    limit_listing(padding * (count + 2))
    if style.parsable:
        _print_delimited(call, style, columns, rows, cuts_dates)
        return
    header, template = _layout(tuple(columns))
    if style.header:
        call.out(header)
    for row in rows:
        line = template.format(*row)
        # Most rows fit, and so need no look at each cell.
        if len(line) > padding or not line.isascii():
            line = "".join(f"{_cell(text, c, cuts_dates)} " for text, c in zip(row, columns, strict=True))
        call.out(line)


@lru_cache(16)
def _layout(columns: tuple[Column, ...]) -> tuple[str, str]:
    """The header, and a template that pads a row's cells."""
    headings = "".join(f"{fit(c.heading, abs(c.width), right=c.width > 0)} " for c in columns)
    rule = "".join(f"{'-' * abs(c.width)} " for c in columns)
    template = "".join(f"{{:{'>' if c.width > 0 else '<'}{abs(c.width)}}} " for c in columns)
    return f"{headings}\n{rule}", template


def _print_delimited(
    call: Invocation, style: Style, columns: Sequence[Column], rows: Iterable[list[str]], cuts_dates: bool
) -> None:
    end = style.delimiter if style.closed and columns else ""
    if style.header:
        call.out(style.delimiter.join(column.heading for column in columns) + end)
    cut = [(i, abs(c.width)) for i, c in enumerate(columns) if cuts_dates and c.overflow is Overflow.DATE]
    for row in rows:
        for index, width in cut:
            if byte_length(row[index]) > width:
                row[index] = fit(row[index], width, right=False)
        call.out(style.delimiter.join(row) + end)


def _cell(text: str, column: Column, cuts_dates: bool) -> str:
    width, right = abs(column.width), column.width > 0
    if column.overflow is Overflow.MARKED or byte_length(text) <= width:
        return fit(text, width, right=right, cut_mark="+")
    if column.overflow is Overflow.SPILLS:
        return text
    if column.overflow is Overflow.REAL:
        return f"{float(text):e}"
    return fit(text, width, right=right) if cuts_dates or text in ("Unknown", "None") else "#" * width
