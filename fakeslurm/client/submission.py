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

from .calls import MAYBE_SENT, NEVER_SENT, SlurmCommands, log
from .effects import CommandResult, Login, Routine, now
from .evidence import TrackedJob, is_final
from .pacing import Backoff, ClientSettings, Patience
from .records import SubmitError
from .request import JobSpec
from .rows import TAG_PREFIX, StatusRow
from .tracker import OUTAGE_CEILING, Tracker

LATE_ARRIVAL_WAIT = 5.0  # a controller that wakes up may answer a query before an older request
CREDENTIAL_LIFE = 300.0  # the controller drops a request that is older
SHORT_MEMORY = 120.0  # a MinJobAge that one slow call could outlast
CLOCK_SKEW = 300.0
HOPELESS_REFUSALS = 4

_JOB_ID = re.compile(r"^(\d+)(?:;\S+)?$", re.MULTILINE)
_FAILURE = re.compile(r"Batch job submission failed: (.*)")
_QUEUE_FULL = re.compile("Resource temporarily unavailable|MaxJobCount limit|Unable to create job record")
_SUBMIT_LIMIT = re.compile(r"error: (?:QOS|Assoc)?(?:Max|Grp)Submit\w*")
_OWN_SUBMIT_LIMIT = re.compile("QOSMaxSubmitJobPerUserLimit|AssocMaxSubmitJobLimit")


@dataclass(frozen=True)
class SbatchCall:
    """A call of sbatch that may have made a job."""

    tag: str
    sent_at: float
    held: bool
    may_arrive_until: float = 0.0


def job_id_in(stdout: str) -> str | None:
    """The id that --parsable printed. If a banner has such a line too, neither is trusted."""
    ids: list[str] = _JOB_ID.findall(stdout)
    return ids[0] if len(ids) == 1 else None


def failure_reason(reply: CommandResult) -> str:
    # Only Slurm's own line counts: a site's banner may mention any error.
    reasons: list[str] = _FAILURE.findall(reply.stderr)
    return reasons[-1] if reasons else ""


def may_have_made_a_job(reply: CommandResult) -> bool:
    return reply.status is None or reply.status < 0 or bool(MAYBE_SENT.search(failure_reason(reply)))


def is_worth_waiting_out(reply: CommandResult) -> bool:
    reason = failure_reason(reply)
    at_limit = "accounting/QOS policy" in reason and _SUBMIT_LIMIT.search(reply.stderr)
    return bool(at_limit or _QUEUE_FULL.search(reason) or NEVER_SENT.search(reason))


class Submitter:
    def __init__(
        self, slurm: SlurmCommands, tracker: Tracker, settings: ClientSettings, caller: Login, random: Random
    ) -> None:
        self._slurm = slurm
        self._tracker = tracker
        self._settings = settings
        self._caller = caller
        self._random = random
        # Kept from before sbatch starts, so that clean-up after an interrupt knows what to look for.
        self.in_doubt: dict[str, SbatchCall] = {}

    def new_tag(self) -> str:
        return f"{TAG_PREFIX}{self._random.getrandbits(64):016x}"

    def submit(self, request: JobSpec, tag: str, deadline: float) -> Routine[TrackedJob]:
        """Returns a job that the tracker follows, and will release if it is held.

        After a TimeoutError, a call with the same tag goes on where this one stopped.
        """
        backoff = Backoff(self._settings.min_interval, self._random)
        refusals_with_empty_queue = 0
        yield from self._slurm.learn_config()
        job = (yield from self.search(self.in_doubt[tag], deadline)) if tag in self.in_doubt else None
        while job is None:
            earlier = self.in_doubt.get(tag)
            if earlier is not None:
                self._tracker.doubted[tag] = None
            held = self._forgets_quickly() and "hold" not in request.known
            attempt = self.in_doubt[tag] = SbatchCall(tag, (yield from now()), held)
            reply = yield from self._slurm.sbatch(request.argv(tag, held), request.stdin, request.cwd)
            if reply.status is None:  # sbatch was still waiting, so its request may be too
                until = (yield from now()) + CREDENTIAL_LIFE
                attempt = self.in_doubt[tag] = replace(attempt, may_arrive_until=until)
            if reply.status == 0:
                job = job_id_in(reply.stdout) or (yield from self.search(attempt, deadline))
                if job is None:
                    raise SubmitError(f"sbatch succeeded, but no job bears {tag}. It said: {reply.stdout!r}")
            elif may_have_made_a_job(reply):
                if (job := (yield from self.search(attempt, deadline))) is None:
                    log.warning("sbatch failed and no job bears %s, so submitting again", tag)
                    yield from self._pause(backoff, deadline)
            else:
                if earlier is None:
                    del self.in_doubt[tag]
                if not is_worth_waiting_out(reply):
                    raise SubmitError(reply.stderr.strip() or f"sbatch exited with {reply.status}")
                hopeless = yield from self._exceeds_limit_alone(reply, request)
                refusals_with_empty_queue = refusals_with_empty_queue + 1 if hopeless else 0
                if refusals_with_empty_queue == HOPELESS_REFUSALS:
                    raise SubmitError(f"the array alone is over the submit limit: {reply.stderr.strip()}")
                yield from self._pause(backoff, deadline)
        copy = TrackedJob.of(job, tag, request.indexes, self.in_doubt[tag].sent_at)
        copy.held = self.in_doubt[tag].held
        self._tracker.follow(copy, (yield from now()))
        del self.in_doubt[tag]
        return copy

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
            if rows is None or last_look or moment - absent_at >= self._slurm.min_job_age / 3:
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
        could_be_forgotten = not attempt.held and unwatched >= self._slurm.min_job_age
        patience = Patience(self._settings.patience, moment)
        backoff = Backoff(self._settings.min_interval, self._random)
        while self._slurm.has_accounting:
            rows = yield from self._slurm.sacct_recent((yield from now()) - attempt.sent_at + CLOCK_SKEW)
            if job := _bearer(attempt.tag, rows):
                return job
            patience.note(rows is not None, (yield from now()))
            if patience.spent or not could_be_forgotten:
                break
            yield from self._pause(backoff, deadline)
        return None

    def _forgets_quickly(self) -> bool:
        slurm = self._slurm
        return not (slurm.config_known and slurm.has_accounting and slurm.min_job_age >= SHORT_MEMORY)

    def _exceeds_limit_alone(self, reply: CommandResult, request: JobSpec) -> Routine[bool]:
        """The user's other jobs, whoever submitted them, are not what fills the limit."""
        if (
            len(request.indexes or ()) < 2
            or self._tracker.copies
            or not _OWN_SUBMIT_LIMIT.search(reply.stderr)
        ):
            return False
        rows = yield from self._slurm.squeue(None)
        if rows is None or not all(is_final(row.state) for row in rows):
            return False
        rows = yield from self._slurm.show_jobs(None)
        return rows is not None and all(is_final(row.state) for row in rows if row.uid == self._caller.uid)

    def _pause(self, backoff: Backoff, deadline: float) -> Routine[None]:
        left = deadline - (yield from now())
        if left <= 0:
            raise TimeoutError(f"the job was not submitted in time: {self._slurm.last_error}")
        yield from self._tracker.pause(min(left, backoff.next(OUTAGE_CEILING)))


def _bearer(tag: str, rows: Iterable[StatusRow] | None) -> str | None:
    return min((row.job for row in rows or () if row.tag == tag), key=int, default=None)
