"""Running a command apart from this process, and killing all that it started."""

import contextlib
import os
import subprocess
from collections.abc import Iterator, Sequence
from typing import IO

from fakeslurm.live.server import Server
from fakeslurm.live.shim import VARIABLE


@contextlib.contextmanager
def running_apart(
    server: Server, argv: Sequence[str], env: dict[str, str], output: IO[bytes]
) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(
        argv,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
    )
    try:
        server.machine.guard_group(process.pid)
        yield process
    finally:
        _kill_tree(process, str(server.folder))
        process.wait()
        server.machine.guard_group(0)


def _kill_tree(process: subprocess.Popen[bytes], cluster: str) -> None:
    """A descendant is known by its parent, its session, or the cluster that its environment names."""
    import psutil

    from fakeslurm.live.processes import MARK

    def belongs(other: psutil.Process) -> bool:
        with contextlib.suppress(psutil.Error, OSError):
            if other.status() == psutil.STATUS_ZOMBIE:
                return False
            if os.getsid(other.pid) == process.pid:
                return True
            environment = other.environ()
            return environment.get(VARIABLE) == cluster and not environment.get(MARK, "").startswith(cluster)
        return False

    killed: set[psutil.Process] = set()
    while found := set(filter(belongs, psutil.process_iter())) - killed:
        for other in tuple(found):
            with contextlib.suppress(psutil.Error):
                found.update(other.children(recursive=True))
        for other in found:
            with contextlib.suppress(psutil.Error):
                other.kill()
        killed |= found
