"""The journal: what was asked, what was answered, and what was true.

Times are model time. Jobs are named by label ("7", "7_2"). Nothing here may hold an environment,
a script, a command to run or a command's output.
"""

import os
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from fakeslurm.vocabulary.job_request import JobRequest

FORMAT = 1
LONGEST_IDLE = 12 * 3600  # seconds after the last change of a job, when a virtual clock gives a client up
REST_SERVER = "slurmrestd"  # the first word of a REST request's `argv`; its method and path follow

# What a call was for. One that sends several kinds of request has the last of their purposes in this order.
Reading = Literal["read", "database", "config", "queue", "accounting"]
Purpose = Literal[Reading, "test", "change", "signal", "allocate", "submit"]
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)
READING = frozenset(get_args(Reading))
POLLING = frozenset({"queue", "accounting"})
SAME_ROUND = 0.5  # seconds; polls that are closer together than this belong to one round
# For a command that failed before its first request.
USUAL_PURPOSES: dict[str, Purpose] = {
    "sacct": "accounting",
    "sacctmgr": "database",
    "salloc": "allocate",
    "sbatch": "submit",
    "scancel": "signal",
    "sdiag": "read",
    "seff": "accounting",
    "sinfo": "read",
    "squeue": "queue",
    "srun": "allocate",
    "sshare": "read",
    "sstat": "read",
}


class Header(Struct, kw_only=True):
    """The first line."""

    format: int = FORMAT
    time: float
    scenario: str  # the name
    definition: dict[str, Any]  # the scenario as a file would have it, with the command line's changes
    simulated: bool = False
    rerun: list[str] = []  # the command that repeats this run, less arguments that may be secret
    allow: list[str] = []  # kinds of finding that do not fail this run


class Record(Struct, tag_field="type", omit_defaults=True):
    time: float


class Submitted(Record, tag="submitted"):
    job: str
    name: str
    tasks: tuple[int, ...] = ()

    def labels(self) -> list[str]:
        return [f"{self.job}_{task}" for task in self.tasks] or [self.job]


class Changed(Record, tag="changed"):
    """A true change of state."""

    job: str
    state: str
    exit_code: int = 0
    signal: int = 0
    requeued: bool = False  # the end of an attempt, not of the job


class Finished(Record, tag="finished"):
    """A job's script has ended while the controller is away, so its state has yet to change."""

    job: str


class Purged(Record, tag="purged"):
    job: str


class Called(Record, tag="called"):
    """Written when a call ends; `time` is when it began."""

    id: int = 0
    ended: float = 0
    busy: float = 0  # how many of the seconds so far the client did not pause, where that is known
    argv: list[str] = []
    status: int | None = None  # None when the caller was killed
    purpose: str | None = None  # a `Purpose`, or one that a later release has added
    by_state: bool = False  # it asked accounting only for jobs in certain states
    inside: str | None = None  # the job that made the call
    client: int | None = None  # which simulated client made it
    controller_rpcs: int = 0
    database_rpcs: int = 0
    lookups: int = 0
    failure: str | None = None  # why no answer came
    unsupported: str | None = None
    asked: list[str] = []  # the job ids that the caller named
    said: dict[str, list[str]] = {}  # state -> the jobs that the answer showed in it
    hidden: list[str] = []  # live jobs that a fault kept out of the answer
    submitted: str | None = None  # the job that it created, whether or not the caller was told
    fingerprint: str | None = None  # a digest of a submission's script, arguments and folder
    work: dict[str, str] = {}  # digests of a submission's parts, from `describe_work`
    cancelled: list[str] = []
    endpoint: str | None = None  # of a REST request, as in "GET /slurm/job/{job_id}"
    http_status: int | None = None

    @property
    def command(self) -> str:
        """Its name, for people. What it did is in the other fields."""
        return self.endpoint or (self.argv[0] if self.argv else "")


class Injected(Record, tag="injected"):
    fault: int
    kind: str
    definition: dict[str, Any] = {}


class Fired(Record, tag="fired"):
    fault: int
    kind: str
    job: str | None = None
    call: int | None = None


class Shown(Record, tag="shown"):
    """For the first time, sacct was asked about a job whose updates this fault was holding back."""

    fault: int
    kind: str


class Healed(Record, tag="healed"):
    fault: int
    kind: str


class Reported(Record, tag="reported"):
    """What a simulated client told its user, or a real one claimed. No state means "cannot know"."""

    job: str
    client: int = 0
    state: str | None = None
    exit_code: int | None = None
    signal: int | None = None
    resubmitted: bool = False  # it saw this job fail, and submitted the work again


class Exited(Record, tag="exited"):
    """How the command under test ended. Negative is a signal."""

    status: int | None = None
    timed_out: bool = False
    error: str | None = None  # what a simulated client raised


class Closed(Record, tag="closed"):
    """The cluster stops here; what it does to jobs that are left is not recorded."""


class Baseline(Record, tag="baseline"):
    """From another run of the same client, without faults. Only this record can follow `Closed`."""

    jobs: int  # how many neither failed nor were cancelled


AnyRecord = (
    (Submitted | Changed | Finished | Purged | Called)
    | (Injected | Fired | Shown | Healed)
    | (Reported | Exited | Closed | Baseline)
)
Sink = Callable[[Header | Record], object]


def to_all(*sinks: Sink) -> Sink:
    def write(entry: Header | Record) -> None:
        for sink in sinks:
            sink(entry)

    return write


def with_rerun(sink: Sink, rerun: list[str]) -> Sink:
    """A sink that fills in `Header.rerun`, which only the command line knows."""

    def write(entry: Header | Record) -> None:
        sink(replace(entry, rerun=[*map(printable, rerun)]) if isinstance(entry, Header) else entry)

    return write


def printable(text: str) -> str:
    """Text that JSON can hold, though it came from bytes that are not UTF-8."""
    if text.isascii():
        return text
    return text.encode(errors="surrogateescape").decode(errors="backslashreplace")


class Digester:
    """Stands in for a text that may be secret. Equal texts get equal digests.

    The key is random and is never stored, so that nobody can try guesses against a journal. Only a
    simulation, which has no secrets and must repeat, gives a key.
    """

    def __init__(self, key: bytes | None = None) -> None:
        self._key = os.urandom(32) if key is None else key

    def __call__(self, *parts: str) -> str:
        return _digest(self._key, parts)


@lru_cache(64)  # a client's submissions share most of their parts
def _digest(key: bytes, parts: tuple[str, ...]) -> str:
    import hmac  # it loads OpenSSL, which a cluster without a journal never needs

    data = "\0".join(parts).encode(errors="surrogateescape")
    return f"sha256:{hmac.digest(key, data, 'sha256').hex()[:16]}"


def looks_secret(word: str) -> bool:
    """Whether it holds a URL with a login, or a slip such as `-J $UNSET` put --export or --wrap in it."""
    return bool(re.search(r"(?<!\w)-(expo?r?t?|wra?p?)[= ]|://[^/@\s]{1,1000}@", word))


def journal_name(request: JobRequest, digest: Digester) -> str:
    """srun names a job after its program, which by a slip can be a whole command line or NAME=VALUE."""
    name, program = request.name, request.command or ""
    is_command = (
        request.script is None
        and program.endswith(name)
        and re.search(r"[\s=]", name + program.partition("/")[0])
    )
    return digest(name) if is_command or looks_secret(name) else printable(name)
