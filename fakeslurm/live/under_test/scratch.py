"""A temporary folder that not even SIGKILL leaves behind."""

import contextlib
import subprocess
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def removed_if_killed(folder: Path) -> Iterator[None]:
    """A shell waits for a line from this process. If the pipe closes without one, we were killed."""
    script = "trap '' HUP INT TERM; read -r _ || command -p rm -rf -- \"$0\""
    with subprocess.Popen(
        ["/bin/sh", "-c", script, folder.absolute()],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env={},
        start_new_session=True,
    ) as remover:
        try:
            yield
        finally:
            remover.communicate(b"\n")
