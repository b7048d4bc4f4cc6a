"""Journalling what squeue and scontrol say of the jobs that they print."""

from collections.abc import Iterable

from fakeslurm.commands.invocation import Invocation
from fakeslurm.rpc.job_info import JobInfo


def journal_states(call: Invocation, jobs: Iterable[JobInfo]) -> None:
    if call.gateway.is_journalled:
        by_state: dict[str, list[str]] = {}
        for job in jobs:
            if not job.is_background:
                by_state.setdefault(job.shown_state, []).extend(job.labels)
        for state, labels in by_state.items():
            call.said(state, labels)
