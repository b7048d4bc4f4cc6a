"""Settling srun's options against each other and against those that a job passed down."""

import re

from fakeslurm.commands.srun.binding import read_cpu_binding
from fakeslurm.commands.srun.checks import check_tasks_per_node
from fakeslurm.commands.srun.programs import Programs
from fakeslurm.commands.submission import Options, list_options, verify
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run

_CONFLICTS = (
    ("exclusive", "overlap", "--exclusive and --overlap are mutually exclusive"),
    ("async", "pty", "--async and --pty are mutually exclusive."),
    ("immediate", "async", "--immediate and --async are mutually exclusive."),
    ("exact", "whole", "--exact and --whole are mutually exclusive."),
    ("relative", "nodelist", "-r,--relative not allowed with -w,--nodelist or -x,--exclude."),
    ("relative", "exclude", "-r,--relative not allowed with -w,--nodelist or -x,--exclude."),
)


def settle_options(options: Options, programs: Programs) -> Run[None]:
    call = options.call
    if not programs.command and "test-only" not in options:
        call.fatal("No command given to execute.")
    _check_variables(options)
    if "jobid" in options:
        _settle_inherited(options)
    elif "het-group" in options and options.has(changes.HET_GROUP_NEEDS_JOB):
        options.refuse("--het-group expected to be used within an HetJob allocation")
    elif "relative" in options and "test-only" not in options:
        call.fatal("--relative option invalid for job allocation request")
    if "multi-prog" in options and programs.command:
        yield from programs.read_file(options)
    for first, second, complaint in _CONFLICTS:
        if first in options and second in options:
            options.refuse(complaint)
    _check_async(options)
    if "wait-for-children" in options:
        call.fatal("--wait-for-children only compatible with proctrack/cgroup plugin")
    if "threads-per-core" in options and "cpu-bind" not in options:
        read_cpu_binding(call, "threads")  # which it implies
    yield from verify(options)
    is_too_few = _inherited(options, "ntasks") and options["ntasks"] < options.get("ntasks-per-node", 0)
    if is_too_few and "SLURM_HET_SIZE" in call.env:  # it was the leader's count
        del options["ntasks"]
    if "jobid" not in options and not options.has(changes.STEP_TASKS_PER_NODE_IS_A_MAXIMUM):
        check_tasks_per_node(options)
    if "verbose" in options:
        list_options(options)


def _check_async(options: Options) -> None:
    if "async" not in options:
        if "parsable" in options:
            options.refuse("--parsable requires --async.")
    elif "jobid" not in options:
        options.refuse("--async is only valid for steps submitted within an existing job allocation.")
    elif options.get("mpi", "none") != "none":
        options.refuse(
            f"--async does not support MPI type '{options['mpi']}' (set by --mpi, SLURM_MPI_TYPE or "
            "MpiDefault). Use --mpi=none to run a non-MPI program."
        )


def _check_variables(options: Options) -> None:
    if _inherited(options, "cpus-per-task") and _inherited(options, "tres-per-task"):
        cpus, other = options["cpus-per-task"], re.search("cpu[=:]([^,]*)", options["tres-per-task"])
        if other and other[1] != str(cpus):
            options.call.fatal(
                "cpus-per-task set by two different environment variables "
                f"SLURM_CPUS_PER_TASK={cpus} != SLURM_TRES_PER_TASK=cpu={other[1]}"
            )


def _settle_inherited(options: Options) -> None:
    """What the job's variables say gives way to what was typed."""
    recounted = "ntasks-per-node" in options and options.typed("nodes")
    overruled = {
        "job-name": True,
        "gpus-per-node": "gpus" in options and options.has(changes.GPUS_OVERRULE_INHERITED_GPUS_PER_NODE),
        "nodes": "distribution" in options and options["distribution"].pack,
        "ntasks": recounted and options.has(changes.TYPED_NODES_RECOUNT_TASKS),
    }
    for name, gives_way in overruled.items():
        if gives_way and _inherited(options, name):
            del options[name]
    if (gres := options.call.env.get("SLURM_STEP_GRES")) and not options.typed("gres"):
        options.set("gres", gres)


def _inherited(options: Options, name: str) -> bool:
    return name in options and not options.typed(name)
