"""Waiting without blocking: a caller is a generator that yields what it waits for."""

import math
from collections.abc import Callable, Generator
from typing import Any, TypeVar

from msgspec import Struct

from fakeslurm.model.clock import Timer
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.seams import Exchange

T = TypeVar("T")


class Effect(Struct, frozen=True):
    """Something that a caller needs from whoever runs it. A front end may add kinds of its own."""


Run = Generator[Effect, Any, T]


class Block(Effect, frozen=True):
    """Takes model time, as a slow daemon does. It moves a manual clock."""

    seconds: float
    exchange: Exchange | None = None


class Wait(Effect, frozen=True):
    """Lasts until `Sleeper.wake`, the job's next change, or the timeout. It never moves a manual clock."""

    job_id: int | None = None
    timeout: float | None = None


class Sleeper:
    """Sits out one caller's `Block` or `Wait`, and then calls `resume`."""

    def __init__(self, cluster: SimulatedCluster, resume: Callable[[], None]) -> None:
        self._cluster = cluster
        self._resume: Callable[[], None] | None = resume
        self._effect: Block | Wait | None = None
        self._timer: Timer | None = None

    @property
    def has_request_under_way(self) -> bool:
        """Whether a hung daemon holds a request that it will carry out, even if the caller has gone."""
        exchange = self._effect.exchange if isinstance(self._effect, Block) else None
        return exchange is not None and exchange.acts == "after_delay"

    def sleep(self, effect: Block | Wait) -> None:
        clock = self._cluster.clock
        self._effect = effect
        if isinstance(effect, Block):
            self._timer = clock.after(effect.seconds, self._awake)
            if effect.seconds < math.inf:
                clock.owed_until = max(clock.owed_until, clock.now + effect.seconds)
            if effect.exchange:
                effect.exchange.cut_short = self._awake_soon
            return
        if effect.timeout is not None:
            self._timer = clock.after(effect.timeout, self._awake)
        job = None if effect.job_id is None else self._cluster.controller.jobs.get(effect.job_id)
        if job and self.wake not in job.watchers:
            job.watchers += (self.wake,)

    def wake(self) -> None:
        """End a `Wait` early."""
        if isinstance(self._effect, Wait):
            self._awake_soon()

    def close(self) -> None:
        """Lets go of the caller, so that both are freed at once, without the garbage collector."""
        self._resume = None

    def _awake_soon(self) -> None:
        """Through the event queue, so that the caller never sees the model halfway through a change."""
        if self._timer:
            self._timer.cancel()
        self._timer = self._cluster.clock.after(0, self._awake)

    def _awake(self) -> None:
        effect, self._effect, self._timer = self._effect, None, None
        if isinstance(effect, Block) and effect.exchange:
            effect.exchange.cut_short = None
        if self._resume:
            self._resume()
