"""Why a job ended. Its state decides; Slurm's lines in its output only fill in what that leaves open."""

import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass

from .records import UNKNOWN, Diagnosis, Outcome

# Releases from 25.05 start with a time instead of "slurmstepd"; `srun --label` puts a rank first.
_SLURMS_LINE = re.compile(r"(?:\s*\d+: )?(?:slurmstepd(?:-\S+)?:|srun:|\[\d{4}-\d\d-\d\dT[\d:.]+\] error:) ")
_HARMLESS = re.compile(
    "_is_a_lwp"
    "|couldn't chdir to .* going to /tmp instead"
    "|Unable to create TMPDIR|Setting TMPDIR to"
    "|step creation (?:temporarily|still) disabled|Step created for"
    "|[Ww]arning: "
    "|eio_handle_mainloop: Abandoning IO"
    "|Exceeded (?:step|job) memory limit at some point"
)
_OUT_OF_MEMORY = re.compile("oom[-_]kill event|Out Of Memory|[Ee]xceeded (?:job )?memory limit")
_NODE_FAILURE = re.compile("DUE TO NODE FAILURE|Node failure on")
_STEP_TIME_LIMIT = re.compile("DUE TO TIME LIMIT")
_NAMED_JOB = re.compile(r"(?:\*\*\* (?:JOB|STEP) |StepId=)(\d+)")
_ENDS_AN_ATTEMPT = re.compile("DUE TO (?:JOB REQUEUE|PREEMPTION|NODE FAILURE)")
# From 25.05 the line names the signal, which says no more about the cause than the bare line did.
_KILLED = re.compile(r"\*\*\* (JOB|STEP) \S+ ON \S+ CANCELLED AT \S+(?: DUE (?i:to) SIGNAL [^*]*)? \*\*\*")
# srun ended the step itself: for -K or --wait, or because it was signalled, as by `timeout`.
_SRUNS_OWN_KILL = re.compile(
    "DUE TO TASK FAILURE|Terminating (?:StepId|job step)|First task exited"
    "|forcing job termination|sending Ctrl-C"
)
_TASK_ENDED = re.compile(r"srun: error: \S+: tasks? [\d,-]+: ")
_STEP_ABORTED = "srun: Job step aborted"

_CAUSE_OF_STATE = {
    "COMPLETED": "none",
    "CANCELLED": "cancelled",
    "TIMEOUT": "time-limit",
    "DEADLINE": "time-limit",
    "OUT_OF_MEMORY": "out-of-memory",
    "NODE_FAIL": "node-failure",
    "BOOT_FAIL": "node-failure",
    "PREEMPTED": "preempted",
    UNKNOWN: "unknown",
}
# For FAILED, the first of these that any line matches.
_CAUSE_OF_LINE = (
    (_OUT_OF_MEMORY, "out-of-memory"),
    (_STEP_TIME_LIMIT, "time-limit"),
    (_NODE_FAILURE, "node-failure"),
)
_TRANSIENT = frozenset({"node-failure", "preempted", "killed"})
_LAUNCH_FAILED = 53  # in the place of a signal
_KILL_SIGNALS = (signal.SIGKILL, signal.SIGTERM)


@dataclass(frozen=True)
class Circumstances:
    """What else is known of the job whose output is read."""

    raw_id: str | None = None  # the number by which Slurm's lines name it
    was_requeued: bool = False
    warning_signal: int | None = None  # what --signal sends shortly before the time limit


def needs_output(outcome: Outcome) -> bool:
    return outcome.state == "FAILED" and outcome.signal != _LAUNCH_FAILED


def diagnose(outcome: Outcome, output: str, known: Circumstances | None = None) -> Diagnosis:
    known = known or Circumstances()
    lines = [line for line in output.splitlines() if _SLURMS_LINE.match(line)]
    harmless = tuple(line for line in lines if _HARMLESS.search(line))
    others = _of_this_job([line for line in lines if not _HARMLESS.search(line)], known.raw_id)
    if outcome.state in _CAUSE_OF_STATE:
        cause = _CAUSE_OF_STATE[outcome.state]
    elif outcome.signal == _LAUNCH_FAILED:
        cause = "launch-failed"
    else:
        others = _of_the_last_attempt(others) if known.was_requeued else others
        cause = _cause_of_failure(outcome, others, known)
    evidence = () if outcome.ok else tuple(others)
    return Diagnosis(cause=cause, transient=cause in _TRANSIENT, evidence=evidence, harmless=harmless)


def _of_this_job(lines: list[str], raw_id: str | None) -> list[str]:
    """Several jobs may append to one file."""
    if raw_id is None:
        return lines
    return [line for line in lines if not (named := _NAMED_JOB.search(line)) or named[1] == raw_id]


def _of_the_last_attempt(lines: list[str]) -> list[str]:
    """A requeued job may append to its file, after the lines that ended its earlier attempts."""
    ends = [n for n, line in enumerate(lines) if "*** JOB " in line and _ENDS_AN_ATTEMPT.search(line)]
    if not ends:
        return lines
    # The steps' lines come on either side of the job's.
    later = lines[ends[-1] + 1 :]
    return [line for line in later if not (_ENDS_AN_ATTEMPT.search(line) or _NODE_FAILURE.search(line))]


def _cause_of_failure(outcome: Outcome, lines: Sequence[str], known: Circumstances) -> str:
    for pattern, cause in _CAUSE_OF_LINE:
        if any(map(pattern.search, lines)):
            return cause
    killed = {match[1]: n for n, line in enumerate(lines) if (match := _KILLED.search(line))}
    if not killed:
        return "script"
    if known.warning_signal is not None and _died_of(outcome, known.warning_signal):
        return "time-limit"
    return "killed" if "JOB" in killed or _step_was_killed(outcome, lines, killed["STEP"]) else "script"


def _step_was_killed(outcome: Outcome, lines: Sequence[str], kill_line: int) -> bool:
    """The kill came from outside the job, and is what the script then failed of."""
    if any(map(_SRUNS_OWN_KILL.search, lines)):
        return False
    aborted = any(_STEP_ABORTED in line for line in lines)
    # `srun --quiet -K` does not say what it does, but a task's failure comes before the kill line.
    if not aborted and any(map(_TASK_ENDED.search, lines[:kill_line])):
        return False
    passed_on = outcome.exit_code is None or any(_died_of(outcome, number) for number in _KILL_SIGNALS)
    return passed_on or (aborted and outcome.exit_code == 1)  # as after `srun ... || exit 1`


def _died_of(outcome: Outcome, number: int) -> bool:
    # A shell exits with 128 plus the signal, and before 25.11 sacct takes the 128 off.
    return outcome.signal == number or outcome.exit_code in (128 + number, number)
