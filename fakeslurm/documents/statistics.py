"""The controller's statistics."""

from collections.abc import Iterator

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.envelope import Document
from fakeslurm.documents.shapes import BOOLEAN, INT32, INT64, TEXT, TEXTS, Field, ListOf, Object, View
from fakeslurm.documents.values import MOMENT, NUMBER64, USER
from fakeslurm.releases.changes import STATISTICS_IN_ONE_PART
from fakeslurm.rpc.statistics import StatisticsInfo, TrafficInfo

F = Field[StatisticsInfo]
T = Field[TrafficInfo]

_MORE = changes.MORE_STATISTICS
_TIMES = [
    T("average_time", INT64, "mean_time", until=_MORE),
    T("total_time", INT64, "total_time"),
    T("average_time", NUMBER64, "mean_time", since=_MORE),
]
_BY_MESSAGE = Object[TrafficInfo](
    "stats_msg_rpc_type",
    [
        T("type_id", INT32, "number"),
        T("message_type", TEXT, "name"),
        T("count", INT32, "total_count"),
        *(T(name, INT32, since=_MORE) for name in ("queued", "dropped", "cycle_last", "cycle_max")),
        *_TIMES,
    ],
)
_BY_USER = Object[TrafficInfo](
    "stats_msg_rpc_user",
    [T("user_id", INT32, "number"), T("user", USER, "number"), T("count", INT32, "total_count"), *_TIMES],
)


def _exits(group: str, scheduler: str, limits: str) -> Iterator[F]:
    """Why passes ended. Ours always reach the end of the queue."""
    yield F(f"{group}/end_job_queue", INT32, f"{scheduler}.passes")
    yield from (F(f"{group}/{limit}", INT32) for limit in limits.split())


def _parts(_statistics: StatisticsInfo, view: View) -> int:
    return not view.api.has(STATISTICS_IN_ONE_PART)


_STATISTICS = Object[StatisticsInfo](
    "stats_msg",
    [
        F("parts_packed", INT32, read_with=_parts, until=changes.DEAD_FIELDS_DROPPED),
        F("req_time", MOMENT, "time"),
        F("req_time_start", MOMENT, "since"),
        F("server_thread_count", INT32, value=1),
        F("agent_queue_size", INT32),
        F("agent_count", INT32),
        F("agent_thread_count", INT32),
        F("dbd_agent_queue_size", INT32, "database_queue"),
        F("gettimeofday_latency", INT32, "clock_latency"),
        F("schedule_cycle_max", INT32, "main.duration"),
        F("schedule_cycle_last", INT32, "main.duration"),
        F("schedule_cycle_sum", INT64, lambda it: it.main.duration * it.main.passes, since=_MORE),
        F("schedule_cycle_total", INT32, "main.passes"),
        F("schedule_cycle_mean", INT64, "main.duration"),
        F("schedule_cycle_mean_depth", INT64, "main.mean_depth"),
        F("schedule_cycle_per_minute", INT64, "cycles_per_minute"),
        F("schedule_cycle_depth", INT32, "main.depth_sum", since=_MORE),
        *_exits(
            "schedule_exit", "main", "default_queue_depth max_job_start max_rpc_cnt max_sched_time licenses"
        ),
        F("schedule_queue_length", INT32, "main.last_queue"),
        F("jobs_submitted", INT32, "submitted"),
        F("jobs_started", INT32, "started"),
        F("jobs_completed", INT32, "completed"),
        F("jobs_canceled", INT32, "cancelled"),
        F("jobs_failed", INT32, "failed"),
        F("jobs_pending", INT32, "pending"),
        F("jobs_running", INT32, "running"),
        F("job_states_ts", MOMENT, "census_time"),
        F("bf_backfilled_jobs", INT32, "backfilled_ever"),
        F("bf_last_backfilled_jobs", INT32, "backfilled"),
        F("bf_backfilled_het_jobs", INT32, "backfilled_components"),
        F("bf_cycle_counter", INT32, "backfill.passes"),
        F("bf_cycle_mean", INT64, "backfill.duration"),
        F("bf_depth_mean", INT64, "backfill.mean_depth"),
        F("bf_depth_mean_try", INT64, "backfill.mean_depth"),
        F("bf_cycle_sum", INT64, lambda it: it.backfill.duration * it.backfill.passes),
        F("bf_cycle_last", INT32, "backfill.duration"),
        F("bf_cycle_max", INT32, "backfill.duration", since=_MORE),
        *_exits(
            "bf_exit",
            "backfill",
            "bf_max_job_start bf_max_job_test bf_max_time bf_node_space_size state_changed",
        ),
        F("bf_last_depth", INT32, "backfill.last_depth"),
        F("bf_last_depth_try", INT32, "backfill.last_depth"),
        F("bf_depth_sum", INT32, "backfill.depth_sum"),
        F("bf_depth_try_sum", INT32, "backfill.depth_sum"),
        F("bf_queue_len", INT32, "backfill.last_queue"),
        F("bf_queue_len_mean", INT64, "backfill.mean_queue"),
        F("bf_queue_len_sum", INT32, "backfill.queue_sum"),
        F("bf_table_size", INT32, "backfill.table_size"),
        F("bf_table_size_sum", INT32, "backfill.passes", since=_MORE),
        F("bf_table_size_mean", INT64, "backfill.table_size"),
        F("bf_when_last_cycle", MOMENT, "backfill.last_time"),
        F("bf_active", BOOLEAN),
        F("rpcs_by_message_type", ListOf(_BY_MESSAGE), "by_message"),
        F("rpcs_by_user", ListOf(_BY_USER), "by_user"),
        F("pending_rpcs", TEXTS, since=_MORE),
        F("pending_rpcs_by_hostlist", TEXTS, since=_MORE),
    ],
)

DIAG = Document[StatisticsInfo | None](
    "openapi_diag_resp", [Field("statistics", _STATISTICS, lambda statistics: statistics)]
)
