"""The values in a job's document that take more than a line to work out."""

import re
from functools import lru_cache
from typing import NamedTuple

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.shapes import Flags, View
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.resource_text import format_held_gres
from fakeslurm.syntax.arrays import format_indices
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.syntax.filenames import in_folder
from fakeslurm.syntax.profiles import FREQUENCY_CODES, format_profile, split_frequency
from fakeslurm.vocabulary.states import HELD_BY_REQUEUE, HELD_BY_USER, State

MAIL_TYPES = {  # sbatch's word, and the API's
    **{name: name for name in ("BEGIN", "END", "FAIL", "REQUEUE")},
    "TIME_LIMIT": "TIME=100%",
    **{f"TIME_LIMIT_{share}": f"TIME={share}%" for share in (90, 80, 50)},
    **{name: name for name in ("STAGE_OUT", "ARRAY_TASKS")},
    "INVALID_DEPEND": "INVALID_DEPENDENCY",
}
MAIL_TYPE = Flags(" ".join(MAIL_TYPES.values()))
PROFILE = Flags("NOT_SET NONE ENERGY LUSTRE NETWORK TASK")
SHARED = Flags("none oversubscribe user mcs topo")
AS_EXCLUSIVE = {"none": "true", "oversubscribe": "false"}  # the older field has these in their place
# The reasons behind sentences that do not start with theirs.
_REASONS = {HELD_BY_REQUEUE: HELD_BY_USER, "Nodes required": "Resources"}
_UNLIMITED_SECONDS = 2**32 - 60  # Slurm multiplies its "infinite" minutes by 60


class Reason(NamedTuple):
    word: str
    description: str


@lru_cache(256)
def reason(shown: str) -> Reason:
    """Text listings show the description, if there is one, in place of the reason."""
    word = next((word for start, word in _REASONS.items() if shown.startswith(start)), None)
    word = word or re.split(r"\W", shown, maxsplit=1)[0]
    return Reason(word, "" if word == shown else shown)


def flags(job: JobInfo, view: View) -> list[str]:
    is_known = view.api.has(changes.IMPLICIT_MAX_NODES_FLAG)
    return [flag for flag in job.flags if is_known or flag != "JOB_IMPLICIT_MAX_NODES"]


def end_time(job: JobInfo) -> float | None:
    if job.state is State.PENDING and job.time_limit == UNLIMITED and (start := job.start_time):
        return start + _UNLIMITED_SECONDS
    return job.end_time


def frequency(job: JobInfo, part: int) -> int | None:
    """The least, the most or the governor: kilohertz, or a code for a word."""
    if not (text := job.details.cpu_frequency):
        return None
    words = split_frequency(text)
    word = "UserSpace" if part == 2 and not (words[0] or words[2]) else words[part]
    return int(word) if word.isdigit() else FREQUENCY_CODES.get(word)


def gres_detail(job: JobInfo) -> list[str]:
    held = job.gres_by_node if job.state in (State.RUNNING, State.SUSPENDED) else ()
    return [*map(format_held_gres, held)] if any(held) else []


def allowed_sizes(job: JobInfo) -> list[str]:
    counts = job.allowed_node_counts
    return format_indices(counts).split(",") if counts else []


def mail_types(job: JobInfo) -> list[str]:
    return [MAIL_TYPES[name] for name in job.details.mail_types]


def profile(job: JobInfo) -> list[str]:
    text = job.details.profile
    return format_profile(text).upper().split(",") if text else ["NOT_SET"]


def shared(job: JobInfo) -> list[str]:
    if (exclusive_to := job.exclusive) != "NO":
        return ["none" if exclusive_to == "NODE" else exclusive_to.lower()]
    return ["oversubscribe"] * job.is_oversubscribed


def exclusive(job: JobInfo) -> list[str]:
    return [AS_EXCLUSIVE.get(word, word) for word in shared(job)]


def pattern(job: JobInfo, given: str | None, default: str = "") -> str:
    if not job.is_batch:
        return ""
    if given and job.submit_line:  # it is sbatch that makes a path absolute
        return in_folder(job.work_dir, given)
    return given or default
