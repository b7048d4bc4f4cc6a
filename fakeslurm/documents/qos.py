"""Qualities of service."""

from dataclasses import replace
from math import inf

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.accounts import Row, listing
from fakeslurm.documents.shapes import INT32, TEXT, TEXTS, Field, Flags, Object
from fakeslurm.documents.tres import AMOUNTS
from fakeslurm.documents.values import LIMIT32, NUMBER32, REAL
from fakeslurm.documents.versions import ApiChange
from fakeslurm.site.accounts import Qos

F = Field[Row[Qos]]

_FLAGS = {
    "PartitionMinNodes": "PARTITION_MINIMUM_NODE",
    "PartitionMaxNodes": "PARTITION_MAXIMUM_NODE",
    "PartitionTimeLimit": "PARTITION_TIME_LIMIT",
    "EnforceUsageThreshold": "ENFORCE_USAGE_THRESHOLD",
    "NoReserve": "NO_RESERVE",
    "RequiresReservation": "REQUIRED_RESERVATION",
    "DenyOnLimit": "DENY_LIMIT",
    "OverPartQOS": "OVERRIDE_PARTITION_QOS",
    "NoDecay": "NO_DECAY",
    "UsageFactorSafe": "USAGE_FACTOR_SAFE",
    "Relative": "RELATIVE",
}
_PREEMPT_MODES = Flags("DISABLED SUSPEND REQUEUE CANCEL GANG")
_REAL_LIMIT = replace(REAL, default=inf)


def _limit(path: str, name: str, since: ApiChange | None = None) -> F:
    return F(f"limits/{path}", AMOUNTS if "tres" in name else LIMIT32, f"item.limits.{name}", since=since)


def _preempt_modes(row: Row[Qos]) -> list[str]:
    words = row.item.preempt_mode.upper().split(",")
    return [word for word in words if word in _PREEMPT_MODES.words] or ["DISABLED"]


_QOS = Object[Row[Qos]](
    "qos",
    [
        F("description", TEXT, "item.description"),
        F("flags", Flags(" ".join(_FLAGS.values())), lambda row: [_FLAGS[flag] for flag in row.item.flags]),
        F("id", INT32, "item.id"),
        F("limits/grace_time", INT32, "item.grace_time"),
        _limit("max/active_jobs/accruing", "grp_jobs_accrue"),
        _limit("max/active_jobs/count", "grp_jobs"),
        _limit("max/jobs/count", "grp_submit_jobs", changes.MORE_QOS_LIMITS),
        _limit("max/tres/total", "grp_tres"),
        _limit("max/tres/minutes/total", "grp_tres_mins", changes.MORE_QOS_LIMITS),
        _limit("max/tres/minutes/per/qos", "grp_tres_run_mins"),
        _limit("max/tres/minutes/per/job", "max_tres_mins"),
        _limit("max/tres/minutes/per/account", "max_tres_run_mins_per_account"),
        _limit("max/tres/minutes/per/user", "max_tres_run_mins_per_user"),
        _limit("max/tres/per/account", "max_tres_per_account"),
        _limit("max/tres/per/job", "max_tres"),
        _limit("max/tres/per/node", "max_tres_per_node"),
        _limit("max/tres/per/user", "max_tres_per_user"),
        _limit("max/wall_clock/per/qos", "grp_wall"),
        _limit("max/wall_clock/per/job", "max_wall"),
        _limit("max/jobs/active_jobs/per/account", "max_jobs_per_account"),
        _limit("max/jobs/active_jobs/per/user", "max_jobs"),
        _limit("max/jobs/per/account", "max_submit_jobs_per_account"),
        _limit("max/jobs/per/user", "max_submit_jobs"),
        _limit("max/accruing/per/account", "max_jobs_accrue_per_account"),
        _limit("max/accruing/per/user", "max_jobs_accrue"),
        F("limits/factor", _REAL_LIMIT, "item.limit_factor"),
        _limit("min/priority_threshold", "min_prio_threshold"),
        _limit("min/tres/per/job", "min_tres"),
        F("name", TEXT, "item.name"),
        F("preempt/list", TEXTS, "item.preempt"),
        F("preempt/mode", _PREEMPT_MODES, _preempt_modes),
        F("preempt/exempt_time", LIMIT32, "item.preempt_exempt_time"),
        F("priority", NUMBER32, "item.priority"),
        F("usage_factor", REAL, "item.usage_factor"),
        F("usage_threshold", _REAL_LIMIT, "item.usage_threshold"),
    ],
)

QOS = listing("openapi_slurmdbd_qos_resp", "qos", _QOS)
