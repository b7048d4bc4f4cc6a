"""What the controller tells of a job, for the values that both squeue and scontrol show."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Inventory
from fakeslurm.model.scheduling import sizing
from fakeslurm.releases import Release
from fakeslurm.site.description import Gres, Site
from fakeslurm.site.gres_pools import count_gpus
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.arrays import format_stepped
from fakeslurm.syntax.durations import UNLIMITED, YEAR
from fakeslurm.syntax.integers import as_int32, leading_integer
from fakeslurm.syntax.sizes import format_size
from fakeslurm.vocabulary.states import LIVE, State

TASK_LIST_LENGTH = 64
MAX_TASK_LIST_LENGTH = 4096


def task_count(job: Job) -> int:
    return sum(share.tasks for share in job.allocation) or sizing.requested_tasks(job.request)


def cpu_count(job: Job) -> int:
    """The CPUs that the job has or had, or else those that it asks for."""
    if job.allocation:
        return sum(share.cpus for share in job.allocation)
    return sizing.requested_cpus(job.request)


def requested_tres(job: Job, inventory: Inventory, site: Site) -> str:
    request = job.request
    node_memory = 0
    if request.memory_per_node == 0:
        node_memory = next(
            (node.config.memory for node in inventory.among(_partition_bits(job, inventory))), 0
        )
    memory, nodes = sizing.requested_memory(request, node_memory, site), sizing.requested_nodes(request)
    return _tres(sizing.requested_cpus(request), memory, nodes, sizing.requested_gres(request))


def allocated_tres(job: Job) -> str | None:
    if not job.allocation:
        return None
    memory = sum(share.memory for share in job.allocation)
    gres = (each for share in job.allocation for each in share.gres)
    return _tres(cpu_count(job), memory, len(job.allocation), gres)


def _tres(cpus: int, memory: int, nodes: int, gres: Iterable[Gres]) -> str:
    parts = [f"cpu={cpus}", *([f"mem={format_size(memory)}"] if memory else [])]
    return ",".join([*parts, f"node={nodes}", f"billing={cpus}", *gres_tres(gres)])


def gres_tres(gres: Iterable[Gres]) -> list[str]:
    """Accounting tracks GPUs, whatever their type, and no other generic resource."""
    count = count_gpus(gres)
    return [f"gres/gpu={count}"] if count else []


def _partition_bits(job: Job, inventory: Inventory) -> int:
    """The nodes of the job's first partition, which may have been deleted since the job ended."""
    partition = inventory.partitions.get(job.partition.partition(",")[0])
    return partition.bits if partition else 0


def min_cpus_per_node(job: Job) -> int:
    request = job.request
    tasks = 1 if request.overcommit or request.ntasks == 1 else request.ntasks_per_node or 1
    return max(request.min_cpus or 1, (request.cpus_per_task or 1) * tasks)


def node_range(job: Job, cluster: SimulatedCluster) -> tuple[int, int | None]:
    """The nodes that the job has or had. Else those that it would get, and its maximum if Slurm tells one."""
    request = job.request
    if job.allocation:
        return len(job.current_shares()), None
    release = cluster.site.release
    never_placed = request.hold and not job.priority and not job.restarts
    if never_placed:
        return _estimated_range(job, cluster.inventory, release)
    least = sizing.requested_nodes(request)
    may_grow = (request.ntasks or 1) > 1 or request.gres_per_job or request.max_nodes
    if may_grow and request.max_nodes != least:
        bits = _partition_bits(job, cluster.inventory)
        placed = None if job.background else cluster.scheduler.placement.place(request, bits, idle=True)
        least = len(placed) if placed else _estimated_nodes(job, cluster.inventory, release)
    return least, request.max_nodes


def _estimated_range(job: Job, inventory: Inventory, release: Release) -> tuple[int, int | None]:
    request = job.request
    count = _estimated_nodes(job, inventory, release)
    shaped = request.ntasks_per_node or (request.cpus_per_task or 1) > 1 or request.ntasks_per_core
    if shaped or release.is_old:
        return count, request.max_nodes
    return count, max(count, request.max_nodes or 0)


def _estimated_nodes(job: Job, inventory: Inventory, release: Release) -> int:
    """The controller's rough estimate, from the largest node."""
    request = job.request
    least, tasks = sizing.requested_nodes(request), request.ntasks
    if not tasks:
        return least
    if request.ntasks_per_node:
        return max(least, tasks // request.ntasks_per_node)
    per_task = request.cpus_per_task or 1
    if per_task == 1:
        tasks = -(-tasks // (request.ntasks_per_core or 1))
    full, rest = divmod(tasks, max(_most_cpus(inventory) // per_task, 1))
    if per_task == 1:
        return max(least, full + bool(rest))
    return max(least, full) + (rest > 0 and release.is_old)


@lru_cache(maxsize=1)
def _most_cpus(inventory: Inventory) -> int:
    return max(node.config.cpus for node in inventory.nodes.values())


def min_memory(job: Job, site: Site) -> tuple[int, bool]:
    """Megabytes, and whether they are for each CPU rather than for each node."""
    request = job.request
    if request.memory_per_node is not None:
        return request.memory_per_node, False
    return site.default_memory_per_cpu if request.memory_per_cpu is None else request.memory_per_cpu, True


def oversubscribe(job: Job, inventory: Inventory) -> str:
    request = job.request
    partition = inventory.partitions.get(job.partition.partition(",")[0])
    sharing = partition.settings.sharing if partition else None
    if request.exclusive or request.details.reboot:
        return "NO"
    if request.details.exclusive_to:
        return request.details.exclusive_to.upper()
    if request.details.oversubscribe or (sharing and sharing.is_forced):
        return "YES"
    return "NO" if sharing and not sharing.jobs else "OK"


def host_names(names: Iterable[str]) -> str:
    """The nodes that a job requires or excludes."""
    return hostlist.fold(sorted(names, key=hostlist.sort_key))


def alloc_node(job: Job) -> str:
    """The controller names the host that a submission's connection came from, and ours are all local."""
    return job.request.submit_host if job.background else "localhost"


def batch_host(job: Job) -> str | None:
    return job.allocation[0].node.name if job.allocation else None


def command(job: Job, release: Release) -> str | None:
    request = job.request
    if request.command and release.is_old:
        return " ".join((request.command, *request.arguments))
    return request.command


def qos(job: Job, cluster: SimulatedCluster) -> str:
    """While a job waits, 24.11 shows the name that was asked for, even an unknown one."""
    shows_asked = job.state is State.PENDING and not cluster.site.release.is_old
    asked = job.request.details.asked_qos if shows_asked else None
    return job.request.qos or asked or ("" if cluster.site.accounting else "(null)")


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


def task_list(job: Job, env: Mapping[str, str]) -> str:
    return format_task_list(job.waiting_tasks or (), job.array.throttle if job.array else None, env)


def format_task_list(tasks: Sequence[int], throttle: int | None, env: Mapping[str, str]) -> str:
    """The indices of an array's waiting record, such as 1-3,7%2, cut as SLURM_BITSTR_LEN says."""
    text = format_stepped(tasks)
    if ":" not in text:
        text = shorten_task_list(text, env)
    return f"{text}%{throttle}" if throttle else text


def shorten_task_list(text: str, env: Mapping[str, str]) -> str:
    length = TASK_LIST_LENGTH
    if "SLURM_BITSTR_LEN" in env:
        length = as_int32(leading_integer(env["SLURM_BITSTR_LEN"])[0] or 0)
    length = TASK_LIST_LENGTH if length < 0 else min(length, MAX_TASK_LIST_LENGTH)
    if not length or len(text) < length - 2:
        return text
    return text[: max(length - 4, 0)] + "." * min(length - 1, 3)
