"""The lines of `scontrol show step`."""

from collections.abc import Iterable, Iterator

from fakeslurm.commands import job_view
from fakeslurm.commands.console import Console
from fakeslurm.commands.scontrol.job_record import limit_text
from fakeslurm.model.records.jobs import Job, Step
from fakeslurm.model.records.nodes import Share, node_list
from fakeslurm.syntax.sizes import format_size


def step_lines(console: Console, job: Job, step: Step) -> Iterator[str]:
    launched = isinstance(step.id, int)
    yield (
        f"StepId={job.label}.{step.id} UserId={job.request.uid} StartTime={console.moment(step.start_time)} "
        f"TimeLimit={limit_text(step.time_limit)}"
    )
    yield f"State={step.state} Partition={job.partition} NodeList={node_list(step.allocation)}"
    cpus = sum(share.cpus for share in step.allocation) if launched else 0
    yield f"Nodes={len(step.allocation)} CPUs={cpus} Tasks={step.ntasks} Name={step.name} Network=(null)"
    yield f"TRES={_step_tres(step.allocation) if launched else '(null)'}"
    yield "ResvPorts=(null)"
    spread = (step.distribution or ("cyclic" if step.ntasks <= len(step.allocation) else "block")).title()
    yield f"CPUFreqReq=Default Dist={spread}" if launched else "CPUFreqReq=Default"
    yield f"SrunHost:Pid={job.request.submit_host if launched else '(null)'}:0"
    if launched and job.request.tres.per_node:
        yield f"TresPerNode={job.request.tres.per_node}"


def _step_tres(shares: Iterable[Share]) -> str:
    shares = list(shares)
    parts = [f"cpu={sum(share.cpus for share in shares)}"]
    parts += job_view.gres_tres(gres for share in shares for gres in share.gres)
    memory = sum(share.memory for share in shares)
    return ",".join([*parts, f"mem={format_size(memory)}", f"node={len(shares)}"])
