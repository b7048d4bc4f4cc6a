"""Whether the other end of what a thread waits for is inside the run, where we can see that it sleeps too."""

import contextlib
import os
import re
import stat
from collections.abc import Iterator
from functools import cached_property

from fakeslurm.live.clocks.virtual import sockets
from fakeslurm.live.clocks.virtual.system_calls import watched_by
from fakeslurm.live.clocks.virtual.threads import Thread, read

OUTSIDE_SERVER = "waits for a server outside the run"
TERMINAL = "waits for the terminal"
OUTSIDE_PIPE = "waits for a pipe that leads out of the run"
_OF_THE_PROCESS_ITSELF = ("[eventfd]", "[signalfd]", "inotify")


def open_files(process_folder: str) -> Iterator[tuple[str, int]]:
    """Each as the kernel names it, with its descriptor."""
    with contextlib.suppress(OSError):
        for number in os.listdir(f"{process_folder}/fd"):
            with contextlib.suppress(OSError):
                yield os.readlink(f"{process_folder}/fd/{number}"), int(number)


class Boundary:
    """What stays known of the run's edge. A pipe that we did not inherit was made inside."""

    def __init__(self) -> None:
        self.inherited_pipes = {name for name, _ in open_files("/proc/self") if name.startswith("pipe:")}
        self.inner_sockets: dict[str, bool] = {}  # each with whether it is TCP


class Descriptors:
    """The run's open files, at one moment when all its threads rest."""

    def __init__(self, boundary: Boundary, threads: dict[int, Thread]) -> None:
        self._boundary = boundary
        self._threads = threads
        self.is_delayed = (
            False  # whether any so far is one through which the kernel passes data in its own time
        )

    def why_outside(self, thread: Thread, file: int, *, writing: bool) -> str:
        """Empty if only the run's own processes can make it ready."""
        path = f"{thread.folder}/fd/{file}"
        name = os.readlink(path)
        if name.startswith("pipe:"):
            return OUTSIDE_PIPE if name in self._boundary.inherited_pipes else ""
        if name.startswith("socket:"):
            return self._of_socket(thread, path, name)
        if name.startswith("anon_inode:"):
            return self._of_kernel_object(thread, file, name.removeprefix("anon_inode:"))
        if name.startswith("pidfd:"):
            return self._of_kernel_object(thread, file, "[pidfd]")
        if stat.S_ISFIFO(mode := os.stat(path).st_mode):
            sides = (self._flags(*each) & os.O_ACCMODE for each in self._holders.get(name, ()))
            own_side = os.O_WRONLY if writing else os.O_RDONLY
            return "" if any(side != own_side for side in sides) else OUTSIDE_PIPE
        return self._of_terminal(name) if stat.S_ISCHR(mode) else "waits for a disk"

    def why_locked(self, thread: Thread, file: int) -> str:
        holders = self._holders.get(os.readlink(f"{thread.folder}/fd/{file}"), ())
        is_ours = any(b"\nlock:" in read(f"{folder}/fdinfo/{number}") for folder, number in holders)
        return "" if is_ours else "waits for a lock that is held outside the run"

    def _of_socket(self, thread: Thread, path: str, name: str) -> str:
        known = self._boundary.inner_sockets
        if name not in known:
            protocol, inode = os.getxattr(path, "system.sockprotoname"), int(name[len("socket:[") : -1])
            if protocol.startswith(b"NETLINK"):
                return ""
            is_tcp = protocol.startswith(b"TCP")
            peer = sockets.tcp_peer(thread.folder, inode) if is_tcp else None
            peer = sockets.unix_peer(inode) if protocol.startswith(b"UNIX") else peer
            if peer != sockets.LISTENING and f"socket:[{peer}]" not in self._holders:
                return OUTSIDE_SERVER
            known[name] = is_tcp and peer != sockets.LISTENING
        self.is_delayed |= known[name]
        return ""

    def _of_kernel_object(self, thread: Thread, file: int, kind: str) -> str:
        if kind in _OF_THE_PROCESS_ITSELF:
            return ""
        if kind == "[eventpoll]":
            reasons = (self.why_outside(thread, each, writing=out) for each, out in watched_by(thread, file))
            return next(filter(None, reasons), "")
        facts = read(f"{thread.folder}/fdinfo/{file}")
        if kind == "[timerfd]":
            return "" if b"it_value: (0, 0)" in facts else "waits for a timer that is not on the shared clock"
        if kind == "[pidfd]" and (pid := re.search(rb"\nPid:\t(\d+)", facts)):
            return "" if int(pid[1]) in self._threads else "waits for a process outside the run"
        return f"waits for {kind.strip('[]')}, which fakeslurm cannot follow"

    def _of_terminal(self, name: str) -> str:
        """A pseudo-terminal is inside if the run has the side that a terminal emulator would have."""
        masters = [each for path in ("/dev/ptmx", "/dev/pts/ptmx") for each in self._holders.get(path, ())]
        index = f"tty-index:\t{name.removeprefix('/dev/pts/')}\n".encode()
        if name.endswith("/ptmx") or any(
            index in read(f"{folder}/fdinfo/{file}") for folder, file in masters
        ):
            self.is_delayed = True
            return ""
        return TERMINAL

    @cached_property
    def _holders(self) -> dict[str, list[tuple[str, int]]]:
        """The server is inside too: it is asked last whether it has anything to do."""
        holders: dict[str, list[tuple[str, int]]] = {}
        live = {thread.pid: thread.folder for thread in self._threads.values() if not thread.has_ended}
        for folder in "/proc/self", *live.values():
            for name, number in open_files(folder):
                holders.setdefault(name, []).append((folder, number))
        return holders

    @staticmethod
    def _flags(folder: str, file: int) -> int:
        return int(read(f"{folder}/fdinfo/{file}").partition(b"flags:")[2].split()[0], 8)
