"""What a cluster is made of. The defaults are the cluster that the recordings were made on."""

from dataclasses import dataclass
from functools import cached_property

from fakeslurm.releases import DEFAULT_RELEASE, Release
from fakeslurm.syntax.durations import UNLIMITED

DEFAULT_ACCOUNT = "root"
DEFAULT_QOS = "normal"
DEFAULT_MEMORY_PER_CPU = 1000
KILL_WAIT = 30
MAX_ARRAY_SIZE = 1001
MAX_JOB_ID = 67043328
MAX_NICE = 2147483645
MAX_SWITCH_WAIT = 300
REQUEUE_DELAY = 121


@dataclass(frozen=True, slots=True)
class Gres:
    name: str
    type: str | None
    count: int
    indices: tuple[int, ...] = ()  # in a job's share: which of the node's GPUs


@dataclass(frozen=True, slots=True)
class NodeConfig:
    name: str
    cpus: int = 4
    memory: int = 8000  # megabytes, as everywhere in the model
    gres: tuple[Gres, ...] = ()
    features: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class PartitionConfig:
    name: str
    nodes: tuple[str, ...]
    default: bool = False
    max_time: int = UNLIMITED  # minutes


@dataclass(frozen=True, slots=True)
class Outcome:
    """Stands in for the script of each batch job whose name matches the glob."""

    job_name: str = "*"
    runtime: float = 0
    exit_code: int = 0


DEFAULT_NODES = tuple(NodeConfig(f"node{number}") for number in range(1, 5))
DEFAULT_PARTITIONS = (
    PartitionConfig("batch", tuple(node.name for node in DEFAULT_NODES), default=True),
    PartitionConfig("debug", ("node1", "node2"), max_time=30),
)


@dataclass(frozen=True)
class Site:
    name: str = "fake"
    release: Release = DEFAULT_RELEASE
    accounting: bool = True
    extern_step: bool = False
    first_job_id: int = 1
    min_job_age: float = 300  # as in Slurm, 0 never purges
    max_submit_jobs: int | None = None
    lookup_delay: float = 0
    nodes: tuple[NodeConfig, ...] = DEFAULT_NODES
    partitions: tuple[PartitionConfig, ...] = DEFAULT_PARTITIONS
    outcomes: tuple[Outcome, ...] = ()

    @cached_property
    def gres_names(self) -> tuple[str, ...]:
        return tuple({gres.name: None for node in self.nodes for gres in node.gres})
