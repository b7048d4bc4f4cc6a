"""What every request has, and what it is served with."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct

from fakeslurm.journal.records import Called, Purpose
from fakeslurm.model.cluster import SimulatedCluster
from fakeslurm.model.seams import Daemon, Exchange
from fakeslurm.site import policy
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import JobRequest

Reply = TypeVar("Reply")

TOKEN_VARIABLE = "SLURM_JWT"  # a caller who has it is known by that alone; slurmrestd passes tokens on in it


class Caller(Struct, frozen=True):
    """The process that sends requests."""

    env: Mapping[str, str]
    cwd: str = "/"
    umask: int = 0o022
    uid: int = 0
    gid: int = 0
    host: str = "localhost"
    session: int = 0
    client: int | None = None


class Context(Struct):
    cluster: SimulatedCluster
    caller: Caller
    record: Called  # the call's line in the journal, where a request notes what it did
    exchange: Exchange  # what faults have made of this request

    def require_operator(self, refusal: SlurmError) -> None:
        if not policy.is_operator(self.cluster.site, self.caller.uid):
            raise refusal

    def require_administrator(self, refusal: SlurmError) -> None:
        if not policy.is_administrator(self.cluster.site, self.caller.uid):
            raise refusal

    def note_message(self, message: str) -> None:
        """Count a further message to the controller, which no fault gets to see."""
        self.record.controller_rpcs += 1
        self.cluster.statistics.note_messages((message,), self.caller.uid)


class Request(Struct, Generic[Reply], frozen=True):
    """Its fields are plain values, and its reply cannot change the model."""

    message: ClassVar[str]  # unless `messages` has more to say
    daemon: ClassVar[Daemon] = "controller"
    purpose: ClassVar[Purpose] = "change"
    outlives_timeout: ClassVar[bool] = False  # a hung controller finds it when it wakes, and carries it out

    @property
    def messages(self) -> tuple[str, ...]:
        """Slurm's names for what goes over the wire. In an outage each has its own timeout."""
        return (self.message,)

    @property
    def is_repeat(self) -> bool:
        """Whether the caller only asks again while it waits, as `sbatch --wait` does."""
        return False

    def asked(self, cluster: SimulatedCluster) -> Iterable[str]:
        """The labels of the jobs that it names, for the journal."""
        return ()

    def fingerprinted(self) -> JobRequest | None:
        """The job that it submits. The journal gets a digest of that, even if no answer comes."""
        return None

    def job_names(self, cluster: SimulatedCluster) -> Iterable[str]:
        """The names of the jobs that it is about, for a fault's `job_name`."""
        return ()

    def serve(self, context: Context) -> Reply:
        """What the daemon does. Raises the SlurmError with which it refuses."""
        raise NotImplementedError
