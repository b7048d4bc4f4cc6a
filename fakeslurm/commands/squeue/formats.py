"""From -o, -O or the defaults to a table's layout."""

from string import ascii_letters
from typing import TypeVar

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.layout import Column, Field, FieldTable, Layout, from_letters, split_names
from fakeslurm.commands.squeue.options import Query
from fakeslurm.commands.squeue.view import View
from fakeslurm.releases import changes

Row = TypeVar("Row")

DEFAULT_FORMAT = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R"
# The first option that was given decides.
FORMATS = {
    "steps": "%.15i %.8j %.9P %.8u %.9M %N",
    "start": "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R",
    "only-job-state": "%.18i %.2t",
    "long": "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R",
}


def compile_layout(call: Invocation, query: Query, table: FieldTable[View, Row]) -> Layout[View, Row]:
    given = query.given
    complaint = f"Invalid job {'step ' if 'steps' in given else ''}format specification: "
    if "Format" in given:
        return _from_names(call, given["Format"], table, complaint)
    default = next((text for option, text in FORMATS.items() if option in given), DEFAULT_FORMAT)
    text = given.get("format", default)
    if text.lower() == "%all":
        text = "|".join(f"%{letter}" for letter in ascii_letters if table.by_letter(letter, call.release))
        text += "|" if "steps" in given else ""
    return _from_letters(call, text, table, complaint)


def _from_letters(
    call: Invocation, text: str, table: FieldTable[View, Row], complaint: str
) -> Layout[View, Row]:
    def find(letter: str) -> Field[View, Row] | None:
        if not letter and call.release.has(changes.FIELDS_AND_LETTERS_IN_ONE_TABLE):
            return next(field for field in table.fields if not field.letter)  # no letter matches no letter
        return table.by_letter(letter, call.release)

    return from_letters(text, find, lambda letter: call.error(complaint + letter))


def _from_names(
    call: Invocation, text: str, table: FieldTable[View, Row], complaint: str
) -> Layout[View, Row]:
    layout: Layout[View, Row] = []
    for item in split_names(text):
        if field := table.by_name(item.key, call.release):
            layout += (Column(field, item.width, item.right), item.suffix)
        else:
            call.error(complaint + item.key)
            layout.append(item.suffix)
    return layout
