"""From the options and the job to the request for a step: how many tasks, on how many nodes."""

from fakeslurm.commands.srun.console import Console
from fakeslurm.commands.submission import Options
from fakeslurm.commands.submission.values import Distribution
from fakeslurm.model.jobs import Job
from fakeslurm.model.nodes import Share
from fakeslurm.model.step_placement import StepRequest
from fakeslurm.syntax import hostlist


def step_request(console: Console, job: Job, name: str, *, own_job: bool) -> StepRequest:
    options, call = console.options, console.call
    required, excluded = (_hosts(options, option) for option in ("nodelist", "exclude"))
    shares = [share for share in job.allocation if share.node.name not in excluded]
    least, most = (len(shares),) * 2 if own_job else _node_range(console, shares, required, excluded)
    ntasks = options.get("ntasks") or _default_ntasks(options, job, shares, most, own_job=own_job)
    _check_tasks_per_node(console, ntasks, least, most)
    if (cpus := options.get("cpus-per-task", 0)) > (
        job.request.cpus_per_task or cpus
    ) and "cpus-per-task" not in options.from_environment:
        console.info(
            f"Job step's --cpus-per-task value exceeds that of job ({cpus} > {job.request.cpus_per_task}). "
            "Job step may never run."
        )

    layout = options.get("distribution", Distribution(None))
    external = "external-launcher" in options
    exact = bool({"exact", "cpus-per-task", "cpus-per-gpu"} & set(options)) or (
        "exclusive" in options and not own_job
    )
    return StepRequest(
        name=name,
        ntasks=ntasks,
        min_nodes=min(least, ntasks),
        max_nodes=min(most, ntasks),
        cpus_per_task=1 if external else cpus or 1,
        exact=exact and "whole" not in options and not external,
        overlap="overlap" in options or external,
        overcommit="overcommit" in options or external,
        memory_per_node=None if external else options.get("mem"),
        memory_per_cpu=None if external else options.get("mem-per-cpu"),
        required_nodes=required
        if layout.over_nodes == "arbitrary"
        else tuple(dict.fromkeys(required))[:ntasks],
        excluded_nodes=excluded,
        relative=options.get("relative", 0),
        feature=None if own_job else options.get("constraint"),
        distribution=_distribution(layout, ntasks, least, required),
        plane_size=layout.plane_size or 1,
        pack=bool(layout.pack),
        time_limit=None if own_job else options.get("time"),
        submit_line=" ".join((call.command, *call.args)),
    )


def _hosts(options: Options, name: str) -> tuple[str, ...]:
    try:
        return tuple(hostlist.expand(options.get(name, ""), release=options.call.version.release))
    except ValueError:
        return (options[name],)


def _node_range(
    console: Console, shares: list[Share], required: tuple[str, ...], excluded: tuple[str, ...]
) -> tuple[int, int]:
    options = console.options
    if both := [name for name in required if name in excluded]:
        console.fail(f"Requested node {both[0]} is also in the excluded list.")
    default = len(set(required)) or len(shares)
    if "nodes" not in options:
        return (min(default, options.get("ntasks", default)),) * 2
    least, most = options["nodes"]
    if least > len(shares):
        if excluded:
            console.call.error("Are required nodes explicitly excluded?")
        console.fail(f"Only allocated {len(shares)} nodes asked for {least}")
    return least, min(most or len(shares), len(shares))


def _default_ntasks(options: Options, job: Job, shares: list[Share], nodes: int, *, own_job: bool) -> int:
    if per_node := options.get("ntasks-per-node"):
        return int(per_node * nodes)
    if own_job and (job.request.ntasks_per_gpu or job.request.gres_per_task):
        return sum(share.tasks for share in shares)
    if cpus := options.get("cpus-per-task"):
        return max(int(sum(share.cpus // cpus for share in shares[:nodes])), nodes)
    return nodes


def _check_tasks_per_node(console: Console, ntasks: int, least: int, most: int) -> None:
    options = console.options
    if not (per_node := options.get("ntasks-per-node")) or ntasks <= per_node:
        return
    if ntasks // least != per_node if console.old else ntasks > per_node * most:
        nodes = (
            f"number of requested nodes {least}"
            if console.old
            else f"maximum number of requested nodes {most}"
        )
        options.warn(
            f"can't honor --ntasks-per-node set to {per_node} which doesn't match the requested tasks "
            f"{ntasks} with the {nodes}. Ignoring --ntasks-per-node."
        )
        del options["ntasks-per-node"]


def _distribution(layout: Distribution, ntasks: int, nodes: int, required: tuple[str, ...]) -> str:
    if layout.over_nodes and (layout.over_nodes != "arbitrary" or len(required) >= ntasks):
        return layout.over_nodes
    return "cyclic" if ntasks <= nodes else "block"
