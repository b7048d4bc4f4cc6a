"""Finding and ending everything that a process has started, however it tried to get away."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

MARK = "FAKESLURM_FAMILY"
_PR_SET_CHILD_SUBREAPER = 36
_FRUITLESS_SEARCHES = 100


def adopt_orphans() -> bool:
    """Have Linux make this process the parent of every descendant whose own parent dies."""
    return sys.platform == "linux" and not ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


class Family:
    """This process's descendants. Where orphans cannot be adopted, they are known by `MARK=mark`."""

    def __init__(self, mark: str) -> None:
        self.mark = mark
        self._adopts = adopt_orphans()

    def members(self) -> list[psutil.Process]:
        """Parents come before their children, so that a shell is signalled before it sees them die."""
        import psutil  # slow to import, and most jobs end without it

        found = psutil.Process().children(recursive=True)
        if not self._adopts:
            for process in psutil.process_iter(["environ"]):
                mark = (process.info["environ"] or {}).get(MARK, "")
                if mark.startswith(self.mark) and process not in found:
                    found.append(process)
        return found

    def signal(self, number: int) -> int:
        """Signal every member, and say how many were alive to take it."""
        import psutil

        alive = 0
        for process in self.members():
            with contextlib.suppress(psutil.Error):
                was_alive = process.status() != psutil.STATUS_ZOMBIE
                process.send_signal(number)
                alive += was_alive
        return alive

    def extinguish_all_but(self, program: str) -> list[psutil.Process]:
        """Give the members that run `program`, if there are any, and kill the others."""
        if not self._has_children():
            return []
        import psutil

        spared = []
        for process in self.members():
            with contextlib.suppress(psutil.Error):
                if program in process.cmdline()[:3]:
                    spared.append(process)
                else:
                    process.kill()
        return spared

    def extinguish(self) -> None:
        """Kill and reap every member that can be killed."""
        # A process that keeps forking and exiting can slip through a search, but not through many.
        searches_left = _FRUITLESS_SEARCHES if self._adopts else 1
        while searches_left and (self._has_children() or not self._adopts):
            if not self.signal(signal.SIGKILL):
                searches_left -= 1
        self._has_children()

    @staticmethod
    def _has_children() -> bool:
        try:
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        except ChildProcessError:
            return False
        return True
