"""What a failed command means: that Slurm said no, or that its word never came.

Slurm has many ways to fail in passing, and sites add their own. So the refusals are listed here, and
any other failure leaves in doubt whether the request was carried out.
"""

import re
from enum import Enum, auto

from .effects import CommandResult


class SbatchFailure(Enum):
    # These made no job.
    FINAL = auto()
    SUBMIT_LIMIT = auto()
    TABLE_FULL = auto()
    OUTAGE = auto()
    NO_CLUSTER = auto()  # it could not tell where to send the job
    # These may have made one.
    KILLED = auto()
    KILLED_AT_FULL_TABLE = auto()
    LOST_REPLY = auto()
    UNEXPLAINED = auto()


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.MULTILINE)


# Only Slurm's own line counts: a site's banner may mention any error.
_REASON = re.compile(r"Batch job submission failed: (.*)")
_FINAL_REASON = _any_of(
    r"^Invalid .*\b[Ss]pecifi(?:cation|ed)\b",
    r"^Invalid (?:--nice value|configuration for external job)",
    r" specification (?:invalid|needs to be provided)",
    r"^Requested (?:node|partition|topology) configuration (?:is )?not available",
    r"^Requested (?:time limit|reservation) is invalid",
    r"^Requested (?:nodes not in this partition|more tasks than|reservation not usable|GRES option)",
    r"^Requested (?:account has breached|operation not supported|operation is presently disabled)",
    r"^Required (?:partition|node) not available",
    r"^(?:Access/permission denied|Access denied to requested reservation|User's group not permitted)",
    r"^(?:No partition specified|Multiple partition job request|Partition in DOWN state)",
    r"^(?:More processors requested|Memory required by task|Cannot request more threads)",
    r"^(?:Job dependency problem|Circular job dependency|Job violates accounting/QOS policy)",
    r"^(?:Job script not specified|Job --batch option|Job cannot be submitted without)",
    r"^(?:Pathname of a file|Duplicate generic resource|Requires more ports|RestrictedCoresPerGPU)",
    r"^Burst Buffer (?:permission denied|resource limit exceeded|request invalid)",
    r"^Environment is missing",
    r"^(?:System submissions disabled|Incompatible versions of client and server|X11 forwarding)",
)
# What sbatch finds wrong with the options or the script before it sends anything.
_FINAL_COMPLAINT = _any_of(
    r'^Try "sbatch --help"',
    r"^sbatch: (?:error|fatal): (?:[Ii]nvalid|[Uu]nrecognized) (?:.*--\w|.* specification)",
    r"^sbatch: error: Invalid (?:argument|directive)",
    r"^sbatch: (?:error|fatal): (?:Unrecognized command line|Invalid numeric value|Maximum node count)",
    r"^sbatch: (?:error|fatal): (?:--\w|.*mutually exclusive|.*: line \d+: Unmatched)",
    r"^sbatch: error: (?:Batch script |This does not look like a batch|The Slurm controller does not allow)",
    r"^sbatch: error: (?:Unable to open file|Could not open user environment file|Script arguments not)",
    r"^sbatch: error: No cluster '.*' known by database",
    r"^sbatch: fakeslurm does not model",
)
_SUBMIT_LIMIT = re.compile(r"error: ((?:QOS|Assoc)?(?:Max|Grp)Submit\w*)")
_TABLE_FULL = _any_of("Resource temporarily unavailable", "MaxJobCount limit", "Unable to create job record")
_RETRYING = re.compile(r"^sbatch: .*(?:sleeping and retrying|temporarily disabled, retrying)", re.MULTILINE)
_NEVER_SENT = _any_of("connect failure", "in standby mode")
_NO_CREDENTIAL = "Munge encode failed"
_LOST_REPLY = _any_of(
    "Socket timed out|Connection reset|Zero Bytes were|Unexpected message received|Broken pipe",
    "Communication (?:connection|shutdown) failure|Message (?:send|receive) failure|Insane message length",
    "Protocol authentication error",  # it may be the answer that could not be verified
)
_NO_CLUSTER = _any_of(
    "fatal: (?:Unable to process configuration file|Could not establish a configuration source)",
    "can't be reached now|No clusters can be reached now",
)

_NO_SUCH_JOB = "Invalid job id specified"
_REFUSED = _any_of(
    _NO_SUCH_JOB,
    "Job has already finished|Job/step already completing or completed|Job is no longer pending",
    "Access/permission denied|Requested operation is presently disabled",
)


def classify_sbatch(result: CommandResult) -> SbatchFailure:
    if result.status is None:
        return SbatchFailure.KILLED_AT_FULL_TABLE if was_retrying(result) else SbatchFailure.KILLED
    if result.status < 0:
        return SbatchFailure.UNEXPLAINED
    reason = _reason(result)
    if not reason:
        if _FINAL_COMPLAINT.search(result.stderr):
            return SbatchFailure.FINAL
        return SbatchFailure.NO_CLUSTER if _NO_CLUSTER.search(result.stderr) else SbatchFailure.UNEXPLAINED
    if "accounting/QOS policy" in reason and submit_limit_in(result):
        return SbatchFailure.SUBMIT_LIMIT
    if _FINAL_REASON.search(reason):
        return SbatchFailure.FINAL
    if _TABLE_FULL.search(reason):
        return SbatchFailure.TABLE_FULL
    if _NEVER_SENT.search(reason) or ("authentication" in reason and _NO_CREDENTIAL in result.stderr):
        return SbatchFailure.OUTAGE
    return SbatchFailure.LOST_REPLY if _LOST_REPLY.search(reason) else SbatchFailure.UNEXPLAINED


def submit_limit_in(result: CommandResult) -> str:
    """The limit that sbatch named, such as AssocMaxSubmitJobLimit."""
    match = _SUBMIT_LIMIT.search(result.stderr)
    return match[1] if match else ""


def was_retrying(result: CommandResult) -> bool:
    """sbatch heard that the controller has no room, and then slept and asked again by itself."""
    return bool(_RETRYING.search(result.stderr))


def is_answer(result: CommandResult) -> bool:
    """The controller did as it was asked, or said why not."""
    return result.status == 0 or (result.status is not None and bool(_REFUSED.search(result.stderr)))


def is_listing(result: CommandResult) -> bool:
    # Asked about one job only, the controller reports as an error that it has none.
    return result.status == 0 or (result.status is not None and _NO_SUCH_JOB in result.stderr)


def is_outage(result: CommandResult) -> bool:
    """The failure is known to be the controller's, and not that of a command which never works here."""
    patterns = (_NEVER_SENT, _LOST_REPLY, _NO_CLUSTER)
    return result.status is None or any(pattern.search(result.stderr) for pattern in patterns)


def _reason(result: CommandResult) -> str:
    reasons: list[str] = _REASON.findall(result.stderr)
    return reasons[-1] if reasons else ""
