"""What lies outside the simulation: processes, files and the user database."""

from collections.abc import Callable
from datetime import tzinfo
from typing import Protocol

from msgspec import Struct

from fakeslurm.site.users import UserDatabase


class Usage(Struct, frozen=True, gc=False):
    """What a step's processes consumed."""

    user_seconds: float = 0
    system_seconds: float = 0
    max_rss_kilobytes: int = 0


class Sample(Struct, frozen=True, gc=False):
    """What one running task, with its children, is using. Sizes are bytes."""

    pids: tuple[int, ...] = ()
    cpu_seconds: float = 0
    resident: int = 0
    virtual: int = 0
    read: int = 0
    written: int = 0
    peak_resident: int = 0  # among all its samples
    peak_virtual: int = 0


OnSamples = Callable[[dict[int, Sample]], None]  # by rank; a task that is no process has none
OnExit = Callable[[int, int, Usage | None], None]  # a task's rank, its wait status, its usage
Stream = str | int  # a path, or the number of one of srun's own three streams


class Task(Struct, frozen=True):
    """One process."""

    argv: tuple[str, ...]  # for a batch step, only the script's arguments
    environment: dict[str, str]
    stdin: Stream
    stdout: Stream
    stderr: Stream
    label: str = ""  # put before each line of output


class Launch(Struct, frozen=True, kw_only=True):
    tasks: tuple[Task, ...]
    script: str | None = None
    work_dir: str
    umask: int
    streams: object = None  # srun's descriptors, as its `LendStreams` got them
    unbuffered: bool = False  # the tasks write to a terminal, and parts of lines are passed on
    interactive: bool = False  # the first task has a terminal for all three streams
    task_prolog: str | None = None
    task_epilog: str | None = None


class Processes(Protocol):
    def signal(self, number: int, *, leaders_only: bool = False) -> None:
        """Signal every process, or only those that were launched and not their children."""

    def say(self, line: str) -> None:
        """Add a line to the first task's stderr, in a step that srun launched."""

    def measure(self, on_samples: OnSamples) -> None:
        """The answer comes once, now or later, even if the processes have gone by then."""


class Machine(UserDatabase, Protocol):
    """Everything outside the model: processes, output files and the user database."""

    uid: int  # of whoever runs the cluster and its commands
    zone: tzinfo  # the nodes' own, for slurmstepd's lines

    def login_shell(self, uid: int) -> str: ...

    def run(self, launch: Launch, on_exit: OnExit) -> Processes:
        """Start the tasks. `on_exit` is called once for each, and never before this returns."""

    def create(self, path: str, *, append: bool, make_folders: bool, umask: int) -> bool:
        """Create or empty an output file, and say whether that worked."""

    def append(self, path: str, text: str) -> None: ...

    def is_readable(self, path: str) -> bool: ...

    def exists(self, path: str) -> bool: ...

    def hide(self, path: str) -> bool:
        """Take a plain file out of sight, and say whether that worked."""

    def reveal(self, path: str) -> None:
        """Undo `hide`."""

    def withhold(self, path: str) -> None:
        """From now on, keep what is written to this output file out of sight."""

    def publish(self, path: str) -> None:
        """Undo `withhold`: the file appears, with all that was written."""
