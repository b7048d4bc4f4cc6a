"""The trackable resources (TRES) that a job asked for, and that a job or step was given."""

from fakeslurm.commands.sacct.lines import Line
from fakeslurm.rpc.accounted_job import Resources


def requested_tres(line: Line) -> str:
    return _format(line, line.job.requested, billed=True)


def allocated_tres(line: Line) -> str:
    return _format(line, line.subject.allocated, billed=not line.step or line.step.id == "extern")


def _format(line: Line, resources: Resources, *, billed: bool) -> str:
    counts = {
        "billing": line.job.billing(resources) if billed and resources.cpus else 0,
        "cpu": resources.cpus,
        **dict(resources.others),
        "mem": resources.memory,
        "node": resources.nodes,
    }
    shown = ((name, count) for name, count in counts.items() if count)
    return ",".join(
        sorted(f"{name}={line.view.size(count) if name == 'mem' else count}" for name, count in shown)
    )
