"""A `Launch` as it reaches a step's supervisor: plain tuples of bytes, which need no model to read."""

from typing import NamedTuple


class StepPlan(NamedTuple):
    script: bytes | None
    work_dir: bytes
    umask: int
    unbuffered: bool
    interactive: bool
    task_prolog: bytes | None
    task_epilog: bytes | None


class TaskPlan(NamedTuple):
    argv: list[bytes]
    environment: dict[bytes, bytes]
    search_path: bytes  # PATH as Slurm would have it; the environment's always leads to our commands
    stdin: bytes | int
    stdout: bytes | int
    stderr: bytes | int
    label: bytes
