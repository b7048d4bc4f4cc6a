"""How many nodes the controller says that a job needs, while it has none."""

from functools import cached_property

from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.scheduling import rooms, sizing
from fakeslurm.model.scheduling.placement import shape_of
from fakeslurm.model.scheduling.reserved import AWAITS_RESERVATION
from fakeslurm.releases import changes
from fakeslurm.vocabulary.job_request import JobRequest


class JobSizes:
    """Serves one answer. Placing a job takes a while, and a long queue is mostly jobs of a few shapes."""

    def __init__(self, cluster: SimulatedCluster) -> None:
        self.cluster = cluster
        self._placed: dict[object, int] = {}

    def least(self, job: Job) -> int:
        request = job.request
        least = sizing.requested_nodes(request)
        if not (request.ntasks or request.max_nodes or request.gres_per_job):
            return least
        if _was_never_placed(job):
            return self._estimate(request)
        may_grow = (request.ntasks or 1) > 1 or request.gres_per_job or request.max_nodes
        if not may_grow or request.max_nodes == least:
            return least
        if job.background:
            return self._estimate(request)
        shape = job.partition, request.constraint, shape_of(request)
        if shape not in self._placed:
            partition = self.cluster.inventory.first_partition(job.partition)
            placed = self.cluster.scheduler.placement.place_as_seen(
                request, partition.bits if partition else 0, rooms.when_idle
            )
            self._placed[shape] = len(placed or ())
        return self._placed[shape] or self._estimate(request)

    def most(self, job: Job) -> int | None:
        """None where Slurm tells no maximum."""
        request, has = job.request, self.cluster.site.release.has
        if not request.max_nodes and has(changes.TASK_COUNT_IS_MAXIMUM_OF_NODES):
            if request.ntasks_per_node:
                return self.least(job)
            if request.ntasks and job.submitted_tasks:
                return min(request.ntasks, job.submitted_tasks)
        shaped = request.ntasks_per_node or (request.cpus_per_task or 1) > 1 or request.ntasks_per_core
        if _was_never_placed(job) and not shaped and has(changes.NODE_ESTIMATE_CORRECTED):
            return max(self.least(job), request.max_nodes or 0)
        return request.max_nodes

    def _estimate(self, request: JobRequest) -> int:
        """The controller's rough guess, from the largest node."""
        least, tasks = sizing.requested_nodes(request), request.ntasks
        if not tasks:
            return least
        if request.ntasks_per_node:
            return max(least, tasks // request.ntasks_per_node)
        per_task = request.cpus_per_task or 1
        if per_task == 1:
            tasks = -(-tasks // (request.ntasks_per_core or 1))
        full, rest = divmod(tasks, max(self._most_cpus // per_task, 1))
        if per_task == 1:
            return max(least, full + bool(rest))
        overshoots = rest > 0 and not self.cluster.site.release.has(changes.NODE_ESTIMATE_CORRECTED)
        return max(least, full) + overshoots

    @cached_property
    def _most_cpus(self) -> int:
        return max(node.config.cpus for node in self.cluster.inventory.nodes.values())


def _was_never_placed(job: Job) -> bool:
    is_held = job.request.hold and not job.priority
    return (is_held or job.reason == AWAITS_RESERVATION) and not job.restarts
