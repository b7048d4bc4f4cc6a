"""The mistakes that a failure can be traced to, each with its cure. `diagnosis` chooses among them."""

from dataclasses import dataclass

from fakeslurm.audit.kinds import KINDS, Finding


@dataclass(frozen=True, slots=True)
class Mistake:
    name: str
    habit: str  # completes "The client ..."
    cure: str
    is_guess: bool = True  # a journal shows what a client was told and did, but not why

    @property
    def headline(self) -> str:
        return f"The client {'probably ' if self.is_guess else ''}{self.habit}."

    @property
    def fix(self) -> str:
        return f"{self.headline} {self.cure}" if self.is_guess else self.cure


# Submitting.
BLIND_RETRY = Mistake(
    "blind-retry",
    "submits again after a failed sbatch, without looking for the first copy",
    KINDS["duplicate-submit"][1],
    is_guess=False,
)
WEAK_SEARCH = Mistake(
    "weak-search",
    "looks for its job after a failed sbatch, but believes an answer that could not have shown it",
    "Submit again only after a query that succeeded, and that lists ended jobs too (squeue -t all). "
    "sacct may have no row yet.",
)
LOST_REPLY = Mistake(
    "lost-reply-as-refusal",
    "takes a failed sbatch to mean that there is no job",
    "A submission can fail after it has made its job. Tag each job with a unique name or comment, look for "
    "the tag, and follow or cancel the job that you find.",
)
PASSING_SUBMIT_ERROR = Mistake(
    "passing-submit-error",
    "gives up on an sbatch error that would have passed",
    "Slurm has many wordings for passing trouble. Treat only the errors that you know to be the job's own "
    "as final; after any other, wait, look for the job, and submit again.",
)
SUBMIT_LIMIT = Mistake(
    "submit-limit",
    "treats a refusal at the submit limit as final",
    "The limit counts all of the user's jobs, and room comes as they end: wait, and submit again.",
)
UNCHECKED_SUBMISSION = Mistake(
    "unchecked-submission",
    "carries on after an sbatch that made no job",
    "Check sbatch's exit status and that it printed an id; then try again, or exit non-zero.",
)
SUBMIT_NOISE = Mistake(
    "misread-sbatch",
    "misreads sbatch's output when it holds more than the job's id",
    "Go by sbatch's exit status, not by its stderr. Use --parsable, take the last line of stdout, "
    "and drop any ';cluster' from it.",
)

# Asking the controller.
FAILED_QUERY = Mistake(
    "failed-query",
    "takes a failed query of the controller for its job's end, or gives up at one",
    "A failed squeue or scontrol says nothing about the job: check the exit status, wait, and ask again "
    "for as long as an outage can last.",
)
GAP = Mistake(
    "absence-as-end",
    "takes a job that is missing from squeue for one that has ended",
    "A live job can be left out of a few listings. It has ended only once some answer gives a final state.",
)
PURGED = Mistake(
    "forgotten-job",
    "cannot cope with a job that the controller has forgotten",
    "'Invalid job id specified' is an answer, not an outage: the controller no longer has the job. "
    "Ask sacct how it ended, and if nothing knows, count it as failed.",
)
UNFAMILIAR_STATE = Mistake(
    "closed-list-of-states",
    "has a closed list of live states, and takes any other for an end or an error",
    "List the final states instead, and go on waiting in every other one.",
)
COMPLETING = Mistake(
    "completing-as-outcome",
    "takes COMPLETING for an outcome",
    "Jobs that succeed and jobs that fail both pass through COMPLETING, some for minutes. "
    "Wait for the final state, or ask sacct for it.",
)
REQUEUE = Mistake(
    "requeue-as-end",
    "takes the end of one attempt for the end of a job that Slurm has requeued",
    "After PREEMPTED, NODE_FAIL or REQUEUED the job may run again under the same id. "
    "Believe such a state only once squeue no longer has the job waiting.",
)
LONG_WAIT = Mistake(
    "gives-up-waiting",
    "gives up on a job that is only waiting or running for long",
    "Hours in the queue are normal, and a reason such as ReqNodeNotAvail passes. "
    "Put no deadline of your own on a live job.",
)
STUCK_JOB = Mistake(
    "waits-for-ever",
    "waits for a job that will never start",
    "Read the reason of a pending job. If it is held, or its dependency can never be met, "
    "release or cancel it.",
)

# Asking accounting.
FAILED_SACCT = Mistake(
    "failed-sacct",
    "takes a failed sacct for an outcome, or gives up at one",
    "A failed sacct says nothing about the job: check the exit status, wait, and ask again, "
    "or ask squeue -t all.",
)
NO_ACCOUNTING = Mistake(
    "needs-accounting",
    "relies on sacct, which this cluster does not have",
    "When sacct says that accounting is disabled, read the final state from squeue -t all or "
    "scontrol show job before the controller forgets the job.",
)
NO_ROW = Mistake(
    "no-row-as-outcome",
    "takes an empty answer from sacct for an outcome",
    "A job's row can come minutes late. No row means 'not yet known': ask again, or ask squeue.",
)
STALE_ROW = Mistake(
    "stale-row",
    "takes sacct's answer as final while accounting is behind the controller",
    "A job can leave squeue while sacct still shows it as live. Ask until sacct gives a final state, "
    "and if it never does, go by squeue -t all.",
)
WAITS_FOR_SACCT = Mistake(
    "waits-for-sacct",
    "waits without limit for a final state from sacct, though the controller no longer has the job",
    "A row can stay stale for good. Once squeue has lost the job, give sacct an hour or so, "
    "and then count the job as failed.",
)
FOREIGN_ROW = Mistake(
    "row-of-another-job",
    "believes a row of sacct's that belongs to an older job with the same id",
    "Ids come round again. Check the row's name, user or submit time, and never believe a final state "
    "while squeue has the job as live.",
)
HIDDEN_ACCOUNTS = Mistake(
    "empty-sacctmgr",
    "takes an empty answer from sacctmgr to mean that its account is invalid",
    "Many sites hide these lists from ordinary users. Submit, and let sbatch judge the account.",
)

# Any call.
REFUSED_COMMAND = Mistake(
    "refused-command",
    "runs a command that this Slurm refuses",
    "Run the call that exited non-zero under `fakeslurm run` to read the error. Fields and options differ "
    "between releases, and a misread job id is refused too.",
)
IMPATIENCE = Mistake(
    "impatient-call",
    "kills a slow call, and takes that for an answer",
    "A busy Slurm can take minutes over a call. Allow it longer, and treat a call that you ended like any "
    "other failed one: it may have taken effect.",
)
EXPIRED_TOKEN = Mistake(
    "expired-token",
    "does not renew its token for slurmrestd",
    "A token lasts only so long. When a request is refused for it, get a new one, and ask again.",
)
NAME_LOOKUPS = Mistake(
    "lists-every-user",
    "lists the jobs of all users by name, which takes too long on a large site",
    "Each owner's name is a lookup. Ask only for your own jobs, with --me or -j, or print the uid.",
)
ENDLESS_CALL = Mistake(
    "endless-call",
    "puts no time limit on a call",
    "End a query that takes minutes, and ask again.",
)
STOPS_POLLING = Mistake(
    "stops-polling",
    "stops polling after a failed call, and never starts again",
    "Nothing tells a client that a daemon is back. Keep asking, with longer pauses.",
)
UNCHECKED_CANCEL = Mistake(
    "unchecked-cancel",
    "does not check that its scancel worked",
    "scancel can fail like any other call. Repeat it until it exits 0 or the job has ended.",
)

# Judging the end.
NEVER_ASKS = Mistake(
    "never-asks-outcome",
    "takes a job that has left the queue for one that has succeeded",
    "Ask sacct or squeue -t all for each job's final state, and exit 0 only if it is COMPLETED.",
)
FAILURE_AS_SUCCESS = Mistake(
    "failure-as-success",
    "does not count every final state but COMPLETED as a failure",
    "Go by the state and not by the exit code, which is 0:0 after TIMEOUT, CANCELLED or NODE_FAIL. "
    "For a client that tolerates failures by design, give --allow missed-failure.",
)
UNKNOWN_END = Mistake(
    "unknown-final-state",
    "does not know every final state, and waits on after one",
    KINDS["overlooked-end"][1],
)
WAITS_FOR_RESULT = Mistake(
    "waits-for-result",
    "waits for a file or a state that a failed job will never give",
    "A job that is killed writes nothing more. Ask Slurm as well, and stop waiting at any final state.",
)
PART_OF_ARRAY = Mistake(
    "part-of-array",
    "judges a whole array by some of its tasks",
    "Waiting tasks share one row, such as 7_[2-9]. Expand it, and wait for a final state of every task.",
)
LATE_FILES = Mistake(
    "looks-too-early",
    "expects a job's files to be there as soon as the job has ended",
    "On a shared file system they can show a minute later. Wait for a file before you call it missing.",
)
LOG_AS_OUTCOME = Mistake(
    "log-as-outcome",
    "takes an error line in a job's log for a failure",
    "slurmstepd writes harmless errors there. Go by the job's final state.",
)
NO_CLEAN_UP = Mistake(
    "no-clean-up",
    "leaves its other jobs behind when it stops early",
    "On every way out, be it a failed job, an error or a signal, cancel the jobs that are still live.",
)
INTERRUPT_AS_SUCCESS = Mistake(
    "interrupt-as-success",
    "exits 0 when it is interrupted",
    "Its work is not done. After cleaning up, exit non-zero, or die of the same signal.",
)
DOES_NOT_WAIT = Mistake(
    "does-not-wait",
    "exits without waiting for its jobs",
    "Wait for each job's final state. For a client that only submits, give --allow leaked-job.",
)
TOO_SLOW = Mistake(
    "too-slow",
    "needs more time than it was given",
    "Nothing misled it, and its jobs had not ended. Use shorter jobs, or a longer --timeout.",
)
OWN_TROUBLE = Mistake(
    "own-trouble",
    "fails for a reason of its own, as Slurm's last answers were sound",
    "Read its output, and see that it passes under `fakeslurm run` twice in a row in one folder.",
)

HABITS = {
    "no-calls": "never calls Slurm",
    "unsupported": "uses something that fakeslurm does not model",
    "no-outcome": "loses track of a job",
    "wrong-outcome": "reports an outcome that is not the job's",
    "unmet-expectation": "does not achieve what the scenario expects",
    "stale-outcome": "stops asking while its last answer is untrue",
    "overlooked-end": "polls on after a final state",
    "phantom-job": "waits for a job that a failed sbatch never made",
    "leaked-job": "leaves jobs in the queue",
    "duplicate-submit": "submits the same work twice",
    "missed-failure": "exits 0 though work has failed",
    "client-failed": "exits with an error",
    "client-timeout": "does not finish",
    "poll-storm": "polls too often",
    "port-exhaustion": "calls sacct so often that its host runs out of ports",
    "no-backoff": "retries a failed call without backing off",
    "unbatched-polling": "asks about its jobs one at a time",
}


def as_found(finding: Finding) -> Mistake:
    """For a finding that needs no explaining, or for which there is no clue."""
    habit = HABITS.get(finding.kind, f"has the finding {finding.kind}")
    return Mistake(finding.kind, habit, finding.fix, is_guess=False)
