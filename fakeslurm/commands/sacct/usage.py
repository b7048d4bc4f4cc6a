"""What steps consumed. CPU time comes with a step's end; the rest only if Slurm had time to take a sample.

Only CPU time and resident memory are measured, for a step as a whole, and credited to its first task.
"""

import re
from collections.abc import Callable

from fakeslurm.commands.sacct.lines import Line
from fakeslurm.syntax.durations import format_duration
from fakeslurm.syntax.sizes import format_size
from fakeslurm.vocabulary.machine import Usage

SAMPLE_INTERVAL = 30
_INCOMING = ("cpu", "energy", "fs/disk", "mem", "pages", "vmem")
_OUTGOING = ("energy", "fs/disk")

Render = Callable[[Line], str]


def cpu_time(*, user: bool, system: bool) -> Render:
    def render(line: Line) -> str:
        usages = (step.usage for step in line.steps if step.usage)
        seconds = sum(usage.user_seconds * user + usage.system_seconds * system for usage in usages)
        whole, milliseconds = divmod(int(seconds * 1000), 1000)
        if whole >= 3600 or not (whole or milliseconds):
            return format_duration(whole)
        return f"{whole // 60:02}:{whole % 60:02}.{milliseconds:03}"

    return render


def energy(line: Line) -> str:
    """Slurm leaves it out of the line of a job that has steps, but none from srun."""
    steps = [] if line.step else line.steps
    return "" if steps and not any(isinstance(step.id, int) for step in steps) else "0"


def figure(resource: str, *, total: bool = False) -> Render:
    return lambda line: _amount(line, usage, resource, total) if (usage := _sample(line)) else ""


def disk(line: Line) -> str:
    return "0" if _sample(line) else ""


def node(line: Line) -> str:
    return line.subject.nodes[0] if _sample(line) else ""


def task(line: Line) -> str:
    return "0" if _sample(line) else ""


def listing(direction: str, statistic: str) -> Render:
    """A TRESUsage field, such as "In" and "MaxNode"."""
    resources = _INCOMING if direction == "In" else _OUTGOING

    def render(line: Line) -> str:
        usage = _sample(line)
        if not usage:
            ended = line.step and line.step.end_time is not None
            return "energy=0" if ended and statistic in ("Ave", "Tot") else ""
        if statistic.endswith("Node"):
            return ",".join(f"{resource}={node(line)}" for resource in resources)
        if statistic.endswith("Task"):
            return ",".join(f"{resource}=0" for resource in resources if resource != "energy")
        return ",".join(f"{r}={_amount(line, usage, r, statistic == 'Tot')}" for r in resources)

    return render


def _sample(line: Line) -> Usage | None:
    step = line.step
    if not step or step.end_time is None:
        return None
    asked = re.search(r"(?:^|task=)([0-9]{1,9})", line.request.details.gather_frequency)
    interval = int(asked[1]) if asked else SAMPLE_INTERVAL
    return step.usage or Usage() if 0 < interval <= step.end_time - step.start_time else None


def _amount(line: Line, usage: Usage, resource: str, total: bool) -> str:
    tasks = (line.step and line.step.tasks) or 1
    if resource == "cpu":
        return format_duration((usage.user_seconds + usage.system_seconds) / (1 if total else tasks))
    if resource not in ("mem", "vmem"):
        return "0"
    amount = usage.max_rss_kilobytes * 1024 * (tasks if total else 1)
    return format_size(amount, "", to=line.view.unit, convert=line.view.convert)
