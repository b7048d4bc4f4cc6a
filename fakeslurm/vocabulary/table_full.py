"""The refusal of a controller whose job table is full."""

from fakeslurm.releases import Release, changes
from fakeslurm.vocabulary.errors import SlurmError


class TableFull(SlurmError):
    """sbatch and srun each give their notice, and ask again by themselves."""

    def __init__(self, release: Release) -> None:
        if release.has(changes.FULL_TABLE_NAMES_MAX_JOB_COUNT):
            reason, trouble, sruns = "MaxJobCount limit reached", "job queue full", "job queue full"
        else:
            reason = "Resource temporarily unavailable"
            trouble, sruns = "temporarily unable to accept job", "controller not responding"
        super().__init__(reason)
        self.notice = f"Slurm {trouble}, sleeping and retrying"
        self.sruns_notice = f"Slurm {sruns}, sleeping and retrying."
