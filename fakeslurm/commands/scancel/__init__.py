"""scancel. Bare job ids go straight to the controller; for anything more it first reads the job list."""

import re
import signal
from collections.abc import Callable
from functools import partial

from fakeslurm.commands.clusters import choose_cluster
from fakeslurm.commands.invocation import Exit, Invocation, read_line, read_whole
from fakeslurm.commands.listing import in_table_order
from fakeslurm.commands.scancel import targets
from fakeslurm.commands.scancel.options import OPTIONS, Settings, read_settings
from fakeslurm.commands.scancel.targets import Target
from fakeslurm.model.control import job_control, job_selection
from fakeslurm.model.control.job_selection import Selection
from fakeslurm.model.records.jobs import Job
from fakeslurm.rpc.waiting import Block, Run, Wait
from fakeslurm.syntax import hostlist
from fakeslurm.vocabulary.errors import SlurmError, Unreachable
from fakeslurm.vocabulary.refusals import Refusal

TABLES = {"Options": OPTIONS}
RETRY_PAUSES = range(5, 15)  # seconds, after each try at a job that cannot take a signal yet
_GONE = (Refusal.ALREADY_DONE.errno, Refusal.JOB_ID.errno)


def main(call: Invocation) -> Run[int]:
    settings = read_settings(call)
    for operand in settings.operands:
        call.record.asked += Selection(operand.job_id, operand.tasks).labels()
    nodes = yield from _read_nodes(call, settings)
    has_steps = any(operand.step_id is not None for operand in settings.operands)
    try:
        if settings.clusters is not None:
            yield from choose_cluster(call, settings.clusters)
        asks = "interactive" in settings.switches
        if "ctld" in settings.switches and not (asks or has_steps or call.release.is_old):
            return (yield from _leave_to_controller(call, settings, nodes))
        if settings.filters or settings.signal or has_steps or asks or "batch" in settings.switches:
            rpcs = ("REQUEST_FED_INFO", "REQUEST_JOB_INFO")
            choose = partial(_choose, call, settings, nodes)
            chosen, unknown, matched = yield from call.ask(rpcs, choose, job_names=_names(call, settings))
        else:
            chosen, unknown, matched = [Target(operand.text) for operand in settings.operands], [], True
    except Unreachable as error:
        call.err(f"slurm_load_jobs error: {error.reason}")
        return 1
    for what in unknown if settings.verbosity >= 0 else ():
        call.error(f"Kill job error on {what}")
    if not matched:
        call.error(f"No active jobs match ALL job filters, including: {targets.describe_filters(settings)}")
    if asks:
        chosen = yield from _confirm(call, chosen)
    return max((yield from _send_all(call, settings, chosen)), bool(unknown)) % 256


def _names(call: Invocation, settings: Settings) -> Callable[[], set[str]]:
    def names() -> set[str]:
        if "name" in settings.filters:
            return {settings.filters["name"]}
        find = call.cluster.controller.find
        return {job.request.name for operand in settings.operands for job in find(operand.job_id)}

    return names


def _read_nodes(call: Invocation, settings: Settings) -> Run[set[str]]:
    text = settings.filters.get("nodelist", "")
    if "/" in text and not call.release.is_old:
        try:
            text = re.sub("#.*", "", (yield from read_whole(text)))
        except OSError as error:
            call.error(f"slurm_allocate_resources error opening file {text}, {error.strerror}")
            return set()
    try:
        return set(hostlist.expand(",".join(text.split()), release=call.release))
    except ValueError:
        return set()


def _active_jobs(call: Invocation, settings: Settings) -> list[Job]:
    controller = call.cluster.controller
    name = settings.filters.get("name")
    jobs = controller.unfinished if name is None else controller.unfinished_by_name.get(name, {})
    return [job for job in jobs.values() if not job.background and not job_control.is_over(job)]


def _choose(call: Invocation, settings: Settings, nodes: set[str]) -> tuple[list[Target], list[str], bool]:
    """The targets with pending jobs first, what was not found, and False if -v should say that none match."""
    passes = targets.passes_filters(call, settings, nodes)
    unknown: list[str] = []
    if settings.operands:
        found = [target for operand in settings.operands for target in targets.named(call, operand, unknown)]
        chosen = [target for target in dict.fromkeys(found) if target.job and passes(target.job)]
    else:
        jobs = in_table_order(_active_jobs(call, settings))
        chosen = [targets.whole(call, job) for job in jobs if passes(job)]
    chosen.sort(key=lambda target: not (target.job and job_control.is_pending(target.job)))
    matched = (
        settings.verbosity <= 0 or not settings.filters or any(map(passes, _active_jobs(call, settings)))
    )
    return chosen, unknown, matched


def _confirm(call: Invocation, chosen: list[Target]) -> Run[list[Target]]:
    """Where the real one would ask for ever, at the end of its input, the answer is no."""
    confirmed = []
    for target in chosen:
        assert target.job
        what = (
            f"job_id={target.text}" if target.step_id is None else f"step_id={target.text}.{target.step_id}"
        )
        answer = ""
        while answer not in ("y", "n"):
            call.stdout.append(
                f"Cancel {what} name={target.job.request.name} partition={target.job.partition} [y/n]? "
            )
            line, _ = yield from read_line()
            answer = line[:1].lower() or "n"
        if answer == "y":
            confirmed.append(target)
    return confirmed


def _send_all(call: Invocation, settings: Settings, chosen: list[Target]) -> Run[int]:
    """The highest error number. The real one has a thread for each target, so their pauses overlap."""
    status = 0
    for target in chosen if settings.verbosity > 0 else ():
        call.info(_intention(settings, target))
    for pause in RETRY_PAUSES:
        busy = []
        for target in chosen:
            try:
                yield from _send(call, settings, target)
            except SlurmError as error:
                if error.errno == Refusal.NOT_NOW.errno:
                    busy.append(target)
                else:
                    status = max(status, _report(call, settings, target, error))
        if not (chosen := busy):
            break
        for _ in busy if settings.verbosity > 0 else ():
            call.info("Job is in transitional state, retrying")
        yield Wait(timeout=0)  # lets out what has been printed
        yield Block(call.gateway.scaled(pause))
    return max([status, *(_report(call, settings, target, Refusal.NOT_NOW.error()) for target in chosen)])


def _intention(settings: Settings, target: Target) -> str:
    if target.step_id is not None:
        killing = settings.signal in (None, signal.SIGKILL)
        what = f"step {target.text}.{target.step_id}"
    else:
        killing = settings.signal is None
        reach = next((f"{name} " for name in ("full", "batch") if name in settings.switches), "")
        what = f"{reach}job {target.text}"
    return f"Terminating {what}" if killing else f"Signal {settings.signal} to {what}"


def _goes_to_nodes(settings: Settings) -> bool:
    """A signal that was named, even KILL, reaches a step without passing through the controller."""
    return settings.signal is not None and "ctld" not in settings.switches


def _send(call: Invocation, settings: Settings, target: Target) -> Run[None]:
    cluster, number = call.cluster, settings.signal or signal.SIGKILL
    names = job_selection.job_names(cluster, target.text)
    if target.job and target.step_id is not None:
        by = None if _goes_to_nodes(settings) else call.caller.uid
        act = partial(job_control.signal_step, cluster, target.job, target.step_id, number, by=by)
        yield from call.ask(("REQUEST_CANCEL_JOB_STEP",), act, job_names=names)
    else:
        yield from call.ask(("REQUEST_KILL_JOB",), partial(_signal, call, settings, target), job_names=names)


def _signal(call: Invocation, settings: Settings, target: Target) -> None:
    job_selection.signal(
        call.cluster,
        target.selection or Selection.parse(target.text, call.site),
        settings.signal or signal.SIGKILL,
        call.record.cancelled,
        by=call.caller.uid,
        batch="batch" in settings.switches,
        full="full" in settings.switches,
    )


def _report(call: Invocation, settings: Settings, target: Target, error: SlurmError) -> int:
    """Print a refusal if scancel would, and give what it adds to the exit status."""
    killing = settings.signal in (None, signal.SIGKILL)
    if target.job and target.step_id is not None:
        if error.errno == Refusal.JOB_ID.errno and _goes_to_nodes(settings):
            return 0
        if settings.verbosity > 0 or error.errno != Refusal.ALREADY_DONE.errno:
            call.error(f"Kill job error on job step id {target.text}: {error.reason}")
        return 0 if killing and error.errno == Refusal.ALREADY_DONE.errno else error.errno
    if settings.verbosity > 0 or error.errno not in _GONE:
        call.error(f"Kill job error on job id {target.text}: {error.reason}")
    return 0 if killing and error.errno in _GONE else error.errno


def _leave_to_controller(call: Invocation, settings: Settings, nodes: set[str]) -> Run[int]:
    """With --ctld, 24.11 makes one request, never retries, and exits 0 whatever the answer."""

    def act() -> list[tuple[Target, SlurmError]]:
        refused = []
        plain = [Target(operand.text) for operand in settings.operands]
        for target in _choose(call, settings, nodes)[0] if settings.filters else plain:
            try:
                _signal(call, settings, target)
            except SlurmError as error:
                refused.append((target, error))
        return refused

    try:
        refused = yield from call.ask(("REQUEST_KILL_JOBS",), act, job_names=_names(call, settings))
    except Unreachable as error:
        call.error(error.reason)
        raise Exit(error.errno % 256) from None
    for target, refusal in refused:
        _report(call, settings, target, refusal)
    return 0
