"""Supervises the processes of one step, as slurmstepd does. The warden forks one for each step."""

from __future__ import annotations

import contextlib
import math
import os
import select
import signal
import socket
import sys
import time
from typing import TYPE_CHECKING

from fakeslurm.live import open_files
from fakeslurm.live.jobs.family import Family, child_alarm
from fakeslurm.live.jobs.messages import StepPlan, TaskPlan, frame, receive
from fakeslurm.live.jobs.stepd_errors import error_line
from fakeslurm.live.jobs.tasks import start_task

if TYPE_CHECKING:
    from fakeslurm.live.jobs.srun_streams import Relay

_GATHER_EXITS = 0.2  # seconds; as in Slurm, tasks that end together are reported together
_LAST_OUTPUT = 2.0  # how long a killed step waits for someone to read what it wrote
_LAST_OF_SRUN = 35.0  # a little more than KillWait
_DUMPED_CORE = 0x80
_NO_TERMINAL = b"""\
srun: error: ioctl(TIOCGWINSZ): Inappropriate ioctl for device
srun: error: Not using a pseudo-terminal, disregarding --pty option
"""


def main(folder: str, descriptor: int, streams: list[int]) -> None:
    for each in descriptor, *streams:
        os.set_inheritable(each, False)
    link = socket.socket(fileno=descriptor)
    family = Family(f"{folder}:{os.getpid()}:")
    step_fields, task_fields = receive(link)
    step, tasks = StepPlan(*step_fields), [TaskPlan(*fields) for fields in task_fields]
    with contextlib.ExitStack() as cleanup:
        if step.script is not None:
            [task] = tasks
            task.argv[:0] = [*step.interpreter, _spool(folder, task, step.script, cleanup)]
        relay = None
        if streams:
            from fakeslurm.live.jobs.srun_streams import Relay  # batch scripts start sooner without it

            if step.interactive and not os.isatty(streams[0]):
                os.write(streams[2], _NO_TERMINAL)
                step = step._replace(interactive=False)
            open_files.allow(4 * len(tasks) + 32)
            relay = Relay(step, streams)
            cleanup.callback(relay.restore_terminal)
        alarm = cleanup.enter_context(child_alarm())
        cleanup.callback(family.extinguish)
        os.umask(step.umask)
        supervisor = _Supervisor(link, alarm, family, step, tasks, relay)
        supervisor.start()
        supervisor.supervise(srun=f"{folder}/bin/srun")


def _spool(cluster_folder: str, task: TaskPlan, script: bytes, cleanup: contextlib.ExitStack) -> bytes:
    own = f"{cluster_folder}/spool/{os.getpid()}"  # a requeued job's last attempt may still be clearing up
    folder = f"{own}/job{int(task.environment[b'SLURM_JOB_ID']):05}"
    os.umask(0o077)
    os.makedirs(folder, exist_ok=True)
    path = f"{folder}/slurm_script"
    cleanup.enter_context(contextlib.suppress(OSError))  # the job may have left more there, or less
    cleanup.callback(os.rmdir, own)
    cleanup.callback(os.rmdir, folder)
    cleanup.callback(os.remove, path)
    with open(path, "wb") as file:
        file.write(script)
    os.chmod(path, 0o700)
    return os.fsencode(path)


class _Supervisor:
    def __init__(
        self,
        link: socket.socket,
        alarm: socket.socket,
        family: Family,
        step: StepPlan,
        tasks: list[TaskPlan],
        relay: Relay | None,
    ) -> None:
        self._link = link
        self._family = family
        self._step = step
        self._tasks = tasks
        self._relay = relay
        self._ranks: dict[int, int] = {}  # by process id
        self._exits: dict[int, bytes] = {}  # reports not yet sent, by rank
        self._report_at = math.inf
        self._killed = False
        self._alarm = alarm

    def start(self) -> None:
        for rank, task in enumerate(self._tasks):
            streams = self._relay.connect(task) if self._relay else [task.stdin, task.stdout, task.stderr]
            self._ranks[start_task(self._step, task, streams, self._family.mark)] = rank
            for stream in streams:
                if isinstance(stream, int):
                    os.close(stream)
        if self._relay:
            self._relay.start()

    def supervise(self, srun: str) -> None:
        while self._ranks:
            self._listen(self._report_at - time.monotonic())
            self._reap()
            if self._ranks and time.monotonic() >= self._report_at:
                self._report(last=False)
        # All is over before anyone hears so, except that a script's sruns may see their own steps out.
        sruns = not self._relay and self._family.spare_only(srun)
        if not sruns:
            self._family.extinguish()
        self._report(last=True)
        if sruns:
            self._family.wait(_LAST_OF_SRUN)
        elif self._relay:
            self._linger(self._relay)

    def _linger(self, relay: Relay) -> None:
        """Stay until the server hangs up, since lines for the step's stderr may still be on their way."""
        try:
            while self._listen(_LAST_OUTPUT if self._killed else math.inf):
                pass
        except ConnectionError:
            relay.wait_until_idle(_LAST_OUTPUT)

    def _listen(self, seconds: float) -> bool:
        """Wait for an order or a child's end, and say whether one came."""
        timeout = None if seconds == math.inf else max(seconds, 0)
        readable, _, _ = select.select([self._link, self._alarm], [], [], timeout)
        if self._alarm in readable:
            self._alarm.recv(4096)
        if self._link in readable:
            order, *details = receive(self._link)
            if order == "signal":
                self._signal(*details)
            elif order == "measure":
                self._measure()
            elif self._relay:
                self._relay.say(*details)
        return bool(readable)

    def _measure(self) -> None:
        from fakeslurm.live.jobs.sampling import sample_task  # psutil is slow to import

        self._link.sendall(frame(("measured", {rank: sample_task(pid) for pid, rank in self._ranks.items()})))

    def _signal(self, number: int, leaders_only: bool) -> None:
        self._killed |= number == signal.SIGKILL
        with contextlib.suppress(OSError, ValueError, OverflowError):  # no such signal
            if leaders_only:
                for pid in self._ranks:
                    os.kill(pid, number)
            else:
                self._family.signal(number)
        if not self._relay:  # a script, which the job's other steps wait for
            self._link.sendall(frame(("signalled",)))

    def _reap(self) -> None:
        while self._ranks and (child := os.wait4(-1, os.WNOHANG))[0]:
            pid, status, usage = child
            if (rank := self._ranks.pop(pid, None)) is None:
                continue
            self._run_epilog(self._tasks[rank])
            kilobytes = usage.ru_maxrss // (1024 if sys.platform == "darwin" else 1)
            self._exits[rank] = frame(
                ("exited", rank, status & ~_DUMPED_CORE, usage.ru_utime, usage.ru_stime, kilobytes)
            )
            self._report_at = min(self._report_at, time.monotonic() + _GATHER_EXITS)

    def _run_epilog(self, task: TaskPlan) -> None:
        if (program := self._step.task_epilog) and self._relay:
            from fakeslurm.live.jobs.task_hooks import run_epilog

            for message in run_epilog(self._step, program, task):
                self._relay.say(error_line(self._step, message))

    def _report(self, *, last: bool) -> None:
        """Tell the server of exits, but only once srun has had what those tasks wrote."""
        exits, self._exits, self._report_at = self._exits, {}, math.inf

        def send() -> None:
            if last and self._relay:
                self._relay.restore_terminal()
            with contextlib.suppress(OSError):
                self._link.sendall(b"".join(exits.values()))

        if self._relay:
            self._relay.after_output_of(range(len(self._tasks)) if last else exits, send)
        else:
            send()
