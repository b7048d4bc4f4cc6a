"""The scenario file, format 1. Each class is a table, and each field a key."""

from typing import Annotated, Literal

from msgspec import Meta

from fakeslurm.faults import AnyFault, why_futile
from fakeslurm.faults.keys import BadKey, Count, Duration, Glob, Text
from fakeslurm.releases import DEFAULT_RELEASE
from fakeslurm.scenario.account_tables import Account, Association, Priority, Qos, User
from fakeslurm.scenario.errors import unknown
from fakeslurm.scenario.partition_tables import DownNodes, Group, NodeCount, Partition
from fakeslurm.scenario.reservation_table import Reservation
from fakeslurm.scenario.tables import (
    ExitCode,
    Hostlist,
    Name,
    PartCount,
    Size,
    SizeOrZero,
    SlurmVersion,
    Table,
    TimeLimit,
)
from fakeslurm.site.accounts import Enforced, Private
from fakeslurm.site.description import DEFAULT_SITE
from fakeslurm.syntax.arrays import parse_array
from fakeslurm.vocabulary.states import ENDED

MAX_WORKLOAD_JOBS = 1_000_000
MAX_ARRAY_SIZE = 4_000_001  # Slurm's own

ClusterName = Annotated[str, Meta(pattern=r"^[\w.+-]{1,64}$")]
Feature = Annotated[str, Meta(pattern=r"^[\w.+:=/@-]{1,64}$")]
ResourceNames = Annotated[str, Meta(title="list", description='Such as "gres/gpu,license/matlab".')]
Shown = Annotated[dict[str, str], Meta(title="settings")]


class Nodes(Table, frozen=True, kw_only=True):
    """A group of like nodes."""

    names: Hostlist
    cpus: PartCount | None = None
    boards: PartCount = 1
    sockets: PartCount | None = None
    cores_per_socket: PartCount = 1
    threads_per_core: PartCount = 1
    memory: Size = 8000
    system_memory: SizeOrZero = 0
    tmp_disk: SizeOrZero = 0
    weight: Annotated[int, Meta(ge=0, le=2**32 - 2)] = 1
    gres: Annotated[str, Meta(title="list", max_length=10_000, description='Such as "gpu:a100:4,nic".')] = ""
    features: tuple[Feature, ...] = ()


class ClusterSettings(Table, frozen=True, kw_only=True):
    """What the cluster is made of."""

    name: ClusterName = "fake"
    slurm_version: SlurmVersion = DEFAULT_RELEASE.name
    speed: Annotated[float, Meta(ge=0.001, le=1_000_000)] = 1.0
    accounting: bool = True
    stores_job_comments: bool = True
    extern_step: bool = False
    first_job_id: Annotated[int, Meta(ge=1, le=DEFAULT_SITE.max_job_id - 2)] = 1
    min_job_age: Duration = float(DEFAULT_SITE.min_job_age)
    max_submit_jobs: Count | None = None
    allocation_unit: Literal["cpu", "core", "socket", "node"] = "core"
    allocates_memory: bool = True
    one_task_per_core: bool = False
    least_loaded_first: bool = False
    licenses: Annotated[str, Meta(title="list", description='Such as "matlab:4,ansys:2".')] = ""
    extra_tres: ResourceNames | None = None
    default_memory_per_cpu: SizeOrZero | None = None
    default_memory_per_node: SizeOrZero | None = None
    default_memory_per_gpu: SizeOrZero | None = None
    default_cpus_per_gpu: PartCount | None = None
    max_memory_per_cpu: SizeOrZero | None = None
    max_memory_per_node: SizeOrZero | None = None
    enforce_partition_limits: Literal["no", "any", "all"] = "no"
    max_job_id: Annotated[int, Meta(ge=3, le=2**32 - 3)] = DEFAULT_SITE.max_job_id
    max_job_count: Annotated[int, Meta(ge=1, le=2**32 - 3)] | None = None
    max_array_size: Annotated[int, Meta(ge=0, le=MAX_ARRAY_SIZE)] = DEFAULT_SITE.max_array_size
    max_array_tasks: NodeCount | None = None
    max_tasks_per_node: PartCount = DEFAULT_SITE.max_tasks_per_node
    max_script_bytes: Annotated[int, Meta(ge=1, le=512 << 20)] = DEFAULT_SITE.max_script_size
    kill_wait: Duration = float(DEFAULT_SITE.kill_wait)
    over_time_limit: TimeLimit = 0.0
    requeue_exit: tuple[ExitCode, ...] = ()
    requeue_exit_hold: tuple[ExitCode, ...] = ()
    requeue_delay: Duration = float(DEFAULT_SITE.requeue_delay)
    job_requeue: bool = True
    job_file_append: bool = False
    kill_on_bad_exit: bool = False
    kill_on_invalid_dependency: bool = False
    backfill: bool = True
    backfill_interval: Duration = float(DEFAULT_SITE.backfill_interval)
    queue_depth: Annotated[int, Meta(ge=1, le=2**31 - 1)] = DEFAULT_SITE.queue_depth
    max_switch_wait: Duration = float(DEFAULT_SITE.max_switch_wait)
    message_timeout: Duration = float(DEFAULT_SITE.message_timeout)
    slurmd_timeout: Duration = float(DEFAULT_SITE.slurmd_timeout)
    credential_life: Duration = float(DEFAULT_SITE.credential_life)
    shown_settings: Shown | None = None
    nodes: tuple[Nodes, ...] = ()
    down_nodes: tuple[DownNodes, ...] = ()
    partitions: tuple[Partition, ...] = ()
    reservations: Annotated[tuple[Reservation, ...], Meta(max_length=200)] = ()
    accounting_enforce: tuple[Enforced, ...] = ()
    private_data: tuple[Private, ...] = ()
    caller: Name = "root"
    caller_groups: tuple[Group, ...] = ()
    priority: Priority = Priority()
    qos: Annotated[tuple[Qos, ...], Meta(max_length=10_000)] = ()
    accounts: tuple[Account, ...] = ()
    users: tuple[User, ...] = ()
    associations: tuple[Association, ...] = ()


class Background(Table, frozen=True, kw_only=True):
    """Other people's jobs. They show in listings, and take nothing from the client."""

    users: Annotated[int, Meta(ge=0, le=50_000)] = 0
    jobs: Annotated[int, Meta(ge=0, le=200_000)] = 0
    lookup_delay: Duration = 0.0

    def __post_init__(self) -> None:
        if self.lookup_delay > 3600:
            raise BadKey("lookup_delay", "must be an hour or less")


class Outcome(Table, frozen=True, kw_only=True):
    """Stands in for the script of each batch job of this name. The first match decides."""

    job_name: Glob = "*"
    runtime: Duration = 0.0
    exit_code: ExitCode = 0


class Workload(Table, frozen=True, kw_only=True):
    """What each of `clients` submits under `fakeslurm replay`."""

    clients: Annotated[int, Meta(ge=1, le=10_000)] = 1
    job_name: Annotated[str, Meta(min_length=1, max_length=1024)] = "job"
    count: Annotated[int, Meta(ge=1, le=MAX_WORKLOAD_JOBS)] = 1
    runtime: Duration = 8.0
    exit_code: ExitCode = 0
    array: (
        Annotated[str, Meta(title="array", description="Indices, as sbatch --array takes them.")] | None
    ) = None
    nodes: Annotated[int, Meta(ge=1, le=65_536)] = 1
    time_limit: TimeLimit | None = None
    retries: Annotated[int, Meta(ge=0, le=100)] = 0
    cancel_after: Duration | None = None
    list_jobs: bool = False
    writes_file: bool = False

    def __post_init__(self) -> None:
        try:
            self.jobs  # noqa: B018
        except ValueError:
            limit = DEFAULT_SITE.max_array_size
            problem = f"{self.array!r} is not a list of indices below {limit}, such as 0-9 or 1-20%4"
            raise BadKey("array", problem) from None

    @property
    def jobs(self) -> int:
        """How many it comes to, counting each task of an array."""
        tasks = 1 if self.array is None else len(parse_array(self.array, DEFAULT_SITE.max_array_size).indices)
        return self.clients * self.count * tasks


class Expect(Table, frozen=True, kw_only=True):
    """What a correct client achieves."""

    states: Annotated[dict[str, Count], Meta(title="states")] | None = None
    max_detection_delay: Duration | None = None
    max_calls_per_minute: Annotated[float, Meta(ge=0, le=10**9)] | None = None
    client_exit: Literal["zero", "any"] = "zero"

    def __post_init__(self) -> None:
        for state in self.states or ():
            if state not in ENDED:
                raise BadKey("states", unknown("final state", state, sorted(ENDED)))


class ScenarioFile(Table, frozen=True, kw_only=True):
    """A fakeslurm scenario: a cluster, its faults, and what a correct client makes of them."""

    format: Literal[1] = 1
    description: Text = ""
    source: Text = ""
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] = 0
    cluster: ClusterSettings = ClusterSettings()
    background: Background = Background()
    outcomes: tuple[Outcome, ...] = ()
    faults: Annotated[tuple[AnyFault, ...], Meta(max_length=1000)] = ()
    workload: tuple[Workload, ...] = ()
    expect: Expect = Expect()

    def __post_init__(self) -> None:
        if sum(group.jobs for group in self.workload) > MAX_WORKLOAD_JOBS:
            raise BadKey("workload", f"comes to more than {MAX_WORKLOAD_JOBS} jobs")


class Scenario(ScenarioFile, frozen=True, kw_only=True):
    name: str = "default"  # what -s takes to get it again
    path: str | None = None  # of its file
    site_paths: tuple[str, ...] = ()  # the files of --site
    restated: frozenset[str] = frozenset()  # keys of [cluster] given with their defaults, which beat a site's

    def futile_faults(self) -> list[str]:
        """A sentence for each fault that can never fire. A file with one still opens."""
        return [
            f"{self.name}: faults[{index}] ({fault.kind}) can never fire: {reason}"
            for index, fault in enumerate(self.faults)
            if (reason := why_futile(fault, accounting=self.cluster.accounting))
        ]
