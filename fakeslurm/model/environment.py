"""The variables that Slurm gives a job."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from fakeslurm.model.config import DEFAULT_MEMORY_PER_CPU
from fakeslurm.model.jobs import Job
from fakeslurm.model.nodes import node_list

if TYPE_CHECKING:
    from fakeslurm.model.cluster import SimulatedCluster


def counts_per_node(counts: Iterable[int]) -> str:
    """4(x2),1"""
    runs = ((count, len(list(run))) for count, run in groupby(counts))
    return ",".join(f"{count}(x{times})" if times > 1 else str(count) for count, times in runs)


def job_variables(cluster: SimulatedCluster, job: Job) -> dict[str, object]:
    """What every process of a job gets, in the batch step or another."""
    request, shares = job.request, job.allocation
    variables: dict[str, object] = {
        "SLURM_CLUSTER_NAME": cluster.config.name,
        "SLURM_JOB_ACCOUNT": request.account,
        "SLURM_JOB_CPUS_PER_NODE": counts_per_node(share.cpus for share in shares),
        "SLURM_JOB_GID": request.gid,
        "SLURM_JOB_ID": job.id,
        "SLURM_JOB_NODELIST": node_list(shares),
        "SLURM_JOB_NUM_NODES": len(shares),
        "SLURM_JOB_PARTITION": job.partition,
        "SLURM_JOB_QOS": request.qos,
        "SLURM_JOB_UID": request.uid,
        "SLURM_JOB_USER": cluster.directory.user_name(request.uid) or "nobody",
        "SLURM_JOBID": job.id,
        "SLURM_NODELIST": node_list(shares),
    }
    if job.restarts:
        variables["SLURM_RESTART_COUNT"] = job.restarts
    return variables


def batch_environment(cluster: SimulatedCluster, job: Job) -> dict[str, str]:
    """The whole environment of a batch script. The machine adds SLURM_TASK_PID."""
    request, shares = job.request, job.allocation
    variables = job_variables(cluster, job) | {
        "SLURM_CPUS_ON_NODE": shares[0].cpus,
        "SLURM_GTIDS": 0,
        "SLURM_JOB_NAME": request.name,
        "SLURM_LOCALID": 0,
        "SLURM_NNODES": len(shares),
        "SLURM_NODEID": 0,
        "SLURM_PROCID": 0,
        "SLURM_TASKS_PER_NODE": counts_per_node(share.tasks for share in shares),
        "SLURM_TOPOLOGY_ADDR": shares[0].node.name,
        "SLURM_TOPOLOGY_ADDR_PATTERN": "node",
        "SLURMD_NODENAME": shares[0].node.name,
    }
    if request.memory_per_node is None:
        variables["SLURM_MEM_PER_CPU"] = request.memory_per_cpu or DEFAULT_MEMORY_PER_CPU
    else:
        variables["SLURM_MEM_PER_NODE"] = request.memory_per_node
    if job.array:
        indices = job.array.indices
        variables |= {
            "SLURM_ARRAY_JOB_ID": job.array.id,
            "SLURM_ARRAY_TASK_COUNT": len(indices),
            "SLURM_ARRAY_TASK_ID": job.task_id,
            "SLURM_ARRAY_TASK_MAX": indices[-1],
            "SLURM_ARRAY_TASK_MIN": indices[0],
            "SLURM_ARRAY_TASK_STEP": 1,
        }
    return {**request.environment, **{name: str(value) for name, value in variables.items()}}
