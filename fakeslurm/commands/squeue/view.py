"""What the fields of one listing need besides the job."""

from functools import cache
from operator import attrgetter

from fakeslurm.commands import job_view
from fakeslurm.commands.invocation import Invocation
from fakeslurm.model.records.jobs import Job
from fakeslurm.model.scheduling.demand import Demand

_shape_of = attrgetter(*Demand.FIELDS)


class View:
    def __init__(self, call: Invocation, *, convert: bool, expand_patterns: bool) -> None:
        self.call = call
        self.now = call.now
        self.release = call.release
        self.old = call.release.is_old
        self.cluster = call.cluster
        self.convert = convert
        self.expand_patterns = expand_patterns
        # squeue looks up each user once, but a group for every row.
        self.user_name = cache(call.user_name)
        self.relisted: set[Job] = set()  # rows whose list of tasks squeue has made itself
        self._node_ranges: dict[object, tuple[int, int | None]] = {}

    def node_range(self, job: Job) -> tuple[int, int | None]:
        """Placing a job takes a while, and a long queue is mostly jobs of a few shapes."""
        request = job.request
        if (
            job.allocation
            or request.hold
            or not (request.ntasks or request.max_nodes or request.gres_per_job)
        ):
            return job_view.node_range(job, self.cluster)
        shape = job.partition, request.constraint, _shape_of(request)
        if shape not in self._node_ranges:
            self._node_ranges[shape] = job_view.node_range(job, self.cluster)
        return self._node_ranges[shape]

    def moment(self, moment: float | None) -> str:
        return self.call.format_moment(moment) if moment else "N/A"
