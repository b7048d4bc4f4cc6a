"""What a cluster is made of. The defaults are the cluster that the recordings were made on."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct, field
from msgspec.structs import force_setattr, replace

from fakeslurm.releases import DEFAULT_RELEASE, Release, changes
from fakeslurm.site.accounts import (
    FIRST_ACCOUNT,
    NORMAL_QOS,
    ROOT_ASSOCIATION,
    ROOT_USER,
    ROOT_USERS_ASSOCIATION,
    Account,
    Association,
    Enforced,
    Private,
    Qos,
    User,
    enrol,
)
from fakeslurm.site.partition_settings import Memory, PartitionSettings
from fakeslurm.site.priority import DEFAULT_PRIORITY, PrioritySettings
from fakeslurm.site.tres import ALWAYS_TRACKED, TRACKED_WITH_GPUS
from fakeslurm.syntax.durations import UNLIMITED


class Gres(Struct, frozen=True):
    name: str
    type: str | None
    count: int
    indices: tuple[int, ...] = ()  # in a job's share: which of the node's GPUs
    sockets: tuple[int, ...] = ()  # in a node's: those that gres.conf's Cores tie it to, in equal parts


class NodeConfig(Struct, frozen=True):
    name: str
    cpus: int = 4
    memory: int = 8000  # megabytes, as everywhere in the model
    gres: tuple[Gres, ...] = ()
    features: tuple[str, ...] = ()
    cores_per_socket: int = 1
    threads_per_core: int = 1
    sockets: int = 0  # on all boards together; 0 stands for as many as the CPUs make
    boards: int = 1
    tmp_disk: int = 0
    weight: int = 1
    system_memory: int = 0  # MemSpecLimit

    def __post_init__(self) -> None:
        if not self.sockets:
            per_socket = self.cores_per_socket * self.threads_per_core
            force_setattr(self, "sockets", max(self.cpus // per_socket, 1))

    @property
    def cores(self) -> int:
        return self.sockets * self.cores_per_socket

    @property
    def job_memory(self) -> int:
        return self.memory - self.system_memory

    @property
    def cpus_per_core(self) -> int:
        """The threads of a core, unless the site counts only cores as CPUs."""
        return max(self.cpus // self.cores, 1)


class License(NamedTuple):
    name: str
    total: int = 1


class PartitionConfig(Struct, frozen=True):
    name: str
    nodes: tuple[str, ...]
    default: bool = False
    max_time: int = UNLIMITED  # minutes
    default_time: int | None = None
    state: str = "UP"
    min_nodes: int = 0
    max_nodes: int | None = None
    settings: PartitionSettings = field(default_factory=PartitionSettings)


class DownNode(NamedTuple):
    name: str
    state: Literal["down", "drain", "fail", "future"]
    reason: str | None


class Outcome(Struct, frozen=True):
    """Stands in for the script of each batch job whose name matches the glob."""

    job_name: str = "*"
    runtime: float = 0
    exit_code: int = 0


DEFAULT_MAX_JOB_COUNT = 10_000
DEFAULT_MEMORY = Memory(1000, "CPU")
DEFAULT_NODES = tuple(NodeConfig(f"node{number}") for number in range(1, 5))
DEFAULT_PARTITIONS = (
    PartitionConfig("batch", tuple(node.name for node in DEFAULT_NODES), default=True),
    PartitionConfig("debug", ("node1", "node2"), max_time=30),
)


class Site(Struct, frozen=True, dict=True):
    """Sizes are megabytes and times are seconds. A comment gives slurm.conf's name where it differs."""

    name: str = "fake"  # ClusterName
    release: Release = DEFAULT_RELEASE
    nodes: tuple[NodeConfig, ...] = DEFAULT_NODES
    partitions: tuple[PartitionConfig, ...] = DEFAULT_PARTITIONS
    down_nodes: tuple[DownNode, ...] = ()

    licenses: tuple[License, ...] = ()

    # SelectTypeParameters
    allocation_unit: Literal["cpu", "core", "socket", "node"] = "core"  # "node" is select/linear
    allocates_memory: bool = True  # CR_..._Memory
    one_task_per_core: bool = False  # CR_ONE_TASK_PER_CORE
    least_loaded_first: bool = False  # CR_LLN

    accounting: bool = True  # AccountingStorageType
    stores_job_comments: bool = True  # AccountingStoreFlags=job_comment
    extra_tres: tuple[str, ...] | None = None  # AccountingStorageTRES; None is each gres, without its types
    enforced: frozenset[Enforced] = frozenset()  # AccountingStorageEnforce, with what each word implies
    private_data: frozenset[Private] = frozenset()
    priority: PrioritySettings = DEFAULT_PRIORITY

    # What the database holds at first. `site.database` has it as it stands.
    accounts: tuple[Account, ...] = (FIRST_ACCOUNT,)
    users: tuple[User, ...] = (ROOT_USER,)
    associations: tuple[Association, ...] = (ROOT_ASSOCIATION, ROOT_USERS_ASSOCIATION)
    qos: tuple[Qos, ...] = (NORMAL_QOS,)
    caller: str = ROOT_USER.name  # the user in whose place the machine's own user runs the commands
    caller_groups: tuple[str, ...] = ()  # for AllowGroups, besides their own group on this machine

    first_job_id: int = 1
    max_job_id: int = 67043328
    max_job_count: int | None = None  # None shows Slurm's default, and does not hold to it
    max_array_size: int = 1001
    min_job_age: float = 300  # as in Slurm, 0 never purges
    default_memory: Memory | None = DEFAULT_MEMORY  # DefMemPerCPU or DefMemPerNode
    max_memory: Memory | None = None
    job_defaults: str | None = None  # DefCpuPerGPU and DefMemPerGPU
    enforce_partition_limits: Literal["no", "any", "all"] = "no"
    max_tasks_per_node: int = 512
    over_time_limit: int = 0  # minutes
    requeue_exit: tuple[int, ...] = ()
    requeue_exit_hold: tuple[int, ...] = ()
    job_requeue: bool = True
    job_file_append: bool = False
    kill_on_bad_exit: bool = False
    kill_on_invalid_dependency: bool = False  # DependencyParameters=kill_invalid_depend
    kill_wait: int = 30
    extern_step: bool = False  # PrologFlags=Contain

    shown_settings: tuple[tuple[str, str], ...] = ()  # names and values

    backfill: bool = True  # SchedulerType
    # SchedulerParameters
    max_array_tasks: int | None = None
    backfill_interval: int = 30  # bf_interval
    queue_depth: int = 100  # default_queue_depth: how many jobs that cannot start one pass looks at
    max_script_size: int = 4 << 20  # bytes
    max_switch_wait: int = 300

    controller_port: int = 6817  # SlurmctldPort
    slurmd_port: int = 6818
    database_port: int = 6819  # AccountingStoragePort
    message_timeout: int = 10
    slurmd_timeout: int = 300
    credential_life: int = 300  # AuthInfo=ttl: a controller that wakes later than this drops the request
    requeue_delay: int = 121  # AuthInfo=cred_expire, and a second

    # What only a fake has.
    lookup_delay: float = 0
    outcomes: tuple[Outcome, ...] = ()

    @cached_property
    def gres_names(self) -> tuple[str, ...]:
        return tuple({gres.name: None for node in self.nodes for gres in node.gres})

    @cached_property
    def billing_weights_by_node(self) -> Mapping[str, set[str | None]]:
        """The TRESBillingWeights of each node's partitions."""
        weights: dict[str, set[str | None]] = {}
        for partition in self.partitions:
            for name in partition.nodes:
                weights.setdefault(name, set()).add(partition.settings.billing_weights)
        return weights

    @cached_property
    def tracked_resources(self) -> Mapping[str, int]:
        """AccountingStorageTRES, each with its id."""
        named = [f"gres/{name}" for name in self.gres_names] if self.extra_tres is None else self.extra_tres
        extra = [name for name in named if name not in ALWAYS_TRACKED]
        if "gres/gpu" in extra and self.release.has(changes.GPU_USAGE_TRACKED):
            extra += TRACKED_WITH_GPUS
        ids = {name: number for number, name in enumerate(ALWAYS_TRACKED, 1)}
        if self.release.has(changes.TRES_NUMBERED_BY_NAME):
            extra.sort()
        return ids | {name: number for number, name in enumerate(dict.fromkeys(extra), 1001)}

    @cached_property
    def future_nodes(self) -> frozenset[str]:
        return frozenset(node.name for node in self.down_nodes if node.state == "future")

    @cached_property
    def users_by_uid(self) -> Mapping[int, User]:
        return {user.uid: user for user in self.users if user.uid is not None}

    @cached_property
    def calling_user(self) -> User:
        return next(user for user in self.users if user.name == self.caller)

    def with_users(self, users: Sequence[User]) -> "Site":
        """The site with these further users, and the accounts and associations that they need."""
        added = tuple(enrol(users, self.associations))
        accounts = tuple(Account(each.account, each.account, each.account) for each in added if not each.user)
        return replace(
            self,
            accounts=self.accounts + accounts,
            users=(*self.users, *users),
            associations=self.associations + added,
        )


DEFAULT_SITE = Site()
