"""sacctmgr's fields. Any of them may be asked of any entity; one that does not apply prints as nothing."""

from enum import Enum

from fakeslurm.commands.console import abbreviates_any
from fakeslurm.commands.options import Dated
from fakeslurm.commands.table import Overflow
from fakeslurm.releases import Release, changes


class Kind(Enum):
    """How a value overflows its column, and what early releases print where the field does not apply."""

    TEXT = Overflow.MARKED, ""
    COUNT = Overflow.SPILLS, "0"
    SIGNED = Overflow.SPILLS, ""
    TIME = Overflow.SPILLS, "00:00:00"
    REAL = Overflow.REAL, "0.000000"
    DATE = Overflow.DATE, "Unknown"


TEXT, COUNT, SIGNED, TIME, REAL, DATE = Kind


class Field(Dated, frozen=True):
    heading: str  # also its key in a record
    width: int
    kind: Kind
    spellings: str  # as `abbreviates_any` takes them

    @property
    def name(self) -> str:
        return self.spellings.partition(":")[0]


_RUN_MINUTES_PER_ACCOUNT = "MaxTRESRunMinsPerAccount:18 MaxTRESRunMinsPerAcct:18 MaxTRESRunMinsPA:15"
# An abbreviation means the first field that it fits.
FIELDS = (
    Field("Account", 10, TEXT, "Account:3 Acct:4"),
    Field("ActionRaw", 10, COUNT, "ActionRaw:7"),
    Field("Action", 20, TEXT, "Action:4"),
    Field("Actor", 10, TEXT, "Actor:4"),
    Field("Admin", 9, TEXT, "AdminLevel:2"),
    Field("Allowed", 8, COUNT, "Allowed:2", since=changes.RESOURCES_COUNTED_ABSOLUTELY),
    Field("% Allowed", 10, COUNT, "Allowed:2", until=changes.RESOURCES_COUNTED_ABSOLUTELY),
    Field("Allocated", 9, COUNT, "Allocated:7", since=changes.RESOURCES_COUNTED_ABSOLUTELY),
    Field("% Allocated", 11, COUNT, "Allocated:7", until=changes.RESOURCES_COUNTED_ABSOLUTELY),
    Field("Assocs", 10, TEXT, "Associations:2"),
    Field("Class", 9, TEXT, "Classification:3"),
    Field("Cluster Nodes", 20, TEXT, "ClusterNodes:8"),
    Field("Cluster", 10, TEXT, "Clusters:2"),
    Field("Coord Accounts", 20, TEXT, "Coordinators:3", since=changes.ASSOCIATION_COMMENTS),
    Field("Coord Accounts", 20, TEXT, "Coordinators:2", until=changes.ASSOCIATION_COMMENTS),
    Field("Comment", 20, TEXT, "Comment:3", since=changes.ASSOCIATION_COMMENTS),
    Field("ControlHost", 15, TEXT, "ControlHost:8"),
    Field("ControlPort", 12, COUNT, "ControlPort:8"),
    Field("Count", 6, COUNT, "Count:3"),
    Field("# Allowed", 10, COUNT, "CountAllowed:6"),
    Field("# Used", 10, COUNT, "CountUsed:6"),
    Field("CPU Cnt", 7, TEXT, "CPUCount:2"),
    Field("Def Acct", 10, TEXT, "DefaultAccount:8"),
    Field("Def QOS", 9, TEXT, "DefaultQOS:8"),
    Field("Def WCKey", 10, TEXT, "DefaultWCKey:8"),
    Field("Descr", 20, TEXT, "Description:3"),
    Field("Duration", 13, TIME, "Duration:2"),
    Field("EventRaw", 8, COUNT, "EventRaw:6"),
    Field("Event", 7, TEXT, "Event:2"),
    Field("Extra", 20, TEXT, "Extra:2", since=changes.SACCTMGR_INSTANCES),
    Field("Features", 20, TEXT, "Features:3"),
    Field("Federation", 10, TEXT, "Federation:3"),
    Field("FedState", 12, TEXT, "FedState:4"),
    Field("FedStateRaw", 11, COUNT, "FedStateRaw:9"),
    Field("Flags", 20, TEXT, "Flags:2"),
    Field("GraceTime", 10, TIME, "GraceTime:3"),
    Field("GrpCPUs", 8, COUNT, "GrpCPUs:6"),
    Field("GrpCPUMins", 11, COUNT, "GrpCPUMins:7"),
    Field("GrpCPURunMins", 13, COUNT, "GrpCPURunMins:7"),
    Field("GrpTRES", 13, TEXT, "GrpTRES:7"),
    Field("GrpTRESMins", 13, TEXT, "GrpTRESMins:8"),
    Field("GrpTRESRunMins", 13, TEXT, "GrpTRESRunMins:8"),
    Field("GrpJobs", 7, COUNT, "GrpJobs:4"),
    Field("GrpJobsAccrue", 13, COUNT, "GrpJobsAccrue:8"),
    Field("GrpMem", 7, COUNT, "GrpMemory:4"),
    Field("GrpNodes", 8, COUNT, "GrpNodes:4"),
    Field("GrpSubmit", 9, COUNT, "GrpSubmitJobs:4"),
    Field("GrpWall", 11, TIME, "GrpWall:4"),
    Field("ID", 6, COUNT, "ID:2"),
    Field("Info", 20, TEXT, "Info:3", since=changes.SACCTMGR_INSTANCES),
    Field("Info", 20, TEXT, "Info:2", until=changes.SACCTMGR_INSTANCES),
    Field("InstanceId", 20, TEXT, "InstanceId:9", since=changes.SACCTMGR_INSTANCES),
    Field("InstanceType", 20, TEXT, "InstanceType:9", since=changes.SACCTMGR_INSTANCES),
    Field("LastConsumed", 12, COUNT, "LastConsumed:8", since=changes.RESOURCES_COUNTED_ABSOLUTELY),
    Field("LFT", 6, COUNT, "LFT:1", until=changes.ASSOCIATION_LINEAGE),
    Field("Lineage", -20, TEXT, "Lineage:1", since=changes.ASSOCIATION_LINEAGE),
    Field("LimitFactor", 11, REAL, "LimitFactor:6"),
    Field("MaxCPUMins", 11, COUNT, "MaxCPUMinsPerJob:7"),
    Field("MaxCPURunMinsPU", 15, COUNT, "MaxCPURunMinsPerUser:7 MaxCPURunMinsPU:15"),
    Field("MaxCPUs", 8, COUNT, "MaxCPUsPerJob:7"),
    Field("MaxCPUsPU", 9, COUNT, "MaxCPUsPerUser:11 MaxCPUsPU:9"),
    Field("MaxTRES", 13, TEXT, "MaxTRES:7 MaxTRESPerJob:11", until=changes.SHORT_NAMES_FOR_JOB_LIMITS),
    Field(
        "MaxTRES",
        13,
        TEXT,
        "MaxTRES:7 MaxTRESPerJob:11 MaxTRESPJ:9",
        since=changes.SHORT_NAMES_FOR_JOB_LIMITS,
    ),
    Field("MaxTRESPerNode", 14, TEXT, "MaxTRESPerNode:11", until=changes.SHORT_NAMES_FOR_JOB_LIMITS),
    Field(
        "MaxTRESPerNode", 14, TEXT, "MaxTRESPerNode:11 MaxTRESPN:9", since=changes.SHORT_NAMES_FOR_JOB_LIMITS
    ),
    Field("MaxTRESMins", 13, TEXT, "MaxTRESMinsPerJob:8", until=changes.SHORT_NAMES_FOR_JOB_LIMITS),
    Field(
        "MaxTRESMins",
        13,
        TEXT,
        "MaxTRESMinsPerJob:8 MaxTRESMinsPJ:13",
        since=changes.SHORT_NAMES_FOR_JOB_LIMITS,
    ),
    Field("MaxTRESRunMinsPA", 16, TEXT, _RUN_MINUTES_PER_ACCOUNT, since=changes.QOS_RUN_MINUTES_LISTED),
    Field("MaxTRESRunMinsPA", 15, TEXT, _RUN_MINUTES_PER_ACCOUNT, until=changes.QOS_RUN_MINUTES_LISTED),
    Field(
        "MaxTRESRunMinsPU",
        16,
        TEXT,
        "MaxTRESRunMinsPerUser:8 MaxTRESRunMinsPU:8",
        since=changes.QOS_RUN_MINUTES_LISTED,
    ),
    Field(
        "MaxTRESRunMinsPU",
        15,
        TEXT,
        "MaxTRESRunMinsPerUser:8 MaxTRESRunMinsPU:8",
        until=changes.QOS_RUN_MINUTES_LISTED,
    ),
    Field("MaxTRESPA", 13, TEXT, "MaxTRESPerAccount:11 MaxTRESPerAcct:11 MaxTRESPA:9"),
    Field("MaxTRESPU", 13, TEXT, "MaxTRESPerUser:11 MaxTRESPU:9"),
    Field("MaxJobs", 7, COUNT, "MaxJobs:4"),
    Field("MaxJobsAccrue", 13, COUNT, "MaxJobsAccrue:8"),
    Field(
        "MaxJobsAccruePA", 15, COUNT, "MaxJobsAccruePerAccount:17 MaxJobsAccruePerAcct:17 MaxJobsAccruePA:15"
    ),
    Field("MaxJobsAccruePU", 15, COUNT, "MaxJobsAccruePerUser:17 MaxJobsAccruePU:15"),
    Field("MaxJobsPA", 9, COUNT, "MaxJobsPerAccount:11 MaxJobsPerAcct:11 MaxJobsPA:9"),
    Field("MaxJobsPU", 9, COUNT, "MaxJobsPerUser:11 MaxJobsPU:9"),
    Field("MaxNodes", 8, COUNT, "MaxNodesPerJob:4"),
    Field("MaxNodesPU", 10, COUNT, "MaxNodesPerUser:12 MaxNodesPU:10"),
    Field("MinPrioThres", 12, COUNT, "MinPrioThreshold:4"),
    Field("MaxSubmit", 9, COUNT, "MaxSubmitJobs:4"),
    Field(
        "MaxSubmitPA",
        11,
        COUNT,
        "MaxSubmitJobsPerAccount:17 MaxSubmitJobsPerAcct:17 MaxSubmitJobsPA:15 MaxSubmitPA:11",
    ),
    Field("MaxSubmitPU", 11, COUNT, "MaxSubmitJobsPerUser:14 MaxSubmitJobsPU:14 MaxSubmitPU:10"),
    Field("MaxWall", 11, TIME, "MaxWallDurationPerJob:4"),
    Field("MinCPUs", 8, COUNT, "MinCPUsPerJob:7"),
    Field("MinTRES", 13, TEXT, "MinTRESPerJob:7"),
    Field("Name", 10, TEXT, "Name:2"),
    Field("NodeCount", 9, COUNT, "NodeCount:5"),
    Field("NodeInx", 9, TEXT, "NodeInx:5"),
    Field("NodeName", -15, TEXT, "NodeNames:5"),
    Field("Org", 20, TEXT, "Organization:1"),
    Field("ParentID", 8, COUNT, "ParentID:7"),
    Field("ParentName", 10, TEXT, "ParentName:7"),
    Field("Partition", 10, TEXT, "Partition:4"),
    Field("PluginIDSelect", 14, COUNT, "PluginIDSelect:2", until=changes.SELECT_PLUGIN_ID_REMOVED),
    Field("PreemptMode", 11, TEXT, "PreemptMode:8"),
    Field("Preempt", 10, TEXT, "Preempt:7"),
    Field("PreemptExemptTime", 19, TIME, "PreemptExemptTime:8"),
    Field("Priority", 10, SIGNED, "Priority:3"),
    Field("Problem", 40, TEXT, "Problem:1"),
    Field("QOS", 20, TEXT, "QOSLevel:3"),
    Field("QOS_RAW", 10, TEXT, "QOSRAWLevel:4"),
    Field("Reason", 30, TEXT, "Reason:1"),
    Field("RGT", 6, COUNT, "RGT:2", until=changes.NESTED_SET_FIELDS_REMOVED),
    Field("RPC", 5, COUNT, "RPC:2"),
    Field("Server", 10, TEXT, "Server:3"),
    Field("ServerType", 10, TEXT, "ServerType:10"),
    Field("Share", 9, COUNT, "Share:1 FairShare:2"),
    Field("StateRaw", 8, COUNT, "StateRaw:6"),
    Field("State", 6, TEXT, "State:2"),
    Field("Time", 19, DATE, "TimeStamp:2"),
    Field("TimeStart", 19, DATE, "TimeStart:8 Start:4"),
    Field("TimeEnd", 19, DATE, "TimeEnd:6 End:2"),
    Field("TimeSubmit", 19, DATE, "TimeSubmit:6"),
    Field("TimeEligible", 19, DATE, "TimeEligible:6"),
    Field("TRES", 20, TEXT, "TRES:2"),
    Field("Type", 8, TEXT, "Type:2"),
    Field("UnusedWall", 10, REAL, "UnusedWall:2"),
    Field("UsageFactor", 11, REAL, "UsageFactor:6"),
    Field("UsageThres", 10, REAL, "UsageThreshold:6"),
    Field("User", 10, TEXT, "User:1"),
    Field("WCKeys", 20, TEXT, "WCKeys:2"),
    Field("Where", 20, TEXT, "Where:2"),
)


def field_meant_by(word: str, release: Release) -> Field | None:
    return next(
        (field for field in FIELDS if field.exists_in(release) and abbreviates_any(word, field.spellings)),
        None,
    )
