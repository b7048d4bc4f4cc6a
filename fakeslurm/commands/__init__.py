"""Slurm's commands: argv in, text out. Each is imported when it is first called."""

import importlib
from collections.abc import Callable
from functools import cache

from fakeslurm.commands.invocation import Invocation
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.errors import NotModelled

MODELLED = (
    "sacct",
    "sacctmgr",
    "salloc",
    "sbatch",
    "scancel",
    "scontrol",
    "sdiag",
    "seff",
    "sinfo",
    "sprio",
    "squeue",
    "srun",
    "sshare",
    "sstat",
)
SHADOWED = (
    "sattach",
    "sbcast",
    "scrontab",
    "scrun",
    "sh5util",
    "sjobexitmod",
    "sjstat",
    "sreport",
    "strigger",
    "sview",
)
COMMANDS = MODELLED + SHADOWED
# Their arguments can hold a command line or an environment, so the journal gets only what they clear.
SECRETIVE = frozenset({"salloc", "sbatch", "srun", *SHADOWED})


def _shadow(call: Invocation) -> Run[int]:
    if call.args in (["--version"], ["-V"]):
        call.print_version()
    raise NotModelled(call.command)


@cache
def find_command(name: str) -> Callable[[Invocation], Run[int]]:
    if name in SHADOWED:
        return _shadow
    main: Callable[[Invocation], Run[int]] = importlib.import_module(f"{__name__}.{name}").main
    return main
