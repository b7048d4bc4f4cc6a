"""`scontrol update` for jobs."""

import re
from collections.abc import Callable
from functools import partial
from typing import cast

from fakeslurm.commands.console import Console
from fakeslurm.commands.options import ACCEPTED
from fakeslurm.commands.readers import read_moment
from fakeslurm.commands.scontrol.job_actions import act_on, namesakes, split_ids
from fakeslurm.commands.scontrol.resize import write_resize_scripts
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
from fakeslurm.commands.submission.values import mail_types
from fakeslurm.releases import changes
from fakeslurm.rpc.job_actions import UpdateJob
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.load_jobs import JobId, LoadJob
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.durations import UNLIMITED, parse_minutes, parse_seconds
from fakeslurm.syntax.integers import integer_or_zero, leading_integer
from fakeslurm.syntax.sizes import parse_count
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.job_request import MAX_NICE
from fakeslurm.vocabulary.states import HELD_BY_ADMINISTRATOR
from fakeslurm.vocabulary.updates import JobChanges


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
        moment = read_moment(console.call, text)
        return {key: moment} if moment else {"unchanged": True} if key == "end" else {}

    return read


def _priority(_console: Console, text: str) -> Changes:
    priority = unsigned(text)
    return {"priority": priority} if priority else {"hold": HELD_BY_ADMINISTRATOR}


def _bounded(name: str, key: str) -> Reader:
    def read(console: Console, text: str) -> Changes:
        value = integer_or_zero(text)
        if abs(value) > MAX_NICE:
            console.fail(f"{name} value out of range (+/- {MAX_NICE}). Value ignored")
        return {key: value}

    return read


def _node_range(console: Console, text: str) -> Changes:
    if text.upper() == "ALL":
        return {"unchanged": True, "resizes": True}
    least, dash, most = text.partition("-")
    as_sbatch = console.has(changes.UPDATE_NODE_COUNT_AS_SBATCH_DOES)
    try:
        counts = {"min_nodes": parse_count(least), "max_nodes": parse_count(most if dash else least)}
    except ValueError:
        plain = f'Invalid numeric value "{text}" for requested node count.'
        console.fail(f'"{text}" is not a valid node count' if as_sbatch else plain, status=0)
    return counts if as_sbatch or dash else {"min_nodes": counts["min_nodes"]}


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
    return {"exclusive": not shares, "oversubscribe": shares, "exclusive_to": None}


def _switches(_console: Console, text: str) -> Changes:
    count, at, wait = text.partition("@")
    update = {"switches": unsigned(count)}
    return update | {"switch_wait": parse_seconds(wait)} if at else update


def _mail_type(console: Console, text: str) -> Changes:
    try:
        return {"mail_types": mail_types(console.call, text)}
    except ValueError:
        console.abort(f"Invalid MailType: {text}")


def _gres(console: Console, text: str) -> Changes:
    prefix = "gres/" if console.has(changes.GRES_SPELT_AS_TRES) else "gres:"
    return {"per_node": ",".join(prefix + re.sub("^gres[:/]", "", item) for item in comma_tuple(text))}


def _user(console: Console, text: str) -> Changes:
    uid = console.call.users.find_user(text)
    if uid is None:
        console.abort(f"Invalid UserID: {text}", "Request aborted")
    return {"owner": uid}


# The first row that a key abbreviates is the one.
SETTINGS = {
    "JobId": Setting(3, read=sets("ids")),
    "AdminComment": Setting(6, read=sets("admin_comment"), secret=True),
    "SiteFactor": Setting(5, read=_bounded("SiteFactor", "site_factor")),
    "ArrayTaskThrottle": Setting(10, read=sets("throttle", unsigned)),
    "Comment": Setting(3, read=sets("comment"), secret=True),
    "Clusters": Setting(8, read=sets("clusters")),
    "ClusterFeatures": Setting(8, read=sets("cluster_features")),
    "DelayBoot": Setting(5, read=_duration("DelayBoot", "delay_boot", parse_seconds)),
    "TimeLimit": Setting(5, read=read_time_limit),
    "TimeMin": Setting(5, read=_duration("TimeMin", "time_min")),
    "Priority": Setting(2, read=_priority),
    "Nice": Setting(2, read=_bounded("Nice", "nice")),
    "CPUsPerTask": Setting(9, read=sets("cpus_per_task", partial(unsigned, bits=16))),
    "CpusPerTres": Setting(9, ACCEPTED, read=sets("cpus_per", or_none)),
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
    "QOS": Setting(2, read=sets("qos")),
    "ReservationName": Setting(3, read=sets("reservation")),
    "Name": Setting(2, read=sets("name")),
    "JobName": Setting(4, read=sets("name")),
    "WCKey": Setting(1, ACCEPTED, read=sets("wckey")),
    "StdErr": Setting(6, read=sets("stderr", or_none), since=changes.UPDATE_STDIN_AND_STDERR),
    "StdIn": Setting(5, read=sets("stdin", or_none), since=changes.UPDATE_STDIN_AND_STDERR),
    "StdOut": Setting(6, read=sets("stdout", or_none)),
    "Switches": Setting(5, ACCEPTED, read=_switches),
    "wait-for-switch": Setting(5, ACCEPTED, read=sets("switch_wait", unsigned)),
    "OverSubscribe": Setting(2, read=_oversubscribe),
    "Shared": Setting(2, read=_oversubscribe),
    "Contiguous": Setting(3, read=sets("contiguous", _switch)),
    "CoreSpec": Setting(4, read=sets("core_spec", unsigned)),
    "MemPerTres": Setting(5, ACCEPTED, read=sets("memory_per", or_none)),
    "ThreadSpec": Setting(4, read=sets("core_spec", unsigned)),
    "TresBind": Setting(5, ACCEPTED, read=sets("binding", or_none)),
    "TresFreq": Setting(5, ACCEPTED, read=sets("frequency", or_none)),
    "TresPerJob": Setting(8, read=sets("per_job")),
    "TresPerNode": Setting(8, read=sets("per_node")),
    "TresPerSocket": Setting(8, read=sets("per_socket")),
    "TresPerTask": Setting(8, read=sets("per_task")),
    "ExcNodeList": Setting(3, read=sets("exclude")),
    "NodeList": Setting(8, read=sets("nodelist")),
    "ReqNodeList": Setting(8, read=sets("nodelist")),
    "Extra": Setting(3, read=sets("extra"), secret=True, since=changes.UPDATE_EXTRA),
    "Features": Setting(1, read=sets("constraint", or_none)),
    "Prefer": Setting(3, read=sets("prefer", or_none)),
    "Gres": Setting(2, read=_gres),
    "Account": Setting(1, read=sets("account")),
    "BurstBuffer": Setting(1, read=sets("burst_buffer"), secret=True),
    "Dependency": Setting(1, read=sets("dependency", or_none)),
    "Licenses": Setting(1, read=sets("licenses")),
    "EligibleTime": Setting(2, read=_moment("begin")),
    "StartTime": Setting(2, read=_moment("begin")),
    "EndTime": Setting(2, read=_moment("end")),
    "Reboot": Setting(3, ACCEPTED, read=sets("reboot", _switch)),
    "UserID": Setting(3, read=_user),
    "Deadline": Setting(3, read=_moment("deadline")),
    "WorkDir": Setting(2, read=sets("work_dir")),
    "MCSLabel": Setting(4, ACCEPTED, read=sets("mcs_label"), since=changes.UPDATE_MCS_LABEL),
    "MailType": Setting(5, read=_mail_type),
    "MailUser": Setting(5, read=sets("mail_user", or_none)),
}
_BARE_WORDS: dict[str, Changes] = {"nice": {"nice": 100}, "resetaccruetime": {"reset_accrual": True}}
_NAMES_IN_ERRORS = {"Shared": "OverSubscribe", "ReqProcs": "NumTasks"}


def _read(console: Console, words: list[str]) -> Changes:
    update: Changes = {}
    for word in words:
        key, equals, text = word.partition("=")
        if not equals:
            if word.lower() not in _BARE_WORDS:
                console.abort(f"Invalid input: {word}", "Request aborted")
            update |= _BARE_WORDS[word.lower()]
            continue
        sign = key[-1] if key.endswith(("+", "-")) else ""
        name, setting = console.look_up(key.removesuffix(sign), SETTINGS) or unsupported(console, word)
        if sign and name != "TimeLimit" and console.has(changes.UPDATE_SIGNS_PARSED):
            console.fail(f"Invalid syntax, {key[:-1]} can not be added/subtracted from.")
        try:
            update |= setting.read(console, sign + text)
        except ValueError:
            console.fail(f"Invalid {_NAMES_IN_ERRORS.get(name, name)} value: {text}")
        if "time_step" in update and "ids" not in update:
            console.fail("JobId must precede TimeLimit increment or decrement")
    return update


def update_job(console: Console, words: list[str]) -> Run[None]:
    if len(words) > 1 and words[0].lower() in ("job", "jobid"):
        words = [f"JobId={words[1]}", *words[2:]]
    update = _read(console, words)
    text, owner = update.pop("ids", None), update.pop("owner", None)
    if not update:
        console.abort("No changes specified")
    update.pop("unchanged", None)
    resizes = update.pop("resizes", False) or not update.keys().isdisjoint(("min_nodes", "nodelist"))
    if text is not None:
        ids = split_ids(text)
    else:
        name = update.pop("name")
        ids = [job.label for job in (yield from namesakes(console, name)) if owner in (None, job.uid)]
        if not ids:
            console.fail(f"No jobs with {'' if owner is None else f'user ID {owner} and '}name '{name}'")
    if "time_step" in update:
        update["time_limit"] = yield from _stepped_limit(console, text, update.pop("time_step"))
    if resizes and text is not None:
        yield from _require_one_job(console, text)
    lists_successes = not console.has(changes.UPDATE_LISTS_ONLY_REFUSED_TASKS)
    for each in ids:
        request = UpdateJob(each, cast(JobChanges, update), console.uid)
        if not (yield from act_on(console, request, lists_successes=lists_successes)) and resizes:
            yield from write_resize_scripts(console, each)


def _load(console: Console, text: str) -> Run[list[JobInfo]]:
    job_id, rest = leading_integer(text)
    task_id = leading_integer(rest[1:])[0] if rest.startswith("_") else None
    try:
        jobs = (yield from console.call.send(LoadJob(JobId(job_id or 0, task_id)))).select()
    except SlurmError as error:
        console.fail(f"Could not load state information for job {text}: {error.reason}")
    return [job for job in jobs if task_id in (None, job.task_id, *job.waiting_tasks)]


def _require_one_job(console: Console, text: str) -> Run[None]:
    if len((yield from _load(console, text))) > 1:
        console.fail("Job resizing not supported for job arrays")


def _stepped_limit(console: Console, text: str, step: int) -> Run[int]:
    jobs = yield from _load(console, text)
    if len(jobs) != 1:
        console.fail("TimeLimit increment/decrement not supported for job arrays")
    return step_from(console, jobs[0].time_limit, step)


def step_from(console: Console, limit: int, step: int) -> int:
    if limit == UNLIMITED and console.has(changes.NO_STEP_FROM_UNLIMITED_TIME):
        console.fail("Cannot increment/decrement TimeLimit when set to UNLIMITED.")
    if -step > limit:
        console.fail(f"TimeLimit decrement larger than current time limit ({-step} > {limit})")
    return (limit + step) % 2**32
