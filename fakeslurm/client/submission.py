"""Exactly-once submission.

sbatch can fail after the controller has taken the job. So every job carries a tag, and after such a
failure nothing is sent again until the tag has been looked for. Not finding it proves something only
while the controller would still have the job; where it forgets quickly, or there is no accounting to
fall back on, a job is submitted held, so that it cannot run and be forgotten, and released once its
id is known.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random

from .calls import SlurmCommands, log
from .effects import CommandResult, Login, Routine, now
from .evidence import TrackedJob
from .identity import Identity
from .job_spec import JobSpec
from .limits import SubmitLimits
from .pacing import Backoff, ClientSettings, Patience
from .records import SubmitError
from .refusals import SbatchFailure, classify_sbatch, submit_limit_in
from .rows import TAG_PREFIX, StatusRow
from .tracker import OUTAGE_CEILING, Tracker

LATE_ARRIVAL_WAIT = 5.0  # a controller that wakes up may answer a query before an older request
CREDENTIAL_LIFE = 300.0  # the controller drops a request that is older
SHORT_MEMORY = 120.0  # a MinJobAge that one slow call could outlast
CLOCK_SKEW = 300.0
CONFIG_MAX_AGE = 60.0  # a restart of the controller is dated by its boot time just before a submission
HOPELESS_REFUSALS = 6  # in a row, with no job left to make room
UNEXPLAINED_TRIES = 8
UNKNOWN_CLUSTER_WAIT = 120.0  # for a first answer from commands that may not work here at all

_JOB_ID = re.compile(r"^(\d+)(?:;\S+)?$", re.MULTILINE)
_MADE_NO_JOB = (
    SbatchFailure.FINAL,
    SbatchFailure.SUBMIT_LIMIT,
    SbatchFailure.TABLE_FULL,
    SbatchFailure.OUTAGE,
    SbatchFailure.NO_CLUSTER,
)


@dataclass(frozen=True)
class SbatchCall:
    """A call of sbatch that may have made a job."""

    tag: str
    sent_at: float
    held: bool
    boot_time: int | None
    may_arrive_until: float = 0.0


@dataclass
class FailureCounts:
    """Of one submission."""

    unexplained: int = 0
    with_nothing_to_wait_for: int = 0


def job_id_in(stdout: str) -> str | None:
    """The id that --parsable printed. If a banner has such a line too, neither is trusted."""
    ids: list[str] = _JOB_ID.findall(stdout)
    return ids[0] if len(ids) == 1 else None


class Submitter:
    def __init__(
        self, slurm: SlurmCommands, tracker: Tracker, settings: ClientSettings, login: Login, random: Random
    ) -> None:
        self._slurm = slurm
        self._tracker = tracker
        self._settings = settings
        self._login = login
        self._random = random
        self._limits = SubmitLimits(slurm, login)
        # Kept from before sbatch starts, so that clean-up after an interrupt knows what to look for.
        self.in_doubt: dict[str, SbatchCall] = {}

    def new_tag(self) -> str:
        return f"{TAG_PREFIX}{self._random.getrandbits(64):016x}"

    def submit(self, spec: JobSpec, tag: str, deadline: float) -> Routine[TrackedJob]:
        """Returns a job that the tracker follows, and will release if it is held.

        After a TimeoutError, a call with the same tag goes on where this one stopped.
        """
        backoff = Backoff(self._settings.min_interval, self._random)
        counts = FailureCounts()
        yield from self._slurm.learn_config(CONFIG_MAX_AGE)
        job = (yield from self.search(self.in_doubt[tag], deadline)) if tag in self.in_doubt else None
        while job is None:
            earlier = self.in_doubt.get(tag)
            if earlier is not None:
                self._tracker.doubted[tag] = None
            held = self._forgets_quickly() and "hold" not in spec.known
            attempt = SbatchCall(tag, (yield from now()), held, self._slurm.config.boot_time)
            self.in_doubt[tag] = attempt
            reply = yield from self._slurm.sbatch(spec.argv(tag, held), spec.stdin, spec.cwd)
            if reply.status == 0:
                job = job_id_in(reply.stdout) or (yield from self.search(attempt, deadline))
                if job is None:
                    raise SubmitError(f"sbatch succeeded, but no job bears {tag}. It said: {reply.stdout!r}")
                break
            failure = classify_sbatch(reply)
            if failure not in _MADE_NO_JOB:
                if job := (yield from self._search_after(failure, reply, attempt, deadline)):
                    break
            elif earlier is None:
                del self.in_doubt[tag]
            if why := (yield from self._reason_to_give_up(failure, reply, spec, counts)):
                raise SubmitError(why)
            if failure is SbatchFailure.KILLED_AT_FULL_TABLE:
                backoff.reset()  # sbatch has done the backing off
            yield from self._pause(backoff, deadline)
            yield from self._slurm.learn_config(CONFIG_MAX_AGE)
        attempt = self.in_doubt[tag]
        identity = Identity(tag, self._login.uid, spec.text, attempt.boot_time)
        tracked = TrackedJob.of(job, identity, spec.indexes, attempt.sent_at)
        tracked.held = attempt.held
        tracked.expedited = spec.known.get("requeue", "").lower() == "expedite"
        self._tracker.follow(tracked, (yield from now()))
        del self.in_doubt[tag]
        return tracked

    def _search_after(
        self, failure: SbatchFailure, reply: CommandResult, attempt: SbatchCall, deadline: float
    ) -> Routine[str | None]:
        moment = yield from now()
        if failure is SbatchFailure.KILLED:  # sbatch was still waiting, so its request may be too
            attempt = self.in_doubt[attempt.tag] = replace(attempt, may_arrive_until=moment + CREDENTIAL_LIFE)
        may_never_work = failure is SbatchFailure.UNEXPLAINED and not self._slurm.config_known
        limit = min(deadline, moment + UNKNOWN_CLUSTER_WAIT) if may_never_work else deadline
        try:
            job = yield from self.search(attempt, limit)
        except TimeoutError:
            if limit == deadline:
                raise
            raise SubmitError(f"sbatch failed, and squeue does not work either: {_words(reply)}") from None
        if job is None:
            log.warning("sbatch failed and no job bears %s. It said: %s", attempt.tag, _words(reply))
        return job

    def _reason_to_give_up(
        self, failure: SbatchFailure, reply: CommandResult, spec: JobSpec, counts: FailureCounts
    ) -> Routine[str | None]:
        if failure is SbatchFailure.FINAL:
            return _words(reply)
        if failure is SbatchFailure.SUBMIT_LIMIT:
            return (yield from self._limit_never_clears(reply, spec, counts))
        if failure in (SbatchFailure.TABLE_FULL, SbatchFailure.KILLED_AT_FULL_TABLE):
            return (yield from self._table_never_has_room(reply, spec, counts))
        counts.with_nothing_to_wait_for = 0
        # A cluster that has been reached before is only having an outage.
        never_reached = failure is SbatchFailure.NO_CLUSTER and not self._slurm.config_known
        if failure is SbatchFailure.UNEXPLAINED or never_reached:
            counts.unexplained += 1
            if counts.unexplained == UNEXPLAINED_TRIES:
                return f"sbatch failed {UNEXPLAINED_TRIES} times, and made no job: {_words(reply)}"
        return None

    def _table_never_has_room(
        self, reply: CommandResult, spec: JobSpec, counts: FailureCounts
    ) -> Routine[str | None]:
        if (most := self._slurm.config.max_job_count) is None:
            return None
        # 24.11 holds one job fewer than MaxJobCount, and 26.05 does not, so there only an empty table tells.
        size = _job_count(spec)
        empty = size == most and (yield from self._slurm.show_jobs(None)) == []
        counts.with_nothing_to_wait_for = counts.with_nothing_to_wait_for + 1 if empty else 0
        if size > most or counts.with_nothing_to_wait_for > 1:
            return f"the array alone is too large for MaxJobCount={most}: {_words(reply)}"
        return None

    def _limit_never_clears(
        self, reply: CommandResult, spec: JobSpec, counts: FailureCounts
    ) -> Routine[str | None]:
        limit, size = submit_limit_in(reply), _job_count(spec)
        over = f"the {'array' if size > 1 else 'job'} alone is over the submit limit"
        if (allowed := (yield from self._limits.value(limit, spec))) is not None and size > allowed:
            return f"{over} of {allowed}: {_words(reply)}"
        # A site's plugin may move the job to another account or QOS, so a limit that it fits proves nothing.
        idle = not self._tracker.tracked_jobs and (yield from self._limits.counts_no_job(limit))
        counts.with_nothing_to_wait_for = counts.with_nothing_to_wait_for + 1 if idle else 0
        return f"{over}: {_words(reply)}" if counts.with_nothing_to_wait_for == HOPELESS_REFUSALS else None

    def search(self, attempt: SbatchCall, deadline: float) -> Routine[str | None]:
        """The id of the job that an attempt made, or None once there is good reason to think it made none."""
        backoff = Backoff(self._settings.min_interval, self._random)
        answering_since = math.inf
        # Only a roll call proves a job absent, so between two of them one could come and be forgotten.
        absent_at, longest_unwatched = attempt.sent_at, 0.0
        while True:
            rows = yield from self._slurm.squeue(None)
            if job := _bearer(attempt.tag, rows):
                return job
            moment = yield from now()
            last_look = moment >= max(answering_since + LATE_ARRIVAL_WAIT, attempt.may_arrive_until)
            if rows is None or last_look or moment - absent_at >= self._slurm.config.min_job_age / 3:
                rows = yield from self._slurm.show_jobs(None)
                if job := _bearer(attempt.tag, rows):
                    return job
                if rows is not None:
                    longest_unwatched = max(longest_unwatched, (yield from now()) - absent_at)
                    absent_at = moment
            if rows is not None:
                if last_look:
                    return (yield from self._search_accounting(attempt, longest_unwatched, deadline))
                if answering_since == math.inf:
                    answering_since = yield from now()
                    backoff.reset()
            yield from self._pause(backoff, deadline)

    def _search_accounting(
        self, attempt: SbatchCall, unwatched: float, deadline: float
    ) -> Routine[str | None]:
        """The controller does not have the job. It may have had it, and forgotten."""
        moment = yield from now()
        could_be_forgotten = not attempt.held and unwatched >= self._slurm.config.min_job_age
        patience = Patience(self._settings.patience, moment)
        backoff = Backoff(self._settings.min_interval, self._random)
        while self._slurm.config.has_accounting:
            rows = yield from self._slurm.sacct_recent((yield from now()) - attempt.sent_at + CLOCK_SKEW)
            if job := _bearer(attempt.tag, rows):
                return job
            patience.note(rows is not None, (yield from now()))
            if patience.spent or not could_be_forgotten:
                break
            yield from self._pause(backoff, deadline)
        return None

    def _forgets_quickly(self) -> bool:
        config = self._slurm.config
        unknown = self._slurm.config_awaits_controller
        return unknown or not config.has_accounting or config.min_job_age < SHORT_MEMORY

    def _pause(self, backoff: Backoff, deadline: float) -> Routine[None]:
        left = deadline - (yield from now())
        if left <= 0:
            raise TimeoutError(f"the job was not submitted in time: {self._slurm.last_error}")
        yield from self._tracker.pause(min(left, backoff.next(OUTAGE_CEILING)))


def _words(reply: CommandResult) -> str:
    how = "was killed" if reply.status is None else f"exited with {reply.status}"
    return reply.stderr.strip() or f"sbatch {how}"


def _job_count(spec: JobSpec) -> int:
    return len(spec.indexes or ()) or 1


def _bearer(tag: str, rows: Iterable[StatusRow] | None) -> str | None:
    return min((row.job for row in rows or () if row.tag == tag), key=int, default=None)
