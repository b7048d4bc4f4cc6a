"""How sacct spells what steps consumed. All of it is credited to a step's first task."""

from collections.abc import Callable

from fakeslurm.commands.sacct.lines import Line
from fakeslurm.rpc.accounted_line import Direction
from fakeslurm.syntax.durations import format_duration
from fakeslurm.syntax.sizes import format_size

Render = Callable[[Line], str]

STATISTICS = ("Ave", "Max", "MaxNode", "MaxTask", "Min", "MinNode", "MinTask", "Tot")


def cpu_time(*, user: bool, system: bool) -> Render:
    def render(line: Line) -> str:
        seconds = line.cpu_seconds(user=user, system=system)
        whole, milliseconds = divmod(int(seconds * 1000), 1000)
        if whole >= 3600 or not (whole or milliseconds):
            return format_duration(whole)
        return f"{whole // 60:02}:{whole % 60:02}.{milliseconds:03}"

    return render


def energy(line: Line) -> str:
    """Slurm leaves it out of the line of a job that has steps, but none from srun."""
    steps = [] if line.step else line.steps
    return "" if steps and not any(isinstance(step.id, int) for step in steps) else "0"


def figure(resource: str) -> Render:
    return lambda line: _spelt(line, resource, line.usage("In")[resource]) if line.sample else ""


def disk(line: Line) -> str:
    return "0" if line.sample else ""


def node(line: Line) -> str:
    return line.subject.nodes[0] if line.sample else ""


def task(line: Line) -> str:
    return "0" if line.sample else ""


def listing(direction: Direction, statistic: str) -> Render:
    """A TRESUsage field, such as "In" and "MaxNode"."""

    def render(line: Line) -> str:
        amounts = line.usage(direction, total=statistic == "Tot")
        if not line.sample and statistic not in ("Ave", "Tot"):
            return ""
        if statistic.endswith("Node"):
            return ",".join(f"{resource}={node(line)}" for resource in amounts)
        if statistic.endswith("Task"):
            return ",".join(f"{resource}=0" for resource in amounts if resource != "energy")
        return ",".join(f"{name}={_spelt(line, name, amount)}" for name, amount in amounts.items())

    return render


def _spelt(line: Line, resource: str, amount: int) -> str:
    if resource == "cpu":
        return format_duration(amount / 1000)
    if resource not in ("mem", "vmem"):
        return "0"
    return format_size(amount, "", to=line.view.unit, convert=line.view.convert)
