"""seff: how much of its CPU time and memory one job has used, according to accounting."""

from typing import NamedTuple

from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.options import ACCEPTED, VALUE, Flag, OptionTable
from fakeslurm.commands.sacct.arguments import Arguments, complete_query, read_jobs
from fakeslurm.releases import changes
from fakeslurm.rpc.accounted_job import AccountedJob
from fakeslurm.rpc.accounted_line import AccountedLine, Reading
from fakeslurm.rpc.get_accounted_jobs import GetAccountedJobs
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.durations import format_duration
from fakeslurm.vocabulary import wait_status
from fakeslurm.vocabulary.errors import Unreachable
from fakeslurm.vocabulary.states import State

OPTIONS = OptionTable(
    Flag(None, "d"), Flag(None, "f", VALUE, ACCEPTED), Flag(None, "h"), Flag(None, "v"), permute=False
)
TABLES = {"Options": OPTIONS}

_USAGE = """\
Usage: seff [Options] <Jobid>
       Options:
       -h    Help menu
       -v    Version
       -d    Debug mode: display raw Slurm data"""
_PERL = "perl"  # seff is a script, and Slurm's library signs its messages with the interpreter's name
_UNITS = ("KB", "MB", "GB", "TB", "PB", "EB")


class _Figures(NamedTuple):
    """Sizes are kilobytes. A job that never had nodes counts as one CPU."""

    cpus: int
    nodes: int
    tasks: int  # of the step that used most memory, or 0 if none was sampled
    cpu_seconds: int
    wall_seconds: int
    used: int
    granted: int | None
    is_per_node: bool


def main(call: Invocation) -> Run[int]:
    switches, operands = _read_arguments(call)
    if "v" in switches and "h" not in switches:
        call.out("seff Version 2.1")
        return 1
    if "h" in switches or len(operands) != 1:
        call.out(_USAGE)
        return 1
    call.program = _PERL
    arguments = Arguments()
    read_jobs(call, arguments, operands[0])
    complete_query(call, arguments)
    job = yield from _fetch(call, arguments, operands[0])
    line = AccountedLine(Reading(arguments.query, call.release, call.now), job)
    _report(
        call,
        job,
        _figures(line, call.release.has(changes.SEFF_READS_ALLOCATED_MEMORY)),
        shows_raw="d" in switches,
    )
    if call.gateway.is_journalled and not job.is_background:
        call.said(job.state, job.labels)
    return 0


def _read_arguments(call: Invocation) -> tuple[set[str], list[str]]:
    """As Perl's getopts does, it goes on after an unknown letter."""
    switches, words = set(), list(call.args)
    known = {flag.short: flag for flag in OPTIONS.flags}
    while words and len(words[0]) > 1 and words[0].startswith("-"):
        word = words.pop(0)
        if word == "--":
            break
        for place, letter in enumerate("h" if word in ("--help", "--version") else word[1:], 2):
            switches.add(letter)
            if letter not in known:
                call.err(f"Unknown option: {letter}")
            elif known[letter].argument is VALUE:
                del words[: place == len(word)]
                break
    return switches, words


def _fetch(call: Invocation, arguments: Arguments, typed: str) -> Run[AccountedJob]:
    """An array's id stands for the task that has kept it."""
    jobs: list[AccountedJob] = []
    try:
        if call.site.accounting and arguments.query.selectors:
            jobs = yield from call.send(GetAccountedJobs(arguments.query))
    except Unreachable as error:
        call.error(f"Problem talking to the database: {error.reason}")
    job = next((job for job in jobs if str(job.id) == typed), next(iter(jobs), None))
    if not job:
        call.err("Job not found.")
        raise Exit(2)
    if job.waiting_tasks:
        call.err(f"Badly formatted array jobid {job.array_id} with task_id = -2")
        raise Exit(3)
    return job


def _figures(line: AccountedLine, reads_allocation: bool) -> _Figures:
    job, request = line.job, line.job.request
    cpus, nodes = job.allocated.cpus or 1, job.allocated.nodes or 1
    sampled = [
        (each.sample.max_rss_kilobytes * each.step.tasks, each.step.tasks)
        for each in line.step_lines
        if each.step and each.sample
    ]
    used, tasks = max(sampled, default=(0, 0))
    granted: int | None
    if job.nodes and (request.memory_per_node != 0 or reads_allocation):
        granted = job.allocated.memory * 1024
    elif reads_allocation:
        granted = None
    else:
        per_cpu = job.requested.memory // job.requested.cpus
        granted = 1024 * (per_cpu if request.memory_per_node is None else request.memory_per_node)
    seconds = round(line.cpu_seconds(user=True, system=True))
    is_per_node = request.memory_per_node is not None
    return _Figures(cpus, nodes, tasks, seconds, line.elapsed, used, granted, is_per_node)


def _report(call: Invocation, job: AccountedJob, it: _Figures, *, shows_raw: bool) -> None:
    user, group = call.user_name(job.request.uid), call.group_name(job.request.gid)
    task = "" if job.array_id is None else f"{job.array_id}_{job.task_id}"
    code = wait_status.code_of(job.status)
    if shows_raw:
        tasks = () if call.release.has(changes.SEFF_READS_ALLOCATED_MEMORY) else (it.tasks,)
        values = (job.id, task, user, group, job.state, call.site.name, it.cpus, it.nodes, *tasks)
        use = (it.granted or 0, int(it.is_per_node), it.cpu_seconds, it.wall_seconds, it.used, code)
        call.out(
            "Slurm data: JobID ArrayJobID User Group State Clustername Ncpus Nnodes Ntasks Reqmem PerNode "
            f"Cput Walltime Mem ExitStatus\nSlurm data: {' '.join(map(str, values + use))}\n"
        )
    call.out(f"Job ID: {job.id}" + (task and f"\nArray Job ID: {task}"))
    call.out(f"Cluster: {call.site.name}\nUser/Group: {user}/{group}")
    is_under_way = job.state in (State.PENDING, State.RUNNING)
    call.out(f"State: {job.state}" + ("" if is_under_way else f" (exit code {code})"))
    call.out("Cores: 1" if it.cpus == 1 else f"Nodes: {it.nodes}\nCores per node: {it.cpus // it.nodes}")
    if job.state == State.PENDING:
        call.out("Efficiency not available for jobs in the PENDING state.")
        return
    offered = it.wall_seconds * it.cpus
    call.out(f"CPU Utilized: {format_duration(it.cpu_seconds)}")
    call.out(f"CPU Efficiency: {_share(it.cpu_seconds, offered)} of {format_duration(offered)} core-walltime")
    call.out(f"Job Wall-clock time: {format_duration(it.wall_seconds)}")
    _report_memory(call, it, is_running=job.state == State.RUNNING)


def _report_memory(call: Invocation, it: _Figures, *, is_running: bool) -> None:
    is_reworked = call.release.has(changes.SEFF_READS_ALLOCATED_MEMORY)
    is_estimate = it.tasks != 1 and not is_reworked
    call.out(f"Memory Utilized: {_size(it.used)}" + " (estimated maximum)" * is_estimate)
    count, unit = (it.nodes, "node") if it.is_per_node else (it.cpus, "core")
    each = f" ({_size(it.granted and it.granted / count)}/{unit})" if is_estimate or is_reworked else ""
    call.out(f"Memory Efficiency: {_share(it.used, it.granted)} of {_size(it.granted)}{each}")
    if is_reworked and it.tasks > 1 and it.used:  # every task is credited with the step's peak
        call.out(
            "The task which had the largest memory consumption differs by 100.00% from the average task "
            "max memory consumption"
        )
    if is_running and is_reworked:
        call.out(
            "WARNING: Efficiency statistics can only be obtained after the job has ended as seff tool is "
            "based on the accounting database data."
        )
    elif is_running:
        call.out("WARNING: Efficiency statistics may be misleading for RUNNING jobs.")


def _share(part: float, whole: float | None) -> str:
    return f"{100 * part / whole if whole else 0:.2f}%"


def _size(kilobytes: float | None) -> str:
    if kilobytes is None:
        return "16.00 B"  # Slurm's number for "not set", run past the last unit
    if not kilobytes:
        return "0.00 MB"
    power = min(max(int(kilobytes).bit_length() - 1, 0) // 10, len(_UNITS) - 1)
    return f"{kilobytes / 1024**power:.2f} {_UNITS[power]}"
