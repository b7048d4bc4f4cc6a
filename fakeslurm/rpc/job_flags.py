"""The flags that the controller keeps on a job. Only the JSON documents show them."""

from collections.abc import Callable

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.scheduling import reserved
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.states import State

# Seconds until the controller's periodic look at dependencies finds that a job submitted held has none.
_DEPENDENCY_REVIEW = 60


def _has_own_memory(request: JobRequest) -> bool:
    names = ("memory_per_node", "memory_per_cpu")
    return any(getattr(request, name) is not None and name not in request.imposed.fields for name in names)


def _skips_tres_string(job: Job, _asked: JobRequest, cluster: SimulatedCluster) -> object:
    return job.state is State.NODE_FAIL or (cluster.site.extern_step and job.allocation and job.finished)


def _is_dependent(job: Job, asked: JobRequest, cluster: SimulatedCluster) -> object:
    is_still_held = asked.hold and not (job.priority or job.allocation or job.restarts)
    age = (job.end_time or cluster.clock.now) - job.submit_time
    return job.dependency or (is_still_held and age < _DEPENDENCY_REVIEW)


def _is_magnetic(job: Job, asked: JobRequest, cluster: SimulatedCluster) -> bool:
    return not asked.details.reservation and any(reserved.open_to(cluster, job))


# Each is given the job, its request as it was submitted, and the cluster. In Slurm's order.
JOB_FLAGS: dict[str, Callable[[Job, JobRequest, SimulatedCluster], object]] = {
    "KILL_INVALID_DEPENDENCY": lambda job, *_: job.request.kill_on_invalid_dependency,
    "NO_KILL_INVALID_DEPENDENCY": lambda job, *_: job.request.kill_on_invalid_dependency is False,
    "GRES_BINDING_ENFORCED": lambda job, *_: "enforce-binding" in job.request.details.gres_flags,
    "SPREAD_JOB": lambda job, *_: job.request.spread,
    "PREFER_MINIMUM_NODE_COUNT": lambda job, *_: job.request.use_min_nodes,
    "SKIP_TRES_STRING_ACCOUNTING": _skips_tres_string,
    "EXACT_TASK_COUNT_REQUESTED": lambda job, *_: job.request.ntasks,
    "EXACT_CPU_COUNT_REQUESTED": lambda _job, asked, _: (
        asked.cpus_per_task and asked.submit_line
    ),  # by sbatch
    "GRES_BINDING_DISABLED": lambda job, *_: "disable-binding" in job.request.details.gres_flags,
    "JOB_WAS_RUNNING": lambda job, *_: job.state in (State.RUNNING, State.SUSPENDED),
    "EXACT_MEMORY_REQUESTED": lambda job, *_: _has_own_memory(job.request),
    "USING_DEFAULT_ACCOUNT": lambda _job, asked, _: not asked.account,
    "USING_DEFAULT_PARTITION": lambda _job, asked, _: not asked.partitions,
    "USING_DEFAULT_QOS": lambda _job, asked, _: not asked.qos,
    "USING_DEFAULT_WCKEY": lambda _job, asked, _: not asked.details.wckey,
    "DEPENDENT": _is_dependent,
    "MAGNETIC": _is_magnetic,
    "PARTITION_ASSIGNED": lambda job, *_: not job.request.partitions,
    "BACKFILL_ATTEMPTED": lambda job, *_: job.backfilled and job.allocation,
    "JOB_IMPLICIT_MAX_NODES": lambda _job, asked, _: (
        (asked.ntasks or asked.ntasks_per_node) and not asked.min_nodes
    ),
}


def flags_of(job: Job, cluster: SimulatedCluster) -> list[str]:
    asked = job.submitted or job.request
    return [flag for flag, applies in JOB_FLAGS.items() if applies(job, asked, cluster)]
