"""Settings that would change a job's fate on the real cluster, and do not here. Each is named once."""

import re
from collections.abc import Mapping

from fakeslurm.scenario.slurm_conf.lines import Line
from fakeslurm.scenario.slurm_conf.values import lower_words

_OFF = {"", "0", "no", "false", "none", "off", "all", "unlimited", "infinite", "default", "flat", "n/a"}

# By key, the words of its value that matter. With none listed, any value does that switches it on.
Matters = Mapping[str, tuple[str, ...]]

OF_THE_CLUSTER: Matters = {
    **dict.fromkeys(
        (
            "BurstBufferType", "CliFilterPlugins", "DisableRootJobs", "Epilog", "EpilogSlurmctld",
            "FederationParameters", "InactiveLimit", "JobContainerType", "JobSubmitPlugins", "MCSPlugin",
            "NamespaceType", "NodeFeaturesPlugins", "PlugStackConfig", "PreemptMode", "PreemptType",
            "PrioritySiteFactorPlugin", "PriorityUsageResetPeriod", "Prolog", "PrologSlurmctld",
            "ResumeProgram", "ResvOverRun",
            "SallocDefaultCommand", "SrunEpilog", "SrunProlog", "TaskEpilog", "TaskProlog", "TopologyPlugin",
            "TrackWCKey", "VSizeFactor", "WaitTime",
        ),
        (),
    ),
    "AccountingStorageEnforce": ("nojobs", "nosteps", "wckeys"),
    "AccountingStorageType": ("accounting_storage/filetxt",),
    "AccountingStoreFlags": ("job_env", "job_script", "no_stdio"),
    "DependencyParameters": ("max_depend_depth",),
    "JobAcctGatherParams": ("overmemorykill",),
    "JobAcctGatherType": ("jobacct_gather/none",),
    "LaunchParameters": ("use_interactive_step",),
    "PriorityFlags": ("depth_oblivious", "incr_only", "max_tres", "max_tres_gres", "no_fair_tree"),
    "SchedulerParameters": (
        "allow_zero_lic", "assoc_limit_stop", "defer", "defer_batch", "disable_user_top", "enable_user_top",
        "nohold_on_prolog_fail", "pack_serial_at_end", "requeue_setup_env_fail", "sbatch_wait_nodes",
    ),
    "SelectTypeParameters": ("cr_pack_nodes", "enforce_binding_gres", "multiple_sharing_gres_pj"),
    "SlurmctldParameters": ("enable_stepmgr", "rl_enable"),
    "TaskPlugin": ("task/cgroup", "cgroup"),
}  # fmt: skip
OF_A_NODE: Matters = {
    "CoreSpecCount": (),
    "CpuSpecList": (),
    "RestrictedCoresPerGPU": (),
    "State": ("cloud",),
}
OF_A_PARTITION: Matters = {
    **dict.fromkeys(("AllocNodes", "DisableRootJobs", "ExclusiveTopo", "ExclusiveUser"), ()),
    **dict.fromkeys(("MaxCPUsPerSocket", "PreemptMode", "SelectTypeParameters"), ()),
    "Exclusive": ("user", "topo"),
}
OF_A_GRES: Matters = {"Flags": ("explicit",), "Name": ("mps", "shard")}


class Unmodelled:
    def __init__(self) -> None:
        self.names: dict[str, None] = {}

    def add(self, name: str) -> None:
        self.names[name] = None

    def look_at(self, line: Line, matters: Matters) -> None:
        for key, words in matters.items():
            if not (setting := line.get(key.lower())):
                continue
            if not words and re.sub(r"^\w+/", "", setting.value.lower()) not in _OFF:
                self.add(key)
            for word in lower_words(setting.value) if words else ():
                if (name := word.partition("=")[0]) in words:
                    self.add(f"{key}={name}")
