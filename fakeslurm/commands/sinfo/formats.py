"""From -o, -O or the defaults to a table's layout."""

from string import ascii_letters

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.layout import Column, Layout, from_letters, split_names
from fakeslurm.commands.sinfo.fields import FIELDS
from fakeslurm.commands.sinfo.options import Query
from fakeslurm.commands.sinfo.rows import Row, View
from fakeslurm.releases import changes
from fakeslurm.syntax.columns import byte_length

# The first option that was given decides: its format, and that with --long.
FORMATS = {
    "summarize": ("%9P %.5a %.10l %.16F %N",) * 2,
    "Node": ("%9N %.6D %.9P %6t", "%9N %.6D %.9P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E"),
    "list-reasons": ("%20E %9u %19H %N", "%20E %12U %19H %6t %N"),
}
DEFAULT_FORMATS = ("%9P %.5a %.10l %.6D %.6t %N", "%9P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %.11i %N")


def compile_layout(call: Invocation, query: Query) -> Layout[View, Row]:
    if query.format is not None:
        return (_from_names if "Format" in query.given else _from_letters)(call, query.format)
    formats = next((each for option, each in FORMATS.items() if option in query.given), DEFAULT_FORMATS)
    text = formats["long" in query.given]
    if not call.release.has(changes.SINFO_SHOWS_RESERVATION):
        text = text.replace(" %.11i", "")
    return _from_letters(call, text)


def widened(layout: Layout[View, Row], view: View, rows: list[Row]) -> Layout[View, Row]:
    """A default format makes room for the longest partition, and under --Node for the longest node."""
    parts: Layout[View, Row] = []
    for part in layout:
        if isinstance(part, Column) and part.width and part.field.letter in "PN":
            longest = max((byte_length(str(each)) for each in part.field.values(view, rows)), default=0)
            part = part._replace(width=max(part.width, longest))
        parts.append(part)
    return parts


def _every_letter(call: Invocation) -> Layout[View, Row]:
    letters = [letter for letter in ascii_letters if FIELDS.by_letter(letter, call.release)]
    return _from_letters(call, "|".join(f"%{letter}{' ' * letter.isupper()}" for letter in letters))


def _from_letters(call: Invocation, text: str) -> Layout[View, Row]:
    if text.lower() == "%all":
        return _every_letter(call)
    return from_letters(
        text,
        lambda letter: FIELDS.by_letter(letter, call.release),
        lambda letter: call.err(f"Invalid node format specification: {letter}"),
    )


def _from_names(call: Invocation, text: str) -> Layout[View, Row]:
    layout: Layout[View, Row] = []
    for item in split_names(text):
        field = FIELDS.by_name(item.key, call.release)
        everything = item.key.lower() == "all"
        if everything:
            layout += _every_letter(call)
        if field:
            layout += [Column(field, item.width, item.right)] * (item.width >= 0)
            layout.append(item.suffix)
        elif not everything or call.release.has(changes.SINFO_FORMAT_ALL_COMPLAINS):
            call.error(f"Invalid job format specification: {item.key}")
            layout.append(item.suffix)
    return layout
