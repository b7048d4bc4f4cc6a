"""What a job has of each of its nodes, core by core."""

from collections.abc import Iterator
from typing import NamedTuple

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.shapes import (
    BOOLEAN,
    INT32,
    INT64,
    TEXT,
    TEXTS,
    Field,
    Flags,
    Keyed,
    ListOf,
    Object,
    View,
)
from fakeslurm.documents.values import HOSTS, NUMBER16
from fakeslurm.rpc.job_info import JobInfo, NodeResources


class _Core(NamedTuple):
    place: int
    is_allocated: bool
    is_in_use: bool

    @property
    def status(self) -> list[str]:
        return ["ALLOCATED", *["IN_USE"] * self.is_in_use] if self.is_allocated else ["UNALLOCATED"]


def _sockets(share: NodeResources) -> Iterator[tuple[int, list[_Core]]]:
    """Slurm marks the cores that steps use only if they leave some of the job's free."""
    owned = share.core_ids
    used = owned[: len(owned) * share.used_cpus // share.cpus] if share.used_cpus < share.cpus else ()
    per_socket = share.config.cores_per_socket
    for socket in range(share.config.sockets):
        ids = range(socket * per_socket, (socket + 1) * per_socket)
        yield socket, [_Core(place, core in owned, core in used) for place, core in enumerate(ids)]


def _cpus(job: JobInfo) -> int:
    """Of whole nodes, only those that the job asked for."""
    return (job.requested_tres.cpus or 0) if job.exclusive == "NODE" else job.cpu_count


def _select_type(_job: JobInfo, view: View) -> list[str]:
    site = view.site
    unit = [] if site.allocation_unit == "node" else [site.allocation_unit.upper()]
    if not view.api.has(changes.SELECT_TYPE_AS_IN_SLURM_CONF):
        return unit
    words = unit + ["MEMORY"] * site.allocates_memory
    further = ["CR_ONE_TASK_PER_CORE"] * site.one_task_per_core + ["CR_LLN"] * site.least_loaded_first
    return ["_".join(("CR", *words)) if words else "NONE", *further]


_CORE = Object[_Core](
    "job_res_core",
    [Field("index", INT32, "place"), Field("status", Flags("UNALLOCATED ALLOCATED IN_USE"), "status")],
)
_SOCKET = Object[tuple[int, list[_Core]]](
    "job_res_socket",
    [
        Field("index", INT32, lambda socket: socket[0]),
        Field("cores", ListOf(_CORE), lambda socket: socket[1]),
    ],
)
_NODE = Object[NodeResources](
    "job_res_node",
    [
        Field("index", INT32, "place"),
        Field("name", TEXT, "node"),
        Field("cpus/count", INT32, "cpus"),
        Field("cpus/used", INT32, "used_cpus"),
        Field("memory/used", INT64, "used_memory"),
        Field("memory/allocated", INT64, "memory"),
        Field("sockets", ListOf(_SOCKET), _sockets),
    ],
)
RESOURCES = Object[JobInfo](
    "job_res",
    [
        Field("select_type", TEXTS, read_with=_select_type),
        Field("nodes/count", INT32, lambda job: len(job.allocated_nodes)),
        Field("nodes/select_type", Flags("ONE_ROW"), value=["ONE_ROW"]),
        Field("nodes/list", HOSTS, "allocated_nodes"),
        Field("nodes/whole", BOOLEAN, lambda job: job.exclusive == "NODE"),
        Field("nodes/allocation", ListOf(_NODE), "resources"),
        Field("cpus", INT32, _cpus),
        Field("threads_per_core", NUMBER16, "threads_per_core"),
    ],
)


def _allocated_cores(cores: list[_Core]) -> dict[int, str]:
    return {core.place: "allocated" + "_and_in_use" * core.is_in_use for core in cores if core.is_allocated}


def _allocated_sockets(share: NodeResources) -> dict[int, dict[int, str]]:
    return {socket: allocated for socket, cores in _sockets(share) if (allocated := _allocated_cores(cores))}


_OLDEST_NODE = Object[NodeResources](
    None,
    [
        Field(
            "sockets",
            Keyed(Object[dict[int, str]](None, [Field("cores", Keyed(TEXT), dict)])),
            _allocated_sockets,
        ),
        Field("nodename", TEXT, "node"),
        Field("cpus_used", INT32, "used_cpus"),
        Field("memory_used", INT64, "used_memory"),
        Field("memory_allocated", INT64, "memory"),
    ],
)
OLDEST_RESOURCES = Object[JobInfo](
    "job_res",
    [
        Field("nodes", HOSTS, "allocated_nodes"),
        Field("allocated_cores", INT32, _cpus),
        Field("allocated_cpus", INT32),
        Field("allocated_hosts", INT32, lambda job: len(job.allocated_nodes)),
        Field("allocated_nodes", ListOf(_OLDEST_NODE), "resources"),
    ],
)
