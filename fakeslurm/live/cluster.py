"""A cluster for Python code, served from a thread of this process."""

from __future__ import annotations

import contextlib
import os
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from subprocess import CompletedProcess
from typing import TYPE_CHECKING, Any, Literal, Self

from fakeslurm.commands import COMMANDS
from fakeslurm.journal.records import REST_SERVER, Called, Closed, Exited, Header, Record, with_rerun
from fakeslurm.live import jobs_and_calls
from fakeslurm.live.clocks import CLOCKS
from fakeslurm.live.isolation.environment import client_environment
from fakeslurm.live.server import time_orders
from fakeslurm.live.server.in_process import InProcessCaller
from fakeslurm.live.server.loop import Server
from fakeslurm.live.server.options import ServerOptions
from fakeslurm.live.server.steering import Steering
from fakeslurm.scenario import amend, load_scenario
from fakeslurm.vocabulary.states import State

if TYPE_CHECKING:
    from fakeslurm.audit.findings import Finding


_WAIT_AT_END = 1.0  # seconds for a job whose result the client has, but which has not quite ended
_POLL = 0.02


class Cluster:
    """A private Slurm cluster, which runs inside `with` and leaves nothing behind.

    `scenario` is a name from the library or a file's path, and each of `faults` is written as for
    `--fault`. A mistake in any argument raises ValueError. `jobs`, `calls` and `findings` still
    answer after the block.
    """

    def __init__(
        self,
        scenario: str | os.PathLike[str] | None = None,
        faults: Iterable[str] = (),
        seed: int | None = None,
        speed: float | None = None,
        clock: Literal["real", "manual", "virtual"] = "real",
        slurm_version: str | None = None,
        site: str | os.PathLike[str] | None = None,
        rest: bool = False,
    ) -> None:
        if clock not in tuple(CLOCKS):
            raise ValueError(f"clock must be {' or '.join(map(repr, CLOCKS))}, not {clock!r}")
        if problem := CLOCKS[clock].why_unusable(runs_client=False):
            raise ValueError(problem)
        self._options = ServerOptions(clock=clock, rest=rest)
        base = load_scenario(scenario)
        self._scenario = amend(
            base, faults=faults, seed=seed, speed=speed, slurm_version=slurm_version, site=site
        )
        if problem := self._options.why_unsuited(self._scenario, "rest=True"):
            raise ValueError(problem)
        for warning in self._scenario.futile_faults():
            warnings.warn(warning, stacklevel=2)
        self._own_calls: set[int] = set()  # the ids of those that `command` made
        self._ended = 0.0  # when the block did, on the cluster's clock
        self._records: list[Header | Record] = []
        self._server: Server | None = None

    def __enter__(self) -> Self:
        if self._server:
            raise RuntimeError("this cluster is already running")
        self._records, self._own_calls = [], set()
        test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
        journal = with_rerun(self._records.append, ["pytest", test] if test else ["python", *sys.argv[:1]])
        self._server = Server(self._scenario, self._options, journal=journal).__enter__()
        self._take_environment()
        return self

    def _take_environment(self) -> None:
        self._env = client_environment(self._require_server().folder, os.environ)
        self._first_env = dict(self._env)

    def __exit__(self, *exception: object) -> None:
        server = self._require_server()
        try:
            self._ended = self._let_jobs_end(0 if any(exception) else _WAIT_AT_END)
        finally:
            server.__exit__()
            self._server = None

    @property
    def env(self) -> dict[str, str]:
        """For subprocess: this process's environment at the start, changed to select the cluster."""
        self._require_server()
        return self._env

    @property
    def bin(self) -> Path:
        """The folder with this cluster's `sbatch` and the rest, which work in any environment."""
        return self._require_server().folder / "bin"

    @property
    def rest_url(self) -> str:
        """Where its slurmrestd listens, as in http://127.0.0.1:40123."""
        if not (port := self._require_server().rest):
            raise RuntimeError("this cluster serves no REST: make it with rest=True")
        return port.url

    def command(self, *argv: str | int | os.PathLike[str], stdin: str = "") -> CompletedProcess[str]:
        """Run a Slurm command without starting a process, in the current folder and environment."""
        server, words = (
            self._require_server(),
            [str(word) if isinstance(word, int) else os.fspath(word) for word in argv],
        )
        if not words or words[0] not in COMMANDS:
            raise ValueError(
                f'expected the words of a Slurm command, as in command("squeue", "-h"), not {words}'
            )
        if any("\0" in word for word in words):
            raise ValueError("an argument cannot hold a null byte")
        edits = dict(self._env.items() - self._first_env.items())
        terminal = InProcessCaller(
            server, words, client_environment(server.folder, os.environ) | edits, stdin
        )
        self._own_calls.add(terminal.call_id)
        return terminal.run()

    def inject(self, fault: str, /, **keys: Any) -> Injection:
        """Add a fault, written as for `--fault` or as a kind and its keys."""
        with self._steering() as steering:
            return Injection(self, steering.inject(fault, keys))

    def heal(self, fault: int | str | None = None) -> None:
        """Remove the fault with this id, those of this kind, or all, and release what they held."""
        with self._steering() as steering:
            steering.heal(fault)

    def advance(self, duration: str | float) -> None:
        """Move a manual or virtual clock by a duration such as "1h30m", or by a number of seconds."""
        time_orders.advance(self._order, duration)

    def end(self, job: str, state: str) -> None:
        """End a running job now, as Slurm would end it in that state."""
        time_orders.end(self._order, str(job).strip(), state)

    def claim(self, job: str, state: str, *, exit_code: int | None = None, signal: int | None = None) -> None:
        """Record the outcome that the client believes a job to have, for `findings` to judge."""
        with self._steering() as steering:
            steering.claim(str(job), state, exit_code, signal)

    def jobs(self) -> list[jobs_and_calls.Job]:
        """Every job and array task that was submitted, purged or not, in order of submission."""
        return jobs_and_calls.jobs_in(self._journal())

    def calls(self, command: str | None = None) -> list[jobs_and_calls.Call]:
        """The calls of one Slurm command, or of all, in the order in which they began."""
        if command not in (None, REST_SERVER, *COMMANDS):
            raise ValueError(f"{command!r} is not a Slurm command")
        return [call for call in jobs_and_calls.calls_in(self._journal()) if command in (None, call.command)]

    def findings(self, allow: Iterable[str] = ()) -> list[Finding]:
        """What `fakeslurm audit` would say if the client ended now, less the kinds in `allow`.

        Jobs that `command` submitted are the test's own, and can leak only once the block has ended.
        """
        from fakeslurm.audit.findings import audit
        from fakeslurm.audit.kinds import kind_named
        from fakeslurm.audit.leaks import LEAK_GRACE

        allowed = {*map(kind_named, [allow] if isinstance(allow, str) else allow)}
        if self._records and not self._server:
            result = audit([*self._records, Exited(self._ended)])
        else:
            left = self._jobs_of_other_processes()
            ended = self._let_jobs_end(LEAK_GRACE)
            records = self._journal()
            tended = {job.id.partition("_")[0] for job in jobs_and_calls.jobs_in(records)} - left
            result = audit([*records, Exited(ended), Closed(ended)], tended=tended)
        return [finding for finding in result.findings if finding.kind not in allowed]

    def _jobs_of_other_processes(self) -> set[str]:
        """The ids of those whose sbatch or srun has ended."""
        calls = (record for record in self._journal() if isinstance(record, Called))
        return {call.submitted for call in calls if call.submitted and call.id not in self._own_calls}

    def _let_jobs_end(self, seconds: float) -> float:
        """Wait that long at most for the scripts that a client has left running. Gives the time before."""
        server, left = self._require_server(), self._jobs_of_other_processes()
        deadline, cluster = time.monotonic() + seconds, server.cluster
        with server.locked():
            before = cluster.clock.now
        while time.monotonic() < deadline:
            with server.locked():
                running = (
                    job for job in cluster.controller.unfinished.values() if job.state is State.RUNNING
                )
                if not any(job.label.partition("_")[0] in left and not job.scripted for job in running):
                    break
            time.sleep(_POLL)
        return before

    def _require_server(self) -> Server:
        if not self._server:
            raise RuntimeError(
                "this cluster is not running: use it inside `with fakeslurm.Cluster() as cluster:`"
            )
        return self._server

    @contextlib.contextmanager
    def _steering(self) -> Iterator[Steering]:
        server = self._require_server()
        with server.locked():
            yield server.steering

    def _order(self, name: str, *arguments: object) -> Any:
        with self._steering() as steering:
            return getattr(steering, name)(*arguments)

    def _journal(self) -> list[Header | Record]:
        if self._records and not self._server:
            return self._records
        with self._require_server().locked():
            return list(self._records)


class Injection:
    """A fault that `Cluster.inject` added. At the end of a `with` block it is healed."""

    def __init__(self, cluster: Cluster, id: int) -> None:
        self._cluster = cluster
        self.id = id

    def heal(self) -> None:
        """Does nothing if the fault is already healed, or its cluster has stopped."""
        with contextlib.suppress(ValueError, RuntimeError):
            self._cluster.heal(self.id)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.heal()
