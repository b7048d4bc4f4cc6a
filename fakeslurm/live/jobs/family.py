"""Finding and ending everything that a process has started, however it tried to get away."""

import contextlib
import ctypes
import os
import signal
import socket
import sys
import time
from collections.abc import Iterable, Iterator

from fakeslurm.live.launcher.python_launcher import FAMILY_VARIABLE, read_or_empty

ALL_SIGNALS = signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}
_PR_SET_CHILD_SUBREAPER = 36
_LONGEST_DEATH = 10.0  # seconds; a process that is stuck in the kernel is left behind after that


def reset_signals() -> None:
    """For a newly forked process, which would inherit what its supervisor ignores or blocks."""
    signal.set_wakeup_fd(-1)
    for number in ALL_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())


def adopt_orphans() -> bool:
    """Have Linux make this process the parent of every descendant whose own parent dies."""
    return sys.platform == "linux" and not ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


@contextlib.contextmanager
def child_alarm() -> Iterator[socket.socket]:
    """A socket that becomes readable whenever a child ends."""
    alarm, bell = socket.socketpair()
    with alarm, bell:
        bell.setblocking(False)
        signal.signal(signal.SIGCHLD, lambda _number, _frame: None)
        signal.set_wakeup_fd(bell.fileno(), warn_on_full_buffer=False)
        try:
            yield alarm
        finally:
            signal.set_wakeup_fd(-1)


class Family:
    """This process's descendants. Where orphans cannot be adopted, a variable with `mark` shows them."""

    def __init__(self, mark: str) -> None:
        self.mark = mark
        self._adopts = adopt_orphans()

    def members(self) -> list[int]:
        """Parents come before their children, so that a shell is signalled before it sees them die."""
        own = os.getpid()
        if self._adopts and os.path.exists(f"/proc/{own}/task/{own}/children"):
            found = children_of(own)
            for pid in found:
                found += children_of(pid)
            return found
        import psutil  # slow to import, and it looks at every process on the machine

        found = [process.pid for process in psutil.Process().children(recursive=True)]
        for process in () if self._adopts else psutil.process_iter(["environ"]):
            if (process.info["environ"] or {}).get(FAMILY_VARIABLE, "").startswith(self.mark):
                found.append(process.pid)
        return list(dict.fromkeys(found))

    def signal(self, number: int) -> None:
        _send(self.members(), number)

    def extinguish(self) -> None:
        """Kill and reap every member. Some may fork as they are killed, so that takes several rounds."""
        deadline = time.monotonic() + _LONGEST_DEATH
        while (_has_children() or not self._adopts) and time.monotonic() < deadline:
            members = self.members()
            # A search can miss a process whose parent is just ending; only waitpid is sure.
            if not _send(members, signal.SIGKILL) and (members or not self._adopts):
                break
            time.sleep(0.001)

    def spare_only(self, program: str) -> bool:
        """Kill the orphans, but not those that run `program`. Say whether there are any of those."""
        members = self.members() if self._adopts and _has_children() else []
        spared = [
            pid
            for pid in members
            if os.fsencode(program) in read_or_empty(f"/proc/{pid}/cmdline").split(b"\0")
        ]
        _send((pid for pid in members if pid not in spared), signal.SIGKILL)
        return bool(spared)

    def wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while _has_children() and time.monotonic() < deadline:
            time.sleep(0.05)


def _send(pids: Iterable[int], number: int) -> bool:
    """False if there is nothing to wait for: no process, or only those of other users."""
    sent = False
    for pid in pids:
        with contextlib.suppress(PermissionError):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)
            sent = True
    return sent


def children_of(pid: int) -> list[int]:
    try:
        threads = os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []
    return [
        int(child)
        for thread in threads
        for child in read_or_empty(f"/proc/{pid}/task/{thread}/children").split()
    ]


def _has_children() -> bool:
    """Reaps those that have ended."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True
