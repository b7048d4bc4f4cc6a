"""What the commands that list jobs do besides printing them."""

from collections import defaultdict
from collections.abc import Iterable

from fakeslurm.commands.invocation import Invocation
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.vocabulary.job_request import JobRequest


def journal_states(call: Invocation, jobs: Iterable[JobInfo]) -> None:
    if call.gateway.is_journalled:
        by_state: dict[str, list[str]] = defaultdict(list)
        for job in jobs:
            if not job.is_background:
                by_state[job.shown_state] += job.labels
        for state, labels in by_state.items():
            call.said(state, labels)


def look_up_owners(call: Invocation, jobs: Iterable[JobInfo | JobRequest]) -> None:
    """Pay for the names in a document. Slurm looks up the user and the group anew for each job."""
    for job in jobs:
        call.user_name(job.uid)
        call.group_name(job.gid)
