"""The lines of `scontrol show step`."""

from collections.abc import Iterator

from fakeslurm.commands.console import Console, or_null
from fakeslurm.releases import changes
from fakeslurm.rpc.resource_text import format_tres
from fakeslurm.rpc.step_info import StepInfo
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import format_limit
from fakeslurm.syntax.sluids import format_sluid


def step_lines(console: Console, step: StepInfo) -> Iterator[str]:
    job, nodes = step.job, step.nodes
    yield (
        f"StepId={step.label} UserId={job.uid} StartTime={console.moment(step.start_time)} "
        f"TimeLimit={format_limit(step.time_limit)}"
    )
    if console.details and console.has(changes.SLUID_SHOWN):
        yield f"SLUID={format_sluid(job.sluid)}"
    yield f"State={step.state} Partition={job.partition} NodeList={hostlist.fold(nodes)}"
    yield f"Nodes={len(nodes)} CPUs={step.cpu_count} Tasks={step.task_count} Name={step.name} Network=(null)"
    yield f"TRES={format_tres(step.tres, by_name=True)}"
    yield "ResvPorts=(null)"
    yield "CPUFreqReq=Default" + (f" Dist={step.distribution.title()}" if step.distribution else "")
    yield f"SrunHost:Pid={or_null(step.srun_host)}:0"
    if step.tres_per_node:
        yield f"TresPerNode={step.tres_per_node}"
    if step.tres_per_task:
        yield f"TresPerTask={step.tres_per_task}"
    if console.has(changes.STEP_FILES_SHOWN):
        for label, pattern in ("StdIn", step.stdin), ("StdErr", step.stderr), ("StdOut", step.stdout):
            if pattern:
                yield f"{label}={step.path(pattern, console.call.user_name)}"
