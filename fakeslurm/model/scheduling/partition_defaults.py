"""What a partition, or failing that the cluster, adds to a request and changes in it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from fakeslurm.model.records.nodes import Partition
from fakeslurm.model.scheduling import sizing
from fakeslurm.releases import Release, changes
from fakeslurm.site.description import Site
from fakeslurm.site.partition_settings import Memory
from fakeslurm.syntax.integers import LONG_MAX, leading_integer
from fakeslurm.vocabulary.job_request import NOTHING_IMPOSED, AsSubmitted, Imposed, JobRequest
from fakeslurm.vocabulary.refusals import Refusal

_UNSET = {"memory_per_node": None, "memory_per_gpu": None, "cpus_per_gpu": None, "exclusive": False}
_JOB_DEFAULTS = {name.lower(): name for name in ("DefCpuPerGPU", "DefMemPerGPU")}
_shared = lru_cache(maxsize=256)(Imposed)  # so that jobs alike hold one object


def as_admitted(request: JobRequest, partitions: list[Partition], site: Site) -> JobRequest:
    """The first partition gives the defaults. ReqTRES goes on showing the sizes that were submitted."""
    first = partitions[0]
    if first.default_time and not request.time_limit:
        request = replace(request, time_limit=first.default_time)
    counts_gpus = site.release.has(changes.DEFAULT_MEMORY_PER_GPU_REQUESTED)
    filled = _with_defaults(request, first, site, per_gpu=counts_gpus)
    least = min(partition.min_nodes for partition in partitions)
    if sizing.requested_nodes(request) < least <= (request.max_nodes or least):
        request = replace(request, min_nodes=least)
    admitted = fitted(request, first, site)
    if len(partitions) == 1 and admitted == filled:
        return admitted
    per_node = per_task = None
    if request.ntasks and admitted.memory_per_cpu:
        per_node = sizing.least_cpus_per_node(filled)
    if request.ntasks_per_node and admitted.min_cpus != request.min_cpus:
        per_task = -(-(admitted.min_cpus or 1) // request.ntasks_per_node)
    before = AsSubmitted(sizing.requested_cpus(filled), sizing.requested_memory(filled), per_node, per_task)
    return replace(admitted, as_submitted=before)


def fitted(request: JobRequest, partition: Partition, site: Site) -> JobRequest:
    """The request as it stands in this partition, whichever it was fitted to before."""
    request = _with_defaults(request, partition, site, per_gpu=True)
    limit = partition.settings.max_memory or site.max_memory
    return (
        _with_more_cpus(request, limit.megabytes, site.release) if limit and limit.per == "CPU" else request
    )


def lacks_default_cpus(request: JobRequest, site: Site) -> bool:
    """Whether DefCpuPerGPU leaves the job with fewer CPUs than it has tasks."""
    if "cpus_per_gpu" not in request.imposed.fields or request.exclusive:
        return False
    cpus = (request.cpus_per_gpu or 0) * sizing.requested_gpus(request)
    return cpus < sizing.requested_cpus(request) and site.release.has(changes.DEFAULT_CPUS_PER_GPU_CAP_TASKS)


def as_typed(request: JobRequest) -> JobRequest:
    """Without the defaults that it was given."""
    if not (names := request.imposed.fields):
        return request
    return replace(request, imposed=NOTHING_IMPOSED, **{name: _UNSET[name] for name in names})


def _with_defaults(request: JobRequest, partition: Partition, site: Site, *, per_gpu: bool) -> JobRequest:
    request, settings = as_typed(request), partition.settings
    memory = settings.default_memory or site.default_memory or Memory(0, "Node")
    says_memory = request.memory_per_cpu or request.memory_per_gpu or request.memory_per_node is not None
    defaults = _per_gpu(site.job_defaults, settings.job_defaults)
    if not (per_gpu and defaults and sizing.requested_gpus(request)):
        defaults = {}
    fields: dict[str, Any] = {}
    if not says_memory and "DefMemPerGPU" in defaults:
        fields["memory_per_gpu"] = defaults["DefMemPerGPU"]
    elif not says_memory and memory.per == "Node":
        fields["memory_per_node"] = memory.megabytes
    if "DefCpuPerGPU" in defaults and not (request.cpus_per_gpu or request.cpus_per_task):
        fields["cpus_per_gpu"] = defaults["DefCpuPerGPU"]
    if not settings.sharing.jobs and not request.exclusive:
        fields["exclusive"] = True
    imposed = _shared(
        fields=tuple(fields),
        memory_per_cpu=memory.megabytes if memory.per == "CPU" else 0,
        memory_per_gpu=defaults.get("DefMemPerGPU"),
        node_memory=partition.nodes[0].config.job_memory if partition.nodes else 0,
        max_nodes=partition.max_nodes,
    )
    return replace(request, imposed=imposed, **fields)


def read_job_defaults(text: str | None) -> Iterator[tuple[str, int]]:
    """Each name in Slurm's spelling, and its number. Raises the SlurmError that refuses the text."""
    for item in filter(None, (text or "").split(",")):
        name, equals, value = item.partition("=")
        number, rest = leading_integer(value)
        if name.lower() not in _JOB_DEFAULTS or not equals or rest or not 0 <= (number or 0) < LONG_MAX:
            raise Refusal.JOB_DEFAULTS.error()
        yield _JOB_DEFAULTS[name.lower()], number or 0


@lru_cache(maxsize=64)
def _per_gpu(*texts: str | None) -> dict[str, int]:
    return {name: number for text in texts for name, number in read_job_defaults(text) if number}


def _with_more_cpus(request: JobRequest, most: int, release: Release) -> JobRequest:
    """Slurm meets MaxMemPerCPU by giving each task more CPUs, and refuses nothing for it."""
    per_task = request.cpus_per_task or 1
    if request.memory_per_gpu:
        return request
    if request.memory_per_node is None:
        per_cpu = request.memory_per_cpu_or_default
        if (ratio := -(-per_cpu // most)) <= 1:
            return request
        return replace(request, cpus_per_task=per_task * ratio, memory_per_cpu=-(-per_cpu // ratio))
    needed = -(-(request.memory_per_node or request.imposed.node_memory) // most)
    tasks = request.ntasks_per_node or max(
        (request.ntasks or 1) // max(sizing.requested_nodes(request), 1), 1
    )
    if needed <= max(tasks * per_task, request.min_cpus or 1):
        return request
    if not release.has(changes.CPUS_FOR_MEMORY_GO_TO_TASKS):
        return replace(request, min_cpus=needed)
    per_task = -(-needed // tasks)
    return replace(request, cpus_per_task=per_task, min_cpus=per_task * tasks)
