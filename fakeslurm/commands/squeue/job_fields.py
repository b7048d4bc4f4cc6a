"""The columns of a listing of jobs."""

from collections.abc import Callable
from operator import attrgetter

from fakeslurm.commands.layout import SPILLS, Field, FieldTable, spilling
from fakeslurm.commands.squeue.view import View
from fakeslurm.releases import changes
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.resource_text import NULL, format_tres
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.dependencies import format_dependency
from fakeslurm.syntax.durations import UNLIMITED, format_compact
from fakeslurm.syntax.filenames import batch_values, expand_pattern, in_folder
from fakeslurm.syntax.licenses import format_licenses
from fakeslurm.syntax.profiles import format_profile
from fakeslurm.syntax.sizes import format_size
from fakeslurm.syntax.sluids import format_sluid
from fakeslurm.vocabulary.states import LIVE, STATE_CODES, State

ID_LENGTH = 31
NO_VALUE = 4294967294  # how C prints a count that is not set
SHOWN_WITH_REASON = {State.PENDING, State.FAILED, State.TIMEOUT, State.OUT_OF_MEMORY, State.DEADLINE}

Value = Callable[[View, JobInfo], object]
F = Field[View, JobInfo]

DURATION = spilling(lambda text: text[0].isdigit())
NOT_HEADER = spilling(lambda text: text not in ("EXC_NODES", "REQ_NODES", "RESIZE_TIME"))
NOT_REASON = spilling(lambda text: text[0] != "(")


def always(text: str) -> Callable[[View, object], str]:
    return lambda view, row: text


def optional(field: str, unset: object = NULL) -> Value:
    """A field that may be None, such as "details.wckey"."""
    read = attrgetter(field)
    return lambda view, job: unset if (value := read(job)) is None else value


def format_limit(minutes: int) -> str:
    return "UNLIMITED" if minutes == UNLIMITED else format_compact(minutes * 60)


def state_code(view: View, job: JobInfo) -> str:
    return STATE_CODES.get(job.shown_state, "?")


def _task_list(view: View, job: JobInfo) -> str:
    return job.task_list(view.call.env, is_relisted=view.relists(job))


def _id(view: View, job: JobInfo) -> object:
    if job.array_id is None:
        return job.id if job.het_id is None else f"{job.het_id}+{job.het_offset}"
    if not job.waiting_tasks:
        return job.label
    text = f"{job.id}_[{_task_list(view, job)}]"
    return text if "SLURM_BITSTR_LEN" in view.call.env else text[:ID_LENGTH]


def _task_id(view: View, job: JobInfo) -> object:
    if job.array_id and job.waiting_tasks:
        return _task_list(view, job)
    return "N/A" if job.task_id is None else job.task_id


def _reason_or_nodes(view: View, job: JobInfo) -> str:
    if job.state in SHOWN_WITH_REASON and not job.is_completing:
        return f"({job.reason})"
    return hostlist.fold(job.nodes)


def _executing_host(view: View, job: JobInfo) -> str:
    return job.batch_host or "n/a" if job.is_batch else job.alloc_node


def _time_used(view: View, job: JobInfo) -> str:
    return format_compact(seconds) if (seconds := job.run_time) else "0:00"


def _time_left(view: View, job: JobInfo) -> str:
    return "UNLIMITED" if job.time_limit == UNLIMITED else format_compact(job.time_limit * 60 - job.run_time)


def _end_time(view: View, job: JobInfo) -> str:
    end = job.end_time
    return "NONE" if end and job.state in LIVE and job.time_limit == UNLIMITED else view.moment(end)


def _pending_time(view: View, job: JobInfo) -> int:
    return int(min(job.start_time or view.now, view.now)) - int(job.submit_time)


def _tres(view: View, job: JobInfo) -> str:
    return format_tres(job.allocated_tres or job.requested_tres)


def _profile(view: View, job: JobInfo) -> str:
    profile = job.details.profile
    return format_profile(profile) if profile else "NotSet"


def _layout(view: View, job: JobInfo) -> str:
    counts = job.sockets_per_node, job.cores_per_socket, job.threads_per_core
    return ":".join(str(count or "*") for count in counts)


def _path(view: View, job: JobInfo, pattern: str | None) -> str:
    if pattern is None:
        return NULL
    if view.expand_patterns:
        user = (
            view.user_name(job.uid)
            if "%u" in pattern and view.has(changes.FILE_NAMES_EXPANDED_IN_FULL)
            else NULL
        )
        values = job.pattern_values(user) | batch_values(job.id, job.batch_host or NULL)
        pattern = expand_pattern(pattern, values)
    return in_folder(job.work_dir, pattern)


def _stdout(view: View, job: JobInfo) -> str:
    if not view.has(changes.EXPAND_PATTERNS_OPTION) and not (job.is_batch and job.stdout):
        return f"{job.work_dir}/slurm-{job.id}.out"
    if not job.is_batch:
        return NULL
    if not (job.stdout or view.expand_patterns) and view.has(changes.UNSET_FILE_NAMES_LEFT_ALONE):
        return job.stdout_or_default
    return _path(view, job, job.stdout_or_default)


def _stderr(view: View, job: JobInfo) -> str:
    if view.has(changes.EXPAND_PATTERNS_OPTION):
        return _path(view, job, job.stderr) if job.is_batch else NULL
    if not job.is_batch:
        return "N/A"
    return _path(view, job, job.stderr) if job.stderr else _stdout(view, job)


def _stdin(view: View, job: JobInfo) -> str:
    return _path(view, job, job.stdin or "/dev/null") if job.is_batch else NULL


# In the order of --helpFormat.
JOB_FIELDS = FieldTable[View, JobInfo](
    F("Account", "a", "ACCOUNT", lambda v, job: job.account or NULL),
    F("AccrueTime", "", "ACCRUE_TIME", lambda v, job: v.moment(job.accrue_time)),
    F("admin_comment", "", "ADMIN_COMMENT", optional("details.admin_comment")),
    F("AllocNodes", "", "ALLOC_NODES", "alloc_node"),
    F("AllocSID", "", "ALLOC_SID", "submit_session"),
    F("ArrayJobId", "F", "ARRAY_JOB_ID", lambda v, job: job.array_id or job.id),
    F("ArrayTaskId", "K", "ARRAY_TASK_ID", _task_id),
    F("AssocId", "", "ASSOC_ID", "association_id"),
    F("BatchFlag", "", "BATCH_FLAG", lambda v, job: int(job.is_batch)),
    F("BatchHost", "B", "EXEC_HOST", _executing_host),
    F("BoardsPerNode", "", "BOARDS_PER_NODE", always("0")),
    F("BurstBuffer", "", "BURST_BUFFER", always(NULL)),
    F("BurstBufferState", "", "BURST_BUFFER_STATE", always(NULL)),
    F("Cluster", "", "CLUSTER", lambda v, job: v.call.site.name),
    F("ClusterFeature", "", "CLUSTER_FEATURES", optional("details.cluster_features")),
    F("Command", "o", "COMMAND", optional("command")),
    F("Comment", "k", "COMMENT", optional("comment")),
    F("Container", "", "CONTAINER", optional("details.container")),
    F("ContainerId", "", "CONTAINERID", optional("details.container_id"), since=changes.CONTAINER_ID_SHOWN),
    F(
        "ContainerType",
        "",
        "CONTAINERTYPE",
        optional("details.container_type"),
        since=changes.CONTAINER_TYPE_SHOWN,
    ),
    F("Contiguous", "O", "CONTIGUOUS", lambda v, job: int(job.is_contiguous)),
    F("Cores", "I", "CORES_PER_SOCKET", optional("cores_per_socket", "*")),
    F("CoreSpec", "X", "CORE_SPEC", always("N/A")),
    F("CPUsPerTask", "", "CPUS_PER_TASK", "cpus_per_task"),
    F("cpus-per-task", "", "CPUS_PER_TASK", "cpus_per_task"),
    F("cpus-per-tres", "", "CPUS_PER_TRES", optional("tres_specs.cpus_per", "N/A")),
    F("CronJob", "", "CRON_JOB", always("No"), since=changes.CRON_JOB_FIELD),
    F("Deadline", "", "DEADLINE", lambda v, job: v.moment(job.deadline)),
    F("DelayBoot", "", "DELAY_BOOT", lambda v, job: format_compact(job.details.delay_boot)),
    F("Dependency", "E", "DEPENDENCY", lambda v, job: format_dependency(job.dependency) or NULL),
    F("DerivedEC", "", "DERIVED_EC", lambda v, job: v.status(job.derived_exit_status)),
    F("EligibleTime", "", "ELIGIBLE_TIME", lambda v, job: v.moment(job.eligible_time)),
    F("EndTime", "e", "END_TIME", _end_time),
    F(
        "ExcNodes",
        "",
        "EXC_NODES",
        lambda v, job: hostlist.fold(job.excluded_nodes),
        since=changes.EXCLUDED_NODES_FIELD,
        fit=NOT_HEADER,
    ),
    F("", "x", "EXC_NODES", lambda v, job: hostlist.fold(job.excluded_nodes), fit=NOT_HEADER),
    F(
        "Exclusive",
        "",
        "EXCLUSIVE",
        "exclusive",
        since=changes.EXCLUSIVE_APART_FROM_OVERSUBSCRIBE,
    ),
    F("exit_code", "", "EXIT_CODE", lambda v, job: v.status(job.exit_status)),
    F("Feature", "f", "FEATURES", optional("features")),
    F("gres", "b", "TRES_PER_NODE", optional("tres_specs.per_node", "N/A"), listed=False),
    F("GroupId", "G", "GROUP", "gid"),
    F("GroupName", "g", "GROUP", lambda v, job: v.call.group_name(job.gid)),
    F("HetJobId", "", "HET_JOB_ID", optional("het_id", "N/A")),
    F("HetJobIdSet", "", "HET_JOB_ID_SET", optional("het_ids", "N/A")),
    F("HetJobOffset", "", "HET_JOB_OFFSET", optional("het_offset", "N/A")),
    F("JobArrayId", "i", "JOBID", _id),
    F("JobId", "A", "JOBID", "id"),
    F("LastSchedEval", "", "LAST_SCHED_EVAL", lambda v, job: v.moment(job.last_evaluation_time)),
    F("Licenses", "W", "LICENSES", optional("details.licenses")),
    F(
        "LicensesAlloc",
        "",
        "LICENSES_ALLOC",
        lambda v, job: format_licenses(job.allocated_licenses) or NULL,
        since=changes.ALLOCATED_LICENSES_SHOWN,
    ),
    F("MaxCPUs", "", "MAX_CPUS", lambda v, job: job.max_cpus or job.cpu_count),
    F("MaxNodes", "", "MAX_NODES", lambda v, job: job.max_nodes or job.node_count),
    F("mem-per-tres", "", "MEM_PER_TRES", optional("tres_specs.memory_per", "N/A")),
    F("MCSLabel", "", "MCSLABEL", optional("details.mcs_label")),
    F("MinCPUs", "c", "MIN_CPUS", "min_cpus_per_node"),
    F(
        "MinMemory",
        "m",
        "MIN_MEMORY",
        lambda v, job: format_size(job.min_memory.megabytes, convert=v.convert),
    ),
    F("MinTime", "", "TIME_MIN", lambda v, job: format_limit(job.time_min or 0)),
    F("MinTmpDisk", "d", "MIN_TMP_DISK", lambda v, job: format_size(job.min_tmp_disk, convert=v.convert)),
    F("Name", "j", "NAME", lambda v, job: job.name or ("" if job.submit_line else NULL)),
    F("Network", "", "NETWORK", optional("details.network")),
    F("Nice", "y", "NICE", "nice"),
    F("NodeList", "N", "NODELIST", lambda v, job: hostlist.fold(job.nodes), fit=SPILLS),
    F("NTPerCore", "", "NTASKS_PER_CORE", optional("tasks_per_core", "N/A")),
    F("NTPerNode", "", "NTASKS_PER_NODE", lambda v, job: job.tasks_per_node or 0),
    F("NTPerSocket", "", "NTASKS_PER_SOCKET", optional("tasks_per_socket", "N/A")),
    F("NTPerBoard", "", "NTASKS_PER_BOARD", always("0")),
    F("NumCPUs", "C", "CPUS", "cpu_count"),
    F("NumNodes", "D", "NODES", "node_count"),
    F("NumTasks", "", "TASKS", optional("task_count", NO_VALUE)),
    F("Origin", "", "ORIGIN", always("NA")),
    F("OriginRaw", "", "ORIGIN_RAW", always("NA")),
    F("OverSubscribe", "h", "OVER_SUBSCRIBE", "oversubscribe"),
    F("PackJobId", "", "HET_JOB_ID", optional("het_id", "N/A"), listed=False),
    F("PackJobIdSet", "", "HET_JOB_ID_SET", optional("het_ids", "N/A"), listed=False),
    F("PackJobOffset", "", "HET_JOB_OFFSET", optional("het_offset", "N/A"), listed=False),
    F("Partition", "P", "PARTITION", "partition"),
    F("PendingTime", "", "PENDING_TIME", _pending_time),
    F("PreemptTime", "", "PREEMPT_TIME", lambda v, job: v.moment(job.preempt_time)),
    F("Prefer", "", "PREFER", lambda v, job: job.preferred_features or NULL),
    F("Priority", "p", "PRIORITY", lambda v, job: f"{job.priority / 0xFFFFFFFF:.14f}"),
    F("PriorityLong", "Q", "PRIORITY", "priority"),
    F("Profile", "", "PROFILE", _profile),
    F("QOS", "q", "QOS", optional("qos")),
    F("Reason", "r", "REASON", "reason"),
    F("ReasonList", "R", "NODELIST(REASON)", _reason_or_nodes, fit=NOT_REASON),
    F("Reboot", "", "REBOOT", lambda v, job: int(job.details.reboot)),
    F(
        "ReqNodes",
        "n",
        "REQ_NODES",
        lambda v, job: hostlist.fold(job.required_nodes),
        fit=NOT_HEADER,
    ),
    F("ReqSwitch", "", "REQ_SWITCH", "details.switches"),
    F("Requeue", "", "REQUEUE", lambda v, job: int(job.may_requeue)),
    F("Reservation", "v", "RESERVATION", optional("reservation")),
    F("ResizeTime", "", "RESIZE_TIME", lambda v, job: v.moment(job.resize_time), fit=NOT_HEADER),
    F("RestartCnt", "", "RESTART_COUNT", "restarts"),
    F("SchedNodes", "Y", "SCHEDNODES", lambda v, job: hostlist.fold(job.planned_nodes) or NULL, fit=SPILLS),
    F("SCT", "z", "S:C:T", _layout),
    F("SelectJobInfo", "s", "", always(""), until=changes.SELECT_JOB_INFO_REMOVED),
    F(
        "SegmentSize",
        "",
        "SEGMENT_SIZE",
        optional("details.segment_size", "N/A"),
        since=changes.SEGMENT_SIZE_SHOWN,
    ),
    F(
        "Shared",
        "",
        "OVER_SUBSCRIBE",
        "oversubscribe",
        listed=False,
    ),
    F("SiblingsActive", "", "ACTIVE_SIBLINGS", always("NA")),
    F("SiblingsActiveRaw", "", "ACTIVE_SIBLINGS_RAW", always("NA")),
    F("SiblingsViable", "", "VIABLE_SIBLINGS", always("NA")),
    F("SiblingsViableRaw", "", "VIALBLE_SIBLINGS_RAW", always("NA")),  # Slurm's spelling
    F("SLUID", "s", "SLUID", lambda v, job: format_sluid(job.sluid), since=changes.SLUID_SHOWN),
    F("Sockets", "H", "SOCKETS_PER_NODE", optional("sockets_per_node", "*")),
    F("SPerBoard", "", "SOCKETS_PER_BOARD", always("0")),
    F("StartTime", "S", "START_TIME", lambda v, job: v.moment(job.start_time)),
    F("State", "T", "STATE", "shown_state"),
    F("StateCompact", "t", "ST", state_code),
    F("StdErr", "", "STDERR", _stderr),
    F("StdIn", "", "STDIN", _stdin),
    F("StdOut", "", "STDOUT", _stdout),
    F("SubmitTime", "V", "SUBMIT_TIME", lambda v, job: v.moment(job.submit_time)),
    F("system_comment", "", "SYSTEM_COMMENT", always(NULL)),
    F("Threads", "J", "THREADS_PER_CORE", optional("threads_per_core", "*")),
    F("TimeLeft", "L", "TIME_LEFT", _time_left, fit=DURATION),
    F("TimeLimit", "l", "TIME_LIMIT", lambda v, job: format_limit(job.time_limit), fit=DURATION),
    F("TimeUsed", "M", "TIME", _time_used, fit=DURATION),
    F("tres", "", "TRES_ALLOC", _tres, listed=False),
    F("tres-alloc", "", "TRES_ALLOC", _tres),
    F("tres-bind", "", "TRES_BIND", optional("tres_specs.binding", "N/A")),
    F("tres-freq", "", "TRES_FREQ", optional("tres_specs.frequency", "N/A")),
    F("tres-per-job", "", "TRES_PER_JOB", optional("tres_specs.per_job", "N/A")),
    F("tres-per-node", "", "TRES_PER_NODE", optional("tres_specs.per_node", "N/A"), listed=False),
    F("tres-per-socket", "", "TRES_PER_SOCKET", optional("tres_specs.per_socket", "N/A")),
    F("tres-per-task", "", "TRES_PER_TASK", optional("tres_specs.per_task", "N/A")),
    F("UserId", "U", "UID", "uid"),
    F("UserName", "u", "USER", lambda v, job: v.user_name(job.uid)),
    F("Wait4Switch", "", "WAIT4SWITCH", lambda v, job: format_compact(job.switch_wait)),
    F("WCKey", "w", "WCKEY", optional("details.wckey")),
    F("WorkDir", "Z", "WORK_DIR", "work_dir"),
)
