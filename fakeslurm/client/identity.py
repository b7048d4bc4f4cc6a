"""Whether a row is of the job that was submitted, or of another job that has its id.

A controller that is killed forgets its last few jobs and gives their ids out again, and ids also wrap.
The tag settles it where a row has one. But a site's plugin, or the job itself, may replace the comment,
so a row without a tag is neither believed nor disowned until there is other evidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .calls import SlurmCommands
from .effects import Routine
from .rows import StatusRow

SIDE_QUERY_TIMEOUT = 10.0


@dataclass
class Identity:
    """What tells one job from the other owners of its id."""

    tag: str | None
    # These are known only of a job that was submitted here.
    uid: int | None = None
    script: str | None = None
    boot_time: int | None = None  # the controller's, just before

    tag_seen: bool = False
    submit_times: set[int | None] = field(default_factory=set)  # one for each attempt that was seen
    submit_line: str = ""
    examined: dict[int | None, bool] = field(default_factory=dict)  # rows without a tag, by submit time

    def owns_listed(self, row: StatusRow) -> bool | None:
        """For a row of the controller's. None means that it has to be examined first."""
        if self.tag is not None and row.tag is not None:
            return row.tag == self.tag
        if None not in (self.uid, row.uid) and row.uid != self.uid:
            return False
        # Only a requeue moves a job's submit time.
        if self.submit_times and row.submitted not in self.submit_times and not row.restarts:
            return False
        return True if self.tag is None else self.examined.get(row.submitted)

    def remember(self, row: StatusRow) -> None:
        self.submit_times.add(row.submitted)
        self.tag_seen |= self.tag is not None and row.tag == self.tag

    def owns_recorded(self, row: StatusRow) -> bool:
        """For accounting's rows, oldest first. They have sbatch's command line, which nothing rewrites."""
        if self.tag is not None and row.tag is not None:
            return row.tag == self.tag
        if self.tag_seen and row.submit_line:
            return False
        if row.submitted in self.submit_times:
            self.submit_line = row.submit_line or self.submit_line
            return True
        later = all((row.submitted or 0) > (time or 0) for time in self.submit_times)
        return later and bool(row.submit_line) and row.submit_line == self.submit_line


class Examiner:
    """Gathers the evidence on rows that lack a tag."""

    def __init__(self, slurm: SlurmCommands) -> None:
        self._slurm = slurm
        self._site_replaces_comments = False

    def examine(self, doubtful: Sequence[tuple[Identity, StatusRow]]) -> Routine[None]:
        """A row stays in doubt if the controller cannot be asked."""
        recorded: dict[tuple[str, int | None], StatusRow] = {}
        if self._slurm.config.has_accounting:
            jobs = list(dict.fromkeys(row.job for _, row in doubtful))
            rows = yield from self._slurm.sacct(jobs, SIDE_QUERY_TIMEOUT)
            recorded = {(row.job, row.submitted): row for row in rows or () if row.submit_line}
        left = []
        for identity, row in doubtful:
            record = recorded.get((row.job, row.submitted))
            # If the tag was never seen, a wrapper around sbatch may have dropped the option.
            if record is not None and (record.tag or identity.tag_seen or identity.script is None):
                identity.examined[row.submitted] = record.tag == identity.tag
            else:
                left.append((identity, row))
        if left and (yield from self._slurm.learn_config(max_age=0)):
            for identity, row in left:
                if row.submitted not in identity.examined:
                    yield from self._ask_controller(identity, row)

    def _ask_controller(self, identity: Identity, row: StatusRow) -> Routine[None]:
        seen_before = row.submitted in identity.submit_times or bool(identity.submit_times and row.restarts)
        if identity.script is None:
            if seen_before or not self._slurm.config.has_accounting:
                identity.examined[row.submitted] = seen_before
            return
        booted = self._slurm.config.boot_time
        restarted = booted is not None and identity.boot_time not in (None, booted)
        if restarted and not seen_before and (row.submitted or 0) >= (booted or 0):
            identity.examined[row.submitted] = False
        elif self._site_replaces_comments and not restarted:
            identity.examined[row.submitted] = True  # spares a call for each job
        elif (script := (yield from self._slurm.batch_script(row.raw_id))) is not None:
            # A wrapper around sbatch may have put lines of its own after the first.
            same = identity.examined[row.submitted] = identity.script.partition("\n")[2] in script
            self._site_replaces_comments |= same and not identity.tag_seen
