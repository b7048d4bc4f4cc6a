"""The fields whose text takes more than a line to work out."""

import zlib

from fakeslurm.commands.sacct.lines import Line, time_limit_of
from fakeslurm.commands.sacct.resources import requested
from fakeslurm.model.accounting.store import stored_name
from fakeslurm.syntax.durations import UNLIMITED, format_duration
from fakeslurm.syntax.filenames import batch_values, expand_pattern, in_folder, job_values
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.states import State

_BASE_32 = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def with_step(line: Line, job: str) -> str:
    return f"{job}.{line.step.id}" if line.step else job


def name(line: Line) -> str:
    return line.step.name if line.step else stored_name(line.request.name)


def state(line: Line) -> str:
    by = (line.step or line.row).cancelled_by
    return f"CANCELLED by {by}" if line.state is State.CANCELLED and by is not None else line.state.value


def exit_code(line: Line) -> str:
    """Slurm takes 128 off a larger code, as if a shell had reported a signal with it."""
    status = (line.step or line.row).status
    return "" if status is None else f"{wait_status.code_of(status) % 128}:{wait_status.signal_of(status)}"


def moment(line: Line, time: float | None) -> str:
    return "Unknown" if time is None else line.view.call.format_moment(time)


def start(line: Line) -> str:
    if line.start is not None or line.step or line.row.end_time is None:
        return moment(line, line.start)
    return moment(line, line.end) if line.view.old and line.state is State.FAILED else "None"


def waited(line: Line) -> int:
    """Seconds from becoming eligible to starting; negative while that lies ahead."""
    if line.row.eligible_time is None:
        return 0
    return (line.start or line.end or int(line.view.call.now)) - int(line.row.eligible_time)


def cpu_waited(line: Line) -> int:
    return waited(line) * requested(line)["cpu"]


def time_limit(line: Line, *, raw: bool) -> str:
    minutes = time_limit_of(line.row)
    if minutes is None:
        return "Partition_Limit"
    if minutes == UNLIMITED:
        return "UNLIMITED"
    return str(minutes) if raw else format_duration(minutes * 60)


def allocated_cpus(line: Line) -> int:
    return line.cpus or (requested(line)["cpu"] if line.view.old else 0)


def requested_nodes(line: Line) -> str:
    return line.view.size(len(line.allocation) if line.step else requested(line)["node"], "")


def comment(line: Line, text: str | None) -> str:
    """Comments reach the database with the job's end."""
    return text or "" if line.row.end_time is not None else ""


def layout(line: Line) -> str:
    return line.step.distribution.capitalize() if line.step and line.step.distribution else "Unknown"


def cpu_frequency(line: Line) -> str:
    return "0" if line.step and not isinstance(line.step.id, int) else "Unknown"


def database_index(line: Line) -> int:
    """24.11 makes it of 12 bits for the cluster, 42 for the millisecond and 10 for a counter."""
    if line.view.old:
        return line.attempt.index
    cluster = zlib.crc32(line.view.call.site.name.encode()) % 2**12
    return cluster << 52 | int(line.row.submit_time * 1000) % 2**42 << 10 | line.attempt.index % 2**10


def sluid(line: Line) -> str:
    number = database_index(line)
    return "s" + "".join(_BASE_32[number >> shift & 31] for shift in range(60, -1, -5))


def output_path(line: Line) -> str:
    default = "slurm-%j.out" if line.row.array_id is None else "slurm-%A_%a.out"
    return path(line, line.request.stdout or default)


def path(line: Line, pattern: str | None) -> str:
    row, request = line.row, line.request
    if not pattern or request.script is None:
        return ""
    pattern = in_folder(request.work_dir, pattern)
    if not line.view.expand_patterns:
        return pattern
    user = line.view.call.users.user_name(request.uid) or str(request.uid)
    values = job_values(row.id, row.array_id, row.task_id, user, stored_name(request.name), task_digit=True)
    node = row.allocation[0].node.name if row.allocation else ""
    return expand_pattern(pattern, values | batch_values(row.id, node))
