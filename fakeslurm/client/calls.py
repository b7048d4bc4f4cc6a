"""Every call to Slurm: its arguments, its timeout and its share of the host's budget.

A query returns None when it failed, which is never the same as an empty answer.
"""

import logging
import math
import re
from collections.abc import Mapping, Sequence
from random import Random

from . import rows
from .effects import BookCall, CommandResult, Login, Routine, RunCommand, Sleep, now
from .pacing import ClientSettings
from .records import ListedJob
from .rows import StatusRow

log = logging.getLogger("fakeslurm.client")

# Linux allows one argument 128 kB. Chunks are large because squeue fetches every job for each.
QUERY_CHUNK = 5000
CANCEL_CHUNK = 200
SHOW_ONE_BY_ONE = 3
DEFAULT_MIN_JOB_AGE = 300.0

NEVER_SENT = re.compile("connect failure|Protocol authentication error|in standby mode")
MAYBE_SENT = re.compile(
    "Socket timed out|Connection reset|Zero Bytes were|Unexpected message received|Broken pipe"
    "|Communication (?:connection|shutdown) failure|Message (?:send|receive) failure|Insane message length"
)
_NO_SUCH_JOB = re.compile("Invalid job id specified")
_PREFERENCES = ("SQUEUE_", "SACCT_", "SCANCEL_", "SCONTROL_")


def query_environment(env: Mapping[str, str]) -> dict[str, str]:
    """Without the user's display preferences and filters; with whole array ids, and times as numbers."""
    kept = {name: value for name, value in env.items() if not name.startswith(_PREFERENCES)}
    return kept | {"SLURM_TIME_FORMAT": "%s", "SLURM_BITSTR_LEN": "0"}


def unanswered(reply: CommandResult) -> bool:
    """The controller's word never came, as opposed to its having said no."""
    if reply.status is None or reply.status < 0:
        return True
    return reply.status != 0 and bool(NEVER_SENT.search(reply.stderr) or MAYBE_SENT.search(reply.stderr))


class SlurmCommands:
    def __init__(self, settings: ClientSettings, caller: Login, random: Random) -> None:
        self._settings = settings
        self._caller = caller
        self._env = query_environment(caller.env)
        self._timeouts: dict[str, float] = {}
        # No job's name or comment holds this, so none can pass for a field or a row.
        self._separator = f"|{random.getrandbits(24):06x}|"
        self.config_known = False
        self.has_accounting = True
        self.min_job_age = DEFAULT_MIN_JOB_AGE  # how long the controller is sure to keep an ended job
        self.last_error = ""

    def learn_config(self) -> Routine[None]:
        if self.config_known:
            return
        reply = yield from self._run(("scontrol", "show", "config"))
        self.config_known = not unanswered(reply)
        if age := re.search(r"^MinJobAge\s*= (\d+)", reply.stdout, re.MULTILINE):
            self.min_job_age = int(age[1]) or math.inf
        if storage := re.search(r"^AccountingStorageType\s*= (\S+)", reply.stdout, re.MULTILINE):
            self.has_accounting = storage[1] not in ("accounting_storage/none", "(null)")

    def sbatch(self, argv: tuple[str, ...], stdin: str, cwd: str) -> Routine[CommandResult]:
        # The job inherits sbatch's environment, so that is left as it is.
        return (yield from self._run(argv, stdin=stdin, cwd=cwd, env=self._caller.env))

    def release(self, job: str) -> Routine[bool]:
        # A refusal means that the job is held no longer: an earlier try got through.
        return not unanswered((yield from self._run(("scontrol", "release", job))))

    def scancel(self, jobs: Sequence[str]) -> Routine[set[str]]:
        """Returns the ids whose cancellation was acknowledged."""
        acknowledged: set[str] = set()
        for chunk in _chunks(jobs, CANCEL_CHUNK):
            reply = yield from self._ask("controller", ("scancel", *chunk))
            if reply.status == 0:
                acknowledged.update(chunk)
            elif unanswered(reply):
                break
        return acknowledged

    def squeue(self, jobs: Sequence[str] | None, only_mine: bool = True) -> Routine[list[StatusRow] | None]:
        """The controller's rows, ended jobs included; for all of the user's jobs if `jobs` is None."""
        argv = ("squeue", "--noheader", "--all", "--states=all", self._format(rows.SQUEUE_FIELDS))
        owner = ("--me",) if only_mine else ()  # spares the controller from sending everyone's jobs
        filters = [()] if jobs is None else [(f"--jobs={','.join(c)}",) for c in _chunks(jobs, QUERY_CHUNK)]
        found: list[StatusRow] = []
        for selection in filters:
            reply = yield from self._ask("controller", (*argv, *owner, *selection))
            if not _answered(reply):
                return None
            found += rows.read_squeue(reply.stdout, self._separator)
        return found

    def show_jobs(self, jobs: Sequence[str] | None) -> Routine[list[StatusRow] | None]:
        """The controller's records by way of scontrol: dearer than squeue, but it leaves out nothing."""
        few = jobs is not None and len(jobs) <= SHOW_ONE_BY_ONE
        found: list[StatusRow] = []
        for selection in [(job,) for job in jobs or ()] if few else [()]:
            argv = ("scontrol", "--all", "--oneliner", "show", "job", *selection)
            reply = yield from self._ask("controller", argv)
            if not _answered(reply):
                return None
            found += rows.read_scontrol(reply.stdout)
        return found

    def sacct(self, jobs: Sequence[str], timeout: float | None = None) -> Routine[list[StatusRow] | None]:
        found: list[StatusRow] = []
        for chunk in _chunks(jobs, QUERY_CHUNK):
            answer = yield from self._sacct((f"--jobs={','.join(chunk)}",), timeout)
            if answer is None:
                return None
            found += answer
        return found

    def sacct_recent(self, seconds: float) -> Routine[list[StatusRow] | None]:
        """The user's jobs of the last so many seconds."""
        since = f"--starttime=now-{math.ceil(seconds)}seconds"
        return (yield from self._sacct(("--allocations", f"--user={self._caller.uid}", since), None))

    def everyones_jobs(self) -> Routine[list[ListedJob] | None]:
        # squeue looks up each distinct owner once; scontrol and sacct look up the owner of each job.
        fields = ("JobArrayID", "UserName", "State", "Name")
        reply = yield from self._ask("controller", ("squeue", "--noheader", "--all", self._format(fields)))
        if reply.status != 0:
            return None
        return [
            ListedJob(id=job, user=user, state=state, name=name)
            for job, user, state, name in rows.split_table(reply.stdout, self._separator, len(fields))
        ]

    def _format(self, fields: Sequence[str]) -> str:
        return "--Format=" + f":{self._separator},".join(fields) + ":"

    def _sacct(self, selection: tuple[str, ...], timeout: float | None) -> Routine[list[StatusRow] | None]:
        layout = (f"--delimiter={self._separator}", f"--format={','.join(rows.SACCT_FIELDS)}")
        reply = yield from self._ask(
            "accounting", ("sacct", "--noheader", "--parsable2", *layout, *selection), timeout
        )
        if reply.status != 0 and "accounting storage is disabled" in reply.stderr:
            self.has_accounting = False
        return rows.read_sacct(reply.stdout, self._separator) if reply.status == 0 else None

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
        if reply.status is None and timeout is None:
            self._timeouts[command] = 2 * limit  # or a slow cluster would never be heard at all
        elif (yield from now()) - started < usual and reply.status == 0:
            self._timeouts.pop(command, None)
        if reply.status != 0:
            timed_out = f"{command} gave no answer in {limit:g} s"
            self.last_error = timed_out if reply.status is None else reply.stderr.strip()
            log.info("%s failed: %s", command, self.last_error)
        return reply


def _answered(reply: CommandResult) -> bool:
    # Asked about one job only, the controller reports as an error that it has none.
    return reply.status == 0 or bool(_NO_SUCH_JOB.search(reply.stderr))


def _chunks(items: Sequence[str], size: int) -> list[Sequence[str]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
