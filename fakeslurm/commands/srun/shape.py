"""From the options and the job to the request for a step: how many tasks, on how many nodes."""

from msgspec.structs import replace

from fakeslurm.commands.srun.checks import check_cpus_per_task, check_gres, check_tasks_per_node, named_gres
from fakeslurm.commands.srun.process import SrunProcess
from fakeslurm.commands.submission import Options
from fakeslurm.commands.submission.hosts import named_hosts
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import JobHandle, NodeShare
from fakeslurm.site.gres_pools import count_gpus
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.step_request import StepRequest

# With any of these, even for a count of 0, a step gets only what it asks for and not all that its job has.
_GRES_OPTIONS = ("gres", "gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task")


def step_request(srun: SrunProcess, job: JobHandle, asked: JobRequest) -> StepRequest:
    """`asked` is what the options would mean for a job."""
    options = srun.options
    shares = [share for share in job.shares if share.node not in asked.excluded_nodes]
    least = most = len(shares)
    if not srun.own_job:
        check_tasks_per_node(options)
        least, most = _node_range(options, shares, asked)
        check_gres(srun, job, asked, least)
        check_cpus_per_task(srun, job)
    task_nodes = tuple(named_hosts(options, "nodelist")) if asked.distribution == "arbitrary" else ()
    ntasks = (
        options.get("ntasks", len(task_nodes)) if task_nodes else _count_tasks(srun, asked, shares[:most])
    )
    most = min(most, len(set(task_nodes[:ntasks])) or ntasks)
    request = StepRequest(
        name=asked.name,
        ntasks=ntasks,
        min_nodes=min(least, most),
        max_nodes=most,
        required_nodes=(task_nodes or asked.required_nodes)[:ntasks],
        excluded_nodes=asked.excluded_nodes,
        relative=options.get("relative", 0),
        feature=None if srun.own_job else asked.constraint,
        distribution="arbitrary"
        if len(task_nodes) >= ntasks
        else _distribution(options, asked, ntasks, least),
        plane_size=asked.plane_size or 1,
        pack=_packs(options),
        is_async="async" in options,
        time_limit=None if srun.own_job else asked.time_limit,
        submit_line=asked.submit_line,
        stdin=options.get("input"),
        stdout=options.get("output"),
        stderr=options.get("error"),
    )
    if "external-launcher" in options:
        request = replace(request, ntasks=most)  # a launcher's daemon on each node
        return replace(request, overlap=True, overcommit=True, all_gres=True)
    return _with_resources(srun, request, job, asked)


def as_part_of_plain_job(
    srun: SrunProcess, job: JobHandle, request: StepRequest, part: int, taken: tuple[str, ...]
) -> StepRequest:
    """The parts of `srun A : B` share no node, so one that names no count takes as few as it can."""
    request = replace(request, part=part, taken_nodes=taken)
    if "nodes" in srun.options or request.required_nodes:
        return request
    nodes = -(-request.ntasks * request.cpus_per_task // max(share.cpus for share in job.shares))
    return replace(request, min_nodes=nodes, max_nodes=nodes)


def _with_resources(
    srun: SrunProcess, request: StepRequest, job: JobHandle, asked: JobRequest
) -> StepRequest:
    options = srun.options
    if asked.cpus_per_task and "whole" in options and options.has(changes.IGNORED_WHOLE_ANNOUNCED):
        srun.info("Ignoring --whole since -c/--cpus-per-task used")
    cpus_per_gpu = (asked.cpus_per_gpu or 0) if options.has(changes.CPUS_PER_GPU_COUNTED) else 0
    counts_tasks = not srun.own_job or asked.ntasks or asked.ntasks_per_node
    exact = "exact" in options or bool(options.get("exclusive") == "exclusive" and counts_tasks)
    chooses_gres = not srun.own_job and (named_gres(asked) or any(name in options for name in _GRES_OPTIONS))
    return replace(
        request,
        cpus_per_task=asked.cpus_per_task or 1,
        cpus_per_gpu=cpus_per_gpu,
        threads_per_core=asked.threads_per_core,
        ntasks_per_core=asked.ntasks_per_core if options.has(changes.STEP_HEEDS_TASKS_PER_CORE) else None,
        exact=exact or bool(asked.cpus_per_task or cpus_per_gpu),
        overlap="overlap" in options,
        overcommit=asked.overcommit,
        memory_per_node=asked.memory_per_node,
        memory_per_cpu=asked.memory_per_cpu,
        memory_per_gpu=asked.memory_per_gpu or 0,
        all_gres=bool(named_gres(job.request)) and not chooses_gres,  # not what --exclusive brought along
        gres_per_job=asked.gres_per_job,
        gres_per_node=asked.gres_per_node + asked.gres_per_socket,
        gres_per_task=asked.gres_per_task,
    )


def _packs(options: Options) -> bool:
    return "distribution" in options and bool(options["distribution"].pack)


def _node_range(options: Options, shares: list[NodeShare], asked: JobRequest) -> tuple[int, int]:
    if both := [name for name in asked.required_nodes if name in asked.excluded_nodes]:
        options.refuse(f"Requested node {both[0]} is also in the excluded list.")
    if "nodes" not in options:
        most = min(len(asked.required_nodes) or len(shares), asked.ntasks or len(shares)) or 1
        return 1 if _packs(options) else most, most
    least, most = options["nodes"]
    if least > len(shares):
        if asked.excluded_nodes:
            options.call.error("Are required nodes explicitly excluded?")
        options.refuse(f"Only allocated {len(shares)} nodes asked for {least}")
    return least or 1, min(most or len(shares), len(shares))


def _count_tasks(srun: SrunProcess, asked: JobRequest, shares: list[NodeShare]) -> int:
    if asked.ntasks_per_gpu:
        wanted = count_gpus(asked.gres_per_job) or count_gpus(asked.gres_per_node) * len(shares)
        gpus = wanted or sum(count_gpus(share.gres) for share in shares)
        return max(gpus * asked.ntasks_per_gpu, asked.ntasks or 1)
    if ntasks := asked.ntasks or (asked.ntasks_per_node or 0) * len(shares):
        return ntasks
    if srun.own_job and asked.gres_per_task:
        return sum(share.tasks for share in shares)
    fitting = sum(share.cpus // asked.cpus_per_task for share in shares) if asked.cpus_per_task else 0
    return max(fitting, len(shares), 1)


def _distribution(options: Options, asked: JobRequest, ntasks: int, nodes: int) -> str:
    if asked.distribution and asked.distribution != "arbitrary":
        return asked.distribution
    counted_by_cpus = asked.cpus_per_task and not (asked.ntasks or asked.ntasks_per_node)
    counted_by_cpus = counted_by_cpus and options.has(changes.CPUS_PER_TASK_IMPLIES_BLOCK)
    return "block" if (asked.ntasks or ntasks) > nodes or counted_by_cpus else "cyclic"
