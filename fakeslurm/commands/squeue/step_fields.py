"""The columns of a listing of steps."""

from fakeslurm.commands.layout import SPILLS, Field, FieldTable
from fakeslurm.commands.squeue.job_fields import DURATION, always, format_limit
from fakeslurm.commands.squeue.view import View
from fakeslurm.releases import changes
from fakeslurm.rpc.resource_text import NULL
from fakeslurm.rpc.step_info import StepInfo
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import format_compact

F = Field[View, StepInfo]


def _gres(view: View, step: StepInfo) -> str:
    return step.tres_per_node or NULL


def _frequency(view: View, step: StepInfo) -> str:
    return "Unknown-Unknown:Unknown" if step.is_from_srun else "0-0:0"


def _file(name: str) -> Field[View, StepInfo]:
    def show(view: View, step: StepInfo) -> str:
        pattern = getattr(step, name.lower()) or ""
        return step.path(pattern, view.user_name) if pattern and view.expand_patterns else pattern

    return F(name, "", name.upper(), show, since=changes.STEP_FILES_SHOWN)


STEP_FIELDS = FieldTable[View, StepInfo](
    F("ArrayJobId", "", "ARRAY_JOB_ID", lambda v, step: step.job.array_id or 0),
    F("ArrayTaskId", "", "ARRAY_TASK_ID", lambda v, step: step.job.task_id if step.job.array_id else "N/A"),
    F("Cluster", "", "CLUSTER", lambda v, step: v.call.site.name),
    F("Container", "", "CONTAINER", always(NULL)),
    F("ContainerId", "", "CONTAINERID", always(NULL), since=changes.CONTAINER_ID_SHOWN),
    F("ContainerId", "", "CONTAINER", always(NULL), until=changes.CONTAINER_ID_SHOWN),
    F("ContainerType", "", "CONTAINERTYPE", always(NULL), since=changes.CONTAINER_TYPE_SHOWN),
    F("CPUFreq", "", "CPU_FREQ", _frequency),
    F("cpus-per-tres", "", "CPUS_PER_TRES", always(NULL)),
    F("gres", "b", "TRES_PER_JOB", _gres),
    F("JobId", "", "JOB_ID", "job.id"),
    F("mem-per-tres", "", "MEM_PER_TRES", always(NULL)),
    F("Network", "", "NETWORK", always(NULL)),
    F("Nodes", "N", "NODELIST", lambda v, step: hostlist.fold(step.nodes), fit=SPILLS),
    F("NumCPUs", "", "NUM_CPUS", "cpu_count"),
    F("NumTasks", "A", "TASKS", "task_count"),
    F("Partition", "P", "PARTITION", "job.partition"),
    F("ResvPorts", "", "RESERVED_PORTS", always(NULL)),
    F("StartTime", "S", "START_TIME", lambda v, step: v.moment(step.start_time)),
    _file("StdErr"),
    _file("StdIn"),
    _file("StdOut"),
    F("StepId", "i", "STEPID", lambda view, step: step.label + step.part_suffix(view.call.release)),
    F("StepName", "j", "NAME", "name"),
    F("StepState", "", "STATE", "state"),
    F("TimeLimit", "l", "TIME_LIMIT", lambda v, step: format_limit(step.time_limit), fit=DURATION),
    F("TimeUsed", "M", "TIME", lambda v, step: format_compact(step.run_time), fit=DURATION),
    F("tres-bind", "", "TRES_BIND", always(NULL)),
    F("tres-freq", "", "TRES_FREQ", always(NULL)),
    F("tres-per-job", "", "TRES_PER_STEP", always(NULL)),
    F("tres-per-node", "", "TRES_PER_JOB", _gres),
    F("tres-per-socket", "", "TRES_PER_SOCKET", always(NULL)),
    F("tres-per-step", "", "TRES_PER_STEP", always(NULL)),
    F("tres-per-task", "", "TRES_PER_TASK", lambda v, step: step.tres_per_task or NULL),
    F("UserId", "U", "UID", "job.uid"),
    F("UserName", "u", "USER", lambda v, step: v.user_name(step.job.uid)),
)
