"""A workload, as a program on the reference client would run it."""

import contextlib
import math
from random import Random

from fakeslurm.client import CancelError, Outcome
from fakeslurm.client.effects import Steps, now
from fakeslurm.client.pacing import Settings
from fakeslurm.client.records import UNKNOWN
from fakeslurm.client.session import Session
from fakeslurm.replay.host import HOME, USER
from fakeslurm.replay.work import Report, options, script
from fakeslurm.scenario.format import Workload


def run(work: Workload, report: Report, random: Random) -> Steps[None]:
    session = Session(Settings(), USER, random)
    try:
        yield from _Program(session, report).run(work)
    except Exception:  # not `finally`: a process that is killed cannot clean up
        yield from session.close()
        raise
    yield from session.close()


class _Program:
    def __init__(self, session: Session, report: Report) -> None:
        self._session = session
        self._report = report
        self._reported = 0

    def run(self, work: Workload) -> Steps[None]:
        session = self._session
        text = script(work.runtime, work.exit_code)
        for _ in range(work.count):
            yield from session.submit(text, options=options(work), cwd=HOME, retries=work.retries)
            yield from session.take_in()
            self._report_new_outcomes()
        if work.list_jobs:
            yield from session.list_jobs(math.inf)
        if work.cancel_after is not None:
            with contextlib.suppress(TimeoutError):
                yield from self._wait((yield from now()) + work.cancel_after)
            with contextlib.suppress(CancelError):  # each later round tries again
                yield from session.cancel(())
        yield from self._wait(math.inf)

    def _wait(self, deadline: float) -> Steps[None]:
        for outcome in self._session.results(()):
            if outcome is None:
                yield from self._session.advance(deadline)
            self._report_new_outcomes()

    def _report_new_outcomes(self) -> None:
        outcomes = self._session.outcomes
        for outcome in outcomes[self._reported :]:
            self._tell(outcome)
        self._reported = len(outcomes)

    def _tell(self, outcome: Outcome) -> None:
        *earlier, last = outcome.attempts
        for attempt in earlier:
            self._report(attempt, resubmitted=True)
        state = None if outcome.state == UNKNOWN else outcome.state
        self._report(last, state, outcome.exit_code, outcome.signal)
