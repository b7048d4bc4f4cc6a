"""Checks of options against each other, and what follows from them, before any daemon is asked."""

import re
from math import prod

from fakeslurm.commands.submission.hosts import named_hosts, read_host_files
from fakeslurm.commands.submission.options import Options
from fakeslurm.commands.submission.values import number
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax import hostlist

_MEMORY = ("mem", "mem-per-cpu", "mem-per-gpu")
_TOPOLOGY = ("sockets-per-node", "cores-per-socket", "threads-per-core")
_HINTS = {
    "compute_bound": {"threads-per-core": 1},
    "memory_bound": {"cores-per-socket": 1, "threads-per-core": 1},
    "multithread": {},
    "nomultithread": {"threads-per-core": 1},
}
_LIMITS = ("as", "core", "cpu", "data", "fsize", "memlock", "nofile", "nproc", "rss", "stack")


def verify(options: Options) -> Run[None]:
    """Afterwards "nodelist" and "exclude" hold what their files named, and "nodes" agrees with "ntasks"."""
    _settle_memory(options)
    _settle_tres_per_task(options)
    _check_conflicts(options)
    _settle_topology(options)
    yield from read_host_files(options)
    _imply_tasks(options)
    _settle_counts(options)
    _check_distribution(options)
    _check_segments(options)
    _check_site_features(options)


def _settle_memory(options: Options) -> None:
    given = [name for name in _MEMORY if name in options]
    typed = [name for name in given if options.typed(name)]
    if len(typed) > 1:
        options.call.fatal("--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.")
    if not typed and len(given) > 1:
        options.call.fatal(
            "SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive."
        )
    for name in given:
        if typed and name not in typed:
            del options[name]


def _settle_tres_per_task(options: Options) -> None:
    """Its cpu= becomes "cpus-per-task"."""
    items = [item for item in options.get("tres-per-task", "").split(",") if item]
    for item in items:
        if not (cpus := re.fullmatch("cpu[=:](.*)", item)):
            continue
        if options.typed("cpus-per-task") and options.typed("tres-per-task"):
            options.call.fatal(
                "You can not have --tres-per-task=cpu= and --cpus-per-task please use one or the other"
            )
        if not options.typed("cpus-per-task"):
            if cpus[1] == "0":
                options.call.fatal("Invalid --tres-per-task=cpu=0")
            options["cpus-per-task"] = number("--tres-per-task=cpu", least=1)(options.call, cpus[1])
            if not options.typed("tres-per-task"):
                options.from_environment.add("cpus-per-task")
        options["tres-per-task"] = ",".join(other for other in items if other != item)


def _check_conflicts(options: Options) -> None:
    call, typed = options.call, options.typed
    if "verbose" in options and "quiet" in options:
        options.refuse("don't specify both --verbose (-v) and --quiet (-Q)")
    if options.get("begin", 0) > options.get("deadline", float("inf")):
        options.refuse("Incompatible begin and deadline time specification")
    for name in "gpus-per-task", "ntasks-per-node":
        if typed(name) and typed("ntasks-per-gpu"):
            call.fatal(f"--{name} is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU")
    if call.command == "srun" and "ntasks-per-gpu" in options and (rival := _variable_per_task(options)):
        call.fatal(f"{rival} is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU")
    names_gpus = "gpus-per-node" in options and re.search("(^|[,/])gpu([:=,]|$)", options.get("gres", ""))
    if names_gpus and options.has(changes.GPUS_PER_NODE_CONFLICTS_WITH_GRES):
        call.fatal("--gpus-per-node and --gres=gpu are mutually exclusive.")
    if typed("exclusive") and typed("oversubscribe"):
        call.fatal("--exclusive and --oversubscribe options are mutually exclusive")
    if (
        typed("cpus-per-task")
        and typed("cpus-per-gpu")
        and options.has(changes.CPUS_PER_GPU_CONFLICT_IS_FATAL)
    ):
        call.fatal("--cpus-per-task, --tres-per-task=cpu:#, and --cpus-per-gpu are mutually exclusive")
    tasks, threads = options.get("ntasks-per-core", 0), options.get("threads-per-core", float("inf"))
    if tasks > threads and options.has(changes.TASKS_PER_CORE_CHECKED):
        options.refuse(f"--ntasks-per-core ({tasks}) can not be bigger than --threads-per-core ({threads})")


def _variable_per_task(options: Options) -> str | None:
    """The variable, if any, that rules out counting tasks by the GPU."""
    env = options.call.env
    tres = env.get("SLURM_TRES_PER_TASK") if options.has(changes.TRES_OPTIONS) else None
    if tres is not None and (
        "gres/gpu" in tres or not options.has(changes.TASKS_PER_GPU_ALLOWS_TRES_PER_TASK)
    ):
        return "SLURM_TRES_PER_TASK"
    return "SLURM_GPUS_PER_TASK" if "SLURM_GPUS_PER_TASK" in env else None


def _settle_topology(options: Options) -> None:
    """-B and --hint are short for other options."""
    counts = zip(_TOPOLOGY, options.get("extra-node-info", ()), strict=False)
    options.update({name: count for name, count in counts if count})
    _settle_hint(options)


def _imply_tasks(options: Options) -> None:
    """For a job that counts its nodes and their parts, but not its tasks, there is a task for each part."""
    parts = [options[name] for name in _TOPOLOGY if name in options]
    if not parts or options.call.command == "srun" or "ntasks" in options or "ntasks-per-node" in options:
        return
    nodes = options.get("nodes", (len(set(named_hosts(options, "nodelist"))), 0))[0]
    if nodes or "extra-node-info" in options:
        options["ntasks"] = (nodes or 1) * prod(parts)


def _settle_hint(options: Options) -> None:
    if "hint" not in options:
        return
    rivals = ["ntasks-per-core", "threads-per-core"]
    if options.has(changes.HINT_YIELDS_TO_SOCKET_OPTIONS):
        rivals = ["ntasks-per-core", "cores-per-socket", "threads-per-core", "sockets-per-node"]
    if any(map(options.typed, (*rivals, "extra-node-info"))):
        if "verbose" in options:
            than = "than" if options.has(changes.HINT_NOTICE_SPELT_RIGHT) else "then"
            options.call.info(
                f"Following options are mutually exclusive with --hint: --{', --'.join(rivals)}, "
                f"-B and --cpu-bind (other {than} --cpu-bind=verbose). Ignoring --hint."
            )
        del options["hint"]
        return
    for hint in re.split("[,;]", options["hint"]):
        if hint.lower() not in _HINTS:
            options.call.fail(f'unrecognized --hint argument "{hint}", see --hint=help')
        options.update(_HINTS[hint.lower()])


def _settle_counts(options: Options) -> None:
    hosts = [] if "jobid" in options else list(dict.fromkeys(named_hosts(options, "nodelist")))
    least, most = options.get("nodes", (len(hosts), 0))
    if 0 < most < len(hosts) and not options.has(changes.NODE_LIST_MAY_EXCEED_NODES):
        if options.call.command != "srun":
            options.refuse(f"invalid number of nodes (-N {len(hosts)}-{most})")
        options.call.error(
            "Required nodelist includes more nodes than permitted by max-node count "
            f"({len(hosts)} > {most}). Eliminating nodes from the nodelist."
        )
        options["nodelist"] = hostlist.fold(hosts[:most])
    ntasks = options.get("ntasks")
    if ntasks and ntasks < least:
        options.warn(f"can't run {ntasks} processes on {least} nodes, setting nnodes to {ntasks}")
        options["nodes"] = (ntasks, ntasks)
        if hosts and not options.has(changes.NODE_LIST_MAY_EXCEED_NODES):
            options["nodelist"] = hostlist.fold(hosts[:ntasks])


def _check_distribution(options: Options) -> None:
    layout = options.get("distribution")
    if not layout or "jobid" in options:
        return
    if layout.over_nodes == "arbitrary" and "nodelist" not in options:
        options.refuse(
            "With Arbitrary distribution you need to specify a nodelist or hostfile with the -w option"
        )
    nodes, ntasks = options.get("nodes", (1, 1))[0], options.get("ntasks")
    too_few = layout.plane_size and ntasks and (nodes - 1) * layout.plane_size >= ntasks
    if too_few and options.call.command != "srun":
        options.refuse("Too few processes for the requested {plane,node} distribution")


def _check_segments(options: Options) -> None:
    size, nodes = int(options.get("segment", 0)), options.get("nodes", (1, 1))[0]
    if 0 < size < nodes and nodes % size and options.has(changes.SEGMENT_SIZE_CHECKED):
        options.call.fatal(
            f"--segment={size} does not fit the job size ({nodes}): "
            "node count must be evenly divisible by segment size"
        )


def _check_site_features(options: Options) -> None:
    """Options for what this cluster has not switched on."""
    for name, spelling in ("core-spec", "-S"), ("thread-spec", "--thread-spec"):
        if options.pop(name, None) is not None:
            options.call.error(
                f"Ignoring {spelling} since it's not allowed by configuration (AllowSpecResourcesUsage = No)"
            )
    if "resv-ports" in options and "stepmgr" not in options and options.call.command == "sbatch":
        options.refuse("Slurmstepd step management must be enabled to use --resv-ports for job allocations")
    limits = options.get("propagate", "ALL")
    for limit in () if limits.upper() in ("ALL", "NONE") else filter(None, limits.split(",")):
        if limit.lower().removeprefix("rlimit_") not in _LIMITS:
            options.refuse(f"Bad rlimit name: {limit}", f"--propagate={limits} is not valid.")
