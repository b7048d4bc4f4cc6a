"""The runs of a client under `fakeslurm check`, each with its output and journal kept."""

import dataclasses
import os
import threading
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from fakeslurm.audit.findings import Auditor, Result, allowing
from fakeslurm.audit.submissions import sound_jobs
from fakeslurm.journal.file import JournalWriter
from fakeslurm.journal.records import Baseline, to_all, with_rerun
from fakeslurm.live.clocks import WallClock
from fakeslurm.live.server.loop import Server
from fakeslurm.live.server.options import ServerOptions
from fakeslurm.live.under_test.client import ClientUnderTest
from fakeslurm.live.under_test.clock_trial import passes_on_the_wall
from fakeslurm.live.under_test.job_output import JobOutput
from fakeslurm.live.under_test.redaction import hiding_arguments
from fakeslurm.scenario import Scenario

TAIL_LINES = 15
_TAIL_BYTES = 4096


class MixedUp(Exception):
    """The client may have read the job output of a run beside it, so its verdict would mean nothing."""


class Check:
    """What the runs of one `fakeslurm check` share."""

    def __init__(
        self,
        argv: Sequence[str],
        options: ServerOptions,
        timeout: float,
        allow: Sequence[str],
        cancel: threading.Event,
        *,
        keep: bool,
        healthy: Scenario | None = None,
    ) -> None:
        """With `healthy`, the wall clock takes over if the client passes that scenario only there."""
        self._healthy = healthy
        self._choosing_clock = threading.Lock()
        self._client = ClientUnderTest(argv, timeout, allow, lambda _server: cancel.is_set())
        self._options = options
        self._cancel = cancel
        self._keep = keep
        self._baselines: dict[Hashable, int | None] = {}

    def run(self, planned: "ScenarioRun", say: Callable[[str], object]) -> Result | None:
        """Once cancelled there is no result, unless the client had already gone wrong. Raises MixedUp."""
        options = self._options
        result = self._run(planned, say)
        if result and (result.verdict == "fail" or planned.scenario == self._healthy):
            with self._choosing_clock:
                self._choose_clock(result if planned.scenario == self._healthy else None, say)
        return result if self._options is options else self._run(planned, say)

    def _choose_clock(self, virtual: Result | None, say: Callable[[str], object]) -> None:
        healthy, self._healthy = self._healthy, None
        if not healthy:
            return
        virtual = virtual or self._client.run_quietly(healthy, self._options)
        if not virtual or virtual.verdict != "fail":
            return
        say("the client fails with nothing wrong, so trying that on the wall clock")
        on_the_wall = dataclasses.replace(self._options, clock=WallClock.name)
        if passes_on_the_wall(self._client, healthy, on_the_wall, virtual):
            say("it passes there, so virtual time does not suit it; going on as with --clock real")
            self._options = on_the_wall
            self._baselines.clear()

    def _run(self, planned: "ScenarioRun", say: Callable[[str], object]) -> Result | None:
        if self._cancel.is_set():
            return None
        planned.journal.parent.mkdir(parents=True, exist_ok=True)  # an earlier run may have tidied it away
        client, auditor, job_output, keep = self._client, Auditor(), JobOutput(), self._keep
        with JournalWriter(planned.journal) as writer:
            sink = to_all(writer, auditor)
            journal = with_rerun(allowing(hiding_arguments(sink, client.argv), client.allow), planned.rerun)
            try:
                with (
                    planned.output.open("wb") as output,
                    Server(planned.scenario, self._options, journal=journal) as server,
                ):
                    if not client.run(server, output, job_output):
                        with server.locked():
                            known = auditor.result()
                        return known if known.verdict == "fail" and not auditor.needs_baseline() else None
                if job_output.was_mixed_up():
                    keep = False
                    raise MixedUp
                result = auditor.result()
                keep |= result.verdict == "fail"
            finally:
                job_output.clear_away(planned.journal.with_suffix(".jobs") if keep else None)
            if not planned.scenario.faults:
                self._note_baseline(planned.scenario, result)
            if not auditor.needs_baseline():
                return result
            if (jobs := self._baseline(planned.scenario, say)) is not None:
                sink(Baseline(result.history.end, jobs))
        return None if self._cancel.is_set() else auditor.result()

    def _baseline(self, scenario: Scenario, say: Callable[[str], object]) -> int | None:
        """How many sound jobs the client runs without the faults. None if it fails even then."""
        if _cluster_of(scenario) not in self._baselines:
            say("running once more without faults, to tell a retry from other work")
            if result := self._client.run_quietly(replace(scenario, faults=()), self._options):
                self._note_baseline(scenario, result)
        return self._baselines.get(_cluster_of(scenario))

    def _note_baseline(self, scenario: Scenario, result: Result) -> None:
        end = result.history.exit
        jobs = sound_jobs(result.history) if end and end.status == 0 else 0
        # A client that runs no job has found its work done by an earlier run, which is no measure.
        self._baselines[_cluster_of(scenario)] = jobs or None


def _cluster_of(scenario: Scenario) -> Hashable:
    return msgspec.msgpack.encode((scenario.cluster, scenario.background, scenario.outcomes))


@dataclasses.dataclass(frozen=True)
class ScenarioRun:
    scenario: Scenario
    rerun: list[str]
    output: Path
    journal: Path

    @property
    def must_run_alone(self) -> bool:
        """Beside another run, it would find that run's file where its own is meant to be missing."""
        return any(fault.kind == "late-output" for fault in self.scenario.faults)

    def tail(self) -> list[str]:
        try:
            with self.output.open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
                return file.read(_TAIL_BYTES).decode(errors="replace").splitlines()[-TAIL_LINES:]
        except OSError as error:  # the client may have tidied it away
            return [f"({error.strerror})"]
