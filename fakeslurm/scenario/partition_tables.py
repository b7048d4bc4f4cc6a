"""The tables of a scenario's [cluster] for its partitions, and for nodes that are out of service."""

from typing import Annotated, Literal

from msgspec import Meta

from fakeslurm.faults.keys import Duration
from fakeslurm.scenario.tables import Hostlist, Name, PartCount, SizeOrZero, Table, TimeLimit

NodeCount = Annotated[int, Meta(ge=0, le=2**32 - 3)]
Rank = Annotated[int, Meta(ge=0, le=65_533)]
Members = Annotated[str, Meta(title="hostlist", description="Such as node[1-4], or [] for no nodes.")]
Weights = Annotated[str, Meta(title="list", max_length=10_000, description="Such as cpu=1,mem=0.25G.")]
Group = Annotated[str, Meta(min_length=1, max_length=256)]


class Partition(Table, frozen=True, kw_only=True):
    """Without `nodes`, a partition has every node. It takes its memory settings from the cluster."""

    name: Name
    nodes: Members | None = None
    default: bool = False
    state: Literal["up", "down", "drain", "inactive"] = "up"
    alternate: Name | None = None

    max_time: TimeLimit | None = None
    default_time: TimeLimit | None = None
    over_time_limit: TimeLimit | None = None
    min_nodes: NodeCount = 0
    max_nodes: NodeCount | None = None
    max_cpus_per_node: NodeCount | None = None
    default_memory_per_cpu: SizeOrZero | None = None
    default_memory_per_node: SizeOrZero | None = None
    default_memory_per_gpu: SizeOrZero | None = None
    default_cpus_per_gpu: PartCount | None = None
    max_memory_per_cpu: SizeOrZero | None = None
    max_memory_per_node: SizeOrZero | None = None

    allow_accounts: tuple[Name, ...] = ()
    deny_accounts: tuple[Name, ...] = ()
    allow_qos: tuple[Name, ...] = ()
    deny_qos: tuple[Name, ...] = ()
    allow_groups: tuple[Group, ...] = ()
    root_only: bool = False
    needs_reservation: bool = False
    hidden: bool = False

    qos: Name | None = None
    priority_tier: Rank = 1
    priority_job_factor: Rank = 1
    billing_weights: Weights = ""
    oversubscribe: Annotated[str, Meta(description='"no", "exclusive", or such as "force:2".')] = "no"
    least_loaded_first: bool = False

    # Listings show these, and they change no job's fate.
    alloc_nodes: Hostlist | None = None
    cpu_bind: str | None = None
    disable_root_jobs: bool = False
    exclusive_topo: bool = False
    exclusive_user: bool = False
    grace_time: Duration = 0.0
    max_cpus_per_socket: NodeCount | None = None
    node_sets: tuple[Name, ...] = ()
    preempt_mode: tuple[Name, ...] = ()
    select_parameters: tuple[Name, ...] = ()


class DownNodes(Table, frozen=True, kw_only=True):
    """Nodes that are out of service from the start. Only its partitions list a `future` one."""

    names: Hostlist
    state: Literal["down", "drain", "fail", "future"] = "down"
    reason: Annotated[str, Meta(max_length=1024)] = ""
