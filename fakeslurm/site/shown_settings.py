"""The settings that `scontrol show config` repeats as the site wrote them, and that nothing else reads.

None of them names a host, a person or a secret.
"""

SHOWN_SETTINGS = (
    "AccountingStoreFlags", "AcctGatherNodeFreq", "BatchStartTimeout", "CliFilterPlugins", "CompleteWait",
    "DependencyParameters", "EioTimeout", "EpilogMsgTime", "FairShareDampeningFactor", "GetEnvTimeout",
    "GresTypes", "GroupUpdateForce", "GroupUpdateTime", "HealthCheckInterval", "InactiveLimit",
    "JobAcctGatherFrequency", "JobAcctGatherParams", "JobAcctGatherType", "JobSubmitPlugins",
    "LaunchParameters", "Licenses",
    "MaxBatchRequeue", "MaxDBDMsgs", "MaxNodeCount", "MaxStepCount", "MpiDefault",
    "MpiParams", "PreemptMode", "PreemptType", "ProctrackType", "PrologEpilogTimeout",
    "PriorityUsageResetPeriod", "PriorityWeightTRES",
    "PropagatePrioProcess", "PropagateResourceLimits", "PropagateResourceLimitsExcept", "ResumeRate",
    "ResumeTimeout", "ResvOverRun", "ReturnToService", "SchedulerParameters", "SchedulerTimeSlice",
    "SlurmctldParameters", "SlurmctldTimeout", "SuspendRate", "SuspendTimeout", "TaskPlugin", "TCPTimeout",
    "TmpFS", "TopologyPlugin", "TreeWidth", "UnkillableStepTimeout", "VSizeFactor", "WaitTime",
)  # fmt: skip
