"""What a finding is, and each kind's severity and usual fix."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from fakeslurm.syntax.choices import choose, nearest

Severity = Literal["error", "warning"]


@dataclass(frozen=True, slots=True)
class Finding:
    """Something that a client did wrong. Any finding of severity "error" fails its scenario."""

    kind: str
    severity: Severity
    jobs: tuple[str, ...]
    message: str
    evidence: tuple[str, ...] = ()
    fix: str = ""
    reproduce: str = ""


KINDS: dict[str, tuple[Severity, str]] = {
    "no-calls": (
        "error",
        "Have the client find sbatch and squeue on the PATH that it inherits: an absolute path, "
        "env -i or ssh goes around the fake.",
    ),
    "unsupported": (
        "error",
        "This is a gap in fakeslurm, not a bug in the client: turn the feature off for this test.",
    ),
    "client-timeout": (
        "error",
        "Give each call a timeout, keep polling after a failed one, and ask the other of squeue and sacct "
        "when one stays silent; a client that is merely slow needs a longer `check --timeout`.",
    ),
    "client-failed": (
        "error",
        "A failed query, or a job missing from one answer, says nothing about the job: wait, and ask again.",
    ),
    "duplicate-submit": (
        "error",
        "Tag each job with a unique name or comment, and after an sbatch that timed out look for the tag "
        "before submitting again.",
    ),
    "missed-failure": (
        "error",
        "Exit 0 only once every submission has made a job and Slurm has called each job COMPLETED; "
        "for a client that tolerates failures by design, give --allow missed-failure.",
    ),
    "leaked-job": (
        "error",
        "Wait for each job's final state, and on every other way out cancel the jobs, "
        "including any whose sbatch timed out.",
    ),
    "phantom-job": (
        "error",
        "Check that sbatch exited 0 and printed an id; if it did not, there may be no job to wait for.",
    ),
    "overlooked-end": (
        "error",
        "Know every final state: COMPLETED, FAILED, CANCELLED, TIMEOUT, NODE_FAIL, PREEMPTED, OUT_OF_MEMORY, "
        "DEADLINE and BOOT_FAIL. sacct prints 'CANCELLED by 0', and cuts a long state short unless given -P.",
    ),
    "port-exhaustion": (
        "error",
        "Each sacct ties up one of the host's ports for a minute: pause between calls, "
        "and ask about all jobs in one.",
    ),
    "wrong-outcome": (
        "error",
        "Report only a final state that Slurm gave for this job, and never infer one from absence or a log.",
    ),
    "no-outcome": ("error", "Follow every job until it has a final state or is known to be beyond recall."),
    "unmet-expectation": ("error", "Mend the client, or change [expect] if the scenario asks too much."),
    "stale-outcome": (
        "warning",
        "Keep asking until an answer holds a final state that belongs to this job.",
    ),
    "poll-storm": ("warning", "Sleep between rounds of polling, longer while nothing changes."),
    "no-backoff": ("warning", "Double the pause after each failed call, with some jitter."),
    "unbatched-polling": ("warning", "Ask about all jobs in one call: squeue -j 1,2,3 or sacct -j 1,2,3."),
}


def kind_named(word: str) -> str:
    """The kind that a user means. Raises ValueError."""
    if kind := choose(word, KINDS):
        return kind
    hint = f" (did you mean {near}?)" if (near := nearest(word, KINDS)) else ""
    raise ValueError(f"{word!r} is not a kind of finding{hint}; choose from {', '.join(KINDS)}")


def found(
    kind: str, message: str, jobs: Iterable[str] = (), evidence: Iterable[str] = (), fix: str = ""
) -> Finding:
    severity, usual_fix = KINDS[kind]
    return Finding(kind, severity, tuple(jobs), message, tuple(evidence), fix or usual_fix)
