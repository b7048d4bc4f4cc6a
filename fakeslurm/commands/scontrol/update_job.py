"""`scontrol update` for jobs."""

import re
from collections.abc import Callable
from functools import partial

from fakeslurm.commands.console import Console
from fakeslurm.commands.listing import load_jobs
from fakeslurm.commands.options import ACCEPTED
from fakeslurm.commands.scontrol.job_actions import act_on, namesakes, split_ids
from fakeslurm.commands.scontrol.settings import (
    Changes,
    Reader,
    Setting,
    comma_tuple,
    or_none,
    sets,
    unsigned,
    unsupported,
    yes_or_no,
)
from fakeslurm.commands.submission.values import MAIL_TYPES, mail_types
from fakeslurm.model.control import job_control, job_update
from fakeslurm.model.records.jobs import Job
from fakeslurm.releases import NEW
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.durations import UNLIMITED, parse_minutes, parse_seconds
from fakeslurm.syntax.integers import leading_integer
from fakeslurm.syntax.moments import MomentError, parse_moment
from fakeslurm.syntax.sizes import parse_count
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import MAX_NICE
from fakeslurm.vocabulary.refusals import Refusal


def _duration(name: str, key: str, parse: Callable[[str], object] = parse_minutes) -> Reader:
    def read(console: Console, text: str) -> Changes:
        try:
            return {key: parse(text)}
        except ValueError:
            console.fail(f"Invalid {name} value")

    return read


def read_time_limit(console: Console, text: str) -> Changes:
    """A sign makes it a step from the present limit."""
    sign = text[:1] if text.startswith(("+", "-")) else ""
    minutes = _duration("TimeLimit", "minutes")(console, text.removeprefix(sign))["minutes"]
    return {"time_step": minutes if sign == "+" else -minutes} if sign else {"time_limit": minutes}


def _moment(key: str) -> Reader:
    def read(console: Console, text: str) -> Changes:
        call = console.call
        try:
            moment = parse_moment(text, call.now, call.zone, release=call.release)
        except MomentError as error:
            call.err(str(error))
            moment = 0
        return {key: moment} if moment else {"unchanged": True} if key == "end" else {}

    return read


def _priority(_console: Console, text: str) -> Changes:
    priority = unsigned(text)
    return {"priority": priority} if priority else {"hold": job_control.HELD_BY_ADMINISTRATOR}


def _bounded(name: str, key: str) -> Reader:
    def read(console: Console, text: str) -> Changes:
        value = leading_integer(text)[0] or 0
        if abs(value) > MAX_NICE:
            console.fail(f"{name} value out of range (+/- {MAX_NICE}). Value ignored")
        return {key: value}

    return read


def _node_range(console: Console, text: str) -> Changes:
    if text.upper() == "ALL":
        return {"unchanged": True}
    least, dash, most = text.partition("-")
    try:
        counts = {"min_nodes": parse_count(least), "max_nodes": parse_count(most if dash else least)}
    except ValueError:
        old = f'Invalid numeric value "{text}" for requested node count.'
        console.fail(old if console.old else f'"{text}" is not a valid node count', status=0)
    return {"min_nodes": counts["min_nodes"]} if console.old and not dash else counts


def _cpu_range(console: Console, text: str) -> Changes:
    least, dash, most = text.partition("-")
    try:
        count = parse_count(least)
        return {"min_total_cpus": count} | ({"max_total_cpus": parse_count(most)} if dash else {})
    except ValueError:
        console.call.error(f'Invalid numeric value "{text}" for NumCPUs.')
        raise


def _memory(own: str, other: str) -> Reader:
    return lambda _console, text: {own: unsigned(text, 63), other: None}


def _switch(text: str) -> bool:
    return bool(unsigned(text, 16)) if text[:1].isdigit() else yes_or_no(text)


def _oversubscribe(_console: Console, text: str) -> Changes:
    shares = _switch(text)
    return {"exclusive": not shares, "details.oversubscribe": shares, "details.exclusive_to": None}


def _switches(_console: Console, text: str) -> Changes:
    count, at, wait = text.partition("@")
    changes = {"details.switches": unsigned(count)}
    return changes | {"details.switch_wait": parse_seconds(wait)} if at else changes


def _mail_type(console: Console, text: str) -> Changes:
    try:
        types = mail_types(console.call, text)
    except ValueError:
        console.abort(f"Invalid MailType: {text}")
    return {"details.mail_types": tuple(name for name in MAIL_TYPES if name in types)}


def _gres(console: Console, text: str) -> Changes:
    prefix = "gres:" if console.old else "gres/"
    return {"gres-node": ",".join(prefix + re.sub("^gres[:/]", "", item) for item in comma_tuple(text))}


def _qos(console: Console, text: str) -> Changes:
    """One that accounting does not know is passed over in silence."""
    return {"qos": text} if console.call.site.qos_named(text) else {"unchanged": True}


def _user(console: Console, text: str) -> Changes:
    uid = console.call.users.find_user(text)
    if uid is None:
        console.abort(f"Invalid UserID: {text}", "Request aborted")
    return {"owner": uid}


def _refused(refusal: Refusal, *, unless_empty: bool = False, check: Callable[[str], object] = str) -> Reader:
    """For what the cluster is not set up for."""

    def read(_console: Console, text: str) -> Changes:
        check(text)
        return {"unchanged": True} if unless_empty and not text else {"refuse": refusal}

    return read


# The first row that a key abbreviates is the one.
SETTINGS = {
    "JobId": Setting(3, read=sets("ids")),
    "AdminComment": Setting(6, read=sets("details.admin_comment"), secret=True),
    "SiteFactor": Setting(5, read=_bounded("SiteFactor", "details.site_factor")),
    "ArrayTaskThrottle": Setting(10, read=sets("throttle", unsigned)),
    "Comment": Setting(3, read=sets("comment"), secret=True),
    "Clusters": Setting(8, read=_refused(Refusal.UNSPECIFIED)),
    "ClusterFeatures": Setting(8, read=_refused(Refusal.UNSPECIFIED)),
    "DelayBoot": Setting(5, read=_duration("DelayBoot", "details.delay_boot", parse_seconds)),
    "TimeLimit": Setting(5, read=read_time_limit),
    "TimeMin": Setting(5, read=_duration("TimeMin", "time_min")),
    "Priority": Setting(2, read=_priority),
    "Nice": Setting(2, read=_bounded("Nice", "nice")),
    "CPUsPerTask": Setting(9, read=sets("cpus_per_task", partial(unsigned, bits=16))),
    "CpusPerTres": Setting(9, ACCEPTED, read=sets("tres.cpus_per", or_none)),
    "NumCPUs": Setting(6, read=_cpu_range),
    "NumTasks": Setting(8, read=sets("ntasks", unsigned)),
    "ReqProcs": Setting(8, read=sets("ntasks", unsigned)),
    "Requeue": Setting(4, read=sets("requeue", lambda text: bool(unsigned(text, 16)))),
    "ReqNodes": Setting(8, read=_node_range),
    "NumNodes": Setting(8, read=_node_range),
    "ReqSockets": Setting(4, ACCEPTED, read=sets("sockets_per_node", unsigned)),
    "ReqCores": Setting(4, ACCEPTED, read=sets("cores_per_socket", unsigned)),
    "TasksPerNode": Setting(2, read=sets("ntasks_per_node", partial(unsigned, bits=16))),
    "ReqThreads": Setting(4, ACCEPTED, read=sets("threads_per_core", unsigned)),
    "MinCPUsNode": Setting(4, read=sets("min_cpus", partial(unsigned, bits=16))),
    "MinMemoryNode": Setting(10, read=_memory("memory_per_node", "memory_per_cpu")),
    "MinMemoryCPU": Setting(10, read=_memory("memory_per_cpu", "memory_per_node")),
    "MinTmpDiskNode": Setting(5, read=sets("tmp_disk", unsigned)),
    "Partition": Setting(2, read=sets("partitions", comma_tuple)),
    "QOS": Setting(2, read=_qos),
    "ReservationName": Setting(3, read=_refused(Refusal.RESERVATION, unless_empty=True)),
    "Name": Setting(2, read=sets("name")),
    "JobName": Setting(4, read=sets("name")),
    "WCKey": Setting(1, ACCEPTED, read=sets("untracked_wckey")),
    "StdErr": Setting(6, read=sets("stderr", or_none), since=NEW),
    "StdIn": Setting(5, read=sets("stdin", or_none), since=NEW),
    "StdOut": Setting(6, read=sets("stdout", or_none)),
    "Switches": Setting(5, ACCEPTED, read=_switches),
    "wait-for-switch": Setting(5, ACCEPTED, read=sets("details.switch_wait", unsigned)),
    "OverSubscribe": Setting(2, read=_oversubscribe),
    "Shared": Setting(2, read=_oversubscribe),
    "Contiguous": Setting(3, read=sets("contiguous", _switch)),
    "CoreSpec": Setting(4, read=_refused(Refusal.ACCESS_DENIED, check=unsigned)),
    "MemPerTres": Setting(5, ACCEPTED, read=sets("tres.memory_per", or_none)),
    "ThreadSpec": Setting(4, read=_refused(Refusal.ACCESS_DENIED, check=unsigned)),
    "TresBind": Setting(5, ACCEPTED, read=sets("tres.binding", or_none)),
    "TresFreq": Setting(5, ACCEPTED, read=sets("tres.frequency", or_none)),
    "TresPerJob": Setting(8, read=sets("gres-job")),
    "TresPerNode": Setting(8, read=sets("gres-node")),
    "TresPerSocket": Setting(8, read=sets("gres-socket")),
    "TresPerTask": Setting(8, read=sets("gres-task")),
    "ExcNodeList": Setting(3, read=sets("exclude")),
    "NodeList": Setting(8, read=sets("nodelist")),
    "ReqNodeList": Setting(8, read=sets("nodelist")),
    "Extra": Setting(3, read=sets("details.extra"), secret=True, since=NEW),
    "Features": Setting(1, read=sets("constraint", or_none)),
    "Prefer": Setting(3, read=sets("prefer", or_none)),
    "Gres": Setting(2, read=_gres),
    "Account": Setting(1, read=sets("account")),
    "BurstBuffer": Setting(1, read=_refused(Refusal.NOT_SUPPORTED), secret=True),
    "Dependency": Setting(1, read=sets("dependency", or_none)),
    "Licenses": Setting(1, read=_refused(Refusal.LICENSE, unless_empty=True)),
    "EligibleTime": Setting(2, read=_moment("begin")),
    "StartTime": Setting(2, read=_moment("begin")),
    "EndTime": Setting(2, read=_moment("end")),
    "Reboot": Setting(3, ACCEPTED, read=sets("details.reboot", _switch)),
    "UserID": Setting(3, read=_user),
    "Deadline": Setting(3, read=_moment("deadline")),
    "WorkDir": Setting(2, read=sets("work_dir")),
    "MailType": Setting(5, read=_mail_type),
    "MailUser": Setting(5, read=sets("details.mail_user", or_none)),
}
_BARE_WORDS: dict[str, Changes] = {"nice": {"nice": 100}, "resetaccruetime": {"reset_accrual": True}}
_NAMES_IN_ERRORS = {"Shared": "OverSubscribe", "ReqProcs": "NumTasks"}


def _read(console: Console, words: list[str]) -> Changes:
    changes: Changes = {}
    for word in words:
        key, equals, text = word.partition("=")
        if not equals:
            if word.lower() not in _BARE_WORDS:
                console.abort(f"Invalid input: {word}", "Request aborted")
            changes |= _BARE_WORDS[word.lower()]
            continue
        sign = key[-1] if key.endswith(("+", "-")) else ""
        name, setting = console.look_up(key.removesuffix(sign), SETTINGS) or unsupported(console, word)
        if sign and name != "TimeLimit" and not console.old:
            console.fail(f"Invalid syntax, {key[:-1]} can not be added/subtracted from.")
        try:
            changes |= setting.read(console, sign + text)
        except ValueError:
            console.fail(f"Invalid {_NAMES_IN_ERRORS.get(name, name)} value: {text}")
        if "time_step" in changes and "ids" not in changes:
            console.fail("JobId must precede TimeLimit increment or decrement")
    return changes


def update_job(console: Console, words: list[str]) -> Run[None]:
    if len(words) > 1 and words[0].lower() in ("job", "jobid"):
        words = [f"JobId={words[1]}", *words[2:]]
    changes = _read(console, words)
    text, owner = changes.pop("ids", None), changes.pop("owner", None)
    if not changes:
        console.abort("No changes specified")
    changes.pop("unchanged", None)
    if text is not None:
        ids = split_ids(text)
    else:
        name = changes.pop("name")
        ids = [job.label for job in (yield from namesakes(console, name)) if owner in (None, job.request.uid)]
        if not ids:
            console.fail(f"No jobs with {'' if owner is None else f'user ID {owner} and '}name '{name}'")
    if "time_step" in changes:
        changes["time_limit"] = yield from _stepped_limit(console, text, changes.pop("time_step"))
    for each in ids:
        action = partial(_update, console, changes, each)
        yield from act_on(
            console, each, "REQUEST_UPDATE_JOB", action, split=True, lists_successes=console.old
        )


def _update(console: Console, changes: Changes, text: str, job: Job) -> None:
    if console.uid not in (None, 0, job.request.uid):
        raise Refusal.USER_ID.error()
    if "throttle" in changes and not console.old and not (job.array and text == str(job.array.id)):
        raise Refusal.NOT_SUPPORTED.error("Update of ArrayTaskThrottle is only allowed on ArrayJobId")
    job_update.update(console.call.cluster, job, changes)


def _stepped_limit(console: Console, text: str, step: int) -> Run[int]:
    job_id, rest = leading_integer(text)
    task_id = leading_integer(rest[1:])[0] if rest.startswith("_") else None
    try:
        jobs = yield from load_jobs(console.call, [job_id or 0])
    except SlurmError as error:
        console.fail(f"Could not load state information for job {text}: {error.reason}")
    if task_id is not None:
        jobs = [job for job in jobs if task_id == job.task_id or task_id in (job.waiting_tasks or ())]
    if len(jobs) != 1:
        console.fail("TimeLimit increment/decrement not supported for job arrays")
    return step_from(console, jobs[0].time_limit, step)


def step_from(console: Console, limit: int, step: int) -> int:
    if limit == UNLIMITED and not console.old:
        console.fail("Cannot increment/decrement TimeLimit when set to UNLIMITED.")
    if -step > limit:
        console.fail(f"TimeLimit decrement larger than current time limit ({-step} > {limit})")
    return (limit + step) % 2**32
