"""sstat's fields, worked out from what a step's nodes have just measured of each task."""

from collections.abc import Callable
from typing import NamedTuple

from fakeslurm.commands import table
from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.sacct.usage import STATISTICS
from fakeslurm.commands.table import Overflow
from fakeslurm.releases import changes
from fakeslurm.rpc.resource_text import format_tres
from fakeslurm.rpc.step_info import MeasuredTask, StepInfo
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import format_duration
from fakeslurm.syntax.sizes import format_size
from fakeslurm.syntax.sluids import format_sluid
from fakeslurm.vocabulary.machine import Sample


class Row(NamedTuple):
    """A step, or under --pidformat its part on one node."""

    call: Invocation
    step: StepInfo
    tasks: list[MeasuredTask]
    converts: bool  # sizes to a larger unit


class Field(table.Field[Row], frozen=True):
    pass


class _Resource(NamedTuple):
    name: str
    present: Callable[[Sample], float] = lambda _: 0
    peak: Callable[[Sample], float] | None = None  # where that can be more


_CPU = _Resource("cpu", lambda it: it.cpu_seconds)
_ENERGY, _PAGES = _Resource("energy"), _Resource("pages")
_READ, _WRITTEN = _Resource("fs/disk", lambda it: it.read), _Resource("fs/disk", lambda it: it.written)
_RSS = _Resource("mem", lambda it: it.resident, lambda it: it.peak_resident)
_VM = _Resource("vmem", lambda it: it.virtual, lambda it: it.peak_virtual)
_DIRECTIONS = {"In": (_CPU, _ENERGY, _READ, _RSS, _PAGES, _VM), "Out": (_ENERGY, _WRITTEN)}


def _statistic(row: Row, resource: _Resource, name: str) -> str:
    """Max and Min compare the tasks' peaks. Ave and Tot are of the present."""
    if name in ("Ave", "Tot"):
        total = sum(resource.present(task.sample) for task in row.tasks)
        return _amount(row, resource, total / len(row.tasks) if name == "Ave" else total)
    peak = resource.peak or resource.present
    task = (max if name.startswith("Max") else min)(row.tasks, key=lambda task: peak(task.sample))
    if name.endswith("Node"):
        return task.node
    return str(task.rank) if name.endswith("Task") else _amount(row, resource, peak(task.sample))


def _amount(row: Row, resource: _Resource, amount: float) -> str:
    if resource is _CPU:
        return format_duration(int(amount))
    return format_size(int(amount), "", convert=row.converts)


def _figure(name: str, width: int, resource: _Resource) -> Field:
    statistic = name[:3] + (name[-4:] if name.endswith(("Node", "Task")) else "")
    return Field(name, width, lambda row: _statistic(row, resource, statistic))


def _extreme(name: str, resource: _Resource, widths: tuple[int, int, int]) -> list[Field]:
    return [
        _figure(name + end, width, resource) for end, width in zip(("", "Node", "Task"), widths, strict=True)
    ]


def _listing(direction: str, statistic: str) -> Field:
    def item(row: Row, resource: _Resource) -> str:
        is_rank_as_time = resource is _CPU and statistic.endswith("Task")
        text = _statistic(row, resource, statistic)
        return f"{resource.name}={format_duration(int(text) // 1000) if is_rank_as_time else text}"

    name = f"TRESUsage{direction}{statistic}"
    resources = [each for each in _DIRECTIONS[direction] if each is not _ENERGY or "Task" not in statistic]
    return Field(name, len(name), lambda row: ",".join(item(row, each) for each in resources))


def _frequency(row: Row) -> str:
    return "Unknown" if row.step.is_from_srun else "0"


FIELDS = (
    Field(
        "AllocTRES",
        10,
        lambda row: format_tres(row.step.tres) if row.step.tres else "",
        since=changes.SSTAT_TRES_AND_SLUID,
    ),
    _figure("AveCPU", 10, _CPU),
    Field("AveCPUFreq", 10, lambda _: 0),
    _figure("AveDiskRead", 12, _READ),
    _figure("AveDiskWrite", 12, _WRITTEN),
    _figure("AvePages", 10, _PAGES),
    _figure("AveRSS", 10, _RSS),
    _figure("AveVMSize", 10, _VM),
    Field("ConsumedEnergy", 14, lambda _: 0),
    Field("ConsumedEnergyRaw", 17, lambda _: 0),
    Field(
        "JobID", -12, lambda row: f"{row.step.job.id}.{row.step.id}{row.step.part_suffix(row.call.release)}"
    ),
    *_extreme("MaxDiskRead", _READ, (12, 15, 15)),
    *_extreme("MaxDiskWrite", _WRITTEN, (12, 16, 16)),
    *_extreme("MaxPages", _PAGES, (8, 12, 14)),
    *_extreme("MaxRSS", _RSS, (10, 10, 10)),
    *_extreme("MaxVMSize", _VM, (10, 14, 14)),
    *_extreme("MinCPU", _CPU, (10, 10, 10)),
    Field("Nodelist", 20, lambda row: hostlist.fold(dict.fromkeys(task.node for task in row.tasks))),
    Field("NTasks", 8, lambda row: len(row.tasks), Overflow.SPILLS),
    Field("Pids", 20, lambda row: ",".join(str(pid) for task in row.tasks for pid in task.sample.pids)),
    Field("ReqCPUFreq", 10, _frequency),
    Field("ReqCPUFreqMin", 13, _frequency),
    Field("ReqCPUFreqMax", 13, _frequency),
    Field("ReqCPUFreqGov", 13, _frequency),
    Field("SLUID", 14, lambda row: format_sluid(row.step.job.sluid), since=changes.SSTAT_TRES_AND_SLUID),
    *(_listing(direction, statistic) for direction in _DIRECTIONS for statistic in STATISTICS),
)

PID_FORMAT = "JobID,Nodelist,Pids"
USUAL_FIGURES = (
    "MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,AveRSS,MaxPages,"
    "MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,AveCPUFreq,ReqCPUFreqMin,"
    "ReqCPUFreqMax,ReqCPUFreqGov,ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,"
    "MaxDiskWrite,MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,"
) + ",".join(field.name for field in FIELDS if field.name.startswith("TRES"))
