"""The variables that srun gives its tasks."""

import re

from fakeslurm.commands.srun.binding import binding_variables, bound_gpus, gpu_binding
from fakeslurm.commands.srun.console import Console
from fakeslurm.model.environment import DEVICE_LISTS
from fakeslurm.model.environment import MPI_DEFAULTS
from fakeslurm.model.environment import (
    counts_per_node,
    job_variables,
)
from fakeslurm.model.nodes import Share, node_list
from fakeslurm.model.step_placement import StepRequest
from fakeslurm.model.steps import StepRun

_LOOPBACK = "127.0.0.1"
_FIRST_PORT = 40000  # nothing listens there
_INFO_LEVEL = 3
_FROM_OPTIONS = {
    "SLURM_CPUS_PER_TASK": "cpus-per-task",
    "SLURM_NETWORK": "network",
    "SLURM_NTASKS_PER_CORE": "ntasks-per-core",
    "SLURM_NTASKS_PER_TRES": "ntasks-per-gpu",
    "SLURM_NTASKS_PER_NODE": "ntasks-per-node",
    "SLURM_NTASKS_PER_SOCKET": "ntasks-per-socket",
    "SLURM_THREADS_PER_CORE": "threads-per-core",
}
_GPU_LISTS = (*DEVICE_LISTS, "SLURM_STEP_GPUS")
_GPU_VARIABLES = frozenset({*_GPU_LISTS, "SLURM_GPUS_ON_NODE", "SLURMD_TRES_BIND"})
_NEW_FROM_OPTIONS = {
    "SLURM_CPUS_PER_GPU": "cpus-per-gpu",
    "SLURM_GPUS": "gpus",
    "SLURM_GPUS_PER_NODE": "gpus-per-node",
    "SLURM_MEM_PER_GPU": "mem-per-gpu",
}
_FROM_FLAGS = {"SLURM_LABELIO": "label", "SLURM_OVERCOMMIT": "overcommit"}


def task_environments(
    console: Console, run: StepRun, request: StepRequest, *, own_job: bool
) -> list[dict[str, str]]:
    """By rank. The machine adds SLURM_TASK_PID and TMPDIR."""
    shared = job_environment(console, run, own_job=own_job) | _step_variables(console, run, request)
    shared = {name: value for name, value in _exported(console, shared).items() if name not in _GPU_VARIABLES}
    environments: dict[int, dict[str, str]] = {}
    for number, (share, ranks) in enumerate(zip(*run.layout, strict=True)):
        on_node = shared | {
            "SLURM_CPUS_ON_NODE": str(share.cpus),
            "SLURM_GTIDS": ",".join(map(str, ranks)),
            "SLURM_NODEID": str(number),
            "SLURM_TOPOLOGY_ADDR": share.node.name,
            "SLURM_TOPOLOGY_ADDR_PATTERN": "node",
            "SLURMD_NODENAME": share.node.name,
        }
        for local, rank in enumerate(ranks):
            own = {"SLURM_LOCALID": str(local), "SLURM_PROCID": str(rank)}
            environments[rank] = on_node | own | _gpu_variables(console, share, local)
    return [environments[rank] for rank in sorted(environments)]


def _gpu_variables(console: Console, share: Share, local_rank: int) -> dict[str, str]:
    gpus = sorted(index for gres in share.gres for index in gres.indices)
    if not gpus:
        return {}
    variables = {"SLURM_GPUS_ON_NODE": str(len(gpus))}
    if share.tasks > 1 and (binding := gpu_binding(console.options)):
        gpus = bound_gpus(binding, gpus, local_rank)
        variables["SLURMD_TRES_BIND"] = f"{'' if console.old else 'gres/'}gpu:{binding}"
    return variables | dict.fromkeys(_GPU_LISTS, ",".join(map(str, gpus)))


def job_environment(console: Console, run: StepRun, *, own_job: bool) -> dict[str, str]:
    """srun's own environment, once it has a job."""
    call, options = console.call, console.options
    variables = job_variables(call.cluster, run.job)
    variables["SLURM_PRIO_PROCESS"] = 0
    variables["SLURM_UMASK"] = call.env.get("SLURM_UMASK", f"{call.caller.umask:04o}")
    variables["SRUN_DEBUG"] = _INFO_LEVEL + options.get("verbose", 0) - options.get("quiet", 0)
    if own_job or "job-name" in options or "SLURM_JOB_NAME" not in call.env:
        variables["SLURM_JOB_NAME"] = run.step.name
    if own_job:
        variables |= {"SLURM_SUBMIT_DIR": call.caller.cwd, "SLURM_SUBMIT_HOST": call.caller.host}
        if "dependency" in options:
            variables["SLURM_JOB_DEPENDENCY"] = options["dependency"]
    if own_job and not console.old:
        variables["SLURM_JOB_GROUP"] = call.cluster.directory.group_name(call.caller.gid) or call.caller.gid
        sizes = {"SLURM_MEM_PER_NODE": options.get("mem"), "SLURM_MEM_PER_CPU": options.get("mem-per-cpu")}
        variables |= {name: size for name, size in sizes.items() if size}
    if not own_job and console.old:
        variables["SLURM_JOB_CPUS_PER_NODE_PACK_GROUP_0"] = variables["SLURM_JOB_CPUS_PER_NODE"]
    return {
        **({} if console.old else MPI_DEFAULTS),
        **call.env,
        **{name: str(value) for name, value in variables.items()},
    }


def _step_variables(console: Console, run: StepRun, request: StepRequest) -> dict[str, str]:
    options, shares = console.options, run.layout.shares
    per_node = counts_per_node(share.tasks for share in shares)
    port = _FIRST_PORT + (run.job.id * 31 + int(run.step.id)) % 20000
    variables: dict[str, object] = {
        "SLURM_LAUNCH_NODE_IPADDR": _LOOPBACK,
        "SLURM_SRUN_COMM_HOST": _LOOPBACK,
        "SLURM_SRUN_COMM_PORT": port,
        "SLURM_STEP_ID": run.step.id,
        "SLURM_STEP_LAUNCHER_PORT": port,
        "SLURM_STEP_NODELIST": node_list(shares),
        "SLURM_STEP_NUM_NODES": len(shares),
        "SLURM_STEP_NUM_TASKS": request.ntasks,
        "SLURM_STEP_TASKS_PER_NODE": per_node,
        "SLURM_STEPID": run.step.id,
    }
    if "preserve-env" not in options:
        variables |= {
            "SLURM_NNODES": len(shares),
            "SLURM_NPROCS": request.ntasks,
            "SLURM_NTASKS": request.ntasks,
            "SLURM_TASKS_PER_NODE": per_node,
        }
    variables |= {name: options[option] for name, option in _FROM_OPTIONS.items() if option in options}
    variables |= {name: 1 for name, option in _FROM_FLAGS.items() if option in options}
    if options.get("hint") == "nomultithread":
        variables["SLURM_THREADS_PER_CORE"] = 1
    if options.get("mpi", "none") != "none":
        variables["SLURM_MPI_TYPE"] = options["mpi"]
    # Oddly, it depends on the memory request whether Slurm tells of the default distribution.
    if "distribution" in options or options.get("mem", options.get("mem-per-cpu", "jobid" in options)):
        details = re.sub("^[^:,]*", "", options.texts.get("distribution", ""))
        variables["SLURM_DISTRIBUTION"] = request.distribution + details.lower()
    if request.distribution == "plane":
        variables["SLURM_DIST_PLANESIZE"] = request.plane_size
    if not console.old:
        variables["SLURMD_DEBUG"] = 2
        variables |= {
            name: options[option] for name, option in _NEW_FROM_OPTIONS.items() if option in options
        }
        if binding := gpu_binding(options):
            variables["SLURM_TRES_BIND"] = f"gres/gpu:{binding}"
        per_task = [
            ":".join(filter(None, ("gres/" + g.name, g.type))) + f"={g.count}" for g in request.gres_per_task
        ]
        per_task += [f"cpu={request.cpus_per_task}"] if "cpus-per-task" in options else []
        if per_task:
            variables["SLURM_TRES_PER_TASK"] = ",".join(per_task)
    return {name: str(value) for name, value in variables.items()} | binding_variables(options)


def _exported(console: Console, environment: dict[str, str]) -> dict[str, str]:
    items = console.options.get("export", "ALL").split(",")
    if "ALL" in map(str.upper, items):
        exported = dict(environment)
    else:
        exported = {name: value for name, value in environment.items() if name.startswith("SLURM")}
    for item in items:
        name, equals, value = item.partition("=")
        if equals or name in environment:
            exported[name] = value if equals else environment[name]
    return exported
