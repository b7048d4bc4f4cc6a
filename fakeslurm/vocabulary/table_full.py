"""The refusal of a controller whose job table is full."""

from fakeslurm.releases import Release, changes
from fakeslurm.vocabulary.errors import SlurmError


class TableFull(SlurmError):
    """sbatch says `notice`, and asks again by itself."""

    def __init__(self, release: Release) -> None:
        if release.has(changes.SLUIDS_AS_JOB_IDS):
            reason, trouble = "MaxJobCount limit reached", "job queue full"
        else:
            reason, trouble = "Resource temporarily unavailable", "temporarily unable to accept job"
        super().__init__(reason)
        self.notice = f"Slurm {trouble}, sleeping and retrying"
