"""scancel. Bare job ids go straight to the controller; for anything more it first reads the job list."""

import signal
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from fakeslurm.commands.clusters import choose_cluster
from fakeslurm.commands.invocation import Exit, Invocation
from fakeslurm.commands.readers import read_host_file
from fakeslurm.commands.scancel import targets
from fakeslurm.commands.scancel.confirmation import confirm
from fakeslurm.commands.scancel.options import OPTIONS, Settings, read_settings
from fakeslurm.commands.scancel.targets import Target
from fakeslurm.releases import changes
from fakeslurm.rpc.job_actions import UpdateJob
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.load_jobs import LoadJobs
from fakeslurm.rpc.signal_jobs import JobFilter, Signal, SignalJob, SignalJobs, SignalStep, without_led
from fakeslurm.rpc.waiting import Block, Run, Wait
from fakeslurm.syntax import hostlist
from fakeslurm.vocabulary.errors import SlurmError, Unreachable
from fakeslurm.vocabulary.refusals import Refusal

TABLES = {"Options": OPTIONS}
RETRY_PAUSES = range(5, 15)  # seconds, after each try at a job that cannot take a signal yet
_GONE = (Refusal.ALREADY_DONE.errno, Refusal.JOB_ID.errno)


class Found(NamedTuple):
    targets: list[Target]  # pending jobs first
    matching: list[JobInfo]  # all that were loaded and pass the filters, named or not
    has_unknown: bool


def main(call: Invocation) -> Run[int]:
    call.journal_args = list(_journal_args(call))
    settings = read_settings(call)
    call.gateway.note_purpose("signal")
    wanted = yield from _read_filter(call, settings)
    if settings.clusters is not None:
        yield from choose_cluster(call, settings.clusters)
    if not _needs_details(settings):
        if "ctld" in settings.switches and call.release.has(changes.SCANCEL_FILTERS_IN_CONTROLLER):
            return (yield from _leave_to_controller(call, settings, wanted))
        if not (settings.filters or settings.signal or "batch" in settings.switches):
            bare = [Target(each.text, each.text) for each in settings.operands]
            return (yield from _send_all(call, settings, bare)) % 256
    try:
        found = yield from _choose(call, settings, wanted)
    except Unreachable as error:
        call.err(f"slurm_load_jobs error: {error.reason}")
        return 1
    if "interactive" in settings.switches:
        bystanders = found.matching if settings.operands else []
        status = yield from confirm(
            call, found.targets, bystanders, lambda target: _send_all(call, settings, [target])
        )
    else:
        status = yield from _send_all(call, settings, found.targets)
    return max(status, found.has_unknown) % 256


def _needs_details(settings: Settings) -> bool:
    """Then it must read the job list itself, even with --ctld."""
    names_steps = any(each.step_id is not None for each in settings.operands)
    return names_steps or "interactive" in settings.switches or settings.admin_comment is not None


def _journal_args(call: Invocation) -> Iterator[str]:
    """A comment is free text, so the journal gets only its digest."""
    words, digest = iter(call.args), call.gateway.digest
    for word in words:
        option, equals, value = word.partition("=")
        if len(option) < len("--ad") or not "--admin-comment".startswith(option):
            yield word
        else:
            yield f"{option}={digest(value if equals else next(words, ''))}"


def _read_filter(call: Invocation, settings: Settings) -> Run[JobFilter]:
    given = settings.filters.get
    return JobFilter(
        account=given("account"),
        name=given("name"),
        nodes=frozenset((yield from _read_nodes(call, settings))) if "nodelist" in settings.filters else None,
        partition=given("partition"),
        qos=given("qos"),
        reservation=given("reservation"),
        state=given("state"),
        uid=settings.uid,
        wckey=given("wckey"),
    )


def _read_nodes(call: Invocation, settings: Settings) -> Run[set[str]]:
    """Messages then name the hosts of a file, and not the file."""
    text = settings.filters["nodelist"]
    hosts = (yield from read_host_file(call, text)) if "/" in text else text
    try:
        names = hostlist.expand(",".join((hosts or "").split()), release=call.release)
    except ValueError:
        return set()
    if names and "/" in text:
        settings.filters["nodelist"] = hostlist.fold(names)
    return set(names)


def _choose(call: Invocation, settings: Settings, wanted: JobFilter) -> Run[Found]:
    """It also says what was not found."""
    unknown: list[str] = []
    checks_filters = settings.verbosity > 0 and bool(settings.filters)  # against all jobs, named or not
    ids = (
        ()
        if checks_filters or "interactive" in settings.switches
        else tuple(dict.fromkeys(each.id for each in settings.operands))
    )
    name = None if settings.operands else wanted.name
    loaded = yield from call.send(LoadJobs(ids, name, finished=False, asks_federation=True))
    active = [job for job in loaded.select() if not job.is_over]
    matching = [job for job in active if not job.is_background and wanted.matches(job)]
    if settings.operands:
        by_id: dict[int | None, list[JobInfo]] = defaultdict(list)
        for job in active:
            for number in {job.id, job.array_id, job.sluid}:
                by_id[number].append(job)
        named = [
            target
            for each in settings.operands
            for target in targets.named(call, each, by_id[each.job_id], unknown)
        ]
        chosen = [target for target in dict.fromkeys(named) if target.job and wanted.matches(target.job)]
    else:
        chosen = [targets.whole(call, job) for job in without_led(matching)]
    only_comments = settings.admin_comment is not None and not (settings.filters or settings.signal)
    for what in unknown if settings.verbosity >= only_comments else ():
        call.error(f"Kill job error on {what}")
    if checks_filters and not matching:
        call.error(f"No active jobs match ALL job filters, including: {settings.describe_filters()}")
    chosen.sort(key=lambda target: not (target.job and target.job.is_pending))
    return Found(chosen, matching, bool(unknown) and not only_comments)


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


def _signal(settings: Settings) -> Signal:
    return Signal(
        settings.signal or signal.SIGKILL, "batch" in settings.switches, "full" in settings.switches
    )


def _send(call: Invocation, settings: Settings, target: Target) -> Run[None]:
    if target.step_id is not None:
        yield from call.send(
            SignalStep(target.exact_id, target.step_id, _signal(settings).number, _goes_to_nodes(settings))
        )
        return
    if settings.admin_comment is not None:
        yield from call.send(UpdateJob(target.exact_id, {"admin_comment": settings.admin_comment}))
    yield from call.send(SignalJob(target.exact_id, _signal(settings)))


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


def _leave_to_controller(call: Invocation, settings: Settings, wanted: JobFilter) -> Run[int]:
    """With --ctld it makes one request, never retries, and exits 0 whatever the answer."""
    ids = tuple(operand.text for operand in settings.operands)
    try:
        refused = yield from call.send(
            SignalJobs(ids, wanted if settings.filters else None, _signal(settings))
        )
    except Unreachable as error:
        call.error(error.reason)
        raise Exit(error.errno % 256) from None
    for text, refusal in refused:
        _report(call, settings, Target(text, text), refusal)
    return 0
