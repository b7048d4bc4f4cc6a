"""A step's processes, as the server reaches them through their supervisor."""

from __future__ import annotations

import marshal
import selectors
import signal
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

from fakeslurm.live.channel import Channel
from fakeslurm.live.text import encode
from fakeslurm.vocabulary.machine import OnExit, OnSamples, Sample, Usage


class StepLink:
    """A step's signals wait until its job's `script` has had those that were sent before them.

    Otherwise, on a busy machine, a cancelled script could see its srun fail and go on to its next line.
    """

    def __init__(
        self,
        selector: selectors.BaseSelector,
        link: socket.socket,
        tasks: int,
        on_exit: OnExit,
        script: StepLink | None,
    ) -> None:
        self._running = set(range(tasks))
        self._on_exit = on_exit
        self._script = script
        self._signals_on_their_way = 0  # only a script's supervisor says when it has passed one on
        self._followers: list[Callable[[], None]] = []
        self._samples: dict[int, Sample] = {}  # the last of each task
        self._awaiting_samples: list[OnSamples] = []
        self._channel = Channel(selector, link, self._on_message, self._supervisor_gone)

    def send(self, *message: object) -> None:
        self._channel.send(marshal.dumps(message))  # type: ignore[arg-type]

    def signal(self, number: int, *, leaders_only: bool = False) -> None:
        if self._channel.closed:
            return
        self._signals_on_their_way += 1
        send = partial(self.send, "signal", int(number), leaders_only)
        if self._script and self._script._signals_on_their_way:
            self._script._followers.append(send)
        else:
            send()

    def say(self, line: str) -> None:
        self.send("say", encode(f"{line}\n"))

    def measure(self, on_samples: OnSamples) -> None:
        self._awaiting_samples.append(on_samples)
        if self._channel.closed:
            self._note_samples({})
        else:
            self.send("measure")

    def _note_samples(self, measured: dict[int, tuple[Any, ...]]) -> None:
        for rank, (pids, seconds, resident, virtual, read, written) in measured.items():
            last = self._samples.get(rank, Sample())
            peaks = max(resident, last.peak_resident), max(virtual, last.peak_virtual)
            self._samples[rank] = Sample(tuple(pids), seconds, resident, virtual, read, written, *peaks)
        while self._awaiting_samples:
            self._awaiting_samples.pop()(self._samples)

    def _on_message(self, message: bytes) -> None:
        kind, *details = marshal.loads(message)
        if kind == "exited":
            self._task_exited(*details)
        elif kind == "measured":
            self._note_samples(*details)
        else:
            self._note_delivered(1)

    def _task_exited(self, rank: int, status: int, user: float, system: float, kilobytes: int) -> None:
        self._running.discard(rank)
        self._on_exit(rank, status, Usage(user, system, kilobytes))
        if not self._running:
            self._note_samples({})
            self._channel.close()

    def _note_delivered(self, signals: int) -> None:
        self._signals_on_their_way -= signals
        if not self._signals_on_their_way:
            for send in self._followers:
                send()
            self._followers.clear()

    def _supervisor_gone(self) -> None:
        self._note_samples({})
        self._note_delivered(self._signals_on_their_way)
        for rank in sorted(self._running):
            self._on_exit(rank, int(signal.SIGKILL), None)
