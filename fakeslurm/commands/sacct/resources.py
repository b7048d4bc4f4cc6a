"""The trackable resources (TRES) that a job asked for, and that a job or step was given."""

from fakeslurm.commands.sacct.lines import Line


def requested_tres(line: Line) -> str:
    return _format(line, line.requested_amounts)


def allocated_tres(line: Line) -> str:
    return _format(line, line.allocated_amounts)


def _format(line: Line, amounts: dict[str, int]) -> str:
    return ",".join(
        sorted(f"{name}={line.view.size(n) if name == 'mem' else n}" for name, n in amounts.items())
    )
