"""What srun asks of a job for one step."""

from msgspec import Struct

from fakeslurm.site.description import Gres
from fakeslurm.vocabulary.errors import SlurmError


class NodesBusy(SlurmError):
    """The step would fit, but not now."""


class StepRequest(Struct, frozen=True, kw_only=True):
    name: str
    ntasks: int
    min_nodes: int
    max_nodes: int
    cpus_per_task: int = 1
    threads_per_core: int | None = None
    job_threads_per_core: int | None = None  # the controller fills this in
    ntasks_per_core: int | None = None
    exact: bool = False  # take only the CPUs that the tasks need, and not all that the job has there
    overlap: bool = False
    overcommit: bool = False
    # With none of these, the step may use all of the job's memory, and takes none from other steps.
    memory_per_node: int | None = None
    memory_per_cpu: int | None = None
    memory_per_gpu: int = 0
    cpus_per_gpu: int = 0
    all_gres: bool = False  # all that the job has on the step's nodes
    gres_per_job: tuple[Gres, ...] = ()
    gres_per_node: tuple[Gres, ...] = ()
    gres_per_task: tuple[Gres, ...] = ()
    required_nodes: tuple[str, ...] = ()  # for an arbitrary distribution, the node of each task
    excluded_nodes: tuple[str, ...] = ()
    relative: int = 0
    feature: str | None = None
    distribution: str = "block"
    plane_size: int = 1
    pack: bool = False
    is_async: bool = False  # for the job's step manager to launch
    # For the parts of `srun A : B`: the number that the first got, and in an ordinary job which part this is.
    number: int | None = None
    part: int | None = None
    taken_nodes: tuple[str, ...] = ()  # by its earlier parts
    time_limit: int | None = None
    submit_line: str = ""
    stdin: str | None = None  # patterns, for listings
    stdout: str | None = None
    stderr: str | None = None
