"""One caller on the cluster's socket: a shim with a Slurm command, or `fakeslurm` with an order."""

from __future__ import annotations

import os
import socket
from typing import TYPE_CHECKING, Any

from fakeslurm.commands.invocation import LocalAction, ReadFile, ReadLine, WriteFile
from fakeslurm.commands.runner import Runner
from fakeslurm.live import descriptors
from fakeslurm.live.channel import Channel
from fakeslurm.live.environment import without_emptied
from fakeslurm.live.text import decode, encode, parse_environment
from fakeslurm.rpc.gateway import Gateway
from fakeslurm.rpc.request import Caller

if TYPE_CHECKING:
    from fakeslurm.live.server import Server


def local_caller(env: dict[str, str], cwd: str, umask: int, session: int) -> Caller:
    """Only the cluster's owner can reach it, so every caller is this process's user."""
    return Caller(env, cwd, umask, os.getuid(), os.getgid(), os.uname().nodename, session)


def file_order(request: ReadFile | ReadLine | WriteFile) -> tuple[str, bytes | None, object]:
    """A request in the shim's terms."""
    if isinstance(request, WriteFile):
        return "install" if request.executable else "save", encode(request.path), encode(request.text)
    if isinstance(request, ReadLine):
        return "line", None, request.limit
    return "read", None if request.path is None else encode(request.path), request.limit


def file_result(outcome: str, value: Any) -> object:
    """The shim's answer in the command's terms."""
    if outcome == "failed":
        return OSError(value, os.strerror(value))
    if isinstance(value, tuple):
        return decode(value[0]), value[1]
    return decode(value) if isinstance(value, bytes) else None


class Connection:
    def __init__(self, server: Server, link: socket.socket) -> None:
        self._server = server
        self._runner: Runner | None = None
        self._has_room = descriptors.have_room()
        self.channel = Channel(server.selector, link, self._on_message, self.abandon)
        server.callers.add(self)

    def write(self, stdout: str, stderr: str) -> None:
        self.channel.send("write", encode(stdout), encode(stderr))

    def fulfil(self, request: LocalAction, runner: Runner) -> None:
        self.channel.send(
            *(file_order(request) if isinstance(request, ReadFile | ReadLine | WriteFile) else ("lend",))
        )

    def exit(self, status: int) -> None:
        self.channel.send("exit", status & 0xFF)

    def _on_message(self, kind: str, *details: Any) -> None:
        if kind in ("steer", "command") and self.channel.peer_has_gone():
            self.channel.close()  # it gave up on a suspended server, and has reported a failure
        elif kind == "steer":
            self._steer(*details)
        elif kind == "command" and not self._has_room:
            self.write("", f"{details[0]}: {descriptors.SHORTAGE}\n")
            self.exit(os.EX_UNAVAILABLE)
            self.channel.close()
        elif kind == "command":
            command, args, environment, cwd, umask, session = details
            caller = local_caller(
                without_emptied(parse_environment(environment)), decode(cwd), umask, session
            )
            argv = [command, *map(decode, args)]
            self._runner = Runner(Gateway(self._server.cluster, caller, argv[0]), argv, self)
            self._runner.resume()
        elif self._runner and kind == "signal":
            self._runner.signal(*details)
        elif self._runner and kind == "lent":
            self._runner.resume(self.channel.descriptors)
        elif self._runner:
            self._runner.resume(file_result(kind, *details))

    def _steer(self, order: str, *arguments: object) -> None:
        try:
            self.channel.send("done", getattr(self._server.steering, order)(*arguments))
        except ValueError as error:
            self.channel.send("failed", str(error))

    def abandon(self) -> None:
        self._server.callers.discard(self)
        if self._runner:
            self._runner.abandon()
