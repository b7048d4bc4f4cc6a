"""What srun finds fault with in a step's options before it asks for the step."""

from fakeslurm.commands.srun.process import SrunProcess
from fakeslurm.commands.submission import Options
from fakeslurm.commands.submission.gres import check_gpu_types
from fakeslurm.releases import changes
from fakeslurm.rpc.allocations import JobHandle
from fakeslurm.rpc.waiting import Run
from fakeslurm.site.description import Gres
from fakeslurm.site.gres_pools import count
from fakeslurm.vocabulary.job_request import JobRequest
from fakeslurm.vocabulary.refusals import Refusal


def named_gres(request: JobRequest) -> tuple[Gres, ...]:
    return request.gres_per_job + request.gres_per_node + request.gres_per_socket + request.gres_per_task


def check_program(srun: SrunProcess, name: str) -> Run[None]:
    call = srun.call
    folders = [] if name.startswith(("/", ".")) else call.env.get("PATH", "").split(":")
    for path in *(f"{folder}/{name}" for folder in folders), name:
        if not (yield from srun.why_unreadable(path)):
            return
    call.fatal(f"Can not execute {name}")


def check_gres(srun: SrunProcess, job: JobHandle, asked: JobRequest, nodes: int) -> None:
    """srun used to compare the step's request with the job's, and say what is wrong."""
    options, wanted = srun.options, named_gres(asked)
    check_gpu_types(options, wanted)
    if options.has(changes.STEP_GRES_LEFT_TO_CONTROLLER):
        return
    if options.get("gres") == "none" and "gpus-per-node" in options:  # it joins the two into one list
        options.refuse(f"Unable to create step for job {job.id}: {Refusal.TRES.reason}")
    kinds = {(gres.name, gres.type) for gres in named_gres(job.request)}
    complaints = ["GRES but job doesn't have GRES"] if wanted and not kinds else []
    complaints += [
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
            f"Step requested {complaints[0]}",
            f"Unable to create step for job {job.id}: {Refusal.GRES.reason}",
        )


def check_cpus_per_task(srun: SrunProcess, job: JobHandle) -> None:
    cpus, allowed = srun.options.get("cpus-per-task", 0), job.request.cpus_per_task
    if allowed and cpus > allowed:
        srun.info(
            f"Job step's --cpus-per-task value exceeds that of job ({cpus} > {allowed}). "
            "Job step may never run."
        )


def check_tasks_per_node(options: Options) -> None:
    ntasks, (least, most) = options.get("ntasks", 0), options.get("nodes", (0, 0))
    if not (per_node := options.get("ntasks-per-node")) or not ntasks or not least or not most:
        return
    if options.has(changes.STEP_TASKS_PER_NODE_IS_A_MAXIMUM):
        fits, nodes = ntasks <= per_node * most, f"maximum number of requested nodes {most}"
    else:
        fits, nodes = ntasks // least == per_node, f"number of requested nodes {least}"
    if fits:
        return
    del options["ntasks-per-node"]
    if ntasks > per_node:
        options.warn(
            f"can't honor --ntasks-per-node set to {per_node} which doesn't match the requested tasks "
            f"{ntasks} with the {nodes}. Ignoring --ntasks-per-node."
        )
