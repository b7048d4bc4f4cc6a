"""PartitionName."""

from fakeslurm.scenario.partitions import MAX_PARTITIONS
from fakeslurm.scenario.slurm_conf import values
from fakeslurm.scenario.slurm_conf.lines import Line
from fakeslurm.scenario.slurm_conf.nodes import Nodes
from fakeslurm.scenario.slurm_conf.settings import MEMORY_KEYS, prefer_memory_per_node
from fakeslurm.scenario.slurm_conf.unmodelled import OF_A_PARTITION, Unmodelled
from fakeslurm.scenario.slurm_conf.values import Keys, Table, Vocabulary, value_of
from fakeslurm.syntax import hostlist

_SYNONYMS = {"shared": ("oversubscribe",), "priority": ("prioritytier", "priorityjobfactor")}
# A partition's own setting does away with the other of its pair in PartitionName=DEFAULT.
_RIVALS = (("defmempercpu", "defmempernode"), ("maxmempercpu", "maxmempernode"))
_KEYS: Keys = {
    "PartitionName": ("name", str),
    "AllocNodes": ("alloc_nodes", lambda text: None if text.upper() == "ALL" else text),
    "AllowAccounts": ("allow_accounts", values.allowed),
    "AllowGroups": ("allow_groups", values.allowed),
    "AllowQos": ("allow_qos", values.allowed),
    "Alternate": ("alternate", str),
    "CpuBind": ("cpu_bind", str),
    "Default": ("default", values.truth),
    "DefaultTime": ("default_time", lambda text: None if text.upper() == "NONE" else values.time_limit(text)),
    "DenyAccounts": ("deny_accounts", values.words),
    "DenyQos": ("deny_qos", values.words),
    "DisableRootJobs": ("disable_root_jobs", values.truth),
    "ExclusiveTopo": ("exclusive_topo", values.truth),
    "ExclusiveUser": ("exclusive_user", values.truth),
    "GraceTime": ("grace_time", values.seconds),
    "Hidden": ("hidden", values.truth),
    "LLN": ("least_loaded_first", values.truth),
    "MaxCPUsPerNode": ("max_cpus_per_node", values.limit),
    "MaxCPUsPerSocket": ("max_cpus_per_socket", values.limit),
    "MaxNodes": ("max_nodes", values.limit),
    "MaxTime": ("max_time", lambda text: None if values.is_unlimited(text) else values.time_limit(text)),
    "MinNodes": ("min_nodes", values.number),
    "OverSubscribe": ("oversubscribe", str.lower),
    "OverTimeLimit": (
        "over_time_limit",
        lambda text: None if text.upper() == "NONE" else values.time_limit(text),
    ),
    "PreemptMode": ("preempt_mode", lambda text: sorted(values.lower_words(text), key="gang".__ne__)),
    "PriorityJobFactor": ("priority_job_factor", values.number),
    "PriorityTier": ("priority_tier", values.number),
    "QOS": ("qos", lambda text: None if text == "N/A" else text),
    "ReqResv": ("needs_reservation", values.truth),
    "RootOnly": ("root_only", values.truth),
    "SelectTypeParameters": ("select_parameters", lambda text: None if text.upper() == "NONE" else text),
    "State": ("state", str.lower),
    "TRESBillingWeights": ("billing_weights", str),
    **MEMORY_KEYS,
}
VOCABULARY = Vocabulary(
    "key of a partition",
    *(_KEYS, ("Exclusive", "Nodes", "Priority", "Shared")),
    ("PowerDownOnIdle", "ResumeTimeout", "SuspendTime", "SuspendTimeout", "Topology"),
)
_read_exclusive = values.one_of(("no", "node", "user", "topo"))


def partition_tables(lines: list[Line], cluster: Line, nodes: Nodes, unmodelled: Unmodelled) -> list[Table]:
    defaults: Line = {key: cluster[key] for key in ("preemptmode", "disablerootjobs") if key in cluster}
    tables: list[Table] = []
    for written in lines:
        VOCABULARY.check(written)
        unmodelled.look_at(written, OF_A_PARTITION)
        own = {name: written[key] for key in written for name in _SYNONYMS.get(key, ())} | written
        displaced = {key for pair in _RIVALS if not own.keys().isdisjoint(pair) for key in pair}
        line = {key: setting for key, setting in defaults.items() if key not in displaced} | own
        if value_of(line, "PartitionName").upper() == "DEFAULT":
            defaults = line
        elif len(tables) == MAX_PARTITIONS:
            raise line["partitionname"].mistake(f"a cluster can have at most {MAX_PARTITIONS} partitions")
        else:
            tables.append(_table(line, nodes))
    for overruled in [table for table in tables if table.get("default")][:-1]:
        overruled["default"] = False
    return tables


def _table(line: Line, nodes: Nodes) -> Table:
    table = Table(line["partitionname"], name="", nodes="")
    table.fill(line, _KEYS)
    prefer_memory_per_node(table)
    if table.get("preempt_mode") == ["off"]:
        del table["preempt_mode"]
    if members := line.get("nodes"):
        table["nodes"], table.origins["nodes"] = hostlist.fold(dict.fromkeys(nodes.named(members))), members
        sets = [word for word in values.words(members.value) if word in nodes.sets]
        table["node_sets"] = ["ALL"] if members.value.upper() == "ALL" else sets
    if "exclusive" in line and (kind := values.read(line["exclusive"], _read_exclusive)) != "no":
        table |= {"exclusive_user": kind == "user", "exclusive_topo": kind == "topo"}
        if kind != "user":
            table["oversubscribe"] = "exclusive"
    return table
