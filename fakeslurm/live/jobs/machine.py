"""This computer as the model's machine: real processes, real files and real users."""

import contextlib
import errno
import grp
import os
import pwd
import selectors
import shutil
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from fakeslurm.live import open_files
from fakeslurm.live.isolation.environment import task_environment
from fakeslurm.live.jobs.login_scripts import interpreter_for
from fakeslurm.live.jobs.messages import StepPlan, TaskPlan
from fakeslurm.live.jobs.step_link import StepLink
from fakeslurm.live.jobs.warden_link import Warden
from fakeslurm.live.text import encode
from fakeslurm.model.clock import Clock
from fakeslurm.model.running.scripted import exit_at_once
from fakeslurm.releases import Release
from fakeslurm.syntax.zones import zone_from_tz
from fakeslurm.vocabulary.machine import Launch, OnExit, Processes, Task

K = TypeVar("K")
V = TypeVar("V")


class LiveMachine:
    def __init__(
        self,
        folder: Path,
        selector: selectors.BaseSelector,
        clock: Clock,
        release: Release,
        *,
        keep_remains: bool,
    ) -> None:
        self.uid = os.getuid()
        self.zone = zone_from_tz(os.environ.get("TZ"))
        self._folder = folder
        self._clock = clock
        self._release = release
        self._has_refused = False
        self._scripts: WeakValueDictionary[str, StepLink] = WeakValueDictionary()  # by job id
        self._selector = selector
        self._withheld: dict[str, bytes] = {}  # by the job's name for it, which may be a link: the file
        self._hidden: set[str] = set()
        self.warden = Warden(folder, keep_remains=keep_remains)
        # Entered while a job's output file is made, with its path and the one that is really opened.
        self.creating: Callable[[str, bytes], AbstractContextManager[None]] = lambda *_: (
            contextlib.nullcontext()
        )

    def close(self) -> None:
        """Returns when every process of every job is gone."""
        self.warden.close()
        for path in list(self._withheld):
            self.publish(path)
        for path in list(self._hidden):
            self.reveal(path)

    def run(self, launch: Launch, on_exit: OnExit) -> Processes:
        if not open_files.have_room():
            return self._refuse(launch, on_exit)
        link = self.warden.supervise_step(launch.streams if isinstance(launch.streams, list) else [])
        job_id = launch.tasks[0].environment["SLURM_JOB_ID"]
        owner = self._scripts.get(job_id) if launch.script is None else None
        step = StepLink(self._selector, link, len(launch.tasks), on_exit, owner)
        if launch.script is not None:
            self._scripts[job_id] = step
        tasks = [tuple(self._plan(task, launch)) for task in launch.tasks]
        script, prolog, epilog = (
            None if text is None else encode(text)
            for text in (launch.script, launch.task_prolog, launch.task_epilog)
        )
        work_dir = encode(launch.work_dir)
        shell = interpreter_for(script or b"")
        plan = StepPlan(
            script,
            shell,
            work_dir,
            launch.umask,
            launch.unbuffered,
            launch.interactive,
            prolog,
            epilog,
            self._release.name,
        )
        step.send(tuple(plan), tasks)
        return step

    def _refuse(self, launch: Launch, on_exit: OnExit) -> Processes:
        if not self._has_refused:
            self._has_refused = True
            print(open_files.SHORTAGE, file=sys.stderr)
        if isinstance(path := launch.tasks[0].stderr, str):
            self.append(path, f"{open_files.SHORTAGE}\n")
        return exit_at_once(self._clock, launch, os.EX_UNAVAILABLE, on_exit)

    def _plan(self, task: Task, launch: Launch) -> TaskPlan:
        stdin, stdout, stderr = (
            stream if isinstance(stream, int) else self._real_path(stream)
            for stream in (task.stdin, task.stdout, task.stderr)
        )
        variables = task_environment(self._folder, task.environment, interactive=launch.interactive)
        environment = {encode(name): encode(value) for name, value in variables.items() if name}
        search_path = environment[b"PATH"] if task.environment.get("PATH") else b""
        argv = [*map(encode, task.argv)]
        return TaskPlan(argv, environment, search_path, stdin, stdout, stderr, encode(task.label))

    def _real_path(self, path: str) -> bytes:
        if path in self._withheld:
            return _late_name(self._withheld[path])
        # Here a name such as /dev/stdout would stand for the user's terminal, or a file of the server's.
        return encode(path if open_files.descriptor_named(encode(path)) is None else os.devnull)

    def create(self, path: str, *, append: bool, make_folders: bool, umask: int) -> bool:
        with self.creating(path, self._real_path(path)):
            return self._create(path, append, make_folders, umask)

    def _create(self, path: str, append: bool, make_folders: bool, umask: int) -> bool:
        real = self._real_path(path)
        flags = os.O_WRONLY | os.O_CREAT | os.O_NONBLOCK | (0 if append else os.O_TRUNC)
        try:
            if make_folders and not path.endswith("/"):
                os.makedirs(os.path.dirname(real), 0o777 & ~umask, exist_ok=True)
            is_new = not os.path.exists(real)
            os.close(os.open(real, flags, 0o666 & ~umask))
            if path in self._withheld and not append and os.path.isfile(encode(path)):
                os.truncate(encode(path), 0)  # or an earlier job's words would pass for this one's
            if is_new:
                os.chmod(real, 0o666 & ~umask)  # the job's umask, not the server's
        except OSError as error:
            return error.errno == errno.ENXIO  # a pipe that nobody reads yet
        except ValueError:
            return False
        return True

    def append(self, path: str, text: str) -> None:
        with contextlib.suppress(OSError):  # the job may have removed its own output
            descriptor = os.open(self._real_path(path), os.O_WRONLY | os.O_APPEND | os.O_NONBLOCK)
            with open(descriptor, "wb") as file:
                file.write(encode(text))

    def is_readable(self, path: str) -> bool:
        return "\0" not in path and os.access(self._real_path(path), os.R_OK)

    def exists(self, path: str) -> bool:
        return os.path.lexists(encode(path))

    def hide(self, path: str) -> bool:
        real, aside = encode(path), _late_name(encode(path))
        if os.path.islink(real) or not os.path.isfile(real) or os.path.lexists(aside):
            return False
        self.warden.rename_if_killed(aside, real)
        try:
            os.rename(real, aside)
        except OSError:
            return False
        self._hidden.add(path)
        return True

    def reveal(self, path: str) -> None:
        """If someone has made another file of that name meanwhile, both are kept."""
        self._hidden.discard(path)
        if not self.exists(path):
            with contextlib.suppress(OSError):
                os.rename(_late_name(encode(path)), encode(path))

    def withhold(self, path: str) -> None:
        real = self._real_path(path)
        if path in self._withheld or (os.path.exists(real) and not os.path.isfile(real)):
            return
        file = os.fsencode(os.path.realpath(real))
        has_other_name = file in self._withheld.values()
        self._withheld[path] = file
        if has_other_name:
            return
        self.warden.rename_if_killed(_late_name(file), file)
        with contextlib.suppress(OSError):
            shutil.copy(file, _late_name(file))

    def publish(self, path: str) -> None:
        if (file := self._withheld.pop(path, None)) and file not in self._withheld.values():
            with contextlib.suppress(OSError):
                os.replace(_late_name(file), file)

    def login_shell(self, uid: int) -> str:
        return entry.pw_shell if (entry := _look_up(pwd.getpwuid, uid)) and entry.pw_shell else "/bin/sh"

    def user_name(self, uid: int) -> str | None:
        return entry.pw_name if (entry := _look_up(pwd.getpwuid, uid)) else None

    def user_id(self, name: str) -> int | None:
        return entry.pw_uid if (entry := _look_up(pwd.getpwnam, name)) else None

    def group_name(self, gid: int) -> str | None:
        return entry.gr_name if (entry := _look_up(grp.getgrgid, gid)) else None

    def group_id(self, name: str) -> int | None:
        return entry.gr_gid if (entry := _look_up(grp.getgrnam, name)) else None


def _late_name(path: bytes) -> bytes:
    """In the same folder, so that it can be renamed while the job still writes to it."""
    folder, name = os.path.split(path)
    return b"%s/.%s.late" % (folder, name)


@cache
def _look_up(database: Callable[[K], V], key: K) -> V | None:
    try:
        return database(key)
    except (KeyError, ValueError, OverflowError):
        return None
