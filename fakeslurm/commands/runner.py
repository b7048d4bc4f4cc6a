"""Runs one command to its end. This is the one path, for launchers, tests and simulated clients alike."""

import traceback
from collections.abc import Callable, Sequence
from typing import Protocol

from fakeslurm.commands import SECRETIVE, find_command
from fakeslurm.commands.invocation import Exit, Invocation, LocalAction
from fakeslurm.journal.records import USUAL_PURPOSES, printable
from fakeslurm.rpc.gateway import Gateway
from fakeslurm.rpc.waiting import Block, Run, Wait
from fakeslurm.vocabulary.errors import NotModelled

EX_SOFTWARE = 70


class Terminal(Protocol):
    """The caller's side of a command."""

    def write(self, stdout: str, stderr: str) -> None: ...

    def fulfil(self, action: LocalAction, runner: "Runner") -> None:
        """Do what the command asks, and then, now or later, call `runner.resume`."""

    def exit(self, status: int) -> None: ...


class Runner:
    def __init__(
        self,
        gateway: Gateway,
        argv: Sequence[str],
        terminal: Terminal,
        main: Callable[[Invocation], Run[int]] | None = None,
    ) -> None:
        """Without `main`, it runs the command that `argv` names."""
        self.call = Invocation(gateway, argv)
        self._sleeper = gateway.sleeper(self.resume)
        self.call.wake = self._sleeper.wake
        self.over = False
        self._terminal: Terminal | None = terminal
        self._run = self._main(main)

    def _main(self, main: Callable[[Invocation], Run[int]] | None) -> Run[int]:
        call = self.call
        try:
            status = yield from (main or find_command(call.command))(call)
        except Exit as end:
            status = end.status
        except NotModelled as gap:
            call.info(f"fakeslurm does not model {gap.feature}")
            call.record.unsupported = printable(gap.feature)
            return EX_SOFTWARE
        if cost := call.record.lookups * call.site.lookup_delay:
            yield Block(call.gateway.scaled(cost))
        return status

    def resume(self, result: object = None) -> None:
        """Start the command, or give it the result of its local action. An OSError is raised in it."""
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
            if not self._terminal:
                self.abandon()
            elif isinstance(effect, Block | Wait):
                self._sleeper.sleep(effect)
            else:
                assert isinstance(effect, LocalAction)
                self._terminal.fulfil(effect, self)

    def signal(self, number: int) -> None:
        if self.call.on_signal and not self.over:
            self.call.on_signal(number)

    def child_changed(self, status: int) -> None:
        if self.call.on_child_status and not self.over:
            self.call.on_child_status(status)

    def abandon(self) -> None:
        """The caller has gone. A request that already lies with a hung daemon still takes effect."""
        if self.over:
            return
        self._terminal = None
        if not self._sleeper.has_request_under_way:
            self._run.close()
            self._finish(None)

    def _flush(self) -> None:
        call = self.call
        if self._terminal and (call.stdout or call.stderr):
            self._terminal.write("".join(call.stdout), "".join(call.stderr))
        call.stdout.clear()
        call.stderr.clear()

    def _finish(self, status: int | None) -> None:
        self.over = True
        call = self.call
        if call.gateway.is_journalled:
            if status and not call.record.purpose:
                call.record.purpose = USUAL_PURPOSES.get(call.command)
            args = call.journal_args
            if args is None:
                args = (
                    [call.gateway.digest(*call.args)]
                    if call.command in SECRETIVE and call.args
                    else call.args
                )
            call.gateway.close([call.command, *args], status if self._terminal else None)
        self._flush()
        self._sleeper.close()
        terminal, self._terminal = self._terminal, None
        if terminal and status is not None:
            terminal.exit(status)
