"""A partition's settings, besides its nodes, its state and its limits on time and size."""

from typing import Literal, NamedTuple

from msgspec import Struct

Exclusive = Literal["NO", "NODE", "USER", "MCS", "TOPO"]  # what a job has to itself, or shares only with


class Memory(NamedTuple):
    megabytes: int
    per: Literal["CPU", "Node", "TRES"]


class Sharing(NamedTuple):
    """OverSubscribe: how many jobs may have one CPU. 0 gives each job whole nodes."""

    jobs: int = 1
    is_forced: bool = False


# By OverSubscribe's word. After one that shares, as in FORCE:2, a count may replace the usual one.
SHARING = {"NO": Sharing(1), "EXCLUSIVE": Sharing(0), "YES": Sharing(4), "FORCE": Sharing(4, is_forced=True)}


class PartitionSettings(Struct, frozen=True, kw_only=True):
    """An empty list of who or what is allowed means all. A limit of None is no limit."""

    allow_groups: tuple[str, ...] = ()
    allow_accounts: tuple[str, ...] = ()
    deny_accounts: tuple[str, ...] = ()
    allow_qos: tuple[str, ...] = ()
    deny_qos: tuple[str, ...] = ()
    alloc_nodes: str | None = None  # a host list
    root_only: bool = False
    disable_root_jobs: bool = False
    needs_reservation: bool = False
    hidden: bool = False

    sharing: Sharing = Sharing()
    exclusive_user: bool = False
    exclusive_topo: bool = False
    least_loaded_first: bool = False  # LLN
    max_cpus_per_node: int | None = None
    max_cpus_per_socket: int | None = None
    default_memory: Memory | None = None
    max_memory: Memory | None = None
    cpu_bind: str | None = None
    job_defaults: str | None = None
    node_sets: str | None = None
    select_parameters: str | None = None

    priority_job_factor: int = 1
    priority_tier: int = 1
    preempt_mode: str = "OFF"
    grace_time: int = 0  # seconds
    over_time_limit: int | None = None  # minutes; None leaves it to the cluster
    alternate: str | None = None
    qos: str | None = None
    billing_weights: str | None = None
    power_down_on_idle: bool = False

    @property
    def exclusive(self) -> Exclusive:
        if self.exclusive_topo:
            return "TOPO"
        if not self.sharing.jobs:
            return "NODE"
        return "USER" if self.exclusive_user else "NO"
