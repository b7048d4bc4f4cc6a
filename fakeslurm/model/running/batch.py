"""Launching a batch step: its output files, and its script or the outcome that stands in for it."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from fakeslurm.model.records.jobs import Job, Step
from fakeslurm.model.running.environment import batch_environment
from fakeslurm.model.running.scripted import ScriptedProcesses
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import changes
from fakeslurm.vocabulary.machine import Launch, Task, Usage


def batch_path(cluster: ClusterState, job: Job, pattern: str) -> str:
    user = cluster.users.user_name(job.request.uid) if "%" in pattern and "u" in pattern else None
    return job.output_path(pattern, user or "nobody", cluster.site)


def output_paths(cluster: ClusterState, job: Job) -> tuple[str, str]:
    """Where the stdout and stderr of a job that has its nodes go."""
    stdout = batch_path(cluster, job, job.stdout_pattern)
    return stdout, batch_path(cluster, job, job.request.stderr) if job.request.stderr else stdout


def create_output(cluster: ClusterState, job: Job, path: str) -> bool:
    folders = cluster.site.release.has(changes.OUTPUT_FOLDERS_CREATED)
    return cluster.machine.create(
        path, append=job.request.append, make_folders=folders, umask=job.request.umask
    )


def new_batch_step(job: Job) -> Step:
    first = job.allocation[0]
    share = first if first.tasks == 1 else replace(first, tasks=1)
    return Step("batch", "batch", (share,))


def start_script(cluster: ClusterState, job: Job, step: Step, finish: Callable[[int], None]) -> bool:
    """Give the batch step its processes, unless its files cannot be opened. `finish` gets their status."""
    request = job.request
    stdout, stderr = output_paths(cluster, job)
    stdin = batch_path(cluster, job, request.stdin) if request.stdin else "/dev/null"
    if not (
        (not request.stdin or cluster.machine.is_readable(stdin))
        and create_output(cluster, job, stdout)
        and (stderr == stdout or create_output(cluster, job, stderr))
    ):
        return False

    def on_exit(_rank: int, status: int, usage: Usage | None) -> None:
        step.usage = usage
        finish(status)

    if outcome := job.outcome(cluster.site):
        step.processes = ScriptedProcesses(
            cluster.clock, cluster.clock.scaled(outcome.runtime), outcome.exit_code, on_exit
        )
    else:
        launch = Launch(
            tasks=(Task(request.arguments, batch_environment(cluster, job), stdin, stdout, stderr),),
            script=request.script,
            work_dir=request.work_dir,
            umask=request.umask,
        )
        step.processes = cluster.machine.run(launch, on_exit)
    step.say = partial(_append_line, cluster, stderr)
    return True


def _append_line(cluster: ClusterState, path: str, line: str) -> None:
    cluster.machine.append(path, f"{line}\n")
