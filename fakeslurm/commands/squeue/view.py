"""What the fields of one listing need besides the job."""

from functools import cache

from fakeslurm.commands import job_view
from fakeslurm.commands.call import Call
from fakeslurm.model.jobs import Job
from fakeslurm.syntax.releases import is_old


class View:
    def __init__(self, call: Call, *, convert: bool, expand_patterns: bool) -> None:
        self.call = call
        self.now = call.now
        self.version = call.version
        self.old = is_old(call.version.release)
        self.cluster = call.cluster
        self.convert = convert
        self.expand_patterns = expand_patterns
        # squeue looks up each user once, but a group for every row.
        self.user_name = cache(call.user_name)
        self.relisted: set[Job] = set()  # rows whose list of tasks squeue has made itself

    def node_count(self, job: Job) -> int:
        return job_view.node_count(job, self.cluster.inventory, self.version.release)

    def moment(self, moment: float | None) -> str:
        return self.call.format_moment(moment) if moment else "N/A"
