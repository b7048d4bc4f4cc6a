"""The flags that the controller keeps on a job. Only the JSON documents show them."""

from collections.abc import Callable

from fakeslurm.model.records.jobs import Job
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.states import State

# Seconds until the controller's periodic look at dependencies finds that a job submitted held has none.
_DEPENDENCY_REVIEW = 60

# Each is given the job, and its request as it was submitted. In Slurm's order.
JOB_FLAGS: dict[str, Callable[[Job, JobRequest], object]] = {
    "KILL_INVALID_DEPENDENCY": lambda job, _: job.request.kill_on_invalid_dependency,
    "NO_KILL_INVALID_DEPENDENCY": lambda job, _: job.request.kill_on_invalid_dependency is False,
    "GRES_BINDING_ENFORCED": lambda _, asked: "enforce-binding" in asked.details.gres_flags,
    "SPREAD_JOB": lambda _, asked: asked.spread,
    "PREFER_MINIMUM_NODE_COUNT": lambda _, asked: asked.use_min_nodes,
    "SKIP_TRES_STRING_ACCOUNTING": lambda job, _: job.state is State.NODE_FAIL,
    "EXACT_TASK_COUNT_REQUESTED": lambda job, _: job.request.ntasks,
    "EXACT_CPU_COUNT_REQUESTED": lambda _, asked: asked.cpus_per_task and asked.submit_line,  # by sbatch
    "GRES_BINDING_DISABLED": lambda _, asked: "disable-binding" in asked.details.gres_flags,
    "JOB_WAS_RUNNING": lambda job, _: job.state in (State.RUNNING, State.SUSPENDED),
    "EXACT_MEMORY_REQUESTED": lambda _, asked: (asked.memory_per_node, asked.memory_per_cpu) != (None, None),
    "USING_DEFAULT_ACCOUNT": lambda _, asked: not asked.account,
    "USING_DEFAULT_PARTITION": lambda _, asked: not asked.partitions,
    "USING_DEFAULT_QOS": lambda _, asked: not asked.qos,
    "USING_DEFAULT_WCKEY": lambda _, asked: not asked.details.wckey,
    "DEPENDENT": lambda job, _: job.dependency,
    "PARTITION_ASSIGNED": lambda job, _: not job.request.partitions,
    "BACKFILL_ATTEMPTED": lambda job, _: job.backfilled and job.allocation,
    "JOB_IMPLICIT_MAX_NODES": lambda _, asked: (
        (asked.ntasks or asked.ntasks_per_node) and not asked.min_nodes
    ),
}


def flags_of(job: Job, now: float) -> list[str]:
    asked = job.submitted or job.request
    flags = [flag for flag, applies in JOB_FLAGS.items() if applies(job, asked)]
    is_still_held = asked.hold and not (job.priority or job.allocation or job.restarts)
    if is_still_held and not job.dependency and (job.end_time or now) - job.submit_time < _DEPENDENCY_REVIEW:
        flags.append("DEPENDENT")
    return flags
