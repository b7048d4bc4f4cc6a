"""Every call to Slurm: its arguments, its timeout and its share of the host's budget.

A query returns None when it failed, which is never the same as an empty answer.
"""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from . import environment, refusals, rows
from .configuration import ClusterConfig, read_config
from .effects import BookCall, CommandResult, Login, Routine, RunCommand, Sleep, now
from .filenames import OutputNames
from .pacing import ClientSettings
from .records import ListedJob
from .rows import StatusRow

log = logging.getLogger("fakeslurm.client")

# Linux allows one argument 128 kB. Chunks are large because squeue fetches every job for each.
QUERY_CHUNK = 5000
CANCEL_CHUNK = 200
SHOW_ONE_BY_ONE = 3
_SQUEUE = ("squeue", "--noheader", "--all")
_ANY_STATE = "--states=all"
_SEVERAL_CLUSTERS = "Only one cluster can be used at a time"


class SlurmCommands:
    def __init__(self, settings: ClientSettings, login: Login, random: Random) -> None:
        self._settings = settings
        self._login = login
        self._env = environment.query_environment(login.env)
        self._cluster_variables = environment.cluster_variables(login.env)
        self._timeouts: dict[str, float] = {}
        # No job's name or comment holds this, so none can pass for a field or a row.
        self._separator = f"|{random.getrandbits(24):06x}|"
        self._short_rows = rows.SqueueReader(self._separator, rows.SQUEUE_FIELDS)
        self._rows_by_state = rows.SqueueReader(self._separator, rows.SQUEUE_FIELDS)
        self._long_rows = rows.SqueueReader(self._separator, rows.SQUEUE_FIELDS + rows.SQUEUE_OUTPUT_FIELDS)
        self._sacct_output_fields: tuple[str, ...] = rows.SACCT_OUTPUT_FIELDS + rows.NEWER_SACCT_OUTPUT_FIELDS
        self.config = ClusterConfig()
        self._config_read_at: float | None = None
        self.config_awaits_controller = False  # the last try to read it met an outage
        self.last_error = ""

    @property
    def config_known(self) -> bool:
        return self._config_read_at is not None

    def adopt_environment(self, following_jobs: bool) -> None:
        """The process's own environment may have changed. Jobs that are followed stay on their cluster."""
        if (chosen := environment.cluster_variables(self._login.env)) != self._cluster_variables:
            if following_jobs:
                changed = sorted({name for name, _ in chosen.items() ^ self._cluster_variables.items()})
                raise ValueError(
                    f"{' and '.join(changed)} changed while jobs are followed: use a client for each cluster"
                )
            self._cluster_variables, self.config, self._config_read_at = chosen, ClusterConfig(), None
        if not following_jobs:
            self._env = environment.query_environment(self._login.env)

    def learn_config(self, max_age: float = math.inf) -> Routine[bool]:
        """Returns whether `config` is now at most that old."""
        moment = yield from now()
        if self._config_read_at is not None and moment - self._config_read_at < max_age:
            return True
        reply = yield from self._run(("scontrol", "show", "config"))
        if _SEVERAL_CLUSTERS in reply.stderr:
            raise ValueError(f"SLURM_CLUSTERS must name one cluster, not {self._env.get('SLURM_CLUSTERS')!r}")
        if not refusals.is_answer(reply):
            self.config_awaits_controller = not self.config_known and refusals.is_outage(reply)
            return False
        if reply.status == 0:
            self.config = read_config(reply.stdout)
        self._config_read_at, self.config_awaits_controller = moment, False
        return True

    def sbatch(self, argv: tuple[str, ...], stdin: str, cwd: str) -> Routine[CommandResult]:
        env = environment.sbatch_environment(self._login.env, self._env)
        return (yield from self._run(argv, stdin=stdin, cwd=cwd, env=env))

    def release(self, job: str) -> Routine[bool]:
        # A refusal means that the job is held no longer: an earlier try got through.
        return refusals.is_answer((yield from self._run(("scontrol", "release", job))))

    def requeue(self, job: str) -> Routine[bool]:
        return (yield from self._ask("controller", ("scontrol", "requeue", job))).status == 0

    def scancel(self, jobs: Sequence[str]) -> Routine[set[str]]:
        """Returns the ids whose cancellation was acknowledged."""
        acknowledged: set[str] = set()
        for chunk in _chunks(jobs, CANCEL_CHUNK):
            reply = yield from self._ask("controller", ("scancel", *chunk))
            if reply.status == 0:
                acknowledged.update(chunk)
            elif not refusals.is_answer(reply):
                break
        return acknowledged

    def squeue(
        self,
        jobs: Sequence[str] | None,
        only_mine: bool = True,
        timeout: float | None = None,
        *,
        with_output: bool = False,
    ) -> Routine[list[StatusRow] | None]:
        """The controller's rows, ended jobs included; for all jobs if `jobs` is None."""
        reader = self._long_rows if with_output else self._short_rows
        argv = (*_SQUEUE, _ANY_STATE, self._format(reader.fields))
        owner = ("--me",) if only_mine else ()  # spares the controller from sending everyone's jobs
        filters = [()] if jobs is None else [(f"--jobs={','.join(c)}",) for c in _chunks(jobs, QUERY_CHUNK)]
        parts = []
        for selection in filters:
            reply = yield from self._ask("controller", (*argv, *owner, *selection), timeout)
            if not refusals.is_listing(reply):
                return None
            parts.append(reply.stdout)
        return reader.read(parts) if parts else []

    def my_jobs_in(self, states: Sequence[str]) -> Routine[list[StatusRow] | None]:
        argv = (*_SQUEUE, f"--states={','.join(states)}", self._format(rows.SQUEUE_FIELDS), "--me")
        reply = yield from self._ask("controller", argv)
        return self._rows_by_state.read([reply.stdout]) if refusals.is_listing(reply) else None

    def owners_and_sluids(self, raw_ids: Sequence[str]) -> Routine[dict[str, tuple[str, str | None]]]:
        """Few jobs need these, and a release without SLUID complains of it and prints the rest."""
        found: dict[str, tuple[str, str | None]] = {}
        for chunk in _chunks(raw_ids, QUERY_CHUNK):
            fields = self._format(("JobID", "UserName", "SLUID"))
            argv = (*_SQUEUE, _ANY_STATE, fields, f"--jobs={','.join(chunk)}")
            reply = yield from self._ask("controller", argv)
            for raw_id, user, sluid in rows.split_table(reply.stdout, self._separator, 3):
                found[raw_id] = user, sluid.strip() or None
        return found

    def show(self, *what: str) -> Routine[str]:
        """scontrol's line for each node or partition; nothing if it failed."""
        reply = yield from self._ask("controller", ("scontrol", "--all", "--oneliner", "show", *what))
        return reply.stdout if reply.status == 0 else ""

    def batch_script(self, job: str) -> Routine[str | None]:
        """Empty if the controller will not show it."""
        reply = yield from self._ask("controller", ("scontrol", "write", "batch_script", job, "-"))
        # It can fail with a status of 0.
        return reply.stdout if reply.stdout or not refusals.is_outage(reply) else None

    def show_jobs(self, jobs: Sequence[str] | None) -> Routine[list[StatusRow] | None]:
        """The controller's records by way of scontrol: dearer than squeue, but it leaves out nothing."""
        few = jobs is not None and len(jobs) <= SHOW_ONE_BY_ONE
        found: list[StatusRow] = []
        for selection in [(job,) for job in jobs or ()] if few else [()]:
            argv = ("scontrol", "--all", "--oneliner", "show", "job", *selection)
            reply = yield from self._ask("controller", argv)
            if not refusals.is_listing(reply):
                return None
            found += rows.read_scontrol(reply.stdout)
        return found

    def sacct(
        self, jobs: Sequence[str], timeout: float | None = None, *, history: bool = False
    ) -> Routine[list[StatusRow] | None]:
        """The latest row of each id; with `history`, also those of earlier attempts and earlier owners."""
        found: list[StatusRow] = []
        for chunk in _chunks(jobs, QUERY_CHUNK):
            selection = (f"--jobs={','.join(chunk)}", *(["--duplicates"] if history else []))
            if (text := (yield from self._sacct(rows.SACCT_FIELDS, selection, timeout))) is None:
                return None
            found += rows.read_sacct(text, self._separator)
        return found

    def recorded_output(self, job: str, timeout: float) -> Routine[dict[tuple[str, int | None], OutputNames]]:
        selection = ("--allocations", "--duplicates", f"--jobs={job}")
        text = yield from self._sacct(self._sacct_output_fields, selection, timeout)
        if text is None and "Invalid field requested" in self.last_error:
            self._sacct_output_fields = rows.SACCT_OUTPUT_FIELDS
            text = yield from self._sacct(self._sacct_output_fields, selection, timeout)
        return rows.read_sacct_output(text or "", self._separator, len(self._sacct_output_fields))

    def sacctmgr(
        self, entity: str, conditions: Sequence[str], fields: Sequence[str]
    ) -> Routine[list[dict[str, str]]]:
        """Nothing if it failed."""
        argv = ("sacctmgr", "--noheader", "--parsable2", "show", entity, *conditions)
        reply = yield from self._ask("accounting", (*argv, f"format={','.join(fields)}"))
        lines = (line.split("|") for line in reply.stdout.splitlines() if reply.status == 0)
        return [dict(zip(fields, line, strict=True)) for line in lines if len(line) == len(fields)]

    def sacct_recent(self, seconds: float) -> Routine[list[StatusRow] | None]:
        """The user's jobs of the last so many seconds."""
        since = f"--starttime=now-{math.ceil(seconds)}seconds"
        selection = ("--allocations", f"--user={self._login.uid}", since)
        text = yield from self._sacct(rows.SACCT_FIELDS, selection, None)
        return None if text is None else rows.read_sacct(text, self._separator)

    def everyones_jobs(self) -> Routine[list[ListedJob] | None]:
        # squeue looks up each distinct owner once; scontrol and sacct look up the owner of each job.
        fields = ("JobArrayID", "UserName", "State", "Name")
        reply = yield from self._ask("controller", (*_SQUEUE, self._format(fields)))
        if reply.status != 0:
            return None
        return [
            ListedJob(id=job, user=user, state=state, name=name)
            for job, user, state, name in rows.split_table(reply.stdout, self._separator, len(fields))
        ]

    def _format(self, fields: Sequence[str]) -> str:
        return "--Format=" + f":{self._separator},".join(fields) + ":"

    def _sacct(
        self, fields: Sequence[str], selection: tuple[str, ...], timeout: float | None
    ) -> Routine[str | None]:
        layout = (
            "--noheader",
            "--parsable2",
            f"--delimiter={self._separator}",
            f"--format={','.join(fields)}",
        )
        argv = ("sacct", *environment.sacct_options(self._env), *layout, *selection)
        reply = yield from self._ask("accounting", argv, timeout)
        if reply.status != 0 and "accounting storage is disabled" in reply.stderr:
            self.config = replace(self.config, has_accounting=False)
        return reply.stdout if reply.status == 0 else None

    def _ask(
        self, daemon: str, argv: tuple[str, ...], timeout: float | None = None
    ) -> Routine[CommandResult]:
        if wait := (yield BookCall(daemon, self._settings.calls_per_second)):
            yield Sleep(wait)
        return (yield from self._run(argv, timeout=timeout))

    def _run(
        self,
        argv: tuple[str, ...],
        *,
        timeout: float | None = None,
        stdin: str = "",
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
    ) -> Routine[CommandResult]:
        command, usual = argv[0], self._settings.call_timeout
        limit = timeout or self._timeouts.get(command, usual)
        started = yield from now()
        reply: CommandResult = yield RunCommand(argv, limit, self._env if env is None else env, stdin, cwd)
        if reply.status is None and timeout is None and not refusals.was_retrying(reply):
            self._timeouts[command] = 2 * limit  # or a slow cluster would never be heard at all
        elif (yield from now()) - started < usual and reply.status == 0:
            self._timeouts.pop(command, None)
        if reply.status != 0:
            timed_out = f"{command} gave no answer in {limit:g} s"
            said = reply.stderr.strip()
            self.last_error = f"{said}\n{timed_out}".strip() if reply.status is None else said
            log.info("%s failed: %s", command, self.last_error)
        return reply


def _chunks(items: Sequence[str], size: int) -> list[Sequence[str]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
