"""The columns of a listing of jobs."""

from collections.abc import Callable
from operator import attrgetter

from fakeslurm.commands import job_view
from fakeslurm.commands.layout import NULL, SPILLS, Field, FieldTable, spilling
from fakeslurm.commands.squeue.view import View
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import node_list
from fakeslurm.releases import NEW
from fakeslurm.syntax.arrays import format_indices
from fakeslurm.syntax.durations import UNLIMITED, format_compact
from fakeslurm.syntax.filenames import in_folder
from fakeslurm.syntax.profiles import format_profile
from fakeslurm.syntax.sizes import format_size
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.states import LIVE, State

ID_LENGTH = 31
SHOWN_WITH_REASON = {State.PENDING, State.FAILED, State.TIMEOUT, State.OUT_OF_MEMORY, State.DEADLINE}

Value = Callable[[View, Job], object]
F = Field[View, Job]

DURATION = spilling(lambda text: text[0].isdigit())
NOT_HEADER = spilling(lambda text: text not in ("EXC_NODES", "REQ_NODES", "RESIZE_TIME"))
NOT_REASON = spilling(lambda text: text[0] != "(")


def always(text: str) -> Callable[[View, object], str]:
    return lambda view, row: text


def asked(field: str, default: str = NULL) -> Value:
    """A field of the job's request, such as "details.wckey"."""
    read = attrgetter(field)
    return lambda view, job: default if (value := read(job.request)) is None else value


def format_limit(minutes: int) -> str:
    return "UNLIMITED" if minutes == UNLIMITED else format_compact(minutes * 60)


def _task_list(view: View, job: Job) -> str:
    if job in view.relisted:
        return job_view.shorten_task_list(format_indices(job.waiting_tasks or ()), view.call.env)
    return job_view.task_list(job, view.call.env)


def _id(view: View, job: Job) -> str:
    if job.array is None:
        return str(job.id)
    if not job.waiting_tasks:
        return job.label
    text = f"{job.id}_[{_task_list(view, job)}]"
    return text if "SLURM_BITSTR_LEN" in view.call.env else text[:ID_LENGTH]


def _task_id(view: View, job: Job) -> object:
    if job.waiting_tasks:
        return _task_list(view, job)
    return "N/A" if job.task_id is None else job.task_id


def _reason_or_nodes(view: View, job: Job) -> str:
    if job.state in SHOWN_WITH_REASON and not job.completing:
        return f"({job.reason})"
    return node_list(job.current_shares())


def _executing_host(view: View, job: Job) -> str:
    return job_view.alloc_node(job) if job.request.script is None else job_view.batch_host(job) or "n/a"


def _time_used(view: View, job: Job) -> str:
    return format_compact(job.run_time(view.now)) if job.allocation else "0:00"


def _time_left(view: View, job: Job) -> str:
    if job.time_limit == UNLIMITED:
        return "UNLIMITED"
    return format_compact(job.time_limit * 60 - job.run_time(view.now))


def _end_time(view: View, job: Job) -> str:
    end = job_view.end_time(job, view.now)
    return "NONE" if end and job.state in LIVE and job.time_limit == UNLIMITED else view.moment(end)


def _pending_time(view: View, job: Job) -> int:
    return int(view.now if job.start_time is None else job.start_time) - int(job.submit_time)


def _status(view: View, status: int) -> object:
    return status if view.old else wait_status.format_status(status)


def _memory(view: View, job: Job) -> str:
    per_gpu = job.request.memory_per_gpu
    if per_gpu and view.old and job.allocation:
        return "0"
    return format_size(
        per_gpu if per_gpu and not view.old else job_view.min_memory(job, view.cluster.site)[0],
        convert=view.convert,
    )


def _tres(view: View, job: Job) -> str:
    return job_view.allocated_tres(job) or job_view.requested_tres(
        job, view.cluster.inventory, view.cluster.site
    )


def _association(view: View, job: Job) -> int:
    return view.cluster.site.association_of(job.request.uid).id if view.cluster.site.accounting else 0


def _max_nodes(view: View, job: Job) -> int:
    least, most = view.node_range(job)
    return most or least


def _profile(view: View, job: Job) -> str:
    profile = job.request.details.profile
    return format_profile(profile) if profile else "NotSet"


def _layout(view: View, job: Job) -> str:
    counts = job.request.sockets_per_node, job.request.cores_per_socket, job.request.threads_per_core
    return ":".join(str(count or "*") for count in counts)


def _path(view: View, job: Job, pattern: str | None) -> str:
    if pattern is None:
        return NULL
    if view.expand_patterns:
        return job.output_path(pattern, NULL, job_view.batch_host(job) or NULL)  # it never looks up the user
    return in_folder(job.request.work_dir, pattern)


def _stdout(view: View, job: Job) -> str:
    batch = job.request.script is not None
    if view.old and not (batch and job.request.stdout):
        return f"{job.request.work_dir}/slurm-{job.id}.out"
    return _path(view, job, job.stdout_pattern) if batch else NULL


def _stderr(view: View, job: Job) -> str:
    if job.request.script is None:
        return "N/A" if view.old else NULL
    return _stdout(view, job) if view.old and not job.request.stderr else _path(view, job, job.request.stderr)


def _stdin(view: View, job: Job) -> str:
    return NULL if job.request.script is None else _path(view, job, job.request.stdin or "/dev/null")


# In the order of --helpFormat.
JOB_FIELDS = FieldTable[View, Job](
    F("Account", "a", "ACCOUNT", lambda v, job: job.request.account or NULL),
    F("AccrueTime", "", "ACCRUE_TIME", lambda v, job: v.moment(job.eligible_time)),
    F("admin_comment", "", "ADMIN_COMMENT", asked("details.admin_comment")),
    F("AllocNodes", "", "ALLOC_NODES", lambda v, job: job_view.alloc_node(job)),
    F("AllocSID", "", "ALLOC_SID", lambda v, job: job.request.submit_session),
    F("ArrayJobId", "F", "ARRAY_JOB_ID", lambda v, job: job.array.id if job.array else job.id),
    F("ArrayTaskId", "K", "ARRAY_TASK_ID", _task_id),
    F("AssocId", "", "ASSOC_ID", _association),
    F("BatchFlag", "", "BATCH_FLAG", lambda v, job: int(job.request.script is not None)),
    F("BatchHost", "B", "EXEC_HOST", _executing_host),
    F("BoardsPerNode", "", "BOARDS_PER_NODE", always("0")),
    F("BurstBuffer", "", "BURST_BUFFER", always(NULL)),
    F("BurstBufferState", "", "BURST_BUFFER_STATE", always(NULL)),
    F("Cluster", "", "CLUSTER", lambda v, job: v.cluster.site.name),
    F("ClusterFeature", "", "CLUSTER_FEATURES", asked("details.cluster_features")),
    F("Command", "o", "COMMAND", lambda v, job: job_view.command(job, v.release) or NULL),
    F("Comment", "k", "COMMENT", lambda v, job: NULL if job.request.comment is None else job.request.comment),
    F("Container", "", "CONTAINER", asked("details.container")),
    F("ContainerId", "", "CONTAINERID", asked("details.container_id"), since=NEW),
    F("Contiguous", "O", "CONTIGUOUS", lambda v, job: int(job.request.contiguous)),
    F("Cores", "I", "CORES_PER_SOCKET", asked("cores_per_socket", "*")),
    F("CoreSpec", "X", "CORE_SPEC", always("N/A")),
    F("CPUsPerTask", "", "CPUS_PER_TASK", lambda v, job: job.request.cpus_per_task or 1),
    F("cpus-per-task", "", "CPUS_PER_TASK", lambda v, job: job.request.cpus_per_task or 1),
    F("cpus-per-tres", "", "CPUS_PER_TRES", asked("tres.cpus_per", "N/A")),
    F("Deadline", "", "DEADLINE", lambda v, job: v.moment(job.request.deadline)),
    F("DelayBoot", "", "DELAY_BOOT", lambda v, job: format_compact(job.request.details.delay_boot)),
    F(
        "Dependency",
        "E",
        "DEPENDENCY",
        lambda v, job: v.cluster.controller.dependencies.describe(job) or NULL,
    ),
    F("DerivedEC", "", "DERIVED_EC", lambda v, job: _status(v, job.derived_status)),
    F("EligibleTime", "", "ELIGIBLE_TIME", lambda v, job: v.moment(job.eligible_time)),
    F("EndTime", "e", "END_TIME", _end_time),
    F(
        "ExcNodes",
        "",
        "EXC_NODES",
        lambda v, job: job_view.host_names(job.request.excluded_nodes),
        since=NEW,
        fit=NOT_HEADER,
    ),
    F("", "x", "EXC_NODES", lambda v, job: job_view.host_names(job.request.excluded_nodes), fit=NOT_HEADER),
    F("exit_code", "", "EXIT_CODE", lambda v, job: _status(v, job.shown_status)),
    F(
        "Feature",
        "f",
        "FEATURES",
        lambda v, job: NULL if job.request.constraint is None else job.request.constraint,
    ),
    F("gres", "b", "TRES_PER_NODE", asked("tres.per_node", "N/A"), listed=False),
    F("GroupId", "G", "GROUP", lambda v, job: job.request.gid),
    F("GroupName", "g", "GROUP", lambda v, job: v.call.group_name(job.request.gid)),
    F("HetJobId", "", "HET_JOB_ID", always("N/A")),
    F("HetJobIdSet", "", "HET_JOB_ID_SET", always("N/A")),
    F("HetJobOffset", "", "HET_JOB_OFFSET", always("N/A")),
    F("JobArrayId", "i", "JOBID", _id),
    F("JobId", "A", "JOBID", lambda v, job: job.id),
    F("LastSchedEval", "", "LAST_SCHED_EVAL", lambda v, job: v.moment(job.start_time or job.submit_time)),
    F("Licenses", "W", "LICENSES", asked("details.licenses")),
    F("MaxCPUs", "", "MAX_CPUS", lambda v, job: job_view.cpu_count(job)),
    F("MaxNodes", "", "MAX_NODES", _max_nodes),
    F("mem-per-tres", "", "MEM_PER_TRES", asked("tres.memory_per", "N/A")),
    F("MCSLabel", "", "MCSLABEL", asked("details.mcs_label")),
    F("MinCPUs", "c", "MIN_CPUS", lambda v, job: job_view.min_cpus_per_node(job)),
    F("MinMemory", "m", "MIN_MEMORY", _memory),
    F("MinTime", "", "TIME_MIN", lambda v, job: format_limit(job.request.time_min or 0)),
    F("MinTmpDisk", "d", "MIN_TMP_DISK", lambda v, job: format_size(job.request.tmp_disk, convert=v.convert)),
    F("Name", "j", "NAME", lambda v, job: job.request.name),
    F("Network", "", "NETWORK", asked("details.network")),
    F("Nice", "y", "NICE", lambda v, job: job.request.nice),
    F("NodeList", "N", "NODELIST", lambda v, job: node_list(job.current_shares()), fit=SPILLS),
    F("NTPerCore", "", "NTASKS_PER_CORE", asked("ntasks_per_core", "N/A")),
    F("NTPerNode", "", "NTASKS_PER_NODE", lambda v, job: job.request.ntasks_per_node or 0),
    F("NTPerSocket", "", "NTASKS_PER_SOCKET", asked("ntasks_per_socket", "N/A")),
    F("NTPerBoard", "", "NTASKS_PER_BOARD", always("0")),
    F("NumCPUs", "C", "CPUS", lambda v, job: job_view.cpu_count(job)),
    F("NumNodes", "D", "NODES", lambda v, job: v.node_range(job)[0]),
    F("NumTasks", "", "TASKS", lambda v, job: job_view.task_count(job)),
    F("Origin", "", "ORIGIN", always("NA")),
    F("OriginRaw", "", "ORIGIN_RAW", always("NA")),
    F(
        "OverSubscribe",
        "h",
        "OVER_SUBSCRIBE",
        lambda v, job: job_view.oversubscribe(job, v.cluster.inventory),
    ),
    F("PackJobId", "", "HET_JOB_ID", always("N/A"), listed=False),
    F("PackJobIdSet", "", "HET_JOB_ID_SET", always("N/A"), listed=False),
    F("PackJobOffset", "", "HET_JOB_OFFSET", always("N/A"), listed=False),
    F("Partition", "P", "PARTITION", lambda v, job: job.partition),
    F("PendingTime", "", "PENDING_TIME", _pending_time),
    F(
        "PreemptTime",
        "",
        "PREEMPT_TIME",
        lambda v, job: v.moment(job.end_time if job.state is State.PREEMPTED else None),
    ),
    F("Prefer", "", "PREFER", lambda v, job: job.request.prefer or NULL),
    F("Priority", "p", "PRIORITY", lambda v, job: f"{job.priority / 0xFFFFFFFF:.14f}"),
    F("PriorityLong", "Q", "PRIORITY", lambda v, job: job.priority),
    F("Profile", "", "PROFILE", _profile),
    F("QOS", "q", "QOS", lambda v, job: job_view.qos(job, v.cluster)),
    F("Reason", "r", "REASON", lambda v, job: job.reason),
    F("ReasonList", "R", "NODELIST(REASON)", _reason_or_nodes, fit=NOT_REASON),
    F("Reboot", "", "REBOOT", lambda v, job: int(job.request.details.reboot)),
    F(
        "ReqNodes",
        "n",
        "REQ_NODES",
        lambda v, job: job_view.host_names(job.request.required_nodes),
        fit=NOT_HEADER,
    ),
    F(
        "ReqSwitch",
        "",
        "REQ_SWITCH",
        lambda v, job: job.request.details.switches,
    ),
    F("Requeue", "", "REQUEUE", lambda v, job: int(job.request.requeue)),
    F("Reservation", "v", "RESERVATION", always(NULL)),
    F("ResizeTime", "", "RESIZE_TIME", lambda v, job: v.moment(job.resize_time), fit=NOT_HEADER),
    F("RestartCnt", "", "RESTART_COUNT", lambda v, job: job.restarts + (job.requeuing is not None)),
    F("SchedNodes", "Y", "SCHEDNODES", always(NULL), fit=SPILLS),
    F("SCT", "z", "S:C:T", _layout),
    F("SelectJobInfo", "s", "", always(""), until=NEW),
    F(
        "Shared",
        "",
        "OVER_SUBSCRIBE",
        lambda v, job: job_view.oversubscribe(job, v.cluster.inventory),
        listed=False,
    ),
    F("SiblingsActive", "", "ACTIVE_SIBLINGS", always("NA")),
    F("SiblingsActiveRaw", "", "ACTIVE_SIBLINGS_RAW", always("NA")),
    F("SiblingsViable", "", "VIABLE_SIBLINGS", always("NA")),
    F("SiblingsViableRaw", "", "VIALBLE_SIBLINGS_RAW", always("NA")),  # Slurm's spelling
    F("Sockets", "H", "SOCKETS_PER_NODE", asked("sockets_per_node", "*")),
    F("SPerBoard", "", "SOCKETS_PER_BOARD", always("0")),
    F("StartTime", "S", "START_TIME", lambda v, job: v.moment(job_view.start_time(job, v.now))),
    F("State", "T", "STATE", lambda v, job: job.shown_state),
    F("StateCompact", "t", "ST", lambda v, job: job.shown_state_code),
    F("StdErr", "", "STDERR", _stderr),
    F("StdIn", "", "STDIN", _stdin),
    F("StdOut", "", "STDOUT", _stdout),
    F("SubmitTime", "V", "SUBMIT_TIME", lambda v, job: v.moment(job.submit_time)),
    F("system_comment", "", "SYSTEM_COMMENT", always(NULL)),
    F("Threads", "J", "THREADS_PER_CORE", asked("threads_per_core", "*")),
    F("TimeLeft", "L", "TIME_LEFT", _time_left, fit=DURATION),
    F("TimeLimit", "l", "TIME_LIMIT", lambda v, job: format_limit(job.time_limit), fit=DURATION),
    F("TimeUsed", "M", "TIME", _time_used, fit=DURATION),
    F("tres", "", "TRES_ALLOC", _tres, listed=False),
    F("tres-alloc", "", "TRES_ALLOC", _tres),
    F("tres-bind", "", "TRES_BIND", asked("tres.binding", "N/A")),
    F("tres-freq", "", "TRES_FREQ", asked("tres.frequency", "N/A")),
    F("tres-per-job", "", "TRES_PER_JOB", asked("tres.per_job", "N/A")),
    F("tres-per-node", "", "TRES_PER_NODE", asked("tres.per_node", "N/A"), listed=False),
    F("tres-per-socket", "", "TRES_PER_SOCKET", asked("tres.per_socket", "N/A")),
    F("tres-per-task", "", "TRES_PER_TASK", asked("tres.per_task", "N/A")),
    F("UserId", "U", "UID", lambda v, job: job.request.uid),
    F("UserName", "u", "USER", lambda v, job: v.user_name(job.request.uid)),
    F("Wait4Switch", "", "WAIT4SWITCH", lambda v, job: format_compact(job.request.details.switch_wait)),
    F("WCKey", "w", "WCKEY", asked("details.wckey")),
    F("WorkDir", "Z", "WORK_DIR", lambda v, job: job.request.work_dir),
)
