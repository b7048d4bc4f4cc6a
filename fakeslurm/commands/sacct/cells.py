"""The fields whose text takes more than a line to work out."""

from fakeslurm.commands.sacct.lines import Line
from fakeslurm.releases import changes
from fakeslurm.syntax.durations import UNLIMITED, format_duration
from fakeslurm.syntax.filenames import Stream
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.states import State


def with_step(line: Line, job: str) -> str:
    if not (step := line.step):
        return job
    return f"{job}.{step.id}" + ("" if step.part is None else f"+{step.part}")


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


def cpu_waited(line: Line) -> int:
    return line.waited * line.job.requested.cpus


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


def layout(line: Line) -> str:
    return line.step.distribution.capitalize() if line.step and line.step.distribution else "Unknown"


def cpu_frequency(line: Line) -> str:
    return "0" if line.step and not isinstance(line.step.id, int) else "Unknown"


def database_index(line: Line) -> int:
    return line.job.sluid if line.view.has(changes.SLUIDS) else line.job.index


def file_name(line: Line, stream: Stream) -> str:
    view = line.view
    return line.file_name(stream, expanded_for=view.call.users.user_name if view.expand_patterns else None)
