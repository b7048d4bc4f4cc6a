"""The columns of a listing of steps."""

from typing import NamedTuple

from fakeslurm.commands.layout import NULL, SPILLS, Field, FieldTable
from fakeslurm.commands.squeue.job_fields import DURATION, always, format_limit
from fakeslurm.commands.squeue.view import View
from fakeslurm.model.records.jobs import Job, Step
from fakeslurm.model.records.nodes import node_list
from fakeslurm.releases import NEW
from fakeslurm.syntax.durations import UNLIMITED, format_compact
from fakeslurm.vocabulary.states import State


class StepRow(NamedTuple):
    job: Job
    step: Step

    def run_time(self, now: float) -> int:
        until = self.job.suspend_time if self.job.state is State.SUSPENDED else None
        return int(until or now) - int(self.step.start_time)


def _cpus(view: View, row: StepRow) -> int:
    return sum(share.cpus for share in row.step.allocation) if isinstance(row.step.id, int) else 0


def _gres(view: View, row: StepRow) -> str:
    return (row.job.request.tres.per_node or NULL) if isinstance(row.step.id, int) else NULL


def _frequency(view: View, row: StepRow) -> str:
    return "Unknown-Unknown:Unknown" if isinstance(row.step.id, int) else "0-0:0"


F = Field[View, StepRow]

STEP_FIELDS = FieldTable[View, StepRow](
    F("ArrayJobId", "", "ARRAY_JOB_ID", lambda v, row: row.job.array.id if row.job.array else 0),
    F("ArrayTaskId", "", "ARRAY_TASK_ID", lambda v, row: row.job.task_id if row.job.array else "N/A"),
    F("Cluster", "", "CLUSTER", lambda v, row: v.cluster.site.name),
    F("Container", "", "CONTAINER", always(NULL)),
    F("ContainerId", "", "CONTAINERID", always(NULL), since=NEW),
    F("ContainerId", "", "CONTAINER", always(NULL), until=NEW),
    F("CPUFreq", "", "CPU_FREQ", _frequency),
    F("cpus-per-tres", "", "CPUS_PER_TRES", always(NULL)),
    F("gres", "b", "TRES_PER_JOB", _gres),
    F("JobId", "", "JOB_ID", lambda v, row: row.job.id),
    F("mem-per-tres", "", "MEM_PER_TRES", always(NULL)),
    F("Network", "", "NETWORK", always(NULL)),
    F("Nodes", "N", "NODELIST", lambda v, row: node_list(row.step.allocation), fit=SPILLS),
    F("NumCPUs", "", "NUM_CPUS", _cpus),
    F("NumTasks", "A", "TASKS", lambda v, row: row.step.ntasks),
    F("Partition", "P", "PARTITION", lambda v, row: row.job.partition),
    F("ResvPorts", "", "RESERVED_PORTS", always(NULL)),
    F("StartTime", "S", "START_TIME", lambda v, row: v.moment(row.step.start_time)),
    F("StepId", "i", "STEPID", lambda v, row: f"{row.job.label}.{row.step.id}"),
    F("StepName", "j", "NAME", lambda v, row: row.step.name),
    F("StepState", "", "STATE", lambda v, row: row.step.state),
    F(
        "TimeLimit",
        "l",
        "TIME_LIMIT",
        lambda v, row: format_limit(row.step.time_limit or UNLIMITED),
        fit=DURATION,
    ),
    F("TimeUsed", "M", "TIME", lambda v, row: format_compact(row.run_time(v.now)), fit=DURATION),
    F("tres-bind", "", "TRES_BIND", always(NULL)),
    F("tres-freq", "", "TRES_FREQ", always(NULL)),
    F("tres-per-job", "", "TRES_PER_STEP", always(NULL)),
    F("tres-per-node", "", "TRES_PER_JOB", _gres),
    F("tres-per-socket", "", "TRES_PER_SOCKET", always(NULL)),
    F("tres-per-step", "", "TRES_PER_STEP", always(NULL)),
    F("tres-per-task", "", "TRES_PER_TASK", always(NULL)),
    F("UserId", "U", "UID", lambda v, row: row.job.request.uid),
    F("UserName", "u", "USER", lambda v, row: v.user_name(row.job.request.uid)),
)
