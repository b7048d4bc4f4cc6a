"""What becomes of a mix that a client has failed: it is tried again, and shrunk if the failure repeats."""

from collections.abc import Callable
from dataclasses import dataclass

from fakeslurm.audit.findings import Result
from fakeslurm.exploring.mixes import Mix
from fakeslurm.live.under_test.check_runs import ScenarioRun
from fakeslurm.replay.shrinking import smallest

RERUNS = 3
_TRIES_IF_STEADY = 2  # a smaller mix must fail each time, or shrinking would end at the edge of a race
_TRIES_IF_UNSTEADY = 4  # it must fail once


@dataclass(frozen=True)
class Attempt:
    mix: Mix
    planned: ScenarioRun
    result: Result

    @property
    def has_failed(self) -> bool:
        return self.result.verdict == "fail"


class Failure:
    """`attempt` is always the smallest that has failed so far, as Ctrl-C may end the work at any run."""

    def __init__(self, attempt: Attempt, run: Callable[[Mix], Attempt]) -> None:
        self.attempt = self.first = attempt
        self.runs = self.failures = 1  # of the last mix that was run over and over
        self.has_repeated = False
        self._run = run

    @property
    def is_steady(self) -> bool:
        return self.failures == self.runs

    def look_into(self) -> None:
        self._repeat()
        if self.has_repeated and self.first.mix.troubles:
            self._shrink()
        if not self.is_steady and self.attempt is not self.first:  # the race may have gone with the rest
            self._repeat()

    def _repeat(self) -> None:
        self.runs = self.failures = 1
        for _ in range(RERUNS):
            has_failed = self._run(self.attempt.mix).has_failed
            self.runs, self.failures = self.runs + 1, self.failures + has_failed
            self.has_repeated |= has_failed

    def _shrink(self) -> None:
        """Any error will do, since one bug shows as different findings among different faults."""
        if not self._still_fails(Mix({})):
            smallest(self.first.mix, lambda mix: (m for m in mix.simpler() if m.troubles), self._still_fails)

    def _still_fails(self, mix: Mix) -> bool:
        failed = None
        for _ in range(_TRIES_IF_STEADY if self.is_steady else _TRIES_IF_UNSTEADY):
            if (attempt := self._run(mix)).has_failed:
                failed = attempt
            if attempt.has_failed != self.is_steady:
                break
        if attempt.has_failed and failed:
            self.attempt = failed
        return attempt.has_failed
