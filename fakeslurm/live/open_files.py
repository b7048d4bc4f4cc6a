"""Each waiting call and each running step costs the server a file descriptor, and those can run out."""

import contextlib
import os
import resource

SHORTAGE = "fakeslurm: too many calls and jobs at once for the limit on open files; raise `ulimit -n`"

_RESERVE = 24  # for srun's streams, output files, imports, and for turning callers away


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
