"""The values in `scontrol show config` that come from the site, by the setting's name."""

from collections.abc import Callable, Iterable

from fakeslurm.releases import changes
from fakeslurm.site.description import DEFAULT_MAX_JOB_COUNT, DEFAULT_SITE, Site
from fakeslurm.site.partition_settings import Memory
from fakeslurm.syntax.durations import UNLIMITED, format_duration
from fakeslurm.syntax.hostlist import fold

STANDARD_RESOURCES = 8

_PRIORITY_FLAGS = (
    "ACCRUE_ALWAYS", "SMALL_RELATIVE_TO_TIME", "CALCULATE_RUNNING", "DEPTH_OBLIVIOUS", "NO_FAIR_TREE",
    "INCR_ONLY", "MAX_TRES", "MAX_TRES_GRES", "NO_NORMAL_ASSOC", "NO_NORMAL_PART", "NO_NORMAL_QOS",
    "NO_NORMAL_TRES",
)  # fmt: skip


def site_settings(site: Site) -> dict[str, object]:
    """One that is left out, or None, has the value in its line."""
    tracked = list(site.tracked_resources)
    written = dict(site.shown_settings)
    job_count = site.max_job_count or DEFAULT_MAX_JOB_COUNT
    flags = {
        *written.get("AccountingStoreFlags", "").lower().split(","),
        *["job_comment"] * site.stores_job_comments,
    }
    return {
        "AccountingStorageEnforce": _listed({"associations", *site.enforced}) if site.enforced else "none",
        "AccountingStoragePort": site.database_port,
        "AccountingStorageTRES": ",".join(
            [*tracked[:STANDARD_RESOURCES], *sorted(tracked[STANDARD_RESOURCES:])]
        ),
        "AccountingStorageType": "accounting_storage/slurmdbd" if site.accounting else None,
        "AuthInfo": _unusual(
            site, ttl=lambda site: site.credential_life, cred_expire=lambda site: site.requeue_delay - 1
        ),
        "ClusterName": site.name,
        "DependencyParameters": "kill_invalid_depend" if site.kill_on_invalid_dependency else None,
        "EnforcePartLimits": site.enforce_partition_limits.upper(),
        "FirstJobId": site.first_job_id,
        "GresTypes": ",".join(site.gres_names) or None,
        "JobDefaults": site.job_defaults,
        "JobFileAppend": int(site.job_file_append),
        "JobRequeue": int(site.job_requeue),
        "KillOnBadExit": int(site.kill_on_bad_exit),
        "KillWait": site.kill_wait,
        "Licenses": ",".join(f"{name}:{total}" for name, total in site.licenses) or None,
        "MaxArraySize": site.max_array_size,
        "MaxDBDMsgs": max(2 * job_count + 4 * len(site.nodes), 10_000),
        "MaxJobCount": job_count,
        "MaxJobId": site.max_job_id,
        "MaxNodeCount": len(site.nodes),
        "MaxTasksPerNode": site.max_tasks_per_node,
        "MessageTimeout": site.message_timeout,
        "OverTimeLimit": "UNLIMITED" if site.over_time_limit == UNLIMITED else site.over_time_limit,
        "PrivateData": _listed(site.private_data),
        "PrologFlags": "Alloc,Contain" if site.extern_step else None,
        "PropagateResourceLimits": "(null)" if "PropagateResourceLimitsExcept" in written else None,
        "RequeueExit": _ranges(site.requeue_exit),
        "RequeueExitHold": _ranges(site.requeue_exit_hold),
        "SchedulerParameters": _unusual(
            site,
            bf_interval=lambda site: site.backfill_interval,
            default_queue_depth=lambda site: site.queue_depth,
            max_array_tasks=lambda site: site.max_array_tasks,
            max_script_size=lambda site: site.max_script_size,
            max_switch_wait=lambda site: site.max_switch_wait,
        ),
        "SchedulerType": None if site.backfill else "sched/builtin",
        "SelectType": "select/linear" if site.allocation_unit == "node" else None,
        "SelectTypeParameters": _select_parameters(site),
        "SLURM_VERSION": site.release.full_name,
        "SlurmctldPort": site.controller_port,
        "SlurmdPort": site.slurmd_port,
        "SlurmdTimeout": site.slurmd_timeout,
        **_priority(site),
        **written,
        "AccountingStoreFlags": _listed(flags - {""}),
    }


def memory_setting(kind: str, memory: Memory | None) -> tuple[str, object]:
    """The name of the line depends on its value."""
    return (f"{kind}MemPer{memory.per}", memory.megabytes) if memory else (f"{kind}MemPerNode", "UNLIMITED")


def _select_parameters(site: Site) -> str:
    unit = "" if site.allocation_unit == "node" else f"_{site.allocation_unit.upper()}"
    parts = unit + "_MEMORY" * site.allocates_memory
    words = [f"CR{parts}"] if parts else []
    words += ["CR_ONE_TASK_PER_CORE"] * site.one_task_per_core + ["CR_LLN"] * site.least_loaded_first
    return ",".join(words) or "NONE"


def _priority(site: Site) -> dict[str, object]:
    its = site.priority
    favor_small = "yes" if its.favor_small else "no"
    is_lower = site.release.has(changes.CONFIG_BOOLEANS_IN_LOWER_CASE)
    flags = {*its.flags, *(flag for flag in _PRIORITY_FLAGS[-4:] if "NO_NORMAL_ALL" in its.flags)}
    return {
        "PriorityDecayHalfLife": format_duration(its.decay_half_life),
        "PriorityCalcPeriod": format_duration(its.calc_period),
        "PriorityFavorSmall": favor_small if is_lower else favor_small.title(),
        "PriorityFlags": ",".join(flag for flag in _PRIORITY_FLAGS if flag in flags),
        "PriorityMaxAge": format_duration(its.max_age),
        "PriorityWeightAge": its.weight_age,
        "PriorityWeightAssoc": its.weight_assoc,
        "PriorityWeightFairShare": its.weight_fairshare,
        "PriorityWeightJobSize": its.weight_job_size,
        "PriorityWeightPartition": its.weight_partition,
        "PriorityWeightQOS": its.weight_qos,
        "PriorityWeightTRES": its.weight_tres_text or None,
    }


def _listed(words: Iterable[str]) -> str | None:
    return ",".join(sorted(words)) or None


def _ranges(numbers: Iterable[int]) -> str | None:
    return fold(map(str, numbers)).strip("[]") or None


def _unusual(site: Site, **parameters: Callable[[Site], int | None]) -> str | None:
    """A list of parameters, as an administrator would write it: without those that have their defaults."""
    usual = DEFAULT_SITE
    return (
        ",".join(f"{name}={read(site)}" for name, read in parameters.items() if read(site) != read(usual))
        or None
    )
