"""The controller's jobs."""

from collections.abc import Callable
from functools import partial

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents import job_values as values
from fakeslurm.documents.envelope import LAST_UPDATE, Document, Listing, if_empty
from fakeslurm.documents.job_resources import OLDEST_RESOURCES, RESOURCES
from fakeslurm.documents.job_states import STATE, state_of
from fakeslurm.documents.shapes import BOOLEAN, INT32, TEXT, TEXTS, Field, Flags, ListOf, Object, OrNull, View
from fakeslurm.documents.values import (
    COUNT16,
    COUNT32,
    EXIT_CODE,
    GROUP,
    HOSTS,
    LIMIT16,
    MINUTES,
    MOMENT,
    NUMBER16,
    NUMBER32,
    NUMBER64,
    REAL,
    SLUID,
    TRES_TEXT,
    USER,
    cluster_name,
)
from fakeslurm.rpc.job_flags import JOB_FLAGS
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.syntax.dependencies import format_dependency
from fakeslurm.syntax.filenames import Stream
from fakeslurm.syntax.licenses import format_licenses

F = Field[JobInfo]

_NO_THREAD_SPEC = 32766
_PARTITION_PRIORITY = Object[tuple[str, int]](
    "part_prio",
    [Field("partition", TEXT, lambda pair: pair[0]), Field("priority", INT32, lambda pair: pair[1])],
)
_STEP_ID = Object[JobInfo](
    "slurm_step_id",
    [
        F("sluid", SLUID, "sluid"),
        F("job_id", NUMBER32, "id"),
        F("step_het_component", NUMBER32),
        F("step_id", TEXT, value="entire"),
    ],
)


def _if_placed(job: JobInfo) -> JobInfo | None:
    return job if job.batch_host else None


def _path(stream: Stream) -> Callable[[JobInfo, View], str]:
    return lambda job, view: job.path(stream, view.users.user_name) if job.is_batch else ""


def _mail_user(job: JobInfo, view: View) -> str | None:
    return job.details.mail_user or view.users.user_name(job.uid)


def _memory(job: JobInfo, *, per_cpu: bool) -> int | None:
    memory = job.min_memory
    return memory.megabytes if (memory.per == "CPU") == per_cpu else None


_UNEXPANDED = changes.FILE_NAMES_ALSO_UNEXPANDED
_JOB = Object[JobInfo](
    "job_info",
    [
        F("account", TEXT, "account"),
        F("accrue_time", MOMENT, "accrue_time"),
        F("admin_comment", TEXT, "details.admin_comment"),
        F("allocating_node", TEXT, "alloc_node"),
        F("array_job_id", COUNT32, "array_id"),
        F("array_task_id", NUMBER32, "task_id"),
        F("array_max_tasks", COUNT32, "array_throttle"),
        F("array_task_string", TEXT, read_with=lambda job, view: job.array_id and job.task_list(view.env)),
        F("association_id", INT32, "association_id"),
        F("batch_features", TEXT, "details.batch_features"),
        F("batch_flag", BOOLEAN, "is_batch"),
        F("batch_host", TEXT, "batch_host"),
        F("flags", Flags(" ".join(JOB_FLAGS)), read_with=values.flags),
        F("burst_buffer", TEXT),
        F("burst_buffer_state", TEXT),
        F("cluster", TEXT, read_with=cluster_name),
        F("cluster_features", TEXT, "details.cluster_features"),
        F("command", TEXT, "command"),
        F("comment", TEXT, "comment"),
        F("container", TEXT, "details.container"),
        F("container_id", TEXT, "details.container_id"),
        F("container_type", TEXT, "details.container_type", since=changes.CONTAINER_TYPE),
        F("contiguous", BOOLEAN, "is_contiguous"),
        F("core_spec", INT32),
        F("thread_spec", INT32, value=_NO_THREAD_SPEC),
        F("cores_per_socket", NUMBER16, "cores_per_socket"),
        F("billable_tres", REAL, "billable"),
        F("cpus_per_task", NUMBER16, "cpus_per_task"),
        F("cpu_frequency_minimum", NUMBER32, lambda job: values.frequency(job, 0)),
        F("cpu_frequency_maximum", NUMBER32, lambda job: values.frequency(job, 1)),
        F("cpu_frequency_governor", NUMBER32, lambda job: values.frequency(job, 2)),
        F("cpus_per_tres", TEXT, "tres_specs.cpus_per"),
        F("cron", TEXT),
        F("deadline", MOMENT, "deadline"),
        F("delay_boot", NUMBER32, "details.delay_boot"),
        F("dependency", TEXT, lambda job: format_dependency(job.dependency)),
        F("derived_exit_code", EXIT_CODE, "derived_exit_status"),
        F("eligible_time", MOMENT, "eligible_time"),
        F("end_time", MOMENT, values.end_time),
        F("excluded_nodes", HOSTS, "excluded_nodes"),
        F("exit_code", EXIT_CODE, "exit_status"),
        F("extra", TEXT, "details.extra"),
        F("failed_node", TEXT, "failed_node"),
        F("features", TEXT, "features"),
        F("federation_origin", TEXT),
        F("federation_siblings_active", TEXT),
        F("federation_siblings_viable", TEXT),
        F("gres_detail", TEXTS, values.gres_detail),
        F("group_id", INT32, "gid"),
        F("group_name", GROUP, "gid"),
        F("het_job_id", COUNT32, "het_id"),
        F("het_job_id_set", TEXT, "het_ids"),
        F("het_job_offset", COUNT32, "het_offset"),
        F("job_id", INT32, "id"),
        F("job_resources", OLDEST_RESOURCES, _if_placed, until=changes.RESOURCES_BY_CORE),
        F("job_resources", OrNull(RESOURCES), _if_placed, since=changes.RESOURCES_BY_CORE),
        F("job_size_str", TEXTS, values.allowed_sizes),
        F("job_state", STATE, state_of),
        F("last_sched_evaluation", MOMENT, "last_evaluation_time"),
        F("licenses", TEXT, "details.licenses"),
        F(
            "licenses_allocated",
            TEXT,
            lambda job: format_licenses(job.allocated_licenses),
            since=changes.ALLOCATED_LICENSES,
        ),
        F("mail_type", values.MAIL_TYPE, values.mail_types),
        F("mail_user", TEXT, read_with=_mail_user),
        F("max_cpus", COUNT32, "max_cpus"),
        F("max_nodes", COUNT32, "max_nodes"),
        F("mcs_label", TEXT, "details.mcs_label"),
        F("memory_per_tres", TEXT, "tres_specs.memory_per"),
        F("memory_update_delay", INT32, since=changes.MEMORY_UPDATES),
        F("memory_update_margin", INT32, since=changes.MEMORY_UPDATES),
        F("name", TEXT, "name"),
        F("network", TEXT, "details.network"),
        F("nodes", HOSTS, "nodes"),
        F("nice", INT32, "nice"),
        F("tasks_per_core", LIMIT16, "tasks_per_core"),
        F("tasks_per_tres", COUNT16, "tasks_per_gpu"),
        F("tasks_per_node", COUNT16, "tasks_per_node"),
        F("tasks_per_socket", LIMIT16, "tasks_per_socket"),
        F("tasks_per_board", COUNT16),
        F("cpus", NUMBER32, "cpu_count"),
        F("node_count", NUMBER32, "node_count"),
        F("tasks", NUMBER32, "task_count"),
        F("partition", TEXT, "partition"),
        F("prefer", TEXT, "preferred_features"),
        F("memory_per_cpu", NUMBER64, partial(_memory, per_cpu=True)),
        F("memory_per_node", NUMBER64, partial(_memory, per_cpu=False)),
        F("minimum_cpus_per_node", NUMBER16, "min_cpus_per_node"),
        F("minimum_tmp_disk_per_node", NUMBER32, "min_tmp_disk"),
        F("power/flags", TEXTS, until=changes.DEAD_FIELDS_DROPPED),
        F("preempt_time", MOMENT, "preempt_time"),
        F("preemptable_time", MOMENT),
        F("pre_sus_time", NUMBER64, "run_time_before_suspend"),
        F("hold", BOOLEAN, lambda job: not job.priority),
        F("priority", NUMBER32, "priority"),
        F(
            "priority_by_partition",
            ListOf(_PARTITION_PRIORITY),
            "partition_priorities",
            since=changes.PRIORITY_BY_PARTITION,
        ),
        F("profile", values.PROFILE, values.profile),
        F("qos", TEXT, "qos"),
        F("reboot", BOOLEAN, "details.reboot"),
        F("required_nodes", HOSTS, "required_nodes"),
        F("minimum_switches", INT32, "details.switches", until=changes.SWITCHES_CALLED_REQUIRED),
        F("required_switches", INT32, "details.switches", since=changes.SWITCHES_CALLED_REQUIRED),
        F("requeue", BOOLEAN, "may_requeue"),
        F("resize_time", MOMENT, "resize_time"),
        F("restart_cnt", INT32, "restarts"),
        F("resv_name", TEXT, "reservation"),
        F("scheduled_nodes", HOSTS, "planned_nodes"),
        F("segment_size", INT32, "details.segment_size", since=changes.SEGMENT_SIZE),
        F("selinux_context", TEXT),
        F("shared", values.SHARED, values.shared, until=changes.SHARING_AS_TEXT),
        F("shared", TEXTS, since=changes.SHARING_AS_TEXT),
        F("exclusive", TEXTS, values.exclusive, until=changes.JOB_SHARING_IN_ONE_FIELD),
        F(
            "oversubscribe",
            BOOLEAN,
            lambda job: job.exclusive != "NODE",
            until=changes.JOB_SHARING_IN_ONE_FIELD,
        ),
        F("show_flags", TEXTS, until=changes.JOB_SHARING_IN_ONE_FIELD),
        F("step_id", _STEP_ID, lambda job: job, since=changes.JOB_STEP_ID_AND_SUBMIT_LINE),
        F("sockets_per_board", INT32),
        F("sockets_per_node", NUMBER16, "sockets_per_node"),
        F("start_time", MOMENT, "start_time"),
        F("state_description", TEXT, lambda job: values.reason(job.reason).description),
        F("state_reason", TEXT, lambda job: values.reason(job.reason).word),
        F("standard_error", TEXT, read_with=_path("stderr"), until=_UNEXPANDED),
        F("standard_input", TEXT, read_with=_path("stdin"), until=_UNEXPANDED),
        F("standard_output", TEXT, read_with=_path("stdout"), until=_UNEXPANDED),
        F(
            "standard_input",
            TEXT,
            lambda job: job.stdin != "" and values.pattern(job, job.stdin, "/dev/null"),
            since=_UNEXPANDED,
        ),
        F(
            "standard_output",
            TEXT,
            lambda job: values.pattern(job, job.stdout, job.stdout_or_default),
            since=_UNEXPANDED,
        ),
        F("standard_error", TEXT, lambda job: values.pattern(job, job.stderr), since=_UNEXPANDED),
        F(
            "stdin_expanded",
            TEXT,
            read_with=lambda job, view: job.stdin != "" and _path("stdin")(job, view),
            since=_UNEXPANDED,
        ),
        F("stdout_expanded", TEXT, read_with=_path("stdout"), since=_UNEXPANDED),
        F("stderr_expanded", TEXT, read_with=_path("stderr"), since=_UNEXPANDED),
        F("submit_time", MOMENT, "submit_time"),
        F("submit_line", TEXT, "submit_line", since=changes.JOB_STEP_ID_AND_SUBMIT_LINE),
        F("suspend_time", MOMENT, "suspend_time"),
        F("system_comment", TEXT),
        F("time_limit", MINUTES, "time_limit"),
        F("time_minimum", COUNT32, "time_min"),
        F("threads_per_core", NUMBER16, "threads_per_core"),
        F("tres_bind", TEXT, "tres_specs.binding"),
        F("tres_freq", TEXT, "tres_specs.frequency"),
        F("tres_per_job", TEXT, "tres_specs.per_job"),
        F("tres_per_node", TEXT, "tres_specs.per_node"),
        F("tres_per_socket", TEXT, "tres_specs.per_socket"),
        F("tres_per_task", TEXT, "tres_specs.per_task"),
        F("tres_req_str", TRES_TEXT, "requested_tres"),
        F("tres_alloc_str", TRES_TEXT, "allocated_tres"),
        F("user_id", INT32, "uid"),
        F("user_name", USER, "uid"),
        F("maximum_switch_wait_time", INT32, "switch_wait"),
        F("wckey", TEXT, "wckey"),
        F("current_working_directory", TEXT, "work_dir"),
    ],
)

JOBS = Document[Listing[JobInfo]](
    "openapi_job_info_resp",
    [Field("jobs", ListOf(_JOB), "items"), Field("last_backfill", MOMENT), LAST_UPDATE],
    if_empty("Zero jobs to dump"),
)
