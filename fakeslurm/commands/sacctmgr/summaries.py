"""The lines in which sacctmgr repeats the settings that it was given, and names associations."""

from collections.abc import Iterator, Mapping
from typing import Any

from fakeslurm.releases import Release
from fakeslurm.site.accounts import PARENTS_SHARES, Association, qos_flags
from fakeslurm.site.editing.edit import CLEARED, Settings
from fakeslurm.syntax.amounts import format_amounts
from fakeslurm.syntax.durations import format_duration

# Each label has the padding that Slurm gives it.
_OF_ASSOCIATIONS = {
    "shares": "Fairshare     ",
    "grp_jobs": "GrpJobs       ",
    "grp_jobs_accrue": "GrpJobsAccrue            ",
    "grp_submit_jobs": "GrpSubmitJobs ",
    "grp_tres": "GrpTRES       ",
    "grp_tres_mins": "GrpTRESMins   ",
    "grp_tres_run_mins": "GrpTRESRunMins",
    "grp_wall": "GrpWall       ",
    "max_jobs": "MaxJobs       ",
    "max_jobs_accrue": "MaxJobsPrioAcc",
    "max_submit_jobs": "MaxSubmitJobs ",
    "max_tres": "MaxTRES       ",
    "max_tres_per_node": "MaxTRESPerNode",
    "max_tres_mins": "MaxTRESMins   ",
    "max_wall": "MaxWall       ",
    "min_prio_threshold": "MinPrioThresh ",
    "parent": "Parent        ",
    "priority": "Priority      ",
    "qos": "QOS           ",
    "default_qos": "DefQOS        ",
    "comment": "Comment       ",
}
_OF_QOS = {
    key: label if key == "max_jobs" else label.ljust(25)
    for key, label in {
        "flags": "Flags",
        "grace_time": "GraceTime",
        "grp_jobs": "GrpJobs",
        "grp_jobs_accrue": "GrpJobsAccrue",
        "grp_submit_jobs": "GrpSubmitJobs",
        "grp_tres": "GrpTRES",
        "grp_tres_mins": "GrpTRESMins",
        "grp_tres_run_mins": "GrpTRESRunMins",
        "grp_wall": "GrpWall",
        "max_jobs_accrue_per_account": "MaxJobsAccruePerAccount",
        "max_jobs_accrue": "MaxJobsAccruePerUser",
        "max_jobs_per_account": "MaxJobsPerAccount",
        "max_jobs": "MaxJobsPerUser ",
        "max_submit_jobs_per_account": "MaxSubmitJobsPerAccount",
        "max_submit_jobs": "MaxSubmitJobsPerUser",
        "max_tres_per_account": "MaxTRESPerAccount",
        "max_tres": "MaxTRESPerJob",
        "max_tres_per_node": "MaxTRESPerNode",
        "max_tres_per_user": "MaxTRESPerUser",
        "min_prio_threshold": "MinPrioThresh",
        "min_tres": "MinTRESPerJob",
        "max_tres_mins": "MaxTRESMins",
        "max_tres_run_mins_per_account": "MaxTRESRUNMinsPerAccount",
        "max_tres_run_mins_per_user": "MaxTRESRUNMinsPerUser",
        "max_wall": "MaxWall",
        "preempt": "Preempt",
        "preempt_mode": "PreemptMode",
        "preempt_exempt_time": "PreemptExemptTime",
        "priority": "Priority",
        "usage_factor": "UsageFactor",
        "usage_threshold": "UsageThreshold",
        "limit_factor": "LimitFactor",
    }.items()
}


def association_settings(settings: Settings, release: Release) -> list[str]:
    return list(_lines(_OF_ASSOCIATIONS, settings, release))


def qos_settings(settings: Settings, release: Release) -> list[str]:
    return list(_lines(_OF_QOS, settings, release))


def _lines(labels: Mapping[str, str], settings: Settings, release: Release) -> Iterator[str]:
    for key, label in labels.items():
        if key in settings and (text := _value(key, settings[key], release)):
            yield f"  {label}= {text}"


def _value(key: str, value: Any, release: Release) -> str:
    if value == CLEARED:
        return "NONE"
    if key == "flags":
        return ",".join(flag for flag in qos_flags(release) if flag in value or f"+{flag}" in value)
    if key in ("grp_wall", "max_wall", "preempt_exempt_time"):
        return format_duration(value * (60 if key.endswith("wall") else 1))
    if key == "shares" and value == PARENTS_SHARES:
        return "parent"
    if isinstance(value, dict):
        return format_amounts(value)
    if isinstance(value, tuple):
        return ",".join(sorted(value))
    if isinstance(value, float):
        return f"{value:.4f}"
    return str(value).upper() if key == "preempt_mode" else str(value)


def association_line(cluster: str, association: Association, *, width: int = 20) -> str:
    """`width` is the account's."""
    user = f" U = {association.user:9}" if association.user else ""
    partition = f" P = {association.partition}" if association.partition else ""
    return f"C = {cluster:10} A = {association.account:{width}}{user}{partition}"


def account_line(cluster: str, association: Association, parent: Association | None) -> str:
    return f"C = {cluster:10} A = {association.account}{f' of {parent.account}' if parent else ''}"
