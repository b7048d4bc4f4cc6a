"""The values and errors that callers see."""

from dataclasses import dataclass

UNKNOWN = "UNKNOWN"


@dataclass(frozen=True)
class Job:
    """A job, a job array, or one task of an array. Store both fields to attach to it again."""

    id: str
    tag: str | None = None

    def task(self, index: int) -> "Job":
        """One task of this array."""
        return Job(f"{self.id}_{index}", self.tag)

    def __str__(self) -> str:
        return self.id


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """How one job, or one task of an array, ended."""

    job: Job
    """What `submit` or `attach` returned."""
    id: str
    """The job's id, or the task's, such as "7_2". Resubmission does not change it."""
    state: str
    """Slurm's final state, or "UNKNOWN" if Slurm can no longer tell."""
    exit_code: int | None = None
    """The script's exit status, if that is what decided the state."""
    signal: int | None = None
    """The signal that ended the script, if Slurm recorded one."""
    attempts: tuple[str, ...] = ()
    """The Slurm id of each submission, first to last."""
    elapsed: float | None = None
    """Seconds that it ran. This and the next two are None unless accounting had caught up."""
    cpu_time: float | None = None
    max_rss: int | None = None

    @property
    def ok(self) -> bool:
        """It is known to have succeeded."""
        return self.state == "COMPLETED"

    @property
    def failed(self) -> bool:
        """It is known not to have succeeded. An unknown outcome is neither `ok` nor `failed`."""
        return self.state not in ("COMPLETED", UNKNOWN)


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    """Why a job ended as it did."""

    cause: str
    transient: bool
    """The same job may well succeed if it is submitted again."""
    evidence: tuple[str, ...] = ()
    """Slurm's lines in the job's output that bear on the cause."""
    harmless: tuple[str, ...] = ()
    """Slurm's lines in the job's output that look like errors but never end a job."""


@dataclass(frozen=True, kw_only=True)
class ListedJob:
    """One line of the cluster's queue."""

    id: str
    user: str
    state: str
    name: str


class SlurmError(Exception):
    """Slurm could not do what was asked."""


class SubmitError(SlurmError):
    """Slurm refused the job, or failed every try for no known reason."""


class CancelError(SlurmError):
    """Some jobs may still be queued or running."""

    def __init__(self, jobs: tuple[str, ...]) -> None:
        super().__init__(jobs)
        self.jobs = jobs
        """Their ids; for a submission whose id never came back, the tag in its comment."""

    def __str__(self) -> str:
        return f"could not confirm that these jobs are cancelled: {', '.join(self.jobs)}"
