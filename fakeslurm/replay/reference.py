"""A workload, as a program on the reference client would run it."""

import contextlib
import math
from random import Random

from fakeslurm.client import CancelError, Outcome
from fakeslurm.client.core import ClientCore
from fakeslurm.client.effects import Routine, now
from fakeslurm.client.pacing import ClientSettings
from fakeslurm.client.records import UNKNOWN
from fakeslurm.replay.login_node import HOME, USER
from fakeslurm.replay.workloads import ReportOutcome, options, script
from fakeslurm.scenario.format import Workload


def run(work: Workload, report: ReportOutcome, random: Random) -> Routine[None]:
    core = ClientCore(ClientSettings(), USER, random)
    try:
        yield from _Program(core, report).run(work)
    except Exception:  # not `finally`: a process that is killed cannot clean up
        yield from core.close()
        raise
    yield from core.close()


class _Program:
    def __init__(self, core: ClientCore, report: ReportOutcome) -> None:
        self._core = core
        self._report = report
        self._reported = 0

    def run(self, work: Workload) -> Routine[None]:
        core = self._core
        text = script(work.runtime, work.exit_code, writes_file=work.writes_file)
        for _ in range(work.count):
            yield from core.submit(text, options=options(work), cwd=HOME, retries=work.retries)
            yield from core.take_in()
            self._report_new_outcomes()
        if work.list_jobs:
            yield from core.list_jobs(math.inf)
        if work.cancel_after is not None:
            with contextlib.suppress(TimeoutError):
                yield from self._wait((yield from now()) + work.cancel_after)
            with contextlib.suppress(CancelError):  # each later round tries again
                yield from core.cancel(())
        yield from self._wait(math.inf)

    def _wait(self, deadline: float) -> Routine[None]:
        for outcome in self._core.results(()):
            if outcome is None:
                yield from self._core.advance(deadline)
            self._report_new_outcomes()

    def _report_new_outcomes(self) -> None:
        outcomes = self._core.outcomes
        for outcome in outcomes[self._reported :]:
            self._tell(outcome)
        self._reported = len(outcomes)

    def _tell(self, outcome: Outcome) -> None:
        *earlier, last = outcome.attempts
        for attempt in earlier:
            self._report(attempt, resubmitted=True)
        state = None if outcome.state == UNKNOWN else outcome.state
        self._report(last, state, outcome.exit_code, outcome.signal)
