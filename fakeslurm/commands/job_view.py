"""What the controller tells of a job, for the values that both squeue and scontrol show."""

from collections.abc import Iterable, Mapping

from fakeslurm.model.config import DEFAULT_MEMORY_PER_CPU, Gres
from fakeslurm.model.jobs import Job
from fakeslurm.model.nodes import Inventory
from fakeslurm.model.states import LIVE, State
from fakeslurm.model.versions import Version
from fakeslurm.syntax.arrays import format_indices, format_stepped
from fakeslurm.syntax.integers import as_int32, leading_integer
from fakeslurm.syntax.releases import is_old
from fakeslurm.syntax.sizes import format_size
from fakeslurm.syntax.times import UNLIMITED

YEAR = 365 * 86400  # how far ahead the end of a job without a limit is put
TASK_LIST_LENGTH = 64
MAX_TASK_LIST_LENGTH = 4096


def task_count(job: Job) -> int:
    request = job.request
    return request.ntasks or (request.min_nodes or 1) * (request.ntasks_per_node or 1)


def requested_cpus(job: Job) -> int:
    request = job.request
    if request.overcommit:
        return request.min_nodes or 1
    cpus = task_count(job) * (request.cpus_per_task or 1)
    return max(cpus, (request.min_nodes or 1) * (request.min_cpus or 1))


def cpu_count(job: Job) -> int:
    """The CPUs that the job has or had, or else those that it asks for."""
    return sum(share.cpus for share in job.allocation) if job.allocation else requested_cpus(job)


def min_cpus_per_node(job: Job) -> int:
    request = job.request
    per_task = request.cpus_per_task or 1
    tasks = 1 if request.overcommit else request.ntasks_per_node or 1
    return max(request.min_cpus or 1, per_task * tasks)


def requested_nodes(job: Job) -> int:
    return max(job.request.min_nodes or 1, len(job.request.required_nodes))


def node_count(job: Job, inventory: Inventory) -> int:
    """The nodes that the job has or had, or else the controller's estimate from the largest node."""
    if job.allocation:
        return len(job.allocation)
    request = job.request
    if (request.ntasks or 1) == 1:
        return requested_nodes(job)
    per_node = request.ntasks_per_node
    if not per_node:
        partition = inventory.partitions[job.partition.partition(",")[0]]
        most_cpus = max((node.config.cpus for node in partition.nodes), default=1)
        per_node = max(most_cpus // (request.cpus_per_task or 1), 1)
    return max(requested_nodes(job), -(-task_count(job) // per_node))


def min_memory(job: Job) -> tuple[int, bool]:
    """Megabytes, and whether they are for each CPU rather than for each node."""
    request = job.request
    if request.memory_per_node is not None:
        return request.memory_per_node, False
    return DEFAULT_MEMORY_PER_CPU if request.memory_per_cpu is None else request.memory_per_cpu, True


def requested_tres(job: Job, *, convert: bool = True) -> str:
    cpus, nodes = requested_cpus(job), requested_nodes(job)
    amount, per_cpu = min_memory(job)
    gres = (Gres(each.name, each.type, each.count * nodes) for each in job.request.gres_per_node)
    return _tres(cpus, amount * (cpus if per_cpu else nodes), nodes, gres, convert)


def allocated_tres(job: Job, *, convert: bool = True) -> str | None:
    if not job.allocation:
        return None
    memory = sum(share.memory for share in job.allocation)
    gres = (each for share in job.allocation for each in share.gres)
    return _tres(cpu_count(job), memory, len(job.allocation), gres, convert)


def _tres(cpus: int, memory: int, nodes: int, gres: Iterable[Gres], convert: bool) -> str:
    parts = [f"cpu={cpus}", *([f"mem={format_size(memory, convert=convert)}"] if memory else [])]
    return ",".join([*parts, f"node={nodes}", f"billing={cpus}", *gres_tres(gres)])


def gres_tres(gres: Iterable[Gres]) -> list[str]:
    """Accounting tracks GPUs, whatever their type, and no other generic resource."""
    count = sum(each.count for each in gres if each.name == "gpu")
    return [f"gres/gpu={count}"] if count else []


def tres_per(job: Job, unit: str, version: Version) -> str | None:
    """What was asked for each "job", "node", "socket" or "task": gres/gpu:a100:2."""
    return job.request.notes.get(f"tres-per-{unit}")


def oversubscribe(job: Job) -> str:
    return "NO" if job.request.exclusive else "OK"


def batch_host(job: Job) -> str | None:
    return job.allocation[0].node.name if job.allocation else None


def command(job: Job, version: Version) -> str | None:
    request = job.request
    if request.command and is_old(version.release):
        return " ".join((request.command, *request.arguments))
    return request.command


def start_time(job: Job, now: float) -> float | None:
    """When the job started, or else the begin time that it still waits for."""
    if job.start_time is None and job.begin_time and job.begin_time > now:
        return job.begin_time
    return job.start_time


def end_time(job: Job, now: float) -> float | None:
    """When the job ended, or else when its limit will run out."""
    if job.state not in LIVE:
        return job.end_time
    start = start_time(job, now)
    if start is None:
        return None
    if job.time_limit == UNLIMITED:
        return start + YEAR
    if job.state is State.RUNNING and job.suspend_time is not None:
        start = int(job.suspend_time) - int(job.ran_before_suspend)
    return start + job.time_limit * 60


def accrue_time(job: Job, now: float) -> float | None:
    """Since when the job has been gaining priority by age."""
    return job.eligible_time if job.eligible_time and job.eligible_time <= now else None


def task_list(job: Job, env: Mapping[str, str]) -> str:
    """The indices of an array's waiting record, such as 1-3,7%2, cut as SLURM_BITSTR_LEN says."""
    tasks = job.waiting_tasks or []
    text = format_stepped(tasks)
    if ":" not in text:
        text = shorten_task_list(format_indices(tasks), env)
    return f"{text}%{job.array.throttle}" if job.array and job.array.throttle else text


def shorten_task_list(text: str, env: Mapping[str, str]) -> str:
    length = TASK_LIST_LENGTH
    if "SLURM_BITSTR_LEN" in env:
        length = as_int32(leading_integer(env["SLURM_BITSTR_LEN"])[0] or 0)
    length = TASK_LIST_LENGTH if length < 0 else min(length, MAX_TASK_LIST_LENGTH)
    if not length or len(text) < length - 2:
        return text
    return text[: max(length - 4, 0)] + "..."
