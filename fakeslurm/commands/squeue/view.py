"""What the fields of one listing need besides the job."""

from collections.abc import Mapping
from functools import cache

from fakeslurm.commands.invocation import Invocation
from fakeslurm.releases import changes
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.vocabulary.wait_status import format_status


class View:
    def __init__(self, call: Invocation, given: Mapping[str, str]) -> None:
        self.call = call
        self.now = call.now
        self.has = call.release.has
        self.convert = "noconvert" not in given
        self.expand_patterns = "expand-patterns" in given
        self.by_partition = "priority" in given
        self._only_states = "only-job-state" in given
        # squeue looks up each user once, but a group for every row.
        self.user_name = cache(call.user_name)
        self.status = cache(format_status if self.has(changes.EXIT_CODES_AS_CODE_AND_SIGNAL) else str)

    def relists(self, job: JobInfo) -> bool:
        """Whether squeue has made the row's list of tasks itself."""
        return self._only_states or job.is_relisted

    def moment(self, moment: float | None) -> str:
        return self.call.format_moment(moment) if moment else "N/A"
