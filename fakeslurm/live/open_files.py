"""This process's open files, and the names that stand for them.

Each waiting call and each running step costs the server a file descriptor, and those can run out.
"""

import contextlib
import os
import resource

SHORTAGE = "fakeslurm: too many calls and jobs at once for the limit on open files; raise `ulimit -n`"

_RESERVE = 24  # for srun's streams, output files, imports, and for turning callers away
_MOST_LINKS = 40


def have_room() -> bool:
    """Whether the server can take on one more. The soft limit is left alone until half of it is used."""
    try:
        lowest_free = os.open(os.devnull, os.O_RDONLY)
    except OSError:
        return False
    os.close(lowest_free)
    return allow(2 * lowest_free + _RESERVE) or allow(lowest_free + _RESERVE)


def allow(count: int) -> bool:
    """Raise the soft limit to `count` if it is lower, and say whether it is that high now."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):
        if 0 <= soft < count:
            resource.setrlimit(resource.RLIMIT_NOFILE, (count, hard))
        return True
    return False


def descriptor_named(name: str | bytes | os.PathLike[str]) -> int | None:
    """The open file that a name such as /dev/stdout or /dev/fd/3 stands for."""
    path = os.fsdecode(name)
    for _ in range(_MOST_LINKS):
        folder, last = os.path.split(path)
        if last.isdecimal() and os.path.exists(path) and _lists_descriptors(folder):
            return int(last)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def _lists_descriptors(folder: str) -> bool:
    return os.path.realpath(folder) in map(os.path.realpath, ("/dev/fd", "/proc/thread-self/fd"))


def behind_link(name: str | bytes) -> str:
    """The file that a symbolic link leads to. Any other name stays, and so does one such as /dev/stdout."""
    path = os.fsdecode(name)
    return os.path.realpath(path) if os.path.islink(path) and descriptor_named(path) is None else path
