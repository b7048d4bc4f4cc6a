"""`scontrol show`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from fakeslurm.commands.console import Console, Keyword
from fakeslurm.commands.invocation import read_whole
from fakeslurm.commands.listing import in_lookup_order, in_table_order
from fakeslurm.commands.options import ACCEPTED, NOT_MODELLED
from fakeslurm.commands.scontrol.configuration import show_config
from fakeslurm.commands.scontrol.job_actions import jobs_or_give_up
from fakeslurm.commands.scontrol.job_record import job_lines
from fakeslurm.commands.scontrol.node_record import node_lines
from fakeslurm.commands.scontrol.partition_record import partition_lines
from fakeslurm.commands.scontrol.step_record import step_lines
from fakeslurm.model.records.jobs import Job
from fakeslurm.rpc.load_nodes import LoadLicenses, LoadNodes, LoadPartitions, LoadReservations, LoadTopology
from fakeslurm.rpc.request import Reply, Request
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax import hostlist
from fakeslurm.syntax.durations import format_duration
from fakeslurm.syntax.integers import leading_integer
from fakeslurm.vocabulary.errors import NotModelled, SlurmError
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.selection import Selection

Shower = Callable[[Console, str | None], Run[None] | None]


def show(console: Console, words: list[str]) -> Run[None]:
    word, equals, value = words[1].partition("=")
    found = console.look_up(word, ENTITIES)
    if len(words) > 3 and not (found and found[1].takes_more):
        console.give_up(f"too many arguments for keyword:{words[0]}")
    if not found:
        console.give_up(f"invalid entity:{words[1]} for keyword:{words[0]} ")
    name, entity = found
    if not entity.show:
        raise NotModelled(f"show {name}")
    yield from entity.show(console, value if equals else next(iter(words[2:]), None)) or ()


def _load(console: Console, request: Request[Reply], function: str) -> Run[Reply]:
    try:
        return (yield from console.call.send(request))
    except SlurmError as error:
        console.give_up(f"{function} error: {error.reason}")


def _jobs(console: Console, text: str | None) -> Run[None]:
    call = console.call
    job_id, task_id = (None, None) if text is None else _read_job_id(console, text)
    if job_id:
        call.record.asked += Selection(job_id, None if task_id is None else (task_id,)).labels()
    jobs = yield from jobs_or_give_up(console, [job_id] if job_id else ())
    if job_id is None:
        jobs = in_table_order(jobs)
    elif task_id is None:
        jobs = in_lookup_order(jobs) if job_id else []
    else:
        jobs = [job for job in jobs if task_id == job.task_id or task_id in (job.waiting_tasks or ())]
    for job in jobs:
        console.print_record(job_lines(console, job, task_id if job.waiting_tasks else None))
        if call.gateway.is_journalled and not job.background:
            call.said(
                job.shown_state,
                job.labels() if task_id is None or not job.waiting_tasks else [f"{job.id}_{task_id}"],
            )
    if not jobs and job_id is None:
        console.inform("No jobs in the system")
    elif not jobs:
        console.not_found(f"Job {job_id}{'' if task_id is None else f'_{task_id}'} not found")


def _read_job_id(console: Console, text: str) -> tuple[int, int | None]:
    if not re.fullmatch("[0-9_+]*", text):
        console.give_up(f"scontrol_print_job error: {Refusal.JOB_ID.reason}")
    job_id, rest = leading_integer(text)
    return job_id or 0, (leading_integer(rest[1:])[0] or 0) if rest.startswith("_") else None


def _steps(console: Console, text: str | None) -> Run[None]:
    job_id, rest = leading_integer(text or "")
    task_id, step_id = None, None
    if rest.startswith("_"):
        task_id, rest = leading_integer(rest[1:])
    if rest.startswith(".") and not (console.old and task_id is not None):
        named = rest[1:] in ("batch", "extern") and not console.old
        step_id = rest[1:] if named else leading_integer(rest[1:])[0] or 0
    if text is not None and not job_id and not console.old:
        console.fail(f"scontrol_print_step: slurm_get_job_steps({text}) failed: JobID can not be zero")
    yield from console.send("REQUEST_JOB_STEP_INFO", failure="slurm_get_job_steps error")
    controller = console.call.cluster.controller
    jobs = (
        controller.find(job_id, task_id) if job_id else in_table_order(list(controller.unfinished.values()))
    )
    steps = [(job, step) for job in jobs for step in job.steps if step_id in (None, step.id)]
    for job, step in steps:
        console.print_record(step_lines(console, job, step))
    if not steps and text is None:
        console.inform("No job steps in the system")
    elif not steps:
        task = "" if task_id is None else f"_{task_id}"
        console.not_found(f"Job step {job_id or 0}{task}.{'' if step_id is None else step_id} not found")


def _nodes(console: Console, text: str | None) -> Run[None]:
    nodes = yield from _load(console, LoadNodes(), "slurm_load_node")
    names = list(nodes) if text is None else _expand(console, text)
    if names is None:
        console.complain(f"unable to parse node list {text}")
        console.fail("hostlist_shift_dims: no hostlist given")
    for name in names:
        if name in nodes:
            console.print_record(node_lines(console, nodes[name]))
        else:
            console.not_found(f"Node {name} not found")


def _partitions(console: Console, name: str | None) -> Run[None]:
    loaded = yield from _load(console, LoadPartitions(), "slurm_load_partitions")
    partitions = [each for each in loaded if name in (None, each.name)]
    for partition in partitions:
        console.print_record(partition_lines(console, partition))
    if not partitions and name is None:
        console.inform("No partitions in the system")
    elif not partitions:
        console.not_found(f"Partition {name} not found")


def _reservations(console: Console, name: str | None) -> Run[None]:
    yield from _load(console, LoadReservations(), "slurm_load_reservations")
    if name is None:
        console.inform("No reservations in the system")
    else:
        console.not_found(f"Reservation {name} not found")


def _licenses(console: Console, _name: str | None) -> Run[None]:
    yield from _load(console, LoadLicenses(), "slurm_load_licenses")
    console.call.out("No licenses configured in Slurm.")


def _topology(console: Console, name: str | None) -> Run[None]:
    yield from _load(console, LoadTopology(), "slurm_load_topo")
    if console.old and name:
        console.call.error(f"Topology information contains no switch or node named {name}")
    elif console.old:
        console.call.error("No topology information available")


def _aliases(console: Console, host: str | None) -> None:
    if host == "localhost":
        names = (node.name for node in console.call.site.nodes)
        console.call.out(" ".join(sorted(names, key=hostlist.sort_key)))


def _expand(console: Console, text: str) -> list[str] | None:
    try:
        return hostlist.expand(text, release=console.call.release)
    except ValueError as error:
        if isinstance(error, hostlist.RangeError):
            console.call.error(f"_parse_single_range: Invalid range: `{error.text}'")
        return None


def _hostnames(console: Console, text: str | None) -> None:
    call = console.call
    text = call.env.get("SLURM_NODELIST") if text is None else text
    if text is None:
        call.error("host list is empty")
    elif (names := _expand(console, text)) is None:
        call.err(f"Invalid hostlist: {text}")
    else:
        call.stdout += (f"{name}\n" for name in names)


def _hostlist(console: Console, text: str | None, *, sort: bool = False) -> Run[None]:
    if text is None:
        console.abort("invalid encode argument")
    if text.startswith("/"):
        try:
            text = ",".join((yield from read_whole(text)).split())
        except OSError:
            console.abort(f"Can not open {text}")
    names = _expand(console, text)
    if names is None:
        console.abort(f"Invalid hostlist: {text}")
    console.call.out(hostlist.fold(sorted(names, key=hostlist.sort_key) if sort else names))


def completing(console: Console, _words: list[str]) -> Run[None]:
    for job in (yield from jobs_or_give_up(console)):
        if job.completing and job.end_time is not None:
            console.call.out(_completing_line(console, job, job.end_time))


def _completing_line(console: Console, job: Job, ended: float) -> str:
    waited = format_duration(int(console.call.now) - int(ended))
    line = f"JobId={job.id} EndTime={console.moment(ended)} CompletingTime={waited} "
    for word, down in ("COMPLETING", False), ("DOWN", True):
        if names := [share.node.name for share in job.allocation if share.node.down == down]:
            line += f"Nodes({word})={hostlist.fold(names)} "
    return line


def _nothing(_console: Console, _value: str | None) -> None:
    """For a subsystem that the cluster is without, as was the recorded one."""


@dataclass(frozen=True, slots=True)
class Entity(Keyword):
    show: Shower | None = field(default=None, kw_only=True)
    takes_more: bool = field(default=False, kw_only=True)


ENTITIES = {
    "aliases": Entity(1, show=_aliases),
    "assoc_mgr": Entity(2, NOT_MODELLED, takes_more=True),
    "bbstat": Entity(2, ACCEPTED, show=_nothing, takes_more=True),
    "burstbuffer": Entity(2, ACCEPTED, show=_nothing),
    "cache": Entity(2, NOT_MODELLED, takes_more=True),
    "config": Entity(1, show=show_config),
    "daemons": Entity(1, show=lambda console, _: console.call.out("slurmctld slurmd")),
    "dwstat": Entity(2, ACCEPTED, show=_nothing, takes_more=True),
    "federations": Entity(1, ACCEPTED, show=_nothing),
    "frontendname": Entity(1, show=lambda console, _: console.inform("No nodes in the system")),
    "hostlist": Entity(5, show=_hostlist),
    "hostlistsorted": Entity(9, show=partial(_hostlist, sort=True)),
    "hostnames": Entity(5, show=_hostnames),
    "jobs": Entity(1, show=_jobs),
    "jobid": Entity(1, show=_jobs),
    "licenses": Entity(2, show=_licenses),
    "nodes": Entity(1, show=_nodes),
    "partitions": Entity(2, show=_partitions),
    "partitionname": Entity(2, show=_partitions),
    "reservations": Entity(1, show=_reservations),
    "reservationname": Entity(1, show=_reservations),
    "slurmd": Entity(2, NOT_MODELLED),
    "steps": Entity(2, show=_steps),
    "topology": Entity(1, show=_topology),
}
