"""Why a job ended. Its state decides; Slurm's lines in its output only fill in what that leaves open."""

import re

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
_KILLED = re.compile(r"\*\*\* (?:JOB|STEP) \S+ ON \S+ CANCELLED AT ")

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
    (_KILLED, "killed"),
)
_TRANSIENT = frozenset({"node-failure", "preempted", "killed"})
_LAUNCH_FAILED = 53  # in the place of a signal


def needs_output(outcome: Outcome) -> bool:
    return outcome.state == "FAILED" and outcome.signal != _LAUNCH_FAILED


def diagnose(outcome: Outcome, output: str) -> Diagnosis:
    lines = [line for line in output.splitlines() if _SLURMS_LINE.match(line)]
    harmless = tuple(line for line in lines if _HARMLESS.search(line))
    others = tuple(line for line in lines if not _HARMLESS.search(line))
    if outcome.state in _CAUSE_OF_STATE:
        cause = _CAUSE_OF_STATE[outcome.state]
    elif outcome.signal == _LAUNCH_FAILED:
        cause = "launch-failed"
    else:
        found = (cause for pattern, cause in _CAUSE_OF_LINE if any(map(pattern.search, others)))
        cause = next(found, "script")
    evidence = () if outcome.ok else others
    return Diagnosis(cause=cause, transient=cause in _TRANSIENT, evidence=evidence, harmless=harmless)
