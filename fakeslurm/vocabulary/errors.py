"""The two ways in which a request can be turned down."""

from collections.abc import Sequence


class SlurmError(Exception):
    """Slurm refused, or could not be reached. Each command puts its own prefix before `reason`.

    `remarks` are what the controller adds for the user, which sbatch and srun print first.
    """

    def __init__(self, reason: str, *, errno: int = 1, remarks: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.errno = errno
        self.remarks = remarks


class Unreachable(SlurmError):
    """No answer came, so the caller has learnt nothing about any job."""


class NotModelled(Exception):
    """Slurm would do this, and fakeslurm cannot. `feature` goes to the journal: no values in it."""

    def __init__(self, feature: str) -> None:
        super().__init__(feature)
        self.feature = feature
