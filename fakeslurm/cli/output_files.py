"""Files that a subcommand writes: found wanting before the work starts, and never over a user's own."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec import Struct

from fakeslurm.cli.common import BadInput
from fakeslurm.cli.output_kinds import JOURNAL, JOURNAL_OF_CHECK, Kind
from fakeslurm.live.open_files import descriptor_named

if TYPE_CHECKING:
    from fakeslurm.journal.file import JournalWriter
    from fakeslurm.scenario import Scenario

_LOG_LAG = 5  # seconds; a killed step's last words, or a copy of the folder, can make a log the newer file


class Output(Struct, frozen=True):
    """Where a result goes. It replaces only a file that is empty or of its own kind."""

    path: Path
    kind: Kind

    def require_replaceable(self) -> None:
        with writing(self.path):
            if descriptor_named(self.path) is None and _holds_data(self.path) and not self._is_of_its_kind():
                raise _not_replaced(self.path, self.kind.name)

    def write(self, content: bytes) -> None:
        with writing(self.path), open(self._target(), "wb") as file:
            file.write(content)

    @contextlib.contextmanager
    def journal_writer(self) -> Iterator[JournalWriter]:
        from fakeslurm.journal.file import JournalWriter

        with writing(self.path), JournalWriter(self._target()) as writer:
            yield writer

    def _is_of_its_kind(self) -> bool:
        return self.path.is_file() and self.kind.describes(self.path)

    def _target(self) -> Path | int:
        """Opening /dev/stdout anew would empty the file that the shell has sent it to."""
        self.require_replaceable()  # again, as the client may have made a file of this name
        descriptor = descriptor_named(self.path)
        return self.path if descriptor is None else os.dup(descriptor)


class OutputFile(click.Path):
    """Gives an `Output`. That it can be written is tried now, and what it holds is left alone."""

    def __init__(self, kind: Kind) -> None:
        super().__init__(dir_okay=False, readable=False, path_type=Path)
        self._kind = kind

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(os.fsdecode(super().convert(value, param, ctx)))
        try:
            if not (ctx and ctx.resilient_parsing):
                _try_writing(path)
        except OSError as error:
            self.fail(f"cannot write {click.format_filename(path)}: {error.strerror}", param, ctx)
        return Output(path, self._kind)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write {click.format_filename(path)}: {error.strerror}") from None


def require_no_loss(scenarios: Collection[Scenario] = (), /, **files: Path | Output | None) -> None:
    """Refuse an output over a scenario's file, a file that is named before it, or one of another kind."""
    seen = {_identity(Path(path)): "scenario" for scenario in scenarios if (path := scenario.path)}
    seen |= {_identity(Path(path)): "site" for scenario in scenarios for path in scenario.site_paths}
    for name, file in files.items():
        place = file.path if isinstance(file, Output) else file
        if (
            place
            and not place.is_char_device()
            and (first := seen.setdefault(_identity(place), name)) != name
        ):
            raise BadInput(f"the {name} would overwrite the {first}: {click.format_filename(place)}")
    for file in files.values():
        if isinstance(file, Output):
            file.require_replaceable()


def require_own_logs(log: Path, journal: Path) -> None:
    """A log holds whatever a client printed, so it is known only by the journal that check put beside it."""
    with writing(journal):
        if _holds_data(journal) and not (journal.is_file() and JOURNAL.describes(journal)):
            raise _not_replaced(journal, JOURNAL.name)
    with writing(log):
        if _holds_data(log) and not _written_together(log, journal):
            raise _not_replaced(log, "a log")


def program_file(argv: Sequence[str]) -> Path | None:
    return Path(found) if (found := shutil.which(argv[0], os.F_OK)) else None


def _not_replaced(path: Path, kind: str) -> BadInput:
    return BadInput(
        f"this would overwrite {click.format_filename(path)}, which is not {kind} that fakeslurm wrote; "
        "write somewhere else, or move that file away"
    )


def _written_together(log: Path, journal: Path) -> bool:
    if log.is_symlink() or not (journal.is_file() and JOURNAL_OF_CHECK.describes(journal)):
        return False
    if log.stat().st_mtime <= journal.stat().st_mtime + _LOG_LAG:
        return True
    with journal.open("rb") as file:  # the client of a run that was killed may have gone on printing
        file.seek(max(0, journal.stat().st_size - 100))
        return b'"closed"' not in file.read()


def _holds_data(path: Path) -> bool:
    try:
        status = path.stat()
    except FileNotFoundError:
        return False
    if stat.S_ISREG(status.st_mode):
        return status.st_size > 0
    return not (stat.S_ISCHR(status.st_mode) or stat.S_ISFIFO(status.st_mode))


def _try_writing(path: Path) -> None:
    if (descriptor := descriptor_named(path)) is not None:
        os.write(descriptor, b"")
    elif not path.is_fifo():  # whose reader would take the closing for the end
        is_new = not path.exists()
        path.open("ab").close()
        if is_new:
            path.resolve().unlink()


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
