"""scontrol's commands that act on jobs: hold, release, requeue, suspend, top and their kin."""

import re

from fakeslurm.commands.console import Console, abbreviates
from fakeslurm.commands.invocation import WriteFile
from fakeslurm.commands.job_ids import check_job_id
from fakeslurm.releases import changes
from fakeslurm.rpc.job_actions import (
    GetBatchScript,
    IsJobReady,
    JobAction,
    MoveJobsToTop,
    NotifyJob,
    RequeueJob,
    SuspendJob,
    TaskOutcomes,
    UpdateJob,
)
from fakeslurm.rpc.job_info import JobInfo
from fakeslurm.rpc.load_jobs import LoadJobs
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.arrays import format_indices
from fakeslurm.syntax.integers import integer_or_zero, leading_integer
from fakeslurm.vocabulary.errors import NotModelled, SlurmError, Unreachable
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.selection import TYPED_ID
from fakeslurm.vocabulary.updates import JobChanges

_JOB_LIST = re.compile(rf" *(?:{TYPED_ID}(?:[, ]+|$))+")


def split_ids(text: str) -> list[str]:
    """The ids in a list. Text that is no list goes to the controller whole, to be refused there."""
    return re.findall(TYPED_ID, text) if _JOB_LIST.fullmatch(text) else [text] if text else []


def act_on(
    console: Console, request: JobAction[TaskOutcomes], *, lists_successes: bool = True
) -> Run[str | None]:
    """Have the controller act on the job or tasks with one id. Gives the reason if it refused outright."""
    try:
        outcomes = yield from console.call.send(request)
    except SlurmError as error:
        reason = Refusal.UNEXPECTED_MESSAGE.reason if isinstance(error, Unreachable) else error.reason
        for remark in error.remarks:
            console.call.error(remark)
        console.complain(f"{reason} for job {request.jobs}")
        return reason
    if set(outcomes) - {None}:
        for why, tasks in sorted(outcomes.items(), key=lambda item: min(item[1])):
            if why or lists_successes:
                listed = format_indices(sorted(tasks))
                listed = f"[{listed}]" if console.has(changes.TASK_LISTS_IN_BRACKETS) else listed
                console.complain(f"{leading_integer(request.jobs)[0]}_{listed}: {why or 'No error'}")
    return None


def tight_failure(console: Console, caller: str, reason: str) -> str:
    """One of the messages that have lost the blank after their colon."""
    return f"{caller} error:{'' if console.has(changes.NO_BLANK_BEFORE_REASON) else ' '}{reason}"


def namesakes(console: Console, name: str) -> Run[list[JobInfo]]:
    console.call.gateway.note_purpose("change")
    loaded = yield from console.request(LoadJobs(name=name), failure="slurm_load_jobs error")
    return [job for job in loaded.select() if not job.is_background]


def _without_key(word: str) -> str:
    return re.sub("^job(id)?=", "", word, flags=re.IGNORECASE)


def hold(console: Console, words: list[str], *, update: JobChanges) -> Run[None]:
    """Also release, which like a hold is an update of the priority."""
    for word in words[1:]:
        if named := re.fullmatch("(?:job)?name=(.*)", word, re.IGNORECASE | re.DOTALL):
            jobs = yield from namesakes(console, named[1])
            ids = [job.exact_id for job in jobs if job.task_id is None or job.is_pending]
        else:
            ids = split_ids(_without_key(word))
        refused = None
        for text in ids:
            refused = (yield from act_on(console, UpdateJob(text, update))) or refused
        if refused:
            console.complain(tight_failure(console, "slurm_suspend", refused))


def suspend(console: Console, words: list[str], *, resume: bool = False) -> Run[None]:
    for word in words[1:]:
        for text in split_ids(_without_key(word)):
            yield from act_on(console, SuspendJob(text, resume))


def requeue(console: Console, words: list[str], *, held: bool = False) -> Run[None]:
    flags = set()
    words = words[1:]
    while words and (flag := _requeue_flag(words[0], held)):
        flags.add(flag)
        del words[0]
    for word in words:
        for text in split_ids(word if held else _without_key(word)):
            yield from act_on(console, RequeueJob(text, held, "special" in flags, "incomplete" in flags))


def _requeue_flag(word: str, held: bool) -> str | None:
    if word.lower() == "incomplete":
        return "incomplete"
    return "special" if held and word.lower() in ("state=specialexit", "state=se") else None


def top(console: Console, words: list[str]) -> Run[None]:
    text = _without_key(words[1])
    try:
        yield from console.call.send(MoveJobsToTop(text))
    except SlurmError as error:
        console.complain(f"{error.reason} for job {text}")


def _positive_id(console: Console, text: str) -> int | None:
    job_id = integer_or_zero(text)
    if job_id <= 0:
        console.call.stderr.append(f"Invalid job_id {text}")
        console.status = 1
        return None
    return job_id


def notify(console: Console, words: list[str]) -> Run[None]:
    job_id = _positive_id(console, words[1])
    if not job_id:
        console.abort("job notify failure: No error")
    try:
        yield from console.call.send(NotifyJob(str(job_id), " ".join(words[2:])))
    except SlurmError as error:
        console.abort(f"job notify failure: {error.reason}")


def wait_job(console: Console, words: list[str]) -> Run[None]:
    if not (job_id := _positive_id(console, words[1])):
        return
    try:
        is_ready = yield from console.call.send(IsJobReady(str(job_id)))
    except SlurmError:
        console.abort(f"scontrol: Problem running job {job_id}")
    if not is_ready:
        console.abort(f"scontrol: Job {job_id} no longer running")
    console.call.info(f"Nodes are ready for job {job_id}")


def write(console: Console, words: list[str]) -> Run[None]:
    if abbreviates(words[1], "batch_script", 5):
        if len(words) > 4:
            console.abort(f"too many arguments for keyword:{words[0]}")
        if len(words) > 2:
            yield from _write_script(console, _script_job_id(console, words[2]), next(iter(words[3:]), None))
    elif abbreviates(words[1], "config", 6):
        raise NotModelled("write config")
    else:
        console.abort(f"invalid write argument:{words[1]}")


def _script_job_id(console: Console, text: str) -> int:
    if console.has(changes.SCRIPT_JOB_ID_CHECKED):
        check_job_id(console.call, text)
    return integer_or_zero(text)


def _write_script(console: Console, job_id: int, path: str | None) -> Run[None]:
    """A failure here leaves the exit status 0."""
    call, path = console.call, path or f"slurm-{job_id}.sh"
    try:
        script = yield from call.send(GetBatchScript(str(job_id)))
        if path == "-":
            call.stdout.append(script)
        else:
            yield WriteFile(path, script)
            console.inform(f"batch script for job {job_id} written to {path}")
    except SlurmError as error:
        call.err(f"job script retrieval failed: {error.reason}")
    except OSError as error:
        call.err(f"failed to open file `{path}`: {error.strerror}")
