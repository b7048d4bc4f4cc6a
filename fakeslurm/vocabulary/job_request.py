"""What a user asked for. Requests never change: an update replaces a job's request with a new one."""

from collections.abc import Mapping

from msgspec import Struct

from fakeslurm.site.description import DEFAULT_ACCOUNT, DEFAULT_QOS, Gres


class WarningSignal(Struct, frozen=True):
    number: int
    seconds_before: int
    batch_only: bool


class JobRequest(Struct, frozen=True, kw_only=True, gc=False):
    """None means that the user did not say. Sizes are megabytes and limits are minutes."""

    name: str
    uid: int
    gid: int
    account: str = DEFAULT_ACCOUNT
    qos: str = DEFAULT_QOS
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
    sockets_per_node: int = 1
    cpus_per_socket: int = 1
    ntasks_per_socket: int = 1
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
    kill_on_invalid_dependency: bool = False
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
    # What listings show of other options, by their long name: "mail-user", "wckey"; "" for one with no
    # value. GRES are under "tres-per-node", "tres-per-job" and so on, in the release's own spelling.
    notes: Mapping[str, str] = {}
