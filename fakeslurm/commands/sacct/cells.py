"""The fields whose text takes more than a line to work out."""

from typing import Literal

from fakeslurm.commands.sacct.lines import Line
from fakeslurm.releases import changes
from fakeslurm.syntax.durations import UNLIMITED, format_duration
from fakeslurm.syntax.filenames import batch_values, default_pattern, expand_pattern, in_folder, job_values
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.states import State


def with_step(line: Line, job: str) -> str:
    return f"{job}.{line.step.id}" if line.step else job


def name(line: Line) -> str:
    return line.step.name if line.step else line.job.name


def state(line: Line) -> str:
    by = line.subject.cancelled_by
    return f"CANCELLED by {by}" if line.state is State.CANCELLED and by is not None else str(line.state)


def exit_code(line: Line) -> str:
    if (status := line.subject.status) is None:
        return ""
    code = wait_status.code_of(status)
    if code >= 128 and not line.view.has(changes.SACCT_KEEPS_HIGH_EXIT_CODES):
        code -= 128
    return f"{code}:{wait_status.signal_of(status)}"


def moment(line: Line, time: float | None) -> str:
    return "Unknown" if time is None else line.view.call.format_moment(time)


def start(line: Line) -> str:
    if line.start is not None or line.step or line.job.end_time is None:
        return moment(line, line.start)
    return moment(line, line.end) if line.job.starts_at_its_end else "None"


def waited(line: Line) -> int:
    """Seconds from becoming eligible to starting; negative while that lies ahead."""
    if line.job.eligible_time is None:
        return 0
    return (line.start or line.end or int(line.view.call.now)) - int(line.job.eligible_time)


def cpu_waited(line: Line) -> int:
    return waited(line) * line.job.requested.cpus


def time_limit(line: Line, *, raw: bool) -> str:
    minutes = line.subject.time_limit
    if line.step and (minutes in (None, 0, UNLIMITED) or not line.view.has(changes.SACCT_STEP_TIME_LIMITS)):
        return ""
    if minutes is None:
        return "Partition_Limit"
    if minutes == UNLIMITED:
        return "UNLIMITED"
    return str(minutes) if raw else format_duration(minutes * 60)


def allocated_cpus(line: Line) -> int:
    return line.cpus or (
        0 if line.view.has(changes.NO_ALLOCATED_CPUS_BEFORE_START) else line.job.requested.cpus
    )


def requested_nodes(line: Line) -> str:
    return line.view.size(line.subject.allocated.nodes if line.step else line.job.requested.nodes, "")


def comment(line: Line, text: str | None) -> str:
    """Comments reach the database with the job's end."""
    return text or "" if line.job.end_time is not None else ""


def layout(line: Line) -> str:
    return line.step.distribution.capitalize() if line.step and line.step.distribution else "Unknown"


def cpu_frequency(line: Line) -> str:
    return "0" if line.step and not isinstance(line.step.id, int) else "Unknown"


def exclusive(line: Line) -> str:
    return (line.request.details.exclusive_to or ("node" if line.request.exclusive else "no")).upper()


def database_index(line: Line) -> int:
    return line.job.sluid if line.view.has(changes.SLUIDS) else line.job.index


def file_name(line: Line, stream: Literal["stdin", "stdout", "stderr"]) -> str:
    pattern: str | None = getattr(line.step or line.request, stream)
    if line.step:
        if not pattern or not line.view.has(changes.SACCT_STEP_FILE_NAMES):
            return ""
        if pattern == "all" or pattern.isdigit():  # these name tasks, and no file
            return ""
        return _path(line, "/dev/null" if pattern == "none" else pattern)
    if line.request.script is None or (stream == "stderr" and not pattern):
        return ""
    if pattern or stream == "stdin":
        return _path(line, pattern or "/dev/null")
    default = default_pattern(is_array=line.job.array_id is not None)
    is_bare = line.view.has(changes.SACCT_DEFAULT_OUTPUT_IS_RELATIVE) and not line.view.expand_patterns
    return default if is_bare else _path(line, default)


def _path(line: Line, pattern: str) -> str:
    job, request = line.job, line.request
    pattern = in_folder(request.work_dir, pattern)
    if not line.view.expand_patterns:
        return pattern
    user = line.view.call.users.user_name(request.uid) or str(request.uid)
    values = job_values(job.id, job.array_id, job.task_id, user, job.name, task_digit=True)
    values |= batch_values(job.id, next(iter(line.subject.nodes), ""))
    if line.step:
        values |= {"s": line.step.id, "J": f"{job.id}.{line.step.id}"}
    return expand_pattern(pattern, values)
