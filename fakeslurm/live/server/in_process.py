"""Running a Slurm command in this process, with no launcher between."""

import contextlib
import io
import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from typing import IO

from fakeslurm.commands.invocation import LocalAction, ReadFile, ReadLine, SignalChild, StartChild, WriteFile
from fakeslurm.commands.runner import Runner
from fakeslurm.live.launcher.python_launcher import do_file_order
from fakeslurm.live.server.local_actions import local_caller, order_for, result_of
from fakeslurm.live.server.loop import Server
from fakeslurm.live.text import decode, encode
from fakeslurm.rpc.gateway import Gateway
from fakeslurm.vocabulary import wait_status

_UMASK = 0o022  # the process's own cannot be read without changing it under other threads


class InProcessCaller:
    def __init__(self, server: Server, argv: Sequence[str], env: dict[str, str], stdin: str) -> None:
        self._server = server
        self._argv = list(argv)
        self._stdin = io.StringIO(stdin)
        self._output: tuple[list[str], list[str]] = ([], [])
        self._files: list[IO[bytes]] = []  # stand in for the three streams once srun borrows them
        self._child: subprocess.Popen[bytes] | None = None  # salloc's command
        self._status: int | None = None
        self._over = threading.Event()
        self._cleanup = contextlib.ExitStack()
        caller = local_caller(env, decode(os.getcwdb()), _UMASK, os.getsid(0))
        self._gateway = Gateway(server.cluster, caller, argv[0])
        self._runner = Runner(self._gateway, argv, self)

    @property
    def call_id(self) -> int:
        return self._gateway.record.id

    def run(self) -> subprocess.CompletedProcess[str]:
        with self._cleanup:
            with self._server.locked():
                self._server.callers.add(self)
                self._runner.resume()
            try:
                self._over.wait()
            finally:
                if not self._over.is_set():  # Ctrl-C, or a test's time limit
                    with self._server.locked():
                        self.abandon()
            if self._status is None:
                raise RuntimeError(f"the cluster stopped while {self._argv[0]} was waiting")
            for file, chunks in zip(self._files[1:], self._output, strict=False):
                file.seek(0)
                chunks.append(decode(file.read()))
        return subprocess.CompletedProcess(self._argv, self._status, *map("".join, self._output))

    def write(self, stdout: str, stderr: str) -> None:
        for index, text in enumerate((stdout, stderr)):
            if self._files:
                self._files[index + 1].write(encode(text))
            else:
                self._output[index].append(text)

    def fulfil(self, request: LocalAction, runner: Runner) -> None:
        if isinstance(request, ReadFile) and request.path in (None, "/dev/stdin"):
            runner.resume(self._stdin.read(request.limit))
        elif isinstance(request, ReadLine):
            runner.resume((self._stdin.readline(request.limit), False))
        elif isinstance(request, ReadFile | WriteFile):
            order, fields = order_for(request)
            runner.resume(result_of(order, *do_file_order(order, fields)))
        elif isinstance(request, StartChild):
            runner.resume(self._start_child(request))
        elif isinstance(request, SignalChild):
            self._signal_child(request.number)
            runner.resume()
        else:
            for _ in range(3):
                self._files.append(self._cleanup.enter_context(tempfile.TemporaryFile("a+b", 0)))  # noqa: SIM115
            self._files[0].write(encode(self._stdin.read()))
            self._files[0].seek(0)
            runner.resume([file.fileno() for file in self._files])

    def exit(self, status: int) -> None:
        self._status = status & 0xFF
        self.abandon()

    def abandon(self) -> None:
        self._server.callers.discard(self)
        self._runner.abandon()
        self._signal_child(signal.SIGKILL)  # nobody else has a handle on it
        self._over.set()

    def _start_child(self, order: StartChild) -> OSError | None:
        stdin, stdout, stderr = self._files
        try:
            self._child = subprocess.Popen(
                order.argv,
                executable=os.path.join(".", order.program),
                env=order.environment,
                cwd=order.folder or None,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                process_group=0,
            )
        except OSError as error:
            return error
        threading.Thread(target=self._reap, args=[self._child], daemon=True).start()
        return None

    def _reap(self, child: subprocess.Popen[bytes]) -> None:
        code = child.wait()
        with contextlib.suppress(RuntimeError), self._server.locked():  # the cluster may have stopped
            self._runner.child_changed(-code if code < 0 else wait_status.exited(code))

    def _signal_child(self, number: int) -> None:
        if self._child and self._child.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._child.pid, number)
