"""This process's own stdout and stderr, which may be closed, full, or a pipe that nobody reads."""

import contextlib
import os
import sys
import warnings
from collections.abc import Iterator
from typing import IO

import click


def stand_in_for_closed() -> None:
    for name in "stdout", "stderr":
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115


def discard(stream: IO[str]) -> None:
    """Let what it still holds, and all that follows, go nowhere."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def tell(text: str | bytes) -> None:
    """Print a result. If nobody reads it, files are still to be written, and the exit status still counts."""
    try:
        click.echo(text)
    except BrokenPipeError:
        discard(sys.stdout)


@contextlib.contextmanager
def plain_warnings() -> Iterator[None]:
    """Each is one line on stderr, without Python's file and line."""
    with warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_place: print(f"Warning: {message}", file=sys.stderr)
        yield
