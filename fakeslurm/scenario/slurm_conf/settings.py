"""The settings of the whole cluster."""

from fakeslurm.scenario.errors import unknown
from fakeslurm.scenario.slurm_conf import values
from fakeslurm.scenario.slurm_conf.inert import INERT
from fakeslurm.scenario.slurm_conf.lines import Line
from fakeslurm.scenario.slurm_conf.unmodelled import OF_THE_CLUSTER
from fakeslurm.scenario.slurm_conf.values import Keys, Table, Vocabulary, value_of
from fakeslurm.site.description import DEFAULT_MAX_JOB_COUNT
from fakeslurm.site.shown_settings import SHOWN_SETTINGS

_ENFORCEMENT = {"any": "any", "all": "all", "no": "no", "yes": "any"}
_ENFORCEMENT |= dict.fromkeys(("up", "true", "1"), "any") | dict.fromkeys(("down", "false", "0"), "no")
_SELECTORS = ("cons_tres", "cons_res", "linear", "serial", "cray", "cray_aries")
_UNITS = ("cpu", "core", "socket")


def _plugin(text: str) -> str:
    return text.lower().rpartition("/")[2]


def _enforced(text: str) -> list[str]:
    """Early releases took numbers."""
    meanings = {"0": "", "none": "", "1": "associations", "2": "limits", "all": "safe,qos,wckeys"}
    return values.words(",".join(meanings.get(word, word) for word in values.lower_words(text)))


def _private(text: str) -> list[str]:
    """Slurm takes each word in the singular too."""
    every = "accounts,events,jobs,nodes,partitions,reservations,usage,users"
    meanings = {word.removesuffix("s"): word for word in values.words(every)} | {"all": every, "none": ""}
    return values.words(",".join(meanings.get(word, word) for word in values.lower_words(text)))


MEMORY_KEYS: Keys = {
    "DefCpuPerGPU": ("default_cpus_per_gpu", lambda text: values.limit(text) or None),
    "DefMemPerCPU": ("default_memory_per_cpu", values.megabytes),
    "DefMemPerGPU": ("default_memory_per_gpu", values.megabytes),
    "DefMemPerNode": ("default_memory_per_node", values.megabytes),
    "MaxMemPerCPU": ("max_memory_per_cpu", values.megabytes),
    "MaxMemPerNode": ("max_memory_per_node", values.megabytes),
}
_KEYS: Keys = {
    **MEMORY_KEYS,
    "ClusterName": ("name", str.lower),
    "DefaultStorageType": ("accounting", lambda text: _plugin(text) != "none"),
    "AccountingStorageType": ("accounting", lambda text: _plugin(text) != "none"),
    "AccountingStorageEnforce": ("accounting_enforce", _enforced),
    "AccountingStorageTRES": ("extra_tres", str),
    "AccountingStoreJobComment": ("stores_job_comments", values.truth),
    "AccountingStoreFlags": ("stores_job_comments", lambda text: "job_comment" in text.lower()),
    "EnforcePartLimits": (
        "enforce_partition_limits",
        lambda text: _ENFORCEMENT[values.one_of(_ENFORCEMENT)(text)],
    ),
    "FirstJobId": ("first_job_id", values.number),
    "JobFileAppend": ("job_file_append", values.truth),
    "JobRequeue": ("job_requeue", values.truth),
    "KillOnBadExit": ("kill_on_bad_exit", values.truth),
    "KillWait": ("kill_wait", values.seconds),
    "Licenses": ("licenses", str),
    "MaxArraySize": ("max_array_size", values.number),
    "MaxJobCount": ("max_job_count", values.number),
    "MaxJobId": ("max_job_id", lambda text: int(text, 16) if text[:2] == "0x" else values.number(text)),
    "MaxTasksPerNode": ("max_tasks_per_node", values.number),
    "MessageTimeout": ("message_timeout", values.seconds),
    "MinJobAge": ("min_job_age", values.seconds),
    "OverTimeLimit": ("over_time_limit", values.time_limit),
    "PrivateData": ("private_data", _private),
    "PrologFlags": (
        "extern_step",
        lambda text: not {"contain", "x11", "runinjob"}.isdisjoint(values.lower_words(text)),
    ),
    "RequeueExit": ("requeue_exit", values.numbers),
    "RequeueExitHold": ("requeue_exit_hold", values.numbers),
    "SchedulerType": ("backfill", lambda text: _plugin(text) == "backfill"),
    "SlurmdTimeout": ("slurmd_timeout", values.seconds),
}
_PRIORITY_KEYS: Keys = {
    "PriorityType": ("type", _plugin),
    "PriorityCalcPeriod": ("calc_period", values.time_limit),
    "PriorityDecayHalfLife": ("decay_half_life", values.time_limit),
    "PriorityFavorSmall": ("favor_small", values.truth),
    "PriorityFlags": ("flags", values.words),
    "PriorityMaxAge": ("max_age", values.time_limit),
    "PriorityWeightAge": ("weight_age", values.number),
    "PriorityWeightAssoc": ("weight_assoc", values.number),
    "PriorityWeightFairshare": ("weight_fairshare", values.number),
    "PriorityWeightJobSize": ("weight_job_size", values.number),
    "PriorityWeightPartition": ("weight_partition", values.number),
    "PriorityWeightQOS": ("weight_qos", values.number),
    "PriorityWeightTRES": ("weight_tres", str),
}
# The settings that are lists of parameters, and those of them that take effect.
_PARAMETERS: dict[str, Keys] = {
    "AuthInfo": {
        "cred_expire": ("requeue_delay", lambda text: f"{values.number(text) + 1}s"),
        "ttl": ("credential_life", values.seconds),
    },
    "DependencyParameters": {"kill_invalid_depend": ("kill_on_invalid_dependency", bool)},
    "SchedulerParameters": {
        "bf_interval": ("backfill_interval", lambda text: None if text == "-1" else values.seconds(text)),
        "default_queue_depth": ("queue_depth", lambda text: values.number(text) or None),
        "max_array_tasks": ("max_array_tasks", values.number),
        "max_script_size": ("max_script_bytes", values.number),
        "max_switch_wait": ("max_switch_wait", values.seconds),
        "requeue_delay": ("requeue_delay", lambda text: f"{values.number(text) + 1}s"),
    },
}

VOCABULARY = Vocabulary(
    "setting",
    *(_KEYS, _PRIORITY_KEYS, _PARAMETERS, OF_THE_CLUSTER, SHOWN_SETTINGS, INERT),
    ("SelectType", "SelectTypeParameters", "NodeName", "PartitionName", "NodeSet", "DownNodes"),
)


def cluster_table(line: Line) -> Table:
    """Where Slurm's default is not that of our default cluster, it is spelt out."""
    cluster = Table(
        accounting=False,
        stores_job_comments=False,
        extra_tres="",
        default_memory_per_node=0,
        max_job_count=DEFAULT_MAX_JOB_COUNT,
        priority=Table(),
    )
    cluster.fill(line, _KEYS)
    prefer_memory_per_node(cluster)
    cluster["priority"].fill(line, _PRIORITY_KEYS)
    for name, keys in _PARAMETERS.items():
        if setting := line.get(name.lower()):
            pairs = (word.partition("=") for word in values.lower_words(setting.value))
            cluster.fill({key: setting._replace(value=value or key) for key, _, value in pairs}, keys)
    if "bf_interval=-1" in value_of(line, "SchedulerParameters").lower():
        cluster["backfill"] = False
    _add_selection(cluster, line)
    shown = {name: value for name in SHOWN_SETTINGS if (value := value_of(line, name))}
    cluster["shown_settings"] = {"ReturnToService": "0"} | shown
    return cluster


def prefer_memory_per_node(table: Table) -> None:
    """As Slurm does where both are given."""
    for kind in "default", "max":
        if table.get(f"{kind}_memory_per_node"):
            table.pop(f"{kind}_memory_per_cpu", None)
        elif table.get(f"{kind}_memory_per_cpu"):
            table.pop(f"{kind}_memory_per_node", None)


def _add_selection(cluster: Table, line: Line) -> None:
    selector = _plugin(value_of(line, "SelectType")) or "cons_tres"
    if selector not in _SELECTORS:
        raise line["selecttype"].mistake(unknown("plugin", selector, _SELECTORS))
    words = values.lower_words(value_of(line, "SelectTypeParameters"))
    units = [unit for unit in _UNITS if f"cr_{unit}" in words or f"cr_{unit}_memory" in words]
    is_linear = selector == "linear" or (selector.startswith("cray") and not units)
    cluster["allocation_unit"] = "node" if is_linear else units[0] if units else "core"
    cluster["allocates_memory"] = any(word.endswith("_memory") for word in words) or not (units or is_linear)
    cluster["one_task_per_core"] = "cr_one_task_per_core" in words
    cluster["least_loaded_first"] = "cr_lln" in words
