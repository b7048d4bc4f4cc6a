"""This process's own stdout and stderr, which may be closed, full, or a pipe that nobody reads."""

import os
import sys
from typing import IO


def stand_in_for_closed() -> None:
    for name in "stdout", "stderr":
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115


def discard(stream: IO[str]) -> None:
    """Let what it still holds, and all that follows, go nowhere."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
