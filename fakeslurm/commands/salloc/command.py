"""salloc while its command runs. The command can outlive the job: only --kill-command ties the two."""

import errno
import os
import signal

from fakeslurm.commands.invocation import SignalChild, StartChild
from fakeslurm.commands.salloc.allocation import HARMLESS_SIGNALS, revocation
from fakeslurm.commands.submission.request import work_dir
from fakeslurm.commands.submission.requester import Requester
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import CompleteAllocation, JobHandle
from fakeslurm.rpc.waiting import Run, Wait
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.states import LIVE

# Death by one of these is taken for the user's wish.
_WANTED_DEATHS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGKILL)


class Command:
    def __init__(self, salloc: Requester, job: JobHandle) -> None:
        self._salloc = salloc
        self._call = salloc.call
        self._options = salloc.options
        self._job = job
        self._status: int | None = None  # a wait status
        self._is_revoked = False

    def run(self, argv: list[str], environment: dict[str, str]) -> Run[int]:
        """As in Slurm, a salloc that is killed meanwhile leaves its job running."""
        self._call.on_child_status = self._child_changed
        self._job.listen(self._notified)
        if (yield from self._start(argv, environment)):
            status = yield from self._attend()
        else:
            self._call.error(f'_fork_command: Unable to find command "{argv[0]}"')
            status = wait_status.exited(self._options.error_status)
        if not self._is_revoked:
            self._salloc.info(f"Relinquishing job allocation {self._job.id}")
            yield from self._give_back(status or 0)
        if self._call.gateway.is_journalled:
            self._call.said(self._job.state, self._job.labels)
        return _exit_code(status)

    def _start(self, argv: list[str], environment: dict[str, str]) -> Run[bool]:
        """It looks along PATH, and then in the job's folder."""
        name = argv[0]
        folder = work_dir(self._options) if "chdir" in self._options else ""
        searched = [*filter(None, self._call.env.get("PATH", "").split(":")), "."]
        for path in [name] if name.startswith(("/", ".")) else [f"{each}/{name}" for each in searched]:
            try:
                yield StartChild(path, argv, environment, folder)
            except OSError as error:
                if error.errno == errno.ENOEXEC:  # a script without a #! line
                    return (yield from self._start(["/bin/sh", path, *argv[1:]], environment))
            else:
                return True
        return False

    def _attend(self) -> Run[int | None]:
        """The command's wait status, or None if salloc does not see it out."""
        while True:
            while self._salloc.signals:
                number = self._salloc.signals.popleft()
                if number == signal.SIGHUP:
                    yield SignalChild(number)
                    if not self._options.has(changes.SALLOC_OUTWAITS_HANGUP):
                        return None
                elif number not in HARMLESS_SIGNALS and not self._is_revoked:
                    is_failure = self._options.has(changes.SIGNALLED_SALLOC_FAILS_JOB)
                    yield from self._give_back(number if is_failure else None)
            if self._job.state not in LIVE and not self._is_revoked:
                yield from self._note_revoked()
            elif self._status is None:
                yield Wait(None if self._is_revoked else self._job.id)
            elif not os.WIFSTOPPED(self._status):
                return self._status
            else:
                yield SignalChild(signal.SIGKILL)
                return None

    def _note_revoked(self) -> Run[None]:
        self._is_revoked = True
        if node := self._job.failed_node:
            self._call.error(f"Node failure on {node}")
        self._salloc.info(revocation(self._job))
        if "kill-command" in self._options:
            yield SignalChild(self._options["kill-command"])

    def _give_back(self, status: int | None) -> Run[None]:
        try:
            yield from self._call.send(CompleteAllocation(self._job.id, status))
        except SlurmError as error:
            prefix = "JobId=" * self._options.has(changes.MESSAGES_SAY_JOB_ID)
            self._call.error(f"Unable to clean up job allocation {prefix}{self._job.id}: {error.reason}")
            self._job.release(status)

    def _child_changed(self, status: int) -> None:
        self._status = status
        self._call.wake()

    def _notified(self, message: str) -> None:
        self._salloc.info(message)
        self._call.wake()


def _exit_code(status: int | None) -> int:
    if status is None:
        return 1
    number = wait_status.signal_of(status)
    return int(number not in _WANTED_DEATHS) if number else wait_status.code_of(status)
