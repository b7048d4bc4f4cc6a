"""Files that a subcommand writes: found wanting before the work starts, and never over an input."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fakeslurm.cli.common import BadInput

if TYPE_CHECKING:
    from fakeslurm.scenario import Scenario


class OutputFile(click.Path):
    """A file that is written later. That it can be is tried now, and what it holds is left alone."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, writable=True, readable=False, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(os.fsdecode(super().convert(value, param, ctx)))
        if path.is_fifo() or (ctx and ctx.resilient_parsing):
            return path
        try:
            is_new = not os.path.lexists(path)
            path.open("ab").close()
            if is_new:
                path.unlink()
        except OSError as error:
            self.fail(f"cannot write {click.format_filename(path)}: {error.strerror}", param, ctx)
        return path


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write {click.format_filename(path)}: {error.strerror}") from None


def require_distinct(scenarios: Iterable[Scenario] = (), /, **files: Path | None) -> None:
    """Refuse a file that would overwrite a scenario's, or one that is named before it."""
    seen = {os.path.realpath(path): "scenario" for scenario in scenarios if (path := scenario.path)}
    for name, file in files.items():
        if file and not file.is_char_device() and seen.setdefault(os.path.realpath(file), name) != name:
            raise BadInput(f"the {name} would overwrite the {seen[os.path.realpath(file)]}: {file}")


def program_file(argv: Sequence[str]) -> Path | None:
    return Path(found) if (found := shutil.which(argv[0], os.F_OK)) else None
