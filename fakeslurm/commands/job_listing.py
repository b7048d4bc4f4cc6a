"""What squeue and scontrol both do with the jobs and steps that they print."""

from collections.abc import Callable, Iterable

from fakeslurm.commands.invocation import Invocation
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.step_info import StepInfo
from fakeslurm.syntax.filenames import expand_pattern, in_folder


def journal_states(call: Invocation, jobs: Iterable[JobInfo]) -> None:
    if call.gateway.is_journalled:
        by_state: dict[str, list[str]] = {}
        for job in jobs:
            if not job.is_background:
                by_state.setdefault(job.shown_state, []).extend(job.labels)
        for state, labels in by_state.items():
            call.said(state, labels)


def step_file(step: StepInfo, pattern: str, user_name: Callable[[int], str]) -> str:
    """The path that a pattern gives for the step's first task."""
    job = step.job
    values = job.pattern_values(user_name(job.uid) if "%u" in pattern else "")
    values |= {"J": f"{job.id}.{step.id}", "N": step.nodes[0], "n": 0, "s": step.id, "t": 0}
    return in_folder(job.work_dir, expand_pattern(pattern, values))
