"""The variables that srun gives its tasks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fakeslurm.commands.srun.binding import binding_variables, bound_gpus, gpu_binding
from fakeslurm.commands.srun.process import SrunProcess
from fakeslurm.commands.submission import exported, option_variables
from fakeslurm.commands.submission.environment import export_items
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import JobHandle, NodeShare
from fakeslurm.rpc.create_step import StepHandle
from fakeslurm.site.gres_pools import gpu_indices
from fakeslurm.syntax import hostlist
from fakeslurm.vocabulary.step_request import StepRequest
from fakeslurm.vocabulary.variables import (
    DEVICE_LISTS,
    MPI_DEFAULTS,
    counts_per_node,
    for_component,
    size_variables,
)

_LOOPBACK = "127.0.0.1"
_PORT = 40000  # nothing listens there
_INFO_LEVEL = 3
_GPU_LISTS = (*DEVICE_LISTS, "SLURM_STEP_GPUS")
# sbatch passes these options on in variables, and srun does not.
_WITHHELD = ("ACCTG_FREQ", "HINT", "NTASKS_PER_GPU", "OPEN_MODE", "PROFILE")
_OF_EACH_COMPONENT = (
    "SLURM_JOB_ACCOUNT", "SLURM_JOB_CPUS_PER_NODE", "SLURM_JOB_ID", "SLURM_JOB_NODELIST",
    "SLURM_JOB_PARTITION", "SLURM_JOB_QOS", "SLURM_JOB_RESERVATION", "SLURM_MEM_PER_CPU",
    "SLURM_MEM_PER_NODE",
)  # fmt: skip
_GPU_OPTIONS = ("CPUS_PER_GPU", "GPU_BIND", "GPUS", "GPUS_PER_NODE", "GPUS_PER_TASK", "MEM_PER_GPU")


class Span(NamedTuple):
    """Where one part lies in the whole step. Ranks and nodes are counted through all the parts."""

    shares: list[NodeShare]  # of the whole
    first_rank: int
    first_node: int
    variables: dict[str, object]  # that tell of the whole


def spans_of(parts: Sequence[tuple[SrunProcess, JobHandle, StepHandle]]) -> Iterator[Span]:
    shares = [share for _, _, step in parts for share in step.shares]
    variables = _whole_variables(parts, shares) if parts[1:] or parts[0][1].components[1:] else {}
    node = 0
    left_behind: dict[str, object] = {}  # in srun's own environment, by the parts before
    for srun, _, step in parts:
        own = option_variables(srun.options)
        inherited = {name: value for name, value in left_behind.items() if name not in own}
        yield Span(shares, sum(share.tasks for share in shares[:node]), node, inherited | variables)
        left_behind |= {name: own[name] for name in own.keys() & {"SLURM_CPUS_PER_TASK"}}
        node += len(step.shares)


def _whole_variables(
    parts: Sequence[tuple[SrunProcess, JobHandle, StepHandle]], shares: list[NodeShare]
) -> dict[str, object]:
    """A heterogeneous step's tasks are told of its nodes as if they made up one job, the leader."""
    leader = parts[0][1].components[0]
    jobs = {job.id: job for _, job, _ in parts}.values()
    variables: dict[str, object] = {
        **dict.fromkeys(("SLURM_JOB_ID", "SLURM_JOBID"), leader.id),
        **dict.fromkeys(("SLURM_JOB_NODELIST", "SLURM_NODELIST"), hostlist.fold(it.node for it in shares)),
        "SLURM_JOB_NUM_NODES": len(shares),
        "SLURM_JOB_CPUS_PER_NODE": counts_per_node(share.cpus for job in jobs for share in job.shares),
    }
    for offset, (srun, job, _) in enumerate(parts if parts[0][0].own_job else ()):
        told = job.variables() | _memory_variables(srun, job)
        variables |= {
            f"{name}_PACK_GROUP_{offset}": told[name] for name in _OF_EACH_COMPONENT if name in told
        }
        if per_task := option_variables(srun.options).get("SLURM_TRES_PER_TASK"):
            variables |= for_component({"SLURM_TRES_PER_TASK": per_task}, offset)
        variables |= size_variables(len(parts))
    return variables


def task_environments(
    srun: SrunProcess, job: JobHandle, step: StepHandle, request: StepRequest, span: Span
) -> list[dict[str, str]]:
    """By rank. The machine adds SLURM_TASK_PID and TMPDIR."""
    variables = _step_variables(srun, step, span.shares) | _option_variables(srun, request) | span.variables
    if srun.own_job and job.components[1:]:
        variables.pop("SLURM_TRES_PER_TASK", None)
    everything = job_environment(srun, job, request.name) | _texts(variables)
    if request.part is not None:
        for name in "SLURM_JOB_CPUS_PER_NODE_PACK_GROUP_0", "SLURM_NODE_ALIASES":
            everything.pop(name, None)
    export = srun.options.get("export", "ALL")
    shared = exported(export, everything, always="SLURM")
    if "ALL" in map(str.upper, export_items(export)):
        shared |= everything  # unlike sbatch, whatever the order
    if any(share.gres for share in job.shares):
        for name in *_GPU_LISTS, "SLURM_GPUS_ON_NODE":
            shared.pop(name, None)
    environments: dict[int, dict[str, str]] = {}
    for number, (share, ranks) in enumerate(zip(step.shares, step.ranks, strict=True), span.first_node):
        on_node = shared | {
            "SLURM_CPUS_ON_NODE": str(share.held_cpus),
            "SLURM_GTIDS": ",".join(str(span.first_rank + rank) for rank in ranks),
            "SLURM_NODEID": str(number),
            "SLURM_TOPOLOGY_ADDR": share.node,
            "SLURM_TOPOLOGY_ADDR_PATTERN": "node",
            "SLURMD_NODENAME": share.node,
        }
        for local, rank in enumerate(ranks):
            own = {
                "SLURM_LOCALID": local,
                "SLURM_PROCID": span.first_rank + rank,
                **_gpu_variables(srun, share, local),
            }
            environments[rank] = on_node | _texts(own)
    return [environments[rank] for rank in sorted(environments)]


def job_environment(srun: SrunProcess, job: JobHandle, step_name: str) -> dict[str, str]:
    """srun's own environment, once it has a job."""
    call, options = srun.call, srun.options
    variables = job.variables()
    variables["SLURM_PRIO_PROCESS"] = 0
    variables["SLURM_UMASK"] = call.env.get("SLURM_UMASK", f"{call.caller.umask:04o}")
    variables["SRUN_DEBUG"] = _INFO_LEVEL + options.get("verbose", 0) - options.get("quiet", 0)
    if "job-name" in options or "SLURM_JOB_NAME" not in call.env:
        variables["SLURM_JOB_NAME"] = step_name
    if srun.own_job:
        variables |= {"SLURM_SUBMIT_DIR": call.caller.cwd, "SLURM_SUBMIT_HOST": call.caller.host}
    if options.has(changes.SRUN_EXPORTS_GROUP if srun.own_job else changes.EVERY_STEP_GETS_GROUP):
        variables["SLURM_JOB_GROUP"] = call.users.group_name(call.caller.gid) or call.caller.gid
    if srun.own_job and not job.components[1:]:
        variables |= _memory_variables(srun, job)
    if not (srun.own_job or job.components[1:] or options.has(changes.PACK_GROUP_VARIABLE_REMOVED)):
        variables["SLURM_JOB_CPUS_PER_NODE_PACK_GROUP_0"] = variables["SLURM_JOB_CPUS_PER_NODE"]
    return {
        **(MPI_DEFAULTS if options.has(changes.EXTERNAL_LAUNCHER) else {}),
        **call.env,
        **_texts(variables),
    }


def _memory_variables(srun: SrunProcess, job: JobHandle) -> dict[str, object]:
    options = srun.options
    per_cpu = options.get("mem-per-cpu") and job.request.memory_per_cpu  # which MaxMemPerCPU may have cut
    sizes = {"SLURM_MEM_PER_NODE": options.get("mem"), "SLURM_MEM_PER_CPU": per_cpu}
    return {name: size for name, size in sizes.items() if size and options.has(changes.SRUN_EXPORTS_MEMORY)}


def _step_variables(srun: SrunProcess, step: StepHandle, shares: list[NodeShare]) -> dict[str, object]:
    ntasks = sum(share.tasks for share in shares)
    per_node = counts_per_node(share.tasks for share in shares)
    variables: dict[str, object] = {
        "SLURM_LAUNCH_NODE_IPADDR": _LOOPBACK,
        "SLURM_SRUN_COMM_HOST": _LOOPBACK,
        "SLURM_SRUN_COMM_PORT": _PORT,
        "SLURM_STEP_ID": step.id,
        "SLURM_STEP_LAUNCHER_PORT": _PORT,
        "SLURM_STEP_NODELIST": hostlist.fold(share.node for share in shares),
        "SLURM_STEP_NUM_NODES": len(shares),
        "SLURM_STEP_NUM_TASKS": ntasks,
        "SLURM_STEP_TASKS_PER_NODE": per_node,
        "SLURM_STEPID": step.id,
    }
    if "preserve-env" not in srun.options:
        variables["SLURM_NTASKS"] = variables["SLURM_NPROCS"] = ntasks
        variables |= {"SLURM_NNODES": len(shares), "SLURM_TASKS_PER_NODE": per_node}
    if srun.options.has(changes.SLURMD_DEBUG_REWORKED):
        variables["SLURMD_DEBUG"] = 2
    return variables


def _option_variables(srun: SrunProcess, request: StepRequest) -> dict[str, object]:
    options = srun.options
    withheld = _WITHHELD if options.has(changes.SRUN_EXPORTS_GPU_OPTIONS) else _WITHHELD + _GPU_OPTIONS
    variables: dict[str, object] = {
        name: value
        for name, value in (option_variables(options) | binding_variables(options)).items()
        if name.removeprefix("SLURM_") not in withheld
    }
    # Oddly, it depends on the memory request whether Slurm tells of the default distribution.
    if options.get("mem", options.get("mem-per-cpu", not srun.own_job)):
        variables.setdefault("SLURM_DISTRIBUTION", request.distribution)
    binding = gpu_binding(options) if options.has(changes.TRES_OPTIONS) else None
    optional = {
        "SLURM_LABELIO": int("label" in options),
        "SLURM_MPI_TYPE": options.get("mpi") != "none" and options.get("mpi"),
        "SLURM_NETWORK": options.get("network"),
        "SLURM_NTASKS_PER_TRES": options.get("ntasks-per-gpu"),
        "SLURM_TRES_BIND": binding and f"gres/gpu:{binding}",
    }
    return variables | {name: value for name, value in optional.items() if value}


def _gpu_variables(srun: SrunProcess, share: NodeShare, local_rank: int) -> dict[str, object]:
    if not (gpus := gpu_indices(share.gres)):
        return {}
    variables: dict[str, object] = {"SLURM_GPUS_ON_NODE": len(gpus)}
    is_bound = share.tasks > 1 or srun.options.has(changes.LONE_TASK_BOUND_TO_GPUS)
    if is_bound and (binding := gpu_binding(srun.options)):
        gpus = bound_gpus(binding, gpus, local_rank)
        prefix = "gres/" if srun.options.has(changes.GRES_SPELT_AS_TRES) else ""
        variables["SLURMD_TRES_BIND"] = f"{prefix}gpu:{binding}"
    return variables | dict.fromkeys(_GPU_LISTS, ",".join(map(str, gpus)))


def _texts(variables: dict[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in variables.items()}
