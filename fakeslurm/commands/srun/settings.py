"""Reading srun's options, and settling them against each other and against those that a job passed down."""

from fakeslurm.commands.call import Run
from fakeslurm.commands.srun.console import Console
from fakeslurm.commands.srun.programs import Programs
from fakeslurm.commands.submission import Options, verify
from fakeslurm.commands.submission.values import Distribution
from fakeslurm.model.errors import NotModelled

_CONFLICTS = (
    ("verbose", "quiet", "don't specify both --verbose (-v) and --quiet (-Q)"),
    ("exclusive", "overlap", "--exclusive and --overlap are mutually exclusive"),
    ("exact", "whole", "--exact and --whole are mutually exclusive."),
    ("relative", "nodelist", "-r,--relative not allowed with -w,--nodelist or -x,--exclude."),
    ("relative", "exclude", "-r,--relative not allowed with -w,--nodelist or -x,--exclude."),
)


def read_options(console: Console) -> Run[Programs]:
    options, call = console.options, console.call
    options.read_environment()
    programs = Programs(options.read_arguments(call.args))
    if ":" in programs.command:
        raise NotModelled("heterogeneous jobs")
    if not programs.command and "test-only" not in options:
        call.fatal("No command given to execute.")
    if "jobid" in options:
        _settle_inherited(console)
    elif "relative" in options:
        call.fatal("--relative option invalid for job allocation request")
    if "multi-prog" in options and programs.command:
        yield from programs.read_file(console)
    for first, second, complaint in _CONFLICTS:
        if first in options and second in options:
            console.fail(complaint)
    yield from verify(options)
    return programs


def _settle_inherited(console: Console) -> None:
    """What the job's variables say gives way to what was typed."""
    options = console.options
    if _inherited(options, "job-name"):
        del options["job-name"]
    if _inherited(options, "gpus-per-node") and "gpus" in options:
        del options["gpus-per-node"]
    if (gres := console.call.env.get("SLURM_STEP_GRES")) and not _typed(options, "gres"):
        options.set("gres", gres)
    if _inherited(options, "nodes") and options.get("distribution", Distribution(None)).pack:
        del options["nodes"]
    recount = "ntasks-per-node" in options and _typed(options, "nodes") and not console.old
    if recount and _inherited(options, "ntasks"):
        del options["ntasks"]


def _inherited(options: Options, name: str) -> bool:
    return name in options and name in options.from_environment


def _typed(options: Options, name: str) -> bool:
    return name in options and name not in options.from_environment
