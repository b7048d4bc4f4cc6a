"""What an update can change. A key that is left out stays as it is, and None clears a value."""

from collections.abc import Mapping
from typing import TypedDict

from fakeslurm.site.partition_settings import Exclusive


class JobChanges(TypedDict, total=False):
    # As in `JobRequest`.
    name: str
    account: str
    qos: str
    comment: str
    partitions: tuple[str, ...]
    min_nodes: int
    max_nodes: int
    ntasks: int
    ntasks_per_node: int
    cpus_per_task: int
    min_cpus: int
    min_total_cpus: int
    max_total_cpus: int
    memory_per_node: int | None
    memory_per_cpu: int | None
    tmp_disk: int
    sockets_per_node: int
    cores_per_socket: int
    threads_per_core: int
    constraint: str | None
    prefer: str | None
    contiguous: bool
    exclusive: bool
    time_limit: int
    time_min: int
    begin: float
    deadline: float
    nice: int
    requeue: bool
    dependency: str | None
    work_dir: str
    stdin: str | None
    stdout: str | None
    stderr: str | None

    # As in `JobDetails`.
    admin_comment: str
    extra: str
    mail_user: str | None
    mail_types: tuple[str, ...]
    site_factor: int
    switches: int
    switch_wait: int
    oversubscribe: bool
    exclusive_to: None
    reboot: bool
    delay_boot: int

    # As in `TresSpecs`.
    per_job: str
    per_node: str
    per_socket: str
    per_task: str
    cpus_per: str | None
    memory_per: str | None
    binding: str | None
    frequency: str | None

    hold: str  # the reason that the job is to show
    release: bool
    priority: int
    throttle: int  # of its array
    end: float
    nodelist: str
    exclude: str
    reset_accrual: bool

    # No site has these set up, so the controller refuses them or passes them over.
    burst_buffer: str
    clusters: str
    cluster_features: str
    core_spec: int
    licenses: str
    mcs_label: str
    reservation: str
    wckey: str


class NodeChanges(TypedDict, total=False):
    state: str  # what to do, as scontrol names it: DRAIN, RESUME
    reason: str
    resume_after: int  # seconds; -1 calls it off
    weight: int
    available: tuple[str, ...]  # features
    active: tuple[str, ...]
    gres: str
    topology: str
    address: str
    host_name: str
    cpu_bind: str | None
    comment: str
    extra: str
    instance_id: str
    instance_type: str


class PartitionChanges(TypedDict, total=False):
    nodes: str  # a host list or ALL; a sign before it adds or removes them
    state: str
    default: bool
    max_time: int
    default_time: int
    min_nodes: int
    max_nodes: int | None
    exclusive: Exclusive
    topology: str
    settings: Mapping[str, object]  # by the fields of `PartitionSettings`
