"""What squeue, sacct and scontrol print about jobs, read into one kind of row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from .filenames import OutputNames

TAG_PREFIX = "jobtag:"
_TAG = re.compile(TAG_PREFIX + "[0-9a-f]{16}")
_TAG_IN_SUBMIT_LINE = re.compile(_TAG.pattern + "(?= --parsable)")  # not one in the script's arguments

# Only fields that every release since 21.08 has: one unknown field fails the whole call.
SQUEUE_FIELDS = (
    "JobID",
    "ArrayJobID",
    "ArrayTaskID",
    "State",
    "exit_code",
    "SubmitTime",
    "Requeue",
    "RestartCnt",
    "Comment",
)
SQUEUE_OUTPUT_FIELDS = ("BatchHost", "WorkDir", "StdOut", "StdErr", "Name")
SACCT_FIELDS = (
    "JobID",
    "JobIDRaw",
    "State",
    "ExitCode",
    "Submit",
    "End",
    "ElapsedRaw",
    "TotalCPU",
    "MaxRSS",
    "SubmitLine",
)
SACCT_OUTPUT_FIELDS = ("JobIDRaw", "Submit", "User", "NodeList", "WorkDir", "JobName")
NEWER_SACCT_OUTPUT_FIELDS = ("Restarts", "SLUID", "StdOut", "StdErr")

_FIRST_NODE = re.compile(r"([^\s\[,]+)(?:\[(\d+)[^\]]*\]([^\[,]*))?(?:,.*)?")
_INDEX_RANGE = re.compile(r"(\d+)(?:-(\d+)(?::([1-9]\d*))?)?")
_MAX_INDEX = 4_000_000  # Slurm's ceiling on MaxArraySize
_SACCT_ID = re.compile(r"(\d+)(?:_(\d+|\[.*\]))?(?:\.(.+))?")
_CPU_TIME = re.compile(r"(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+(?:\.\d+)?)")
_SIZE = re.compile(r"(\d+(?:\.\d+)?)([KMGTP]?)")
_SCONTROL_START = re.compile(r"^(?=JobId=\d+ )", re.MULTILINE)
_SCONTROL_JOB = re.compile(
    r"JobId=(?P<raw>\d+) (?:ArrayJobId=(?P<array>\d+) ArrayTaskId=(?P<tasks>\S+) )?"
    r".*? UserId=\S*\((?P<uid>\d+)\) GroupId=\S+ MCS_label=.*? JobState=(?P<state>\S+) Reason="
    r".*? Requeue=(?P<requeue>\d+) Restarts=(?P<restarts>\d+) .*? ExitCode=(?P<exit>\S+) "
    r".*? SubmitTime=(?P<submit>\S+) ",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class AccountedUsage:
    elapsed: float | None = None
    cpu_time: float | None = None
    max_rss: int | None = None


class StatusRow(NamedTuple):  # much quicker to make than a frozen dataclass
    """One record: a job, an array task, or all of an array's tasks that never started."""

    job: str  # for a task, the id of its array
    raw_id: str
    indexes: tuple[int, ...] | None  # None if it is no array
    state: str
    exit_code: int
    signal: int
    submitted: int | None  # a requeue moves it, so it tells attempts apart
    tag: str | None
    requeueable: bool = True
    uid: int | None = None
    restarts: int = 0
    output: OutputNames | None = None  # only from squeue
    from_sacct: bool = False
    submit_line: str = ""
    usage: AccountedUsage | None = None


def array_indexes(spec: str) -> tuple[int, ...] | None:
    """The indexes in a spec such as "1,4-10:2%3", or None if it is not one."""
    indexes: set[int] = set()
    for part in spec.partition("%")[0].strip("[]").split(","):
        if not (match := _INDEX_RANGE.fullmatch(part)):
            return None
        first = int(match[1])
        last = int(match[2] or first)
        if not first <= last <= _MAX_INDEX:
            return None
        indexes.update(range(first, last + 1, int(match[3] or 1)))
    return tuple(sorted(indexes))


def split_table(text: str, separator: str, width: int) -> list[list[str]]:
    """Split output into records, whose fields may hold line breaks. A line before the first is a banner."""
    records: list[list[str]] = []
    for line in text.removesuffix("\n").split("\n"):
        fields = line.split(separator, width - 1)
        if records and len(records[-1]) + len(fields) - 1 <= width:
            records[-1][-1] += "\n" + fields[0]
            records[-1] += fields[1:]
        elif len(fields) > 1:
            records.append(fields)
    return [record for record in records if len(record) == width]


def read_squeue(text: str, separator: str, width: int) -> Iterator[StatusRow]:
    for fields in split_table(text, separator, width):
        raw_id, job, tasks, state, status, submitted, requeue, count = map(str.strip, fields[:8])
        comment, *names = fields[8:]
        restarts, output = integer(count) or 0, None
        if names:
            node, work_dir, stdout, stderr, name = names
            output = OutputNames(work_dir, _given(stdout), _given(stderr), name, None, _given(node), restarts)
        yield StatusRow(
            job,
            raw_id,
            None if tasks == "N/A" else array_indexes(tasks) or (),
            state,
            *_exit_status(status),
            integer(submitted),
            _tag(comment),
            requeueable=requeue != "0",
            restarts=restarts,
            output=output,
        )


class SqueueReader:
    """A long listing is mostly the last one over again, so only its new lines are read."""

    def __init__(self, separator: str, fields: tuple[str, ...]) -> None:
        self.fields = fields
        self._separator = separator
        self._parts: list[str] = []  # the last listing
        self._rows: list[StatusRow] = []
        self._known: dict[str, StatusRow] = {}  # its rows by line

    def read(self, parts: list[str]) -> list[StatusRow]:
        """The rows of one listing, which may have taken several calls."""
        if parts != self._parts:
            self._parts, self._rows = parts, self._read_new_lines(parts)
        return self._rows.copy()

    def _read_new_lines(self, parts: list[str]) -> list[StatusRow]:
        separator, width = self._separator, len(self.fields)
        found: list[StatusRow] = []
        known, self._known = self._known, {}
        for text in parts:
            lines = text.removesuffix("\n").split("\n")
            new = [line for line in lines if line not in known]
            if all(line.count(separator) == width - 1 for line in new):
                known.update(zip(new, read_squeue("\n".join(new), separator, width), strict=True))
                rows = [*map(known.__getitem__, lines)]
                self._known.update(zip(lines, rows, strict=True))
                found += rows
            else:  # there is a banner, or a field holds a line break
                found += read_squeue(text, separator, width)
        return found


def read_sacct_output(text: str, separator: str, width: int) -> dict[tuple[str, int | None], OutputNames]:
    """By raw id and submit time."""
    found = {}
    for raw_id, submitted, user, nodes, work_dir, name, *newer in split_table(text, separator, width):
        restarts, sluid, stdout, stderr = newer or [""] * len(NEWER_SACCT_OUTPUT_FIELDS)
        first = _FIRST_NODE.fullmatch(nodes)  # which runs the script
        node = "".join(first.groups("")) if first else None
        found[raw_id, integer(submitted)] = OutputNames(
            work_dir, _given(stdout), _given(stderr), name, user, node, integer(restarts), _given(sluid)
        )
    return found


def read_scontrol(text: str) -> Iterator[StatusRow]:
    for record in _SCONTROL_START.split(text):
        if match := _SCONTROL_JOB.match(record):
            yield StatusRow(
                match["array"] or match["raw"],
                match["raw"],
                (array_indexes(match["tasks"]) or ()) if match["tasks"] else None,
                match["state"],
                *_exit_status(match["exit"]),
                integer(match["submit"]),
                _tag(record.partition(" Comment=")[2]),
                requeueable=match["requeue"] != "0",
                uid=int(match["uid"]),
                restarts=int(match["restarts"]),
            )


def read_sacct(text: str, separator: str) -> list[StatusRow]:
    """Job rows, with what only their step rows know folded in."""
    rows: list[StatusRow] = []
    for fields in split_table(text, separator, len(SACCT_FIELDS)):
        name, raw_id, state, status, submitted, end, elapsed, cpu, rss, line = fields
        if not (match := _SACCT_ID.fullmatch(name)):
            continue
        job, tasks, step = match.groups()
        exit_code, signal = _exit_status(status)
        # A row's state can run ahead of its end time and exit code.
        state = state.partition(" ")[0] if end.isdigit() else "RUNNING"  # "CANCELLED by 1000"
        if step is None:
            indexes = (array_indexes(tasks) or ()) if tasks else None
            usage = AccountedUsage(float(elapsed) if elapsed.isdigit() else None, _cpu_seconds(cpu))
            tag = _tag(line, _TAG_IN_SUBMIT_LINE)
            rows.append(
                StatusRow(
                    job,
                    raw_id,
                    indexes,
                    state,
                    exit_code,
                    signal,
                    integer(submitted),
                    tag,
                    from_sacct=True,
                    submit_line=line.strip(),
                    usage=usage,
                )
            )
        elif rows and rows[-1].raw_id == raw_id.partition(".")[0]:
            if step == "batch":
                rows[-1] = _with_script(rows[-1], state, exit_code, signal)
            rows[-1] = _with_memory(rows[-1], _bytes(rss))
    return rows


def _with_script(row: StatusRow, state: str, exit_code: int, signal: int) -> StatusRow:
    if row.state == "FAILED" and not (row.exit_code or row.signal):
        return row._replace(
            state=state if state == "RUNNING" else row.state, exit_code=exit_code, signal=signal
        )
    if (exit_code or signal) and row.state in ("CANCELLED", "TIMEOUT", "PREEMPTED"):
        # The row of a job that Slurm ended says 0:0.
        return row._replace(exit_code=exit_code, signal=signal)
    return row


def _with_memory(row: StatusRow, rss: int | None) -> StatusRow:
    if rss is None or row.usage is None:
        return row
    return row._replace(usage=replace(row.usage, max_rss=max(rss, row.usage.max_rss or 0)))


@lru_cache(64)
def _exit_status(text: str) -> tuple[int, int]:
    """From CODE:SIGNAL, or from the raw wait status that the squeue of 22.05 prints."""
    code, colon, signal = text.partition(":")
    if not code.isdigit():
        return 0, 0
    if colon:
        return int(code), int(signal) if signal.isdigit() else 0
    return int(code) >> 8 & 0xFF, int(code) & 0x7F


def integer(text: str) -> int | None:
    return int(text) if text.isdigit() else None


def _given(text: str) -> str | None:
    return None if text in ("", "(null)", "n/a", "N/A") else text


def _tag(text: str, pattern: re.Pattern[str] = _TAG) -> str | None:
    # The client's own comes after whatever the user wrote.
    tags = pattern.findall(text)
    return tags[-1] if tags else None


def _cpu_seconds(text: str) -> float | None:
    if not (match := _CPU_TIME.fullmatch(text)):
        return None
    days, hours, minutes, seconds = (float(part or 0) for part in match.groups())
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds


def _bytes(text: str) -> int | None:
    if not (match := _SIZE.fullmatch(text)):
        return None
    return round(float(match[1]) * (1 << 10 * " KMGTP".index(match[2] or " ")))
