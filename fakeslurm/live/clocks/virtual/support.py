"""Whether this machine can run a virtual clock."""

import os
import socket
import sys
from functools import cache

from fakeslurm import native


def what_is_missing() -> str | None:
    if sys.platform != "linux":
        return "virtual time works only on Linux"
    if not native.find(native.LIBRARY):
        return f"virtual time needs a preloaded library, but {native.why_missing()}"
    return _what_the_kernel_lacks()


@cache
def _what_the_kernel_lacks() -> str | None:
    from fakeslurm.live.clocks.virtual import sockets, system_calls, threads

    if os.uname().machine not in system_calls.MACHINES or sys.maxsize < 2**32:
        return f"virtual time works only on {', '.join(system_calls.MACHINES)}"
    for name in "children", "syscall":
        if not os.path.exists(f"/proc/self/task/{os.getpid()}/{name}"):
            return f"virtual time needs /proc/PID/task/TID/{name}, which this kernel lacks"
    scope = "/proc/sys/kernel/yama/ptrace_scope"
    if os.path.exists(scope) and int(threads.read(scope)) > (1 if os.geteuid() else 2):
        return f"virtual time must see what its processes wait for, which {scope} forbids"
    ours, theirs = socket.socketpair()
    with ours, theirs:
        try:
            is_found = sockets.unix_peer(os.fstat(ours.fileno()).st_ino) == os.fstat(theirs.fileno()).st_ino
        except OSError:
            is_found = False
    return None if is_found else "virtual time needs the kernel's module unix_diag; try `modprobe unix_diag`"
