"""What a user can do to a running cluster. A ValueError leaves the cluster as it was."""

import os
import re
import signal
from collections.abc import Callable
from typing import Any

from fakeslurm.faults.injector import Injector
from fakeslurm.journal.records import Reported
from fakeslurm.live.clocks.driver import ClockDriver
from fakeslurm.live.server.time_orders import Warnable
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.scenario import Scenario, parse_duration, usable_fault
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.states import ENDED, State, state_named

# How the script seems to have ended, for the states that come from a script and not from a kill.
_OWN_ENDINGS = {State.COMPLETED: 0, State.FAILED: wait_status.exited(1)}
END_STATES = (
    *_OWN_ENDINGS,
    State.CANCELLED,
    State.TIMEOUT,
    State.NODE_FAIL,
    State.PREEMPTED,
    State.OUT_OF_MEMORY,
)
_LONGEST_SLEEP = 5 * 365 * 86400
# The methods that callers may name. time_orders.py has the caller's side of the second line.
ORDERS = (
    *("inject", "heal", "claim", "status", "stop"),
    *("advance", "end", "seconds_in", "skips_waits", "warnable", "unwarned", "warn", "warden"),
)


class Steering:
    """Arguments and results are plain values, as they may cross the socket."""

    def __init__(
        self,
        scenario: Scenario,
        cluster: SimulatedCluster,
        injector: Injector,
        driver: ClockDriver,
        warden: Callable[[], int],
        stop: Callable[[], None] | None,
    ) -> None:
        """Without `stop`, the cluster is not the caller's to stop."""
        self._scenario = scenario
        self._cluster = cluster
        self._injector = injector
        self._driver = driver
        self._warden = warden
        self._stop = stop

    def inject(self, fault: str, keys: dict[str, Any] | None = None) -> int:
        accounting = self._scenario.cluster.accounting
        return self._injector.inject(usable_fault(fault, keys or {}, accounting=accounting))

    def heal(self, which: int | str | None) -> int:
        return len(self._injector.heal(which))

    def advance(self, duration: str | float) -> float:
        """Gives the seconds that are left, if it has paused as a job started or had its warning."""
        jobs = [job for job in self._cluster.controller.unfinished.values() if job.request.warning]
        before = self.warnable()
        return self._driver.advance(
            parse_duration(duration), lambda: bool(jobs and {*self.warnable()} - {*before})
        )

    def seconds_in(self, duration: str | float) -> float:
        if (seconds := parse_duration(duration)) > _LONGEST_SLEEP:
            raise ValueError("a virtual clock cannot advance so far: the most is five years")
        return seconds

    def skips_waits(self) -> bool:
        return self._driver.skips_waits

    def warden(self) -> int:
        """The ancestor of every job's processes."""
        return self._warden()

    def warnable(self) -> list[Warnable]:
        return [
            Warnable(job.label, job.restarts, warning.seconds_before, job.warned)
            for job in self._cluster.controller.unfinished.values()
            if (warning := job.request.warning) and job.state is State.RUNNING and not job.scripted
        ]

    def unwarned(self, label: str, state_name: str) -> list[str]:
        """The jobs that Slurm would warn before it ended them so."""
        if _end_state(state_name) is not State.TIMEOUT:
            return []
        named = {job.label for job in self._cluster.controller.find(*_parse_label(label))}
        return [job.label for job in self.warnable() if job.label in named and not job.is_warned]

    def warn(self, labels: list[str]) -> None:
        for job in list(self._cluster.controller.unfinished.values()):
            if job.label in labels:
                self._cluster.execution.warn(job)

    def end(self, label: str, state_name: str) -> None:
        state = _end_state(state_name)
        job_id, task_id = _parse_label(label)
        jobs = self._cluster.controller.find(job_id, task_id)
        if not jobs or jobs[0].background:
            raise ValueError(f"there is no job {label} of yours in the queue")
        running = [job for job in jobs if job.state in (State.RUNNING, State.SUSPENDED)]
        pending = [job for job in jobs if job.state is State.PENDING and state is State.CANCELLED]
        if not running and not pending:
            raise ValueError(f"job {label} is {jobs[0].shown_state}, so it cannot be ended as {state}")
        for job in pending:
            if job.waiting_tasks and task_id is not None:
                self._cluster.controller.cancel_waiting_tasks(job, [task_id], by=os.getuid())
            else:
                self._cluster.controller.cancel_pending(job, by=os.getuid())
        for job in running:
            self._end_running(job, state)

    def _end_running(self, job: Job, state: State) -> None:
        status = wait_status.OUT_OF_MEMORY if state is State.OUT_OF_MEMORY else _OWN_ENDINGS.get(state)
        for step in job.steps:
            if status is not None and step.processes:
                step.verdict = (state, status)
                step.say = None  # Slurm kills nothing here, so there is no kill line
                step.processes.signal(signal.SIGKILL)
        by = os.getuid() if state is State.CANCELLED else None
        self._cluster.execution.end(job, state, status=status or 0, by=by)

    def claim(self, label: str, state_name: str, exit_code: int | None, signal_number: int | None) -> None:
        """The caller never learns whether it is right, as a client could lean on that."""
        job_id, task_id = _parse_label(label.strip())
        job = str(job_id) if task_id is None else f"{job_id}_{task_id}"
        state = _claimed_state(state_name)
        if journal := self._cluster.journal:
            journal(Reported(self._cluster.clock.now, job, 0, state, exit_code, signal_number))

    def status(self) -> dict[str, Any]:
        cluster = self._cluster
        return {
            "scenario": self._scenario.name,
            "version": cluster.site.release.name,
            "now": cluster.clock.now,
            "clock": self._driver.name,
            "speed": cluster.clock.speed,
            "pid": os.getpid(),
            "jobs": [
                (label, job.request.name, str(job.shown_state))
                for job in cluster.controller.jobs.values()
                if not job.background
                for label in job.labels()
            ],
            "faults": [tuple(fault) for fault in self._injector.active()],
        }

    def stop(self) -> int:
        if not self._stop:
            raise ValueError("this cluster belongs to `fakeslurm run` or to a test, and ends with it")
        self._stop()
        return os.getpid()


def _end_state(text: str) -> State:
    if (name := state_named(text.replace("-", "_"))) not in END_STATES:
        raise ValueError(f"a job cannot be ended as {text}; choose from {', '.join(END_STATES)}")
    return State(name)


def _claimed_state(text: str) -> str | None:
    """A state in any way that Slurm prints it, such as CD, "CANCELLED by 0" or CANCELLED+."""
    word = re.sub(r"( by [0-9]*)?\+?$", "", text.strip(), flags=re.IGNORECASE).upper().replace("-", "_")
    if word == "UNKNOWN":
        return None
    if state := state_named({"OUT_OF_ME": "OOM", "CANCELED": "CA"}.get(word, word)):
        return state
    choices = ", ".join(sorted(ENDED - {State.REQUEUED}))
    raise ValueError(f"{text!r} is not a state of Slurm's; choose from {choices}, or UNKNOWN")


def _parse_label(label: str) -> tuple[int, int | None]:
    if not (match := re.fullmatch(r"([0-9]{1,10})(?:_([0-9]{1,10}))?", label)):
        raise ValueError(f"{label!r} is not a job id such as 7 or 7_2")
    return int(match[1]), None if match[2] is None else int(match[2])
