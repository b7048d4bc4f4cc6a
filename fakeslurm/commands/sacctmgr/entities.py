"""What `sacctmgr show` can list: each entity's records, conditions and default columns."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from msgspec import field

from fakeslurm.commands.console import Keyword
from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.options import NOT_MODELLED
from fakeslurm.commands.sacctmgr import records
from fakeslurm.commands.sacctmgr.records import Record
from fakeslurm.releases import changes
from fakeslurm.releases.dating import Change
from fakeslurm.rpc.database import DatabaseContents


class Key(NamedTuple):
    """The left side of a condition."""

    name: str
    shortest: int
    heading: str  # of the field that must have one of the values
    of_association: bool = False


class EarlierColumns(NamedTuple):
    columns: str
    until: Change


_ASSOCIATION_KEYS = (
    Key("Clusters", 1, "Cluster", True),
    Key("Accounts", 2, "Account", True),
    Key("Acct", 4, "Account", True),
    Key("DefaultQOS", 8, "Def QOS", True),
    Key("IDs", 1, "ID", True),
    Key("Associations", 2, "ID", True),
    Key("Parents", 4, "ParentName", True),
    Key("Partitions", 3, "Partition", True),
    Key("QosLevel", 1, "QOS", True),
    Key("Users", 1, "User", True),
)
_CLUSTERS = Key("Clusters", 1, "Cluster")
_PERIOD = (Key("Start", 1, "since"), Key("End", 1, "until"))
SET_HINT = " Use keyword 'set' to modify value"


class Entity(Keyword, frozen=True, kw_only=True):
    records: Callable[[Invocation, DatabaseContents], Iterable[Record]] = lambda _call, _database: ()
    keys: tuple[Key, ...] = ()  # a word without "=" is a value for the first
    columns: str = ""
    earlier_columns: EarlierColumns | None = None
    # The words that stand alone, with how many letters of each must be given and the columns that it adds.
    switches: Mapping[str, tuple[int, str]] = field(default_factory=dict)
    limits: str = ""  # default columns that WOLimits takes away
    joins_on: str | None = None  # the heading by which WithAssoc finds a record's associations
    widths: Mapping[str, int] = field(default_factory=dict)
    hint: str | None = None  # follows the complaint about an unknown condition


_DELETED = {"WithDeleted": (5, "")}
_ASSOCIATION_SWITCHES = _DELETED | {"WithRawQOSLevel": (5, ""), "WOPLimits": (4, "")}
_COORDINATORS = {"WithCoordinators": (5, "Coord")}
_QOS_COLUMNS = (
    "Name,Prio,GraceT,Preempt,PreemptE,PreemptM,Flags%40,UsageThres,UsageFactor,GrpTRES,GrpTRESMins,"
    "GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,MaxTRESPU,"
    "MaxJobsPU,MaxSubmitPU,MaxTRESPA,{}MaxJobsPA,MaxSubmitPA,MinTRES"
)
_JOB_LIMITS = "MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS"
_GROUP_LIMITS = "GrpJobs,GrpNodes,GrpCPUs,GrpMem,GrpSubmit,GrpWall,GrpCPUMins"
_ACCOUNTS = Entity(
    2,
    records=records.account_records,
    keys=(
        Key("Names", 1, "Account"),
        Key("Accounts", 1, "Account"),
        Key("Acct", 4, "Account"),
        Key("Descriptions", 1, "Descr"),
        Key("Organizations", 1, "Org"),
        *_ASSOCIATION_KEYS,
    ),
    columns="Account,Descr,Org",
    switches={
        "WithAssoc": (5, f"Cluster,ParentName,User,Share,Priority,{_GROUP_LIMITS},{_JOB_LIMITS}"),
        **_COORDINATORS,
        **_ASSOCIATION_SWITCHES,
    },
    joins_on="Account",
    hint=SET_HINT,
)

ENTITIES = {
    "accounts": _ACCOUNTS,
    "acct": _ACCOUNTS,
    "associations": Entity(
        2,
        keys=(Key("IDs", 1, "ID", True), *_ASSOCIATION_KEYS),
        columns="Cluster,Account,User,Partition",
        limits="Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,MaxJobs,MaxTRES,MaxTRESPerNode,"
        "MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins",
        switches={
            "OnlyDefaults": (2, ""),
            "Tree": (4, ""),
            "WithSubAccounts": (5, ""),
            "WOPInfo": (4, ""),
            "WOLimits": (3, ""),
            **_ASSOCIATION_SWITCHES,
        },
    ),
    "clusters": Entity(
        2,
        records=records.cluster_records,
        keys=(
            Key("Names", 1, "Cluster"),
            Key("Clusters", 3, "Cluster"),
            Key("Classification", 3, "Class"),
            Key("Federations", 3, "Federation"),
            Key("Flags", 2, "Flags"),
            Key("RPCVersions", 1, "RPC"),
        ),
        columns="Cluster,ControlHost,ControlPort,RPC",
        limits="Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,QOS,DefaultQOS",
        switches={"WithFed": (5, "Federation,ID,Features,FedState"), "WOLimits": (3, ""), **_DELETED},
        hint=SET_HINT,
    ),
    "configuration": Entity(2),
    "events": Entity(
        1,
        records=records.event_records,
        keys=(
            _CLUSTERS,
            *_PERIOD,
            Key("Events", 2, "Event"),
            Key("Nodes", 1, "NodeName"),
            Key("Reason", 1, "Reason"),
            Key("States", 1, "State"),
            Key("User", 1, "User"),
        ),
        columns="Cluster,NodeName,TimeStart,TimeEnd,State,Reason,User",
        switches={"All_Clusters": (5, ""), "All_Time": (5, "")},
    ),
    "federation": Entity(
        1,
        keys=(Key("Names", 2, "Federation"), Key("Federations", 3, "Federation"), _CLUSTERS),
        columns="Federation,Cluster,ID%2,Features,FedState",
        switches={"Tree": (4, ""), **_DELETED},
    ),
    "instances": Entity(
        1,
        since=changes.SACCTMGR_INSTANCES,
        keys=(_CLUSTERS, *_PERIOD, Key("Nodes", 1, "NodeName")),
        columns="Cluster,NodeName,TimeStart,TimeEnd,InstanceId,InstanceType,Extra",
    ),
    "problems": Entity(1, keys=_ASSOCIATION_KEYS, columns="Cluster,Account,User,Problem"),
    "qos": Entity(
        1,
        records=records.qos_records,
        keys=(
            Key("Names", 1, "Name"),
            Key("QOSLevel", 1, "Name"),
            Key("Descriptions", 1, "Descr"),
            Key("IDs", 1, "ID"),
            Key("PreemptMode", 8, "PreemptMode"),
        ),
        columns=_QOS_COLUMNS.format("MaxTRESRunMinsPA%22,MaxTRESRunMinsPU%22,"),
        earlier_columns=EarlierColumns(_QOS_COLUMNS.format(""), changes.QOS_RUN_MINUTES_LISTED),
        switches=_DELETED,
        hint=" Use keyword 'set' to modify SLURM_PRINT_VALUE",
    ),
    "reservations": Entity(
        4,
        records=records.reservation_records,
        keys=(Key("Names", 2, "Name"), _CLUSTERS, *_PERIOD, Key("IDs", 1, "ID"), Key("Nodes", 2, "NodeName")),
        columns="Cluster,Name%15,TRES%30,TimeStart,TimeEnd,UnusedWall",
    ),
    "resource": Entity(
        4,
        keys=(Key("Names", 1, "Name"), _CLUSTERS, Key("Servers", 2, "Server"), Key("Type", 1, "Type")),
        columns="Name,Server,Type,Count,LastConsumed,Allocated,ServerType,Flags",
        earlier_columns=EarlierColumns(
            "Name,Server,Type,Count,Allocated,ServerType", changes.RESOURCES_COUNTED_ABSOLUTELY
        ),
        switches={"WithClusters": (5, "Cluster,Allowed"), **_DELETED},
    ),
    "runawayjobs": Entity(2),
    "stats": Entity(1, NOT_MODELLED),
    "transactions": Entity(1, NOT_MODELLED),
    "txn": Entity(1, NOT_MODELLED),
    "tres": Entity(
        2,
        records=records.tres_records,
        keys=(Key("Type", 2, "Type"), Key("Names", 1, "Name"), Key("IDs", 1, "ID")),
        columns="Type,Name,ID",
        switches=_DELETED,
        widths={"Name": 15},
        hint=SET_HINT,
    ),
    "users": Entity(
        1,
        records=records.user_records,
        keys=(
            Key("Names", 1, "User"),
            Key("Users", 1, "User"),
            Key("AdminLevel", 2, "Admin"),
            Key("DefaultAccount", 8, "Def Acct"),
            Key("DefaultWCKey", 8, "Def WCKey"),
            *_ASSOCIATION_KEYS,
        ),
        columns="User,DefaultAccount,Admin",
        switches={
            **_COORDINATORS,
            "WithAssoc": (5, f"Cluster,Account,Partition,Share,Priority,{_JOB_LIMITS}"),
            **_ASSOCIATION_SWITCHES,
        },
        joins_on="User",
        hint=SET_HINT,
    ),
    "wckeys": Entity(
        1,
        keys=(
            Key("Names", 3, "Name"),
            Key("WCKeys", 3, "Name"),
            _CLUSTERS,
            *_PERIOD,
            Key("Users", 1, "User"),
        ),
        columns="Name,Cluster,User",
        switches=_DELETED,
    ),
}
