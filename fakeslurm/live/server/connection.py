"""One caller on the cluster's socket: a launcher with a Slurm command, or `fakeslurm` with an order."""

import json
import os
import selectors
import socket
from collections.abc import Callable
from functools import partial
from typing import Protocol

from fakeslurm.commands import COMMANDS
from fakeslurm.commands.invocation import LocalAction
from fakeslurm.commands.runner import Runner
from fakeslurm.live import open_files
from fakeslurm.live.channel import Channel
from fakeslurm.live.isolation.environment import without_emptied
from fakeslurm.live.launcher.protocol import VERSION, FromCaller, ToCaller, pack, unpack
from fakeslurm.live.server.local_actions import local_caller, order_for, result_of
from fakeslurm.live.server.steering import ORDERS, Steering
from fakeslurm.live.text import decode, encode, parse_environment
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.rpc.gateway import Gateway


class WaitingCaller(Protocol):
    def abandon(self) -> None:
        """Its call ends with no answer."""


class Connection:
    def __init__(
        self,
        selector: selectors.BaseSelector,
        link: socket.socket,
        cluster: SimulatedCluster,
        steering: Steering,
        callers: set[WaitingCaller],
    ) -> None:
        self._cluster = cluster
        self._steering = steering
        self._callers = callers
        self._runner: Runner | None = None
        self._awaited: ToCaller | None = None  # the order that the launcher has yet to reply to
        self._has_room = open_files.have_room()
        self.channel = Channel(selector, link, self._on_message, self.abandon)
        callers.add(self)

    def write(self, stdout: str, stderr: str) -> None:
        self.channel.send(pack(ToCaller.PRINT, encode(stdout), encode(stderr)))

    def fulfil(self, request: LocalAction, runner: Runner) -> None:
        order, fields = order_for(request)
        self.channel.send(pack(order, *fields))
        if order is ToCaller.SIGNAL_CHILD:  # which has no reply
            runner.resume()
        else:
            self._awaited = order

    def exit(self, status: int) -> None:
        self.channel.send(pack(ToCaller.EXIT, status & 0xFF))

    def abandon(self) -> None:
        self._callers.discard(self)
        if self._runner:
            self._runner.abandon()

    def _on_message(self, message: bytes) -> None:
        try:
            kind, fields = unpack(message)
            act = (
                self._during_call(self._runner, kind, fields) if self._runner else self._opening(kind, fields)
            )
        except (ValueError, OverflowError) as error:
            self._turn_away(f"fakeslurm: the cluster cannot understand its caller: {error}")
        else:
            act()

    def _opening(self, kind: bytes, fields: list[bytes]) -> Callable[[], None]:
        if self.channel.peer_has_gone():  # it gave up on a suspended server, and has reported a failure
            return self.channel.close
        if fields[:1] != [b"%d" % VERSION]:
            raise ValueError(
                "they are of different versions of fakeslurm; stop the cluster, and start another"
            )
        if kind == FromCaller.STEER:
            _, order, as_json = fields
            if decode(order) not in ORDERS:
                raise ValueError(f"there is no order {decode(order)!r}")
            return partial(self._steer, decode(order), json.loads(as_json))
        if kind != FromCaller.CALL:
            raise ValueError(f"a call cannot begin with {kind!r}")
        _, cwd, umask, session, environment, command, *arguments = fields
        argv = [*map(decode, [command, *arguments])]
        if argv[0] not in COMMANDS:
            raise ValueError(f"{argv[0]!r} is not a Slurm command")
        if not self._has_room:
            return partial(self._turn_away, f"{argv[0]}: {open_files.SHORTAGE}")
        env = without_emptied(parse_environment(environment))
        caller = local_caller(env, decode(cwd), int(umask), int(session))
        self._runner = Runner(Gateway(self._cluster, caller, argv[0]), argv, self)
        return self._runner.resume

    def _during_call(self, runner: Runner, kind: bytes, fields: list[bytes]) -> Callable[[], None]:
        if kind in (FromCaller.SIGNAL, FromCaller.CHILD_STATUS):
            [number] = fields
            return partial(runner.signal if kind == FromCaller.SIGNAL else runner.child_changed, int(number))
        order, self._awaited = self._awaited, None
        if order is None:
            raise ValueError(f"nothing asked for {kind!r}")
        if order is ToCaller.LEND_STREAMS and kind == FromCaller.LENT and len(self.channel.descriptors) == 3:
            return partial(runner.resume, self.channel.descriptors)
        return partial(runner.resume, result_of(order, kind, fields))

    def _steer(self, order: str, arguments: list[object]) -> None:
        try:
            result = getattr(self._steering, order)(*arguments)
        except ValueError as error:
            self.channel.send(pack(ToCaller.REFUSAL, encode(str(error))))
        else:
            self.channel.send(pack(ToCaller.ANSWER, json.dumps(result).encode()))

    def _turn_away(self, reason: str) -> None:
        self.write("", f"{reason}\n")
        self.exit(os.EX_UNAVAILABLE)
        self.channel.close()
