"""The keys that describe a job, in a submission and in an update."""

from fakeslurm.documents import shapes
from fakeslurm.rest import api_changes as changes
from fakeslurm.rest.api_changes import V41, V42, V44, V45
from fakeslurm.rest.reading import (
    BOOLEAN,
    COUNT16,
    COUNT32,
    JOINED,
    NUMBER16,
    NUMBER32,
    NUMBER64,
    TEXT,
    TEXTS,
    Form,
    Key,
    Kind,
    each_of,
    flags,
)
from fakeslurm.rest.slurm_values import (
    DISTRIBUTION,
    FREQUENCY,
    GROUP,
    MEGABYTES,
    MOMENT,
    NEEDED_MOMENT,
    NICE,
    NODE_RANGE,
    SIGNAL,
    SIGNAL_FLAGS,
    USER,
)

# The API's word, and sbatch's.
MAIL_TYPES = {
    "BEGIN": "BEGIN", "END": "END", "FAIL": "FAIL", "REQUEUE": "REQUEUE", "TIME=100%": "TIME_LIMIT",
    "TIME=90%": "TIME_LIMIT_90", "TIME=80%": "TIME_LIMIT_80", "TIME=50%": "TIME_LIMIT_50",
    "STAGE_OUT": "STAGE_OUT", "ARRAY_TASKS": "ARRAY_TASKS", "INVALID_DEPENDENCY": "INVALID_DEPEND",
}  # fmt: skip
_JOB_FLAGS = flags(
    "KILL_INVALID_DEPENDENCY NO_KILL_INVALID_DEPENDENCY HAS_STATE_DIRECTORY TESTING_BACKFILL "
    "GRES_BINDING_ENFORCED TEST_NOW_ONLY SEND_JOB_ENVIRONMENT SPREAD_JOB PREFER_MINIMUM_NODE_COUNT "
    "JOB_KILL_HURRY SKIP_TRES_STRING_ACCOUNTING SIBLING_CLUSTER_UPDATE_ONLY HETEROGENEOUS_JOB "
    "EXACT_TASK_COUNT_REQUESTED EXACT_CPU_COUNT_REQUESTED TESTING_WHOLE_NODE_BACKFILL TOP_PRIORITY_JOB "
    "ACCRUE_COUNT_CLEARED GRES_BINDING_DISABLED JOB_WAS_RUNNING JOB_ACCRUE_TIME_RESET CRON_JOB "
    "EXACT_MEMORY_REQUESTED USING_DEFAULT_ACCOUNT USING_DEFAULT_PARTITION USING_DEFAULT_QOS "
    "USING_DEFAULT_WCKEY DEPENDENT MAGNETIC PARTITION_ASSIGNED BACKFILL_ATTEMPTED SCHEDULING_ATTEMPTED "
    "STEPMGR_ENABLED"
)
_CPU_BINDINGS = flags(
    "CPU_BIND_TO_THREADS CPU_BIND_TO_CORES CPU_BIND_TO_SOCKETS CPU_BIND_TO_LDOMS CPU_BIND_NONE CPU_BIND_RANK "
    "CPU_BIND_MAP CPU_BIND_MASK CPU_BIND_LDRANK CPU_BIND_LDMAP CPU_BIND_LDMASK VERBOSE "
    "CPU_BIND_ONE_THREAD_PER_CORE"
)
_RESOURCE_LIMITS = ("cpu", "fsize", "data", "stack", "core", "rss", "nproc", "nofile", "memlock", "as")
_UNREAD_OBJECT = Kind(lambda _call, value, _at: value, shapes.Object(None, []))
_UNREAD_LIST = Kind(lambda _call, value, _at: value, shapes.TEXTS)

JOB = Form(
    "JOB_DESC_MSG",
    {
        "account": TEXT,
        "account_gather_frequency": TEXT,
        "admin_comment": TEXT,
        "allocation_node_list": TEXT,
        "allocation_node_port": COUNT16,
        "argv": TEXTS,
        "array": TEXT,
        "batch_features": TEXT,
        "begin_time": MOMENT,
        "flags": _JOB_FLAGS,
        "burst_buffer": TEXT,
        "clusters": TEXT,
        "cluster_constraint": TEXT,
        "comment": TEXT,
        "contiguous": BOOLEAN,
        "container": TEXT,
        "container_id": TEXT,
        "container_type": Key(TEXT, since=V45),
        "cores_per_socket": Key(COUNT16, since=V45),
        "core_specification": COUNT16,
        "thread_specification": COUNT16,
        "cpu_binding": TEXT,
        "cpu_binding_flags": _CPU_BINDINGS,
        "cpu_frequency": FREQUENCY,
        "cpus_per_tres": TEXT,
        "crontab": _UNREAD_OBJECT,
        "deadline": NEEDED_MOMENT,
        "delay_boot": COUNT32,
        "dependency": TEXT,
        "end_time": NEEDED_MOMENT,
        "environment": TEXTS,
        "rlimits": Form("JOB_DESC_MSG", dict.fromkeys(_RESOURCE_LIMITS, NUMBER64), is_part=True).kind,
        "excluded_nodes": JOINED,
        "extra": TEXT,
        "constraints": TEXT,
        "group_id": GROUP,
        "hetjob_group": COUNT32,
        "immediate": BOOLEAN,
        "job_id": COUNT32,
        "kill_on_node_fail": BOOLEAN,
        "licenses": TEXT,
        "mail_type": flags(" ".join(MAIL_TYPES)),
        "mail_user": TEXT,
        "mcs_label": TEXT,
        "memory_binding": TEXT,
        "memory_binding_type": flags("NONE RANK MAP MASK LOCAL VERBOSE SORT PREFER"),
        "memory_per_tres": TEXT,
        "memory_update_margin": Key(COUNT16, since=V45),
        "memory_update_delay": Key(COUNT16, since=V45),
        "name": TEXT,
        "network": TEXT,
        "nice": NICE,
        "tasks": COUNT32,
        "oom_kill_step": Key(COUNT16, since=V42),
        "open_mode": flags("APPEND TRUNCATE"),
        "reserve_ports": COUNT16,
        "overcommit": BOOLEAN,
        "partition": TEXT,
        "distribution_plane_size": NUMBER16,
        "power_flags": Key(_UNREAD_LIST, until=changes.FORMAT_AND_POWER_FLAGS_REMOVED),
        "prefer": TEXT,
        "hold": BOOLEAN,
        "priority": NUMBER32,
        "profile": flags("NOT_SET NONE ENERGY LUSTRE NETWORK TASK"),
        "qos": TEXT,
        "reboot": BOOLEAN,
        "required_nodes": JOINED,
        "requeue": BOOLEAN,
        "reservation": TEXT,
        "resv_mpi_ports": Key(COUNT16, since=V41, until=V42),
        "script": TEXT,
        "shared": flags("none oversubscribe user mcs topo"),
        "exclusive": Key(
            flags("true false user mcs topo", takes_boolean=True), until=changes.SHARED_STANDS_ALONE
        ),
        "oversubscribe": Key(BOOLEAN, until=changes.SHARED_STANDS_ALONE),
        "site_factor": COUNT32,
        "spank_environment": TEXTS,
        "step_id": Key(_UNREAD_OBJECT, since=V44),
        "distribution": DISTRIBUTION,
        "time_limit": NUMBER32,
        "time_minimum": NUMBER32,
        "tres_bind": TEXT,
        "tres_freq": TEXT,
        "tres_per_job": TEXT,
        "tres_per_node": TEXT,
        "tres_per_socket": TEXT,
        "tres_per_task": TEXT,
        "user_id": USER,
        "wait_all_nodes": BOOLEAN,
        "kill_warning_flags": SIGNAL_FLAGS,
        "kill_warning_signal": SIGNAL,
        "kill_warning_delay": NUMBER16,
        "current_working_directory": TEXT,
        "cpus_per_task": COUNT16,
        "minimum_cpus": COUNT32,
        "maximum_cpus": COUNT32,
        "nodes": NODE_RANGE,
        "minimum_nodes": COUNT32,
        "maximum_nodes": COUNT32,
        "minimum_boards_per_node": COUNT16,
        "minimum_sockets_per_board": COUNT16,
        "sockets_per_node": COUNT16,
        "threads_per_core": COUNT16,
        "tasks_per_node": COUNT16,
        "tasks_per_socket": COUNT16,
        "tasks_per_core": COUNT16,
        "tasks_per_board": COUNT16,
        "ntasks_per_tres": COUNT16,
        "minimum_cpus_per_node": COUNT16,
        "memory_per_cpu": MEGABYTES,
        "memory_per_node": MEGABYTES,
        "temporary_disk_per_node": COUNT32,
        "selinux_context": TEXT,
        "required_switches": NUMBER32,
        "segment_size": Key(NUMBER16, since=V41),
        "standard_error": TEXT,
        "standard_input": TEXT,
        "standard_output": TEXT,
        "wait_for_switch": COUNT32,
        "wckey": TEXT,
        "x11": flags("FORWARD_ALL_NODES BATCH_NODE FIRST_NODE LAST_NODE"),
        "x11_magic_cookie": TEXT,
        "x11_target_host": TEXT,
        "x11_target_port": COUNT16,
    },
)
SUBMISSION = Form("JOB_SUBMIT_REQ", {"script": TEXT, "jobs": each_of(JOB.kind), "job": JOB.kind})
