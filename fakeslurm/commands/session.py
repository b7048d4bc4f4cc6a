"""Runs one command to its end. This is the one path, for shims, tests and simulated clients alike."""

import math
import traceback
from collections.abc import Sequence
from typing import Protocol

from fakeslurm.commands import SECRETIVE, find_command
from fakeslurm.commands.call import Block, Call, Caller, Exit, Request, Run, Wait
from fakeslurm.model.clock import Timer
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.errors import NotModelled
from fakeslurm.model.journal import printable

EX_SOFTWARE = 70


class Terminal(Protocol):
    """The caller's side of a command."""

    def write(self, stdout: str, stderr: str) -> None: ...

    def fulfil(self, request: Request, session: "Session") -> None:
        """Do what the command asks, and then, now or later, call `session.resume`."""

    def exit(self, status: int) -> None: ...


class Session:
    def __init__(
        self, cluster: SimulatedCluster, argv: Sequence[str], caller: Caller, terminal: Terminal
    ) -> None:
        self.call = Call(cluster, argv, caller)
        self.call.wake = self._wake
        self.over = False
        self._terminal: Terminal | None = terminal
        self._run = self._main()
        self._asleep: Block | Wait | None = None
        self._timer: Timer | None = None

    def _main(self) -> Run[int]:
        call = self.call
        try:
            status = yield from find_command(call.command)(call)
        except Exit as end:
            status = end.status
        except NotModelled as gap:
            call.info(f"fakeslurm does not model {gap.feature}")
            call.record.unsupported = printable(gap.feature)
            return EX_SOFTWARE
        if cost := call.record.lookups * call.cluster.config.lookup_delay:
            yield Block(call.cluster.clock.scaled(cost))
        return status

    def resume(self, result: object = None) -> None:
        """Start the command, or give it the result of its request. An OSError is raised in it."""
        if self.over:
            return
        try:
            effect = self._run.throw(result) if isinstance(result, OSError) else self._run.send(result)
        except StopIteration as end:
            self._finish(end.value)
        except Exception:
            # A bug of ours fails this call, loudly, and the cluster goes on serving.
            self.call.stdout.clear()
            self.call.info(f"fakeslurm had an internal error:\n{traceback.format_exc()}")
            self.call.record.unsupported = "this call: it met an internal error"
            self._finish(EX_SOFTWARE)
        else:
            if not isinstance(effect, Block):
                self._flush()
            if isinstance(effect, Block | Wait):
                self._sleep(effect)
            elif self._terminal:
                self._terminal.fulfil(effect, self)
            else:
                self.abandon()

    def signal(self, number: int) -> None:
        if self.call.on_signal and not self.over:
            self.call.on_signal(number)

    def abandon(self) -> None:
        """The caller has gone. A request that already lies with a hung daemon still takes effect."""
        if self.over:
            return
        self._terminal = None
        sent = self._asleep.exchange if isinstance(self._asleep, Block) else None
        if sent and sent.acts == "after_delay":
            return
        self._asleep = None
        self._run.close()
        self._finish(None)

    def _sleep(self, effect: Block | Wait) -> None:
        clock = self.call.cluster.clock
        if not self._terminal:
            self._run.close()
            self._finish(None)
            return
        self._asleep = effect
        if isinstance(effect, Block):
            self._timer = clock.after(effect.seconds, self._awake)
            if effect.seconds < math.inf:
                clock.owed_until = max(clock.owed_until, clock.now + effect.seconds)
            if effect.exchange:
                effect.exchange.cut_short = self._awake_soon
            return
        if effect.timeout is not None:
            self._timer = clock.after(effect.timeout, self._awake)
        if effect.job and self._wake not in effect.job.watchers:
            effect.job.watchers += (self._wake,)

    def _wake(self) -> None:
        if isinstance(self._asleep, Wait):
            self._awake_soon()

    def _awake_soon(self) -> None:
        """Through the event queue, so that the command never sees the model halfway through a change."""
        if self._timer:
            self._timer.cancel()
        self._timer = self.call.cluster.clock.after(0, self._awake)

    def _awake(self) -> None:
        effect, self._asleep, self._timer = self._asleep, None, None
        if isinstance(effect, Block) and effect.exchange:
            effect.exchange.cut_short = None
        self.resume()

    def _flush(self) -> None:
        call = self.call
        if self._terminal and (call.stdout or call.stderr):
            self._terminal.write("".join(call.stdout), "".join(call.stderr))
        call.stdout.clear()
        call.stderr.clear()

    def _finish(self, status: int | None) -> None:
        self.over = True
        call, record = self.call, self.call.record
        record.ended = call.now
        record.status = status if self._terminal else None
        if call.cluster.journal:
            args, digest = call.journal_args, call.cluster.digest
            if args is None:
                args = [digest(*call.args)] if call.command in SECRETIVE and call.args else call.args
            record.argv = [call.command, *map(printable, args)]
            record.asked = [*map(printable, record.asked)]
            record.inside = call.cluster.controller.label_of(call.env.get("SLURM_JOB_ID"))
            call.cluster.journal(record)
        self._flush()
        if self._terminal and status is not None:
            self._terminal.exit(status)
