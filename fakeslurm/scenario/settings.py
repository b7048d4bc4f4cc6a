"""From a scenario's [cluster] to the site's settings for jobs and for the scheduler."""

import math
from collections.abc import Collection

from msgspec.structs import replace

from fakeslurm.scenario.errors import unknown
from fakeslurm.scenario.format import ClusterSettings
from fakeslurm.scenario.node_lists import known_nodes
from fakeslurm.scenario.partitions import job_defaults_of, memory_of, minutes
from fakeslurm.scenario.reading import Misread
from fakeslurm.site.description import DownNode, Site
from fakeslurm.site.shown_settings import SHOWN_SETTINGS


def with_settings(site: Site, settings: ClusterSettings, nodes: Collection[str]) -> Site:
    if settings.first_job_id > settings.max_job_id - 2:
        raise Misread("cluster.max_job_id", f"leaves no ids after the first, {settings.first_job_id}")
    has_default = (settings.default_memory_per_cpu, settings.default_memory_per_node) != (None, None)
    return replace(
        site,
        down_nodes=tuple(
            DownNode(name, group.state, group.reason or None)
            for index, group in enumerate(settings.down_nodes)
            for name in known_nodes(group.names, nodes, f"cluster.down_nodes[{index}].names")
        ),
        default_memory=memory_of(settings, "default", "cluster") if has_default else site.default_memory,
        max_memory=memory_of(settings, "max", "cluster"),
        job_defaults=job_defaults_of(settings),
        enforce_partition_limits=settings.enforce_partition_limits,
        max_job_id=settings.max_job_id,
        max_job_count=settings.max_job_count,
        max_array_size=settings.max_array_size,
        max_array_tasks=settings.max_array_tasks,
        max_tasks_per_node=settings.max_tasks_per_node,
        max_script_size=settings.max_script_bytes,
        over_time_limit=minutes(settings.over_time_limit),
        requeue_exit=settings.requeue_exit,
        requeue_exit_hold=settings.requeue_exit_hold,
        stores_job_comments=settings.stores_job_comments,
        caller_groups=settings.caller_groups,
        job_requeue=settings.job_requeue,
        job_file_append=settings.job_file_append,
        kill_on_bad_exit=settings.kill_on_bad_exit,
        kill_on_invalid_dependency=settings.kill_on_invalid_dependency,
        backfill=settings.backfill,
        queue_depth=settings.queue_depth,
        kill_wait=_seconds(settings, "kill_wait"),
        backfill_interval=_seconds(settings, "backfill_interval"),
        max_switch_wait=_seconds(settings, "max_switch_wait"),
        message_timeout=_seconds(settings, "message_timeout"),
        slurmd_timeout=_seconds(settings, "slurmd_timeout"),
        credential_life=_seconds(settings, "credential_life"),
        requeue_delay=_seconds(settings, "requeue_delay"),
        shown_settings=_shown(settings.shown_settings or {}),
    )


def _seconds(settings: ClusterSettings, key: str) -> int:
    seconds: float = getattr(settings, key)
    if seconds == math.inf:
        raise Misread(f"cluster.{key}", "cannot be forever")
    return math.ceil(seconds)


def _shown(values: dict[str, str]) -> tuple[tuple[str, str], ...]:
    names = {name.lower(): name for name in SHOWN_SETTINGS}
    if stranger := next((name for name in values if name.lower() not in names), None):
        raise Misread("cluster.shown_settings", unknown("setting", stranger, SHOWN_SETTINGS))
    return tuple((names[name.lower()], value) for name, value in values.items())
