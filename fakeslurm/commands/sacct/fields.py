"""sacct's fields, in the order of --helpformat, which also settles what an abbreviation means."""

from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile

from fakeslurm.commands import table
from fakeslurm.commands.sacct import cells, lines, usage
from fakeslurm.commands.sacct.lines import Line
from fakeslurm.commands.sacct.resources import allocated_tres, requested_tres
from fakeslurm.commands.table import BadField, Column, Overflow, choose_columns, full_name
from fakeslurm.releases import Release, changes
from fakeslurm.releases.dating import Change
from fakeslurm.rpc.accounted_line import Direction
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import format_duration
from fakeslurm.syntax.sluids import format_sluid
from fakeslurm.vocabulary.wait_status import format_status

Render = Callable[[Line], object]
SPILLS, DATE = Overflow.SPILLS, Overflow.DATE


class Field(table.Field[Line], frozen=True):
    pass


def _blank(_line: Line) -> str:
    return ""


def _job(render: Render) -> Render:
    """A field that steps leave empty."""
    return lambda line: "" if line.step else render(line)


def _step(render: Render) -> Render:
    return lambda line: render(line) if line.step else ""


def _tres_usage(direction: Direction) -> list[Field]:
    names = {statistic: f"TRESUsage{direction}{statistic}" for statistic in usage.STATISTICS}
    return [Field(name, len(name), usage.listing(direction, statistic)) for statistic, name in names.items()]


def _waiting(names: tuple[str, str, str], raw_width: int, **dates: Change) -> list[Field]:
    return [
        Field(names[0], 10, _job(lambda line: format_duration(line.waited)), SPILLS, **dates),
        Field(names[1], 10, _job(lambda line: format_duration(cells.cpu_waited(line))), SPILLS, **dates),
        Field(names[2], raw_width, _job(lambda line: cells.cpu_waited(line) % 2**32), SPILLS, **dates),
    ]


FIELDS = (
    Field("Account", 10, lambda line: line.request.account),
    Field("AdminComment", 15, _job(lambda line: line.job.admin_comment)),
    Field("AllocCPUS", 10, cells.allocated_cpus, SPILLS),
    Field("AllocNodes", 10, lambda line: line.subject.allocated.nodes),
    Field("AllocTRES", 10, allocated_tres),
    Field("AssocID", 7, lambda line: line.job.association_id, SPILLS),
    Field("AveCPU", 10, usage.figure("cpu")),
    Field("AveCPUFreq", 10, _step(lambda _: 0)),
    Field("AveDiskRead", 14, usage.disk),
    Field("AveDiskWrite", 14, usage.disk),
    Field("AvePages", 10, usage.figure("pages")),
    Field("AveRSS", 10, usage.figure("mem")),
    Field("AveVMSize", 10, usage.figure("vmem")),
    Field("BlockID", 16, _blank),
    Field("Cluster", 10, lambda line: line.view.call.site.name),
    Field("Comment", 14, _job(lambda line: line.job.comment)),
    Field("Constraints", 19, _job(lambda line: line.request.constraint or "")),
    Field("ConsumedEnergy", 14, usage.energy),
    Field("ConsumedEnergyRaw", 17, usage.energy, SPILLS),
    Field("Container", 19, _job(lambda line: line.request.details.container or "")),
    Field("CPUTime", 10, lambda line: format_duration(line.elapsed * line.cpus), SPILLS),
    Field("CPUTimeRAW", 10, lambda line: line.elapsed * line.cpus, SPILLS),
    Field("DBIndex", -10, cells.database_index, SPILLS, until=changes.SLUIDS),
    Field("DBIndex", -21, cells.database_index, SPILLS, since=changes.SLUIDS),
    Field("DerivedExitCode", 15, _job(lambda line: format_status(line.job.derived_status))),
    Field("Elapsed", 10, lambda line: format_duration(line.elapsed), SPILLS),
    Field("ElapsedRaw", 10, lambda line: line.elapsed, SPILLS),
    Field(
        "Eligible",
        19,
        lambda line: cells.moment(line, line.start if line.step else line.job.eligible_time),
        DATE,
    ),
    Field("End", 19, lambda line: cells.moment(line, line.end), DATE),
    Field("Exclusive", 14, _job(lambda line: line.job.exclusive), since=changes.SACCT_SHARING_FIELDS),
    Field("ExitCode", 8, cells.exit_code),
    Field("Extra", 14, _blank, since=changes.SACCT_EXTRA_FIELD),
    Field("FailedNode", 8, _job(lambda line: line.job.failed_node), since=changes.SACCT_FAILED_NODE_FIELD),
    Field(
        "Flags",
        19,
        _job(lambda line: ",".join(lines.spell_flag(line.view.call, flag) for flag in line.job.flags)),
    ),
    Field("GID", 6, _job(lambda line: line.request.gid), SPILLS),
    Field("Group", 9, _job(lambda line: line.view.call.group_name(line.request.gid))),
    Field("JobID", -12, lambda line: cells.with_step(line, line.job_label)),
    Field("JobIDRaw", -12, lambda line: cells.with_step(line, str(line.job.id))),
    Field("JobName", 10, cells.name),
    Field("Layout", 9, _step(cells.layout)),
    Field(
        "Licenses",
        10,
        _job(lambda line: line.request.details.licenses or ""),
        since=changes.SACCT_LICENSES_FIELD,
    ),
    Field("MaxDiskRead", 12, usage.disk),
    Field("MaxDiskReadNode", 15, usage.node),
    Field("MaxDiskReadTask", 15, usage.task),
    Field("MaxDiskWrite", 12, usage.disk),
    Field("MaxDiskWriteNode", 16, usage.node),
    Field("MaxDiskWriteTask", 16, usage.task),
    Field("MaxPages", 8, usage.figure("pages")),
    Field("MaxPagesNode", 12, usage.node),
    Field("MaxPagesTask", 14, usage.task),
    Field("MaxRSS", 10, usage.figure("mem")),
    Field("MaxRSSNode", 10, usage.node),
    Field("MaxRSSTask", 10, usage.task),
    Field("MaxVMSize", 10, usage.figure("vmem")),
    Field("MaxVMSizeNode", 14, usage.node),
    Field("MaxVMSizeTask", 14, usage.task),
    Field("McsLabel", 12, _blank),
    Field("MinCPU", 10, usage.figure("cpu")),
    Field("MinCPUNode", 10, usage.node),
    Field("MinCPUTask", 10, usage.task),
    Field("NCPUS", 10, cells.allocated_cpus, SPILLS),
    Field("NNodes", 8, lambda line: line.subject.allocated.nodes or line.job.requested.nodes),
    Field("NodeList", 15, lambda line: hostlist.fold(line.subject.nodes) or "None assigned"),
    Field("NTasks", 8, lambda line: line.step.tasks if line.step else "", SPILLS),
    Field(
        "OriginalSLUID",
        14,
        lambda line: format_sluid(line.job.first_attempt.sluid),
        SPILLS,
        since=changes.SACCT_ORIGINAL_SLUID_FIELD,
    ),
    Field(
        "OverSubscribe",
        14,
        _job(lambda line: line.job.oversubscribe),
        since=changes.SACCT_SHARING_FIELDS,
    ),
    Field("Partition", 10, _job(lambda line: line.job.partition)),
    *_waiting(("Planned", "PlannedCPU", "PlannedCPURAW"), 13, since=changes.SACCT_PLANNED_FIELDS),
    Field("Priority", 10, _job(lambda line: line.job.priority), SPILLS),
    Field("QOS", 10, _job(lambda line: line.request.qos or "Unknown")),
    Field("QOSRAW", 6, _job(lambda line: line.job.qos_id), SPILLS),
    Field(
        "QOSREQ",
        10,
        _job(lambda line: line.request.details.asked_qos or ""),
        since=changes.SACCT_REQUESTED_QOS_FIELD,
    ),
    Field("Reason", 22, _job(lambda line: line.job.reason)),
    Field("ReqCPUFreq", 10, cells.cpu_frequency),
    Field("ReqCPUFreqGov", 13, cells.cpu_frequency),
    Field("ReqCPUFreqMax", 13, cells.cpu_frequency),
    Field("ReqCPUFreqMin", 13, cells.cpu_frequency),
    Field("ReqCPUS", 8, lambda line: line.cpus if line.step else line.job.requested.cpus, SPILLS),
    Field("ReqMem", 10, _job(lambda line: line.view.size(line.job.requested.memory))),
    Field("ReqNodes", 8, cells.requested_nodes),
    Field("ReqTRES", 10, _job(requested_tres)),
    Field("Reservation", 20, _job(lambda line: line.job.reservation)),
    Field("ReservationId", 8, _job(lambda line: str(line.job.reservation_id or ""))),
    *_waiting(("Reserved", "ResvCPU", "ResvCPURAW"), 10, until=changes.SACCT_PLANNED_FIELDS),
    Field(
        "ReqReservation",
        20,
        _job(lambda line: line.request.details.reservation or ""),
        since=changes.SACCT_REQUESTED_RESERVATION_FIELD,
    ),
    Field("Restarts", 8, _job(lambda line: line.job.restarts), SPILLS, since=changes.SACCT_RESTARTS_FIELD),
    Field(
        "SegmentSize",
        11,
        _job(lambda line: line.request.details.segment_size or ""),
        since=changes.SACCT_SEGMENT_SIZE_FIELD,
    ),
    Field("SLUID", 14, lambda line: format_sluid(line.job.sluid), SPILLS, since=changes.SLUIDS),
    Field("Start", 19, cells.start, DATE),
    Field("State", 10, cells.state),
    Field("StdErr", 20, lambda line: cells.file_name(line, "stderr"), since=changes.SACCT_FILE_NAMES),
    Field(
        "StdIn",
        20,
        lambda line: cells.file_name(line, "stdin"),
        since=changes.SACCT_FILE_NAMES,
    ),
    Field("StdOut", 20, lambda line: cells.file_name(line, "stdout"), since=changes.SACCT_FILE_NAMES),
    Field(
        "Submit", 19, lambda line: cells.moment(line, line.start if line.step else line.job.submit_time), DATE
    ),
    Field("SubmitLine", 20, lambda line: (line.step or line.request).submit_line),
    Field("Suspended", 10, lambda line: format_duration(line.suspended), SPILLS),
    Field("SystemComment", 15, _blank),
    Field("SystemCPU", 10, usage.cpu_time(user=False, system=True)),
    Field("Timelimit", 10, lambda line: cells.time_limit(line, raw=False)),
    Field("TimelimitRaw", 10, lambda line: cells.time_limit(line, raw=True)),
    Field("TotalCPU", 10, usage.cpu_time(user=True, system=True)),
    *_tres_usage("In"),
    *_tres_usage("Out"),
    Field("UID", 6, _job(lambda line: line.request.uid), SPILLS),
    Field("User", 9, _job(lambda line: line.view.call.user_name(line.request.uid))),
    Field("UserCPU", 10, usage.cpu_time(user=True, system=False)),
    Field("WCKey", 10, _job(lambda line: line.request.details.wckey or "")),
    Field("WCKeyID", 10, _job(lambda _: 0), SPILLS),
    Field("WorkDir", 20, _job(lambda line: line.request.work_dir)),
)

DEFAULT_FORMAT = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode"
BRIEF_FORMAT = "JobID,State,ExitCode"
LONG_FORMAT = (
    "JobID,JobIDRaw,JobName,Partition,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,"
    "MaxRSSTask,AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,"
    "NTasks,AllocCPUS,Elapsed,State,ExitCode,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ReqMem,"
    "ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,MaxDiskWriteNode,"
    "MaxDiskWriteTask,AveDiskWrite,ReqTRES,AllocTRES,TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,"
    "TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,"
    "TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutAve,TRESUsageOutTot"
)


_REMOVED = {"allocgres": "Alloc", "reqgres": "Req"}


class RemovedField(BadField):
    """One that only releases before all of ours had."""


@lru_cache(maxsize=64)
def choose_fields(text: str, release: Release) -> tuple[list[table.Field[Line]], list[Column]]:
    known = {field.name: field for field in FIELDS if field.exists_in(release)}

    def meant_by(start: str) -> list[Field]:
        if removed := _REMOVED.get(start.lower()):
            raise RemovedField(f"{removed}GRES has been removed, please use {removed}TRES")
        return [*known.values()] if "all".startswith(start.lower()) else [known[full_name(start, known)]]

    return choose_columns(takewhile(str.strip, text.split(",")), meant_by)
