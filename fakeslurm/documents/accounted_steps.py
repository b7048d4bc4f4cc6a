"""The steps of a job in accounting, and the fields that they share with it."""

from collections.abc import Callable, Iterator

from fakeslurm.documents import api_changes as changes
from fakeslurm.documents.job_states import STATE, state_words
from fakeslurm.documents.shapes import INT32, INT64, TEXT, TEXTS, Field, ListOf, Object, View
from fakeslurm.documents.tres import AMOUNTS, TRES_FIELDS, Counted, counted
from fakeslurm.documents.values import (
    DISTRIBUTION,
    EXIT_CODE,
    HOSTS,
    MINUTES,
    MOMENT,
    NUMBER32,
    NUMBER64,
    USER,
)
from fakeslurm.rpc.accounted_line import AccountedLine, Direction
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.syntax.filenames import Stream

F = Field[AccountedLine]

_UNMEASURED = -2


def cpu_time(name: str, *, user: bool, system: bool) -> Iterator[F]:
    def microseconds(line: AccountedLine) -> int:
        return int(line.cpu_seconds(user=user, system=system) * 1e6)

    yield F(f"time/{name}/seconds", INT64, lambda line: microseconds(line) // 10**6)
    yield F(f"time/{name}/microseconds", INT64, lambda line: microseconds(line) % 10**6)


def expanded_path(stream: Stream) -> Callable[[AccountedLine, View], str]:
    return lambda line, view: line.file_name(stream, expanded_for=view.users.user_name)


def allocated(line: AccountedLine) -> dict[str, int]:
    """A job's energy is unknown until its end, and its extern step keeps what the job had at its start."""
    amounts = line.allocated_amounts
    is_unmeasured = line.step.id == "extern" if line.step else amounts and line.job.end_time is None
    return amounts | {"energy": _UNMEASURED} if is_unmeasured else amounts


def _is_from_srun(line: AccountedLine) -> bool:
    return isinstance(line.subject.id, int)


_EXTREMES = ListOf(
    Object[Counted]("step_tres", [*TRES_FIELDS, Field("task", INT32), Field("node", TEXT, "node")])
)


def _usage(name: str, direction: Direction) -> Iterator[F]:
    def extremes(line: AccountedLine, view: View) -> list[Counted]:
        return counted(line.usage(direction), view, line.subject.nodes[0]) if line.sample else []

    for extreme in "max", "min":
        yield F(f"tres/{name}/{extreme}", _EXTREMES, read_with=extremes)
    yield F(f"tres/{name}/average", AMOUNTS, lambda line: line.usage(direction))
    yield F(f"tres/{name}/total", AMOUNTS, lambda line: line.usage(direction, total=True))


_STREAMS: tuple[Stream, ...] = ("stderr", "stdin", "stdout")
_FILES = changes.STEPS_HAVE_FILES_AND_LIMITS
STEP = Object[AccountedLine](
    "step",
    [
        F("time/elapsed", INT32, "elapsed"),
        F("time/end", MOMENT, "end"),
        F("time/start", MOMENT, "start"),
        F("time/suspended", INT32, "suspended"),
        *cpu_time("system", user=False, system=True),
        F("time/limit", MINUTES, lambda line: line.subject.time_limit or UNLIMITED, since=_FILES),
        *cpu_time("total", user=True, system=True),
        *cpu_time("user", user=True, system=False),
        F("exit_code", EXIT_CODE, "step.status"),
        F("nodes/count", INT32, lambda line: len(line.subject.nodes)),
        F("nodes/range", HOSTS, "step.nodes"),
        F("nodes/list", TEXTS, "step.nodes"),
        F("tasks/count", INT32, "step.tasks"),
        F("pid", TEXT, until=changes.DEAD_FIELDS_DROPPED),
        F("CPU/requested_frequency/min", NUMBER32, lambda line: None if _is_from_srun(line) else 0),
        F("CPU/requested_frequency/max", NUMBER32, lambda line: None if _is_from_srun(line) else 0),
        F("CPU/governor", TEXT, lambda line: "Unknown" if _is_from_srun(line) else "0"),
        F("kill_request_user", USER, "step.cancelled_by"),
        F("state", STATE, lambda line: state_words(line.state)),
        F("statistics/CPU/actual_frequency", INT64),
        F("statistics/energy/consumed", NUMBER64, value=0),
        F("step/id", TEXT, lambda line: f"{line.job.id}.{line.subject.id}"),
        F("step/name", TEXT, "step.name"),
        *(F(f"step/{each}", TEXT, f"step.{each}", since=_FILES) for each in _STREAMS),
        *(F(f"step/{each}_expanded", TEXT, read_with=expanded_path(each), since=_FILES) for each in _STREAMS),
        F("submit_line", TEXT, "step.submit_line", since=changes.ACCOUNTED_STEP_SUBMIT_LINE),
        F("task/distribution", DISTRIBUTION, "step.distribution"),
        *_usage("requested", "In"),
        *_usage("consumed", "Out"),
        F("tres/allocated", AMOUNTS, allocated),
    ],
)
