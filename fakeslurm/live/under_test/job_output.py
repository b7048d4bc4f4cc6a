"""Keeps the output files of one run's jobs from the next run, and from the user's own files.

Every cluster counts from the same job id, so each run's first job writes slurm-1.out. A file that is
already there waits under another name until the run is over, and what the jobs made goes with the run.
"""

import contextlib
import itertools
import os
import shutil
import stat
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from fakeslurm.live.open_files import behind_link
from fakeslurm.live.server.loop import Server
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.seams import Seams

_SET_ASIDE = ".before-check"
_MARK = "user.fakeslurm"  # an extended attribute


class JobFile:
    """A file that a job has just made."""

    def __init__(self, path: bytes, status: os.stat_result) -> None:
        self.status = status
        self._is_marked = False
        self._unread: int | None = None  # its access time, if the file system moves that on a read
        with contextlib.suppress(OSError, AttributeError):  # only Linux has the call
            os.setxattr(path, _MARK, b"")
            self._is_marked = True
        with contextlib.suppress(OSError):
            long_ago = (status.st_mtime_ns - 10**10, status.st_mtime_ns)
            os.utime(path, ns=long_ago)
            before = os.stat(path).st_atime_ns
            Path(os.fsdecode(path)).read_bytes()
            if os.stat(path).st_atime_ns != before:
                os.utime(path, ns=long_ago)
                self._unread = before

    def is_at(self, path: str) -> bool:
        """A file that takes a deleted one's place often gets its inode too, but not its mark."""
        try:
            is_same_inode = os.path.samestat(os.lstat(path), self.status)
            return is_same_inode and (not self._is_marked or _MARK in os.listxattr(path))
        except OSError:
            return False

    def is_unread_at(self, path: str) -> bool:
        return (status := _status(path)) is not None and status.st_atime_ns == self._unread


@dataclass(eq=False)
class _Claim:
    """A path that jobs write to. Under --parallel it can belong to several runs at once."""

    set_aside: str | None
    runs: set["JobOutput"] = field(default_factory=set)
    made: JobFile | None = None
    was_shared: bool = False


_claims: dict[str, _Claim] = {}
_lock = threading.Lock()


class JobOutput(Seams):
    """The files that the jobs of one run write their stdout and stderr to."""

    def __init__(self) -> None:
        self._began = time.time()
        self._paths: set[str] = set()

    def watch(self, server: Server) -> None:
        with server.locked():
            self._cluster: SimulatedCluster = server.cluster
            self._warden = server.machine.warden
            server.cluster.seams.append(self)
            server.machine.creating = self._creating

    def job_submitted(self, job: Job) -> None:
        """A client may look for the file while the job still waits."""
        if job.request.script is None:
            return
        user = self._cluster.users.user_name(job.request.uid) or "nobody"
        for task in [replace(job, task_id=task) for task in job.waiting_tasks or ()] or [job]:
            for pattern in {job.stdout_pattern, job.stderr_pattern}:
                with _lock:
                    self._claim(behind_link(task.output_path(pattern, user, self._cluster.site)))

    @contextlib.contextmanager
    def _creating(self, path: str, real_path: bytes) -> Iterator[None]:
        """`real_path` differs while a fault holds the file back."""
        path, real_path = behind_link(path), os.fsencode(behind_link(real_path))
        with _lock:
            claim = self._claim(path)
            is_new = not _status(path)
            yield
            if is_new and (status := _status(real_path)):
                claim.made = JobFile(real_path, status)
                self._restore_if_killed(path, claim)

    def _claim(self, path: str) -> _Claim:
        path = os.path.normpath(path) if "/../" not in path else path
        if not (claim := _claims.get(path)):
            claim = _claims[path] = _Claim(self._set_aside(path))
            self._restore_if_killed(path, claim)
        claim.runs.add(self)
        claim.was_shared |= len(claim.runs) > 1
        self._paths.add(path)
        return claim

    def _restore_if_killed(self, path: str, claim: _Claim) -> None:
        if claim.set_aside:
            of_the_job = claim.made.status.st_ino if claim.made else 0
            self._warden.rename_if_killed(os.fsencode(claim.set_aside), os.fsencode(path), of_the_job)

    def _set_aside(self, path: str) -> str | None:
        """A file that the client has written during this run is part of the run, and stays."""
        status = _status(path)
        if not status or not stat.S_ISREG(status.st_mode) or self._began <= status.st_mtime <= time.time():
            return None
        aside = _free_name(path + _SET_ASIDE)
        try:
            os.rename(path, aside)
        except OSError:
            return None
        return aside

    def was_mixed_up(self) -> bool:
        """Whether a file that another run's jobs wrote to as well may have been read, or was taken away."""
        with _lock:
            return any(
                not claim.made.is_unread_at(path)
                for path in self._paths
                if (claim := _claims[path]).was_shared and claim.made
            )

    def clear_away(self, keep_in: Path | None) -> None:
        """Call once the cluster has stopped. Files that hold anything move to `keep_in`, if it is given."""
        with _lock:
            for path in sorted(self._paths):
                claim = _claims[path]
                claim.runs.remove(self)
                if not claim.runs:
                    del _claims[path]
                    _release(path, claim, keep_in)
            self._paths.clear()


def _release(path: str, claim: _Claim, keep_in: Path | None) -> None:
    if claim.made and claim.made.is_at(path):
        with contextlib.suppress(OSError):
            if keep_in and os.path.getsize(path):
                keep_in.mkdir(exist_ok=True)
                shutil.copy(path, _free_name(str(keep_in / os.path.basename(path))))
        with contextlib.suppress(OSError):
            os.unlink(path)
    if claim.set_aside and not _status(path):
        with contextlib.suppress(OSError):
            os.rename(claim.set_aside, path)


def _free_name(path: str) -> str:
    names = itertools.chain([path], (f"{path}~{number}" for number in itertools.count(2)))
    return next(name for name in names if not _status(name))


def _status(path: str | bytes) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except (OSError, ValueError):
        return None
