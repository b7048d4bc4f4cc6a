"""The variables that salloc gives its command. They tell of the job, and of no node or task."""

from fakeslurm.commands.submission import Options, option_variables
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import JobHandle
from fakeslurm.vocabulary.variables import MPI_DEFAULTS, counts_per_node, for_component, size_variables

_OF_THE_JOB = (
    "SLURM_JOB_ACCOUNT", "SLURM_JOB_CPUS_PER_NODE", "SLURM_JOB_ID", "SLURM_JOB_NODELIST",
    "SLURM_JOB_NUM_NODES", "SLURM_JOB_PARTITION", "SLURM_JOB_QOS", "SLURM_JOB_RESERVATION", "SLURM_JOBID",
    "SLURM_NODELIST",
)  # fmt: skip


def command_environment(components: list[Options], job: JobHandle) -> dict[str, str]:
    options, call = components[0], components[0].call
    own = {
        "SLURM_CLUSTER_NAME": call.site.name,
        "SLURM_SUBMIT_DIR": call.caller.cwd,
        "SLURM_SUBMIT_HOST": call.caller.host,
    }
    defaults = MPI_DEFAULTS if options.has(changes.EXTERNAL_LAUNCHER) else {}
    told = [_job_variables(*each) for each in zip(components, job.components, strict=True)]
    return {**defaults, **call.env, **own, **(_of_components(told, job) if told[1:] else told[0])}


def _of_components(told: list[dict[str, str]], leader: JobHandle) -> dict[str, str]:
    """Only the job's id and its number of tasks are told of the whole."""
    variables = size_variables(len(told)) | {"SLURM_JOB_ID": str(leader.id)}
    if tasks := sum(int(each.get("SLURM_NTASKS", 0)) for each in told):
        variables["SLURM_NTASKS"] = variables["SLURM_NPROCS"] = str(tasks)
    for offset, each in enumerate(told):
        variables |= for_component(each, offset)
    return variables


def _job_variables(options: Options, job: JobHandle) -> dict[str, str]:
    variables = {name: value for name, value in job.variables().items() if name in _OF_THE_JOB}
    variables["SLURM_TASKS_PER_NODE"] = counts_per_node(share.tasks for share in job.shares)
    variables |= job.task_variables() | option_variables(options)
    if "SLURM_NTASKS" not in variables and not options.has(changes.SALLOC_HEARS_OF_RAISED_CPUS):
        fitting = (max(share.cpus // options.get("cpus-per-task", 1), 1) for share in job.shares)
        variables["SLURM_TASKS_PER_NODE"] = counts_per_node(fitting)
    variables |= {"SLURM_JOB_NAME": job.request.name, "SLURM_NNODES": len(job.shares)}
    variables.pop("SLURM_JOB_DEPENDENCY", None)
    optional = {
        "SLURM_MEM_PER_NODE": options.get("mem"),
        "SLURM_MEM_PER_CPU": options.get("mem-per-cpu") and job.request.memory_per_cpu,
        "SLURM_NETWORK": options.get("network"),
        "SLURM_NODE_ALIASES": not options.has(changes.NODE_ALIASES_VARIABLE_REMOVED) and "(null)",
    }
    variables |= {name: value for name, value in optional.items() if value}
    return {name: str(value) for name, value in variables.items()}
