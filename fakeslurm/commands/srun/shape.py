"""From the options and the job to the request for a step: how many tasks, on how many nodes."""

from msgspec.structs import replace

from fakeslurm.commands.srun.console import Console
from fakeslurm.commands.submission.hosts import named_hosts
from fakeslurm.commands.submission.values import Distribution
from fakeslurm.model.config import Gres
from fakeslurm.model.jobs import Job
from fakeslurm.model.nodes import Share
from fakeslurm.model.request import JobRequest
from fakeslurm.model.step_gres import count, count_gpus
from fakeslurm.model.step_placement import INVALID_GRES, StepRequest


def step_request(console: Console, job: Job, asked: JobRequest) -> StepRequest:
    """`asked` is what the options would mean for a job."""
    options = console.options
    arbitrary = asked.distribution == "arbitrary"
    required = tuple(named_hosts(options, "nodelist")) if arbitrary else asked.required_nodes
    shares = [share for share in job.allocation if share.node.name not in asked.excluded_nodes]
    least, most = (len(shares),) * 2 if console.own_job else _node_range(console, shares, asked)
    ntasks = (
        options.get("ntasks", len(required))
        if arbitrary and required
        else _count_tasks(console, asked, shares[:most])
    )
    if not console.own_job:
        _check_tasks_per_node(console, ntasks, least, most)
        _check_gres(console, job, asked, least)
    _check_cpus_per_task(console, job)
    layout = options.get("distribution", Distribution(None))
    request = StepRequest(
        name=asked.name,
        ntasks=ntasks,
        min_nodes=min(least, ntasks),
        max_nodes=min(most, ntasks),
        required_nodes=required[:ntasks],
        excluded_nodes=asked.excluded_nodes,
        relative=options.get("relative", 0),
        feature=None if console.own_job else asked.constraint,
        distribution="arbitrary"
        if arbitrary and len(required) >= ntasks
        else _distribution(console, asked, ntasks, least),
        plane_size=asked.plane_size or 1,
        pack=bool(layout.pack),
        time_limit=None if console.own_job else asked.time_limit,
        submit_line=asked.submit_line,
    )
    if "external-launcher" in options:
        return replace(request, overlap=True, overcommit=True, all_gres=True)
    return _with_resources(console, request, job, asked)


def _with_resources(console: Console, request: StepRequest, job: Job, asked: JobRequest) -> StepRequest:
    options = console.options
    exact = (
        "exact" in options or ("exclusive" in options and not console.own_job) or bool(asked.cpus_per_task)
    )
    if asked.cpus_per_task and "whole" in options and not console.options.old:
        console.info("Ignoring --whole since -c/--cpus-per-task used")
    cpus_per_gpu = 0 if console.options.old else asked.cpus_per_gpu or 0
    return replace(
        request,
        cpus_per_task=asked.cpus_per_task or 1,
        cpus_per_gpu=cpus_per_gpu,
        exact=exact or bool(cpus_per_gpu),
        overlap="overlap" in options,
        overcommit=asked.overcommit,
        memory_per_node=asked.memory_per_node,
        memory_per_cpu=asked.memory_per_cpu,
        memory_per_gpu=asked.memory_per_gpu or 0,
        # Not those that the job has only because it is --exclusive.
        all_gres=bool(_named_gres(job.request))
        and (console.own_job or not (_named_gres(asked) or "gres" in options)),
        gres_per_job=asked.gres_per_job,
        gres_per_node=asked.gres_per_node + asked.gres_per_socket,
        gres_per_task=asked.gres_per_task,
    )


def _named_gres(request: JobRequest) -> tuple[Gres, ...]:
    return request.gres_per_job + request.gres_per_node + request.gres_per_socket + request.gres_per_task


def _node_range(console: Console, shares: list[Share], asked: JobRequest) -> tuple[int, int]:
    options = console.options
    if both := [name for name in asked.required_nodes if name in asked.excluded_nodes]:
        console.options.refuse(f"Requested node {both[0]} is also in the excluded list.")
    if "nodes" not in options:
        most = min(len(asked.required_nodes) or len(shares), asked.ntasks or len(shares)) or 1
        return 1 if options.get("distribution", Distribution(None)).pack else most, most
    least, most = options["nodes"]
    if least > len(shares):
        if asked.excluded_nodes:
            console.call.error("Are required nodes explicitly excluded?")
        console.options.refuse(f"Only allocated {len(shares)} nodes asked for {least}")
    return least or 1, min(most or len(shares), len(shares))


def _count_tasks(console: Console, asked: JobRequest, shares: list[Share]) -> int:
    if asked.ntasks_per_gpu:
        wanted = count_gpus(asked.gres_per_job) or count_gpus(asked.gres_per_node) * len(shares)
        gpus = wanted or sum(count_gpus(share.gres) for share in shares)
        return max(gpus * asked.ntasks_per_gpu, asked.ntasks or 1)
    if ntasks := asked.ntasks or (asked.ntasks_per_node or 0) * len(shares):
        return ntasks
    if console.own_job and asked.gres_per_task:
        return sum(share.tasks for share in shares)
    fitting = sum(share.cpus // asked.cpus_per_task for share in shares) if asked.cpus_per_task else 0
    return max(fitting, len(shares), 1)


def _check_gres(console: Console, job: Job, asked: JobRequest, nodes: int) -> None:
    """22.05 compares the step's request with the job's, and says what is wrong."""
    options, wanted = console.options, _named_gres(asked)
    if len({gres.type is None for gres in wanted if gres.name == "gpu"}) > 1:
        options.refuse("Invalid GRES specification (with and without type identification)")
    if not options.old:
        return
    kinds = {(gres.name, gres.type) for gres in _named_gres(job.request)}
    complaints = [
        f"GRES ({gres.name}:{gres.type}) not found in the job"
        for gres in wanted
        if gres.type and (gres.name, gres.type) not in kinds
    ]
    complaints += [
        f"gres={gres.name}:{gres.count} is less than the requested min nodes={nodes}"
        for gres in asked.gres_per_job
        if gres.count < nodes
    ]
    complaints += [
        f"gres_per_node={gres.name}:{gres.count} is more than the job's gres_per_node={gres.name}:{most}"
        for gres in asked.gres_per_node
        if 0 < (most := count(job.request.gres_per_node, gres)) < gres.count
    ]
    if complaints:
        options.refuse(
            f"Step requested {complaints[0]}", f"Unable to create step for job {job.id}: {INVALID_GRES}"
        )


def _check_cpus_per_task(console: Console, job: Job) -> None:
    cpus, allowed = console.options.get("cpus-per-task", 0), job.request.cpus_per_task
    if allowed and cpus > allowed:
        console.info(
            f"Job step's --cpus-per-task value exceeds that of job ({cpus} > {allowed}). "
            "Job step may never run."
        )


def _check_tasks_per_node(console: Console, ntasks: int, least: int, most: int) -> None:
    options = console.options
    if not (per_node := options.get("ntasks-per-node")) or ntasks <= per_node:
        return
    if ntasks // least != per_node if console.options.old else ntasks > per_node * most:
        nodes = (
            f"number of requested nodes {least}"
            if console.options.old
            else f"maximum number of requested nodes {most}"
        )
        options.warn(
            f"can't honor --ntasks-per-node set to {per_node} which doesn't match the requested tasks "
            f"{ntasks} with the {nodes}. Ignoring --ntasks-per-node."
        )
        del options["ntasks-per-node"]


def _distribution(console: Console, asked: JobRequest, ntasks: int, nodes: int) -> str:
    if asked.distribution and asked.distribution != "arbitrary":
        return asked.distribution
    counted_by_cpus = asked.cpus_per_task and not (
        asked.ntasks or asked.ntasks_per_node or console.options.old
    )
    return "block" if (asked.ntasks or ntasks) > nodes or counted_by_cpus else "cyclic"
