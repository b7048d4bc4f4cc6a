"""The variables that Slurm gives a job."""

import re

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Share, node_list
from fakeslurm.model.scheduling import sharing
from fakeslurm.model.scheduling.forecast import longest_run
from fakeslurm.model.state import ClusterState
from fakeslurm.releases import Release, changes
from fakeslurm.site.gres_pools import gpu_indices
from fakeslurm.syntax.arrays import array_step
from fakeslurm.syntax.sluids import format_sluid
from fakeslurm.vocabulary.variables import (
    DEVICE_LISTS,
    MPI_DEFAULTS,
    counts_per_node,
    for_component,
    size_variables,
)

BATCH_STEP_NUMBER = -5
_OF_EACH_COMPONENT = (
    "SLURM_JOB_ACCOUNT", "SLURM_JOB_CPUS_PER_NODE", "SLURM_JOB_ID", "SLURM_JOB_NAME", "SLURM_JOB_NODELIST",
    "SLURM_JOB_NUM_NODES", "SLURM_JOB_PARTITION", "SLURM_JOB_QOS", "SLURM_JOB_RESERVATION",
    "SLURM_TASKS_PER_NODE",
)  # fmt: skip


def job_variables(cluster: ClusterState, job: Job) -> dict[str, object]:
    """What every process of a job gets, in the batch step or another."""
    request, shares = job.request, job.allocation
    variables: dict[str, object] = {
        "SLURM_CLUSTER_NAME": cluster.site.name,
        "SLURM_JOB_CPUS_PER_NODE": counts_per_node(share.usable_cpus for share in shares),
        "SLURM_JOB_GID": request.gid,
        "SLURM_JOB_ID": job.id,
        "SLURM_JOB_NODELIST": node_list(shares),
        "SLURM_JOB_NUM_NODES": len(shares),
        "SLURM_JOB_PARTITION": job.partition,
        "SLURM_JOB_UID": request.uid,
        "SLURM_JOB_USER": cluster.users.user_name(request.uid) or "nobody",
        "SLURM_JOBID": job.id,
        "SLURM_NODELIST": node_list(shares),
    }
    optional = {
        "SLURM_JOB_ACCOUNT": request.account,
        "SLURM_JOB_LICENSES": cluster.site.release.has(changes.LICENSES_VARIABLE)
        and request.details.licenses,
        "SLURM_JOB_QOS": request.qos,
        "SLURM_JOB_RESERVATION": job.reservation and job.reservation.name,
    }
    variables |= {name: value for name, value in optional.items() if value}
    if job.restarts:
        variables["SLURM_RESTART_COUNT"] = job.restarts
    site = cluster.site
    if not site.release.has(changes.WORKING_CLUSTER_VARIABLE_REMOVED):
        variables["SLURM_WORKING_CLUSTER"] = f"{site.name}:127.0.0.1:{site.controller_port}:9728:109"
    if site.release.has(changes.JOB_TIME_VARIABLES):
        start = int(job.start_time or 0)
        variables["SLURM_JOB_START_TIME"] = start
        variables["SLURM_JOB_END_TIME"] = start + int(longest_run(cluster, job, scripted=False))
    if site.release.has(changes.OOM_KILL_STEP_OPTION):
        variables["SLURM_OOM_KILL_STEP"] = request.details.oom_kill_step
    if site.release.has(changes.SLUID_VARIABLE):
        variables["SLURM_JOB_SLUID"] = format_sluid(job.sluid(site))
    return variables


def _gres_variables(share: Share) -> dict[str, object]:
    """What tells a process its GPUs on one node."""
    indices = gpu_indices(share.gres)
    if not indices:
        return {}
    listing = ",".join(map(str, indices))
    return {**dict.fromkeys((*DEVICE_LISTS, "SLURM_JOB_GPUS"), listing), "SLURM_GPUS_ON_NODE": len(indices)}


def batch_environment(cluster: ClusterState, job: Job) -> dict[str, str]:
    """The whole environment of a batch script. The machine adds SLURM_TASK_PID and TMPDIR."""
    request, first = job.request, job.allocation[0]
    release = cluster.site.release
    variables = job_variables(cluster, job) | {
        "ENVIRONMENT": "BATCH",
        "HOSTNAME": first.node.name,
        "SLURM_CPUS_ON_NODE": first.usable_cpus,
        "SLURM_GTIDS": 0,
        "SLURM_LOCALID": 0,
        "SLURM_NNODES": len(job.allocation),
        "SLURM_NODEID": 0,
        "SLURM_PROCID": 0,
        "SLURM_TOPOLOGY_ADDR": first.node.name,
        "SLURM_TOPOLOGY_ADDR_PATTERN": "node",
        "SLURMD_NODENAME": first.node.name,
    }
    variables |= task_variables(job, release) | _array_variables(job) | _gres_variables(first)
    if not release.has(changes.NODE_ALIASES_VARIABLE_REMOVED):
        variables["SLURM_NODE_ALIASES"] = "(null)"
    if release.has(changes.NODE_SETS_JOB_NAME) and (request.name or request.submit_line):
        variables["SLURM_JOB_NAME"] = request.name
    if release.has(changes.SHARING_VARIABLES):
        settings = cluster.inventory.settings_of(job.partition)
        variables["SLURM_JOB_EXCLUSIVE"] = sharing.exclusive(request, settings, job.allocation, release)
        variables["SLURM_JOB_OVERSUBSCRIBE"] = sharing.oversubscribe(
            request, settings, job.allocation, release
        )
    if release.has(changes.BATCH_STEP_ID_VARIABLES):
        variables["SLURM_STEP_ID"] = variables["SLURM_STEPID"] = BATCH_STEP_NUMBER
    variables |= _memory_variables(cluster, job) | _component_variables(cluster, job)
    # These come from sbatch, so a job that slurmrestd sent lacks them.
    defaults = MPI_DEFAULTS if release.has(changes.EXTERNAL_LAUNCHER) and request.submit_line else {}
    return {**defaults, **request.environment, **{name: str(value) for name, value in variables.items()}}


def _memory_variables(cluster: ClusterState, job: Job) -> dict[str, object]:
    request = job.request
    variables: dict[str, object] = {}
    if request.memory_per_node:
        variables["SLURM_MEM_PER_NODE"] = request.memory_per_node
    elif request.memory_per_node is None and not request.memory_per_gpu:
        variables["SLURM_MEM_PER_CPU"] = request.memory_per_cpu_or_default
    return variables


def _component_variables(cluster: ClusterState, leader: Job) -> dict[str, str]:
    release = cluster.site.release
    variables = size_variables(len(leader.components)) if leader.components else {}
    for offset, job in enumerate(leader.components):
        own = (
            job_variables(cluster, job) | task_variables(job, release) | {"SLURM_JOB_NAME": job.request.name}
        )
        counts_tasks = job.request.ntasks or not release.has(changes.ONLY_LEADER_NEEDS_TASK_COUNT)
        names = _OF_EACH_COMPONENT + ("SLURM_NPROCS", "SLURM_NTASKS") * bool(counts_tasks)
        told = {name: own[name] for name in names if name in own} | _memory_variables(cluster, job)
        variables |= for_component(told, offset)
    return variables


def task_variables(job: Job, release: Release) -> dict[str, object]:
    request, shares = job.request, job.allocation
    per_task = request.cpus_per_task or 1
    variables: dict[str, object] = {}
    if request.ntasks or request.ntasks_per_node:
        tasks = [share.tasks for share in shares]
        variables["SLURM_NTASKS"] = variables["SLURM_NPROCS"] = request.ntasks or sum(tasks)
    else:
        tasks = [max(share.usable_cpus // per_task, 1) for share in shares]
    if not request.task_nodes or release.has(changes.ARBITRARY_JOB_GETS_TASKS_PER_NODE):
        variables["SLURM_TASKS_PER_NODE"] = counts_per_node(tasks)
    # A job submitted from inside another inherits these, and has them put right.
    if "SLURM_CPUS_PER_TASK" in request.environment:
        variables["SLURM_CPUS_PER_TASK"] = per_task
    follows = request.cpus_per_task or not release.has(changes.INHERITED_TRES_PER_TASK_KEPT)
    inherited = request.environment.get("SLURM_TRES_PER_TASK", "")
    if follows and "cpu=" in inherited and release.has(changes.TRES_OPTIONS):
        cpus = f"cpu={per_task}"
        variables["SLURM_TRES_PER_TASK"] = re.sub("cpu=[0-9]+", cpus, request.tres.per_task or cpus)
    return variables


def _array_variables(job: Job) -> dict[str, object]:
    if not job.array:
        return {}
    indices = job.array.indices
    return {
        "SLURM_ARRAY_JOB_ID": job.array.id,
        "SLURM_ARRAY_TASK_COUNT": len(indices),
        "SLURM_ARRAY_TASK_ID": job.task_id,
        "SLURM_ARRAY_TASK_MAX": indices[-1],
        "SLURM_ARRAY_TASK_MIN": indices[0],
        "SLURM_ARRAY_TASK_STEP": array_step(job.request.array or ""),
    }
