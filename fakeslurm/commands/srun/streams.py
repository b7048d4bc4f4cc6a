"""Where each task's stdin, stdout and stderr are: --input, --output and --error."""

import re
from functools import partial
from typing import NamedTuple

from fakeslurm.commands.invocation import WriteFile
from fakeslurm.commands.srun.process import SrunProcess
from fakeslurm.commands.submission.request import appends, work_dir
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import JobHandle
from fakeslurm.rpc.create_step import StepHandle
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.filenames import NO_TASK, expand_pattern, in_folder
from fakeslurm.vocabulary.machine import Stream

_NOWHERE = "/dev/null"
_OWN_STREAMS = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
_PER_TASK = re.compile("%[0-9]*[tnN]")


class Streams(NamedTuple):
    stdin: Stream
    stdout: Stream
    stderr: Stream


class LaunchFailed(Exception):
    """The nodes could not open these tasks' own files."""

    def __init__(self, ranks: list[int]) -> None:
        self.ranks = ranks


def open_streams(srun: SrunProcess, job: JobHandle, step: StepHandle, first_rank: int) -> Run[list[Streams]]:
    """Make the output files, and give each task's streams, by rank."""
    options = srun.options
    resolve = partial(_resolve, srun, job, step, first_rank)
    stdin, stdout = resolve("input", 0), resolve("output", 1)
    stderr = stdout if "output" in options and "error" not in options else resolve("error", 2)

    unopened: dict[Stream, str] = {}
    for path in dict.fromkeys(stdin):
        if isinstance(path, str) and path != _NOWHERE and (reason := (yield from srun.why_unreadable(path))):
            unopened[path] = reason
    for path in dict.fromkeys(stdout + stderr):
        if isinstance(path, str) and not _create(srun, path):
            unopened[path] = yield from _why_unwritable(path)

    for option, name, paths in (
        ("input", "stdin", stdin),
        ("output", "stdout", stdout),
        ("error", "stderr", stderr),
    ):
        if paths[0] in unopened and option in options and not _is_per_task(options[option]):
            srun.options.refuse(f"Could not open {name} file: {unopened[paths[0]]}")
    streams = [Streams(*each) for each in zip(stdin, stdout, stderr, strict=True)]
    if failed := [rank for rank, each in enumerate(streams) if not unopened.keys().isdisjoint(each)]:
        raise LaunchFailed(failed)
    return streams


def _create(srun: SrunProcess, path: str) -> bool:
    call = srun.call
    append, folders = (
        appends(srun.options),
        call.release.has(changes.OUTPUT_FOLDERS_CREATED),
    )
    return call.gateway.machine.create(path, append=append, make_folders=folders, umask=call.caller.umask)


def _why_unwritable(path: str) -> Run[str]:
    """Have the caller try, which is who opens the file in Slurm."""
    try:
        yield WriteFile(path, "")
    except OSError as error:
        return str(error.strerror)
    return "Permission denied"


def _is_per_task(pattern: str) -> bool:
    return "\\" not in pattern and bool(_PER_TASK.search(pattern.replace("%%", "")))


def _resolve(
    srun: SrunProcess, job: JobHandle, step: StepHandle, first_rank: int, option: str, own: int
) -> list[Stream]:
    ntasks = sum(map(len, step.ranks))
    pattern: str = srun.options.get(option, "all")
    if pattern.lower() == "all" or pattern in _OWN_STREAMS:
        return [_OWN_STREAMS.get(pattern, own)] * ntasks
    if re.fullmatch("[0-9]{1,9}", pattern) and int(pattern) < ntasks:
        return [own if rank == int(pattern) else _NOWHERE for rank in range(ntasks)]

    # srun itself opens a file that the tasks share, so --chdir does not move that.
    folder = work_dir(srun.options) if _is_per_task(pattern) else srun.call.caller.cwd
    values = job.pattern_values() | {"J": f"{job.id}.{step.id}", "s": step.id}
    if values["a"] == NO_TASK and srun.options.has(changes.STEP_OUTSIDE_ARRAY_IS_TASK_ZERO):
        values |= {"a": 0, "b": 0}
    paths: list[Stream] = [_NOWHERE] * ntasks
    for number, (share, ranks) in enumerate(zip(step.shares, step.ranks, strict=True)):
        for rank in ranks:
            task = rank + 2 * first_rank  # Slurm adds the tasks of the step's earlier parts twice
            path = expand_pattern(pattern, values | {"N": share.node, "n": number, "t": task})
            paths[rank] = in_folder(folder, path)
    return paths
