"""The trackable resources (TRES) that a job asked for, and that a job or step was given."""

from fakeslurm.commands.sacct.lines import Line
from fakeslurm.syntax.amounts import format_amounts


def requested_tres(line: Line) -> str:
    return format_amounts(line.requested_amounts, line.view.size)


def allocated_tres(line: Line) -> str:
    return format_amounts(line.allocated_amounts, line.view.size)
