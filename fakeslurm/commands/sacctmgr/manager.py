"""One run of sacctmgr: its switches, its view of the database, and how it asks before it changes that."""

from collections.abc import Iterable, Mapping
from typing import NoReturn

from msgspec import field

from fakeslurm.commands.console import Console, Keyword
from fakeslurm.commands.invocation import read_stdin
from fakeslurm.commands.options import NOT_MODELLED
from fakeslurm.commands.sacct.filters import are_known_qos
from fakeslurm.commands.table import Style
from fakeslurm.rpc.change_database import ChangeDatabase
from fakeslurm.rpc.database import DatabaseContents
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.editing.edit import Edit, Outcome, Refused
from fakeslurm.vocabulary.errors import NotModelled, SlurmError


class Manager(Console):
    style: Style = field(default_factory=Style)
    switches: set[str] = field(default_factory=set)
    database: DatabaseContents | None = None  # None if it could not be reached

    @property
    def contents(self) -> DatabaseContents:
        assert self.database
        return self.database

    def out(self, *lines: str) -> None:
        for line in lines:
            self.call.out(line)

    def list_names(self, heading: str, names: Iterable[str]) -> None:
        self.out(heading, *(f"  {name}" for name in names))

    def abort_on_stdout(self, *lines: str) -> NoReturn:
        self.out(*lines)
        self.abort()

    def entity(self, verb: str, words: list[str], entities: Mapping[str, Keyword], valid: str) -> str:
        """What the first word says to add, modify or delete."""
        name, row = self.look_up(words[0] if words else "", entities) or self.abort(
            f"No valid entity in {verb} command", f"Input line must include {valid}"
        )
        if row.support is NOT_MODELLED:
            raise NotModelled(f"{verb} {name}")
        return name

    def knows_qos(self, names: Iterable[str]) -> bool:
        return are_known_qos(self.call, names, self.contents.records.qos)

    def agrees(self, question: str) -> Run[bool]:
        if "immediate" in self.switches:
            return True
        self.out(f"{question} (You have 30 seconds to decide)", "(N/y): ")
        return (yield from read_stdin(limit=1))[:1].lower() == "y"

    def goes_on(self, warning: str) -> Run[bool]:
        if not (agrees := (yield from self.agrees(f"{warning}\nAre you sure you want to continue?"))):
            self.out("Aborted")
        return agrees

    def preview(self, edit: Edit) -> Outcome:
        """What an edit would do, whoever asked for it. The database does not hear of it."""
        return edit.apply(self.contents.records.copy(), self.call.release)

    def propose(self, *edits: Edit) -> Run[list[Outcome]]:
        """Raises Refused. Under --immediate the edits take effect now, and otherwise with `confirm`."""
        return (yield from self._send(edits, commit="immediate" in self.switches))

    def confirm(self, *edits: Edit) -> Run[None]:
        if "immediate" not in self.switches:
            yield from self.commit(*edits)

    def commit(self, *edits: Edit) -> Run[None]:
        """Raises Refused."""
        if (yield from self.agrees("Would you like to commit changes?")):
            yield from self._send(edits, commit=True)
        else:
            self.out(" Changes Discarded")

    def _send(self, edits: tuple[Edit, ...], *, commit: bool) -> Run[list[Outcome]]:
        try:
            result, self.database = yield from self.call.send(ChangeDatabase(edits, commit))
        except SlurmError as error:
            self.abort(f" Error with request: {error.reason}")
        if isinstance(result, Refused):
            raise result
        return result
