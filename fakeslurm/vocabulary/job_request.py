"""What a user asked for. Requests never change: an update replaces a job's request with a new one."""

from collections.abc import Mapping

from msgspec import Struct

from fakeslurm.site.description import Gres

MAX_NICE = 2147483645


class WarningSignal(Struct, frozen=True):
    number: int
    seconds_before: int
    batch_only: bool


class TresSpecs(Struct, frozen=True, kw_only=True, gc=False):
    """Trackable resources as the controller shows them back, in the release's own spelling: gres/gpu:2."""

    per_job: str | None = None
    per_node: str | None = None
    per_socket: str | None = None
    per_task: str | None = None
    cpus_per: str | None = None
    memory_per: str | None = None
    binding: str | None = None
    frequency: str | None = None


class JobDetails(Struct, frozen=True, kw_only=True, gc=False):
    """What few jobs set. All the jobs that set none of it share one object."""

    admin_comment: str | None = None
    extra: str | None = None
    wckey: str | None = None
    mcs_label: str | None = None
    mail_user: str | None = None
    mail_types: tuple[str, ...] = ()
    asked_qos: str | None = None  # even one that the cluster does not know
    asked_account: str | None = None
    beyond_limits: frozenset[str] = frozenset()  # what an operator has set: "time", "qos" or a resource
    site_factor: int = 0
    expedited_requeue: bool = False

    licenses: str | None = None
    reservation: str | None = None
    batch_features: str | None = None
    cluster_features: str | None = None
    network: str | None = None
    segment_size: int | None = None
    consolidates_segments: bool = False
    spreads_segments: bool = False
    switches: int = 0
    switch_wait: int = 0  # seconds
    oversubscribe: bool = False
    exclusive_to: str | None = None  # user, mcs or topo
    gres_flags: str = ""
    wants_all_threads: bool = False  # --hint=multithread

    reboot: bool = False
    delay_boot: int = 0  # seconds
    container: str | None = None
    container_id: str | None = None
    container_type: str | None = None
    cpu_frequency: str | None = None
    gather_frequency: str = ""
    profile: str | None = None
    oom_kill_step: int = 0


class Imposed(Struct, frozen=True, kw_only=True, gc=False):
    """What a job's partition, or else the cluster, adds to its request."""

    fields: tuple[str, ...] = ()  # those of the request that hold a default, and nothing that the user said
    memory_per_cpu: int = 0  # for a request that has none of the three kinds of memory
    memory_per_gpu: int | None = None  # listings show it, even where the job's own memory overrules it
    node_memory: int = 0  # what all of a node's memory counts as, until the job has nodes
    max_nodes: int | None = None


class AsSubmitted(Struct, frozen=True, gc=False):
    """Slurm goes on showing these, although a partition has changed what the job takes."""

    cpus: int
    memory: int
    cpus_per_node: int | None  # None where it shows what the job takes
    cpus_per_task: int | None


NOTHING_IMPOSED = Imposed()
NO_TRES = TresSpecs()
NO_DETAILS = JobDetails()


class JobRequest(Struct, frozen=True, kw_only=True, gc=False):
    """None means that the user did not say. Sizes are megabytes and limits are minutes."""

    name: str
    uid: int
    gid: int
    account: str = ""  # the controller puts the default in place of these two
    qos: str = ""
    association_id: int = 0  # the controller's choice; 0 is none
    comment: str | None = None
    partitions: tuple[str, ...] = ()

    min_nodes: int | None = None
    max_nodes: int | None = None
    node_counts: tuple[int, ...] = ()  # if only some between those two will do
    ntasks: int | None = None
    ntasks_per_node: int | None = None
    cpus_per_task: int | None = None
    min_cpus: int | None = None
    memory_per_node: int | None = None
    memory_per_cpu: int | None = None
    tmp_disk: int = 0
    min_total_cpus: int | None = None  # where that does not follow from the tasks
    max_total_cpus: int | None = None
    total_memory: int | None = None  # kept from before an update of CPUs or tasks
    sockets_per_node: int | None = None
    cores_per_socket: int | None = None
    threads_per_core: int | None = None
    ntasks_per_socket: int | None = None
    ntasks_per_core: int | None = None
    memory_per_gpu: int | None = None
    cpus_per_gpu: int | None = None
    ntasks_per_gpu: int | None = None
    gres_per_job: tuple[Gres, ...] = ()
    gres_per_node: tuple[Gres, ...] = ()
    gres_per_socket: tuple[Gres, ...] = ()
    gres_per_task: tuple[Gres, ...] = ()
    constraint: str | None = None
    prefer: str | None = None
    distribution: str | None = None  # over nodes: block, cyclic, plane or arbitrary
    plane_size: int | None = None
    contiguous: bool = False
    spread: bool = False
    use_min_nodes: bool = False
    required_nodes: tuple[str, ...] = ()
    task_nodes: tuple[str, ...] = ()  # under the arbitrary distribution, a node for each task
    excluded_nodes: tuple[str, ...] = ()
    exclusive: bool = False
    overcommit: bool = False

    time_limit: int | None = None
    time_min: int | None = None
    begin: float | None = None
    deadline: float | None = None
    hold: bool = False
    nice: int = 0
    priority: int | None = None
    requeue: bool = True
    array: str | None = None
    dependency: str | None = None
    kill_on_invalid_dependency: bool | None = None
    warning: WarningSignal | None = None

    script: str | None = None  # None for an allocation that srun made
    command: str | None = None  # the script's path
    arguments: tuple[str, ...] = ()
    environment: Mapping[str, str] = {}
    umask: int = 0o022
    work_dir: str = "/"
    stdin: str | None = None
    stdout: str | None = None
    stderr: str | None = None
    append: bool = False

    submit_line: str = ""
    submit_host: str = "localhost"
    submit_session: int = 0
    tres: TresSpecs = NO_TRES
    details: JobDetails = NO_DETAILS
    imposed: Imposed = NOTHING_IMPOSED
    as_submitted: AsSubmitted | None = None

    @property
    def memory_per_cpu_or_default(self) -> int:
        return self.memory_per_cpu or self.imposed.memory_per_cpu
