"""A login node in simulated time. Its processes are generators of the client's effects.

Commands take the same path as they do from a shell, so what a process reads is what Slurm prints.
"""

import errno
import gc
import io
import math
import os
import signal
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from fakeslurm.client import effects
from fakeslurm.client.calls import log
from fakeslurm.client.pacing import book_call
from fakeslurm.commands.invocation import LocalAction, ReadFile, ReadLine, StartChild, WriteFile
from fakeslurm.commands.runner import Runner
from fakeslurm.model.clock import Timer
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.rpc.gateway import Gateway
from fakeslurm.rpc.request import Caller

CALL_COST = 0.02
HOME = "/home/work"
# A simulation keeps what it records, so the garbage collector finds little when it walks all the jobs.
COLLECTION_THRESHOLDS = (50_000, 10, 100)
USER = effects.Login(uid=0, user="root", env={"TZ": "UTC"})


class Interrupted(Exception):
    """Raised in a process that gets a signal."""


def slurm(*argv: str, stdin: str = "") -> effects.Routine[effects.CommandResult]:
    """For a simple process: run a Slurm command, with no time limit."""
    reply: effects.CommandResult = yield effects.RunCommand(argv, math.inf, USER.env, stdin)
    return reply


class LoginNode:
    """`files` is the file system that it shares with the cluster's nodes."""

    def __init__(
        self, cluster: SimulatedCluster, files: dict[str, str], call_cost: float = CALL_COST
    ) -> None:
        self.cluster = cluster
        self.clock = cluster.clock
        self.files = files
        self.call_cost = call_cost
        self.running: dict[int, ClientProcess] = {}
        self.errors: list[Exception] = []  # one for each process that died of it
        self._started = 0
        self._booked_until: dict[str, float] = defaultdict(float)

    def spawn(self, program: effects.Routine[object], delay: float = 0) -> None:
        """Start a process. The journal numbers them from 0, in this order."""
        process = self.running[self._started] = ClientProcess(self, self._started, program)
        self._started += 1
        self.clock.after(delay, process.resume)

    def run(self, deadline: Callable[[], float] = lambda: math.inf) -> bool:
        """Returns whether every process ended. Those that hang or pass the deadline are killed."""
        clock = self.clock
        was_disabled, log.disabled = log.disabled, True  # nobody reads a simulated process's stderr
        usual_thresholds = gc.get_threshold()
        gc.set_threshold(*COLLECTION_THRESHOLDS)
        try:
            while self.running and clock.next_due() < deadline():
                clock.step()
        finally:
            log.disabled = was_disabled
            gc.set_threshold(*usual_thresholds)
        finished = not self.running
        for process in list(self.running.values()):
            process.kill()
        return finished

    def interrupt(self, number: int) -> None:
        for process in list(self.running.values()):
            process.interrupt(Interrupted(signal.Signals(number).name))

    def reserve(self, daemon: str, calls_per_second: float) -> float:
        booked_until = self._booked_until[daemon]
        wait, self._booked_until[daemon] = book_call(booked_until, self.clock.now, calls_per_second)
        return wait


class ClientProcess:
    def __init__(self, host: LoginNode, number: int, program: effects.Routine[object]) -> None:
        self._host = host
        self._number = number
        self._program = program
        self._command: RunningCommand | None = None
        self._turn = 0  # an answer to an effect from before an interrupt is dropped

    def resume(self, answer: Any = None) -> None:
        host = self._host
        while self._number in host.running:
            try:
                is_signal = isinstance(answer, Interrupted)
                effect = self._program.throw(answer) if is_signal else self._program.send(answer)
            except Exception as end:
                del host.running[self._number]
                if not isinstance(end, StopIteration):
                    host.errors.append(end)
                return
            match effect:
                case effects.Now():
                    answer = host.clock.now
                case effects.BookCall():
                    answer = host.reserve(effect.daemon, effect.calls_per_second)
                case effects.ReadText():
                    text = host.files.get(effect.path)
                    answer = text[-effect.tail :] if text and effect.tail else text
                case effects.Sleep():
                    host.clock.after(effect.seconds, partial(self._answer, self._turn))
                    return
                case effects.RunCommand():
                    self._command = RunningCommand(
                        host, self._number, effect, partial(self._answer, self._turn)
                    )
                    return

    def _answer(self, turn: int, answer: Any = None) -> None:
        if turn == self._turn:
            self.resume(answer)

    def interrupt(self, interrupt: Interrupted) -> None:
        self._turn += 1
        if self._command:
            self._command.kill()
        self.resume(interrupt)

    def kill(self) -> None:
        del self._host.running[self._number]
        if self._command:
            self._command.kill()


class RunningCommand:
    """One Slurm command as a process's child: its terminal and its time limit."""

    def __init__(
        self,
        host: LoginNode,
        client: int,
        run: effects.RunCommand,
        deliver: Callable[[effects.CommandResult], None],
    ) -> None:
        self._host = host
        self._stdin = io.StringIO(run.stdin)
        self._cwd = run.cwd or HOME
        self._deliver = deliver
        self._stdout = self._stderr = ""
        self._limit: Timer | None = None
        caller = Caller(run.env, self._cwd, uid=USER.uid, client=client)
        self._runner = Runner(Gateway(host.cluster, caller, run.argv[0]), run.argv, self)
        self._runner.resume()
        if not self._runner.over:
            self._limit = host.clock.after(run.timeout, self._time_out)

    def write(self, stdout: str, stderr: str) -> None:
        self._stdout += stdout
        self._stderr += stderr

    def fulfil(self, request: LocalAction, runner: Runner) -> None:
        files = self._host.files
        if isinstance(request, WriteFile):
            files[os.path.join(self._cwd, request.path)] = request.text
            runner.resume()
        elif isinstance(request, ReadLine):
            runner.resume((self._stdin.readline(), False))
        elif isinstance(request, StartChild):  # there are no programs, so it succeeds at once
            runner.child_changed(0)
            runner.resume()
        elif not isinstance(request, ReadFile):
            runner.resume([])  # a simulated process has no streams to lend
        elif request.path is None or request.path == "/dev/stdin":
            runner.resume(self._stdin.read())
        else:
            text = files.get(os.path.join(self._cwd, request.path))
            runner.resume(OSError(errno.ENOENT, os.strerror(errno.ENOENT)) if text is None else text)

    def exit(self, status: int) -> None:
        if self._limit:
            self._limit.cancel()
        reply = effects.CommandResult(status & 0xFF, self._stdout, self._stderr)
        self._host.clock.after(self._host.call_cost, lambda: self._deliver(reply))

    def kill(self) -> None:
        self._runner.abandon()

    def _time_out(self) -> None:
        self.kill()
        self._deliver(effects.CommandResult(None, self._stdout, self._stderr))
