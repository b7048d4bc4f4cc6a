"""A machine for simulated time: files are strings, and there are no programs to run."""

from datetime import UTC, tzinfo

from fakeslurm.model.clock import Clock
from fakeslurm.model.running.scripted import exit_at_once
from fakeslurm.vocabulary.machine import Launch, OnExit, Processes

_NAMES = {0: "root", 65534: "nobody"}
_IDS = {name: number for number, name in _NAMES.items()}


class MemoryMachine:
    """A script that no outcome stands in for succeeds at once."""

    uid = 0
    zone: tzinfo = UTC

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.files: dict[str, str] = {}
        self._withheld: dict[str, str] = {}

    def run(self, launch: Launch, on_exit: OnExit) -> Processes:
        return exit_at_once(self._clock, launch, 0, on_exit)

    def create(self, path: str, *, append: bool, make_folders: bool, umask: int) -> bool:
        files = self._withheld if path in self._withheld else self.files
        files[path] = files.get(path, "") if append else ""
        return True

    def append(self, path: str, text: str) -> None:
        files = self._withheld if path in self._withheld else self.files
        files[path] = files.get(path, "") + text

    def is_readable(self, path: str) -> bool:
        return True  # nothing here reads its input

    def exists(self, path: str) -> bool:
        return path in self.files

    def hide(self, path: str) -> bool:
        self._withheld[path] = self.files.pop(path)
        return True

    def reveal(self, path: str) -> None:
        self.publish(path)

    def withhold(self, path: str) -> None:
        self._withheld.setdefault(path, self.files.get(path, ""))

    def publish(self, path: str) -> None:
        if path in self._withheld:
            self.files[path] = self._withheld.pop(path)

    def login_shell(self, uid: int) -> str:
        return "/bin/sh"

    def user_name(self, uid: int) -> str | None:
        return _NAMES.get(uid)

    def user_id(self, name: str) -> int | None:
        return _IDS.get(name)

    group_name = user_name
    group_id = user_id
