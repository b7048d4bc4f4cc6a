"""What a partition's settings mean for a job."""

from fakeslurm.model.records.jobs import Job
from fakeslurm.model.records.nodes import Partition
from fakeslurm.model.scheduling.sizing import requested_cpus, requested_nodes


def default_time_limit(partition: Partition) -> int:
    return partition.default_time or partition.max_time


def obstacle(job: Job, partition: Partition) -> str | None:
    """Why the job cannot start in this partition as it is set up, whatever runs there."""
    request = job.request
    if partition.state in ("DOWN", "INACTIVE"):
        return f"Partition{partition.state.title()}"
    cpus = requested_cpus(request)
    if cpus > len(partition.nodes) and cpus > sum(node.config.cpus for node in partition.nodes):
        return "PartitionConfig"
    most = min(len(partition.nodes), partition.max_nodes or len(partition.nodes))
    if requested_nodes(request) > most or (request.max_nodes or most) < partition.min_nodes:
        return "PartitionNodeLimit"
    if request.time_limit and request.time_limit > partition.max_time:
        return "PartitionTimeLimit"
    return None
