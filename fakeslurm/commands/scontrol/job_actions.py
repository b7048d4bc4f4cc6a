"""scontrol's commands that act on jobs: hold, release, requeue, suspend, top and their kin."""

import re
from collections.abc import Callable, Collection
from functools import partial

from fakeslurm.commands.console import Console, abbreviates
from fakeslurm.commands.invocation import WriteFile
from fakeslurm.commands.listing import in_table_order, load_jobs
from fakeslurm.model.control import job_control, job_selection, job_update
from fakeslurm.model.control.job_selection import Selection
from fakeslurm.model.records.jobs import Job, Requeue
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.arrays import format_indices
from fakeslurm.syntax.integers import leading_integer
from fakeslurm.vocabulary.errors import NotModelled, SlurmError, Unreachable
from fakeslurm.vocabulary.refusals import Refusal
from fakeslurm.vocabulary.states import State

_JOB_ID = r"[0-9]+(?:_(?:\[[0-9,-]+\]|[0-9][0-9-]*))?(?:\+[0-9]+)?"
_JOB_LIST = re.compile(rf" *(?:{_JOB_ID}(?:[, ]+|$))+")


def split_ids(text: str) -> list[str]:
    """The ids in a list. Text that is no list goes to the controller whole, to be refused there."""
    return re.findall(_JOB_ID, text) if _JOB_LIST.fullmatch(text) else [text] if text else []


def act_on(
    console: Console,
    text: str,
    rpc: str,
    action: Callable[[Job], object],
    *,
    split: bool = False,
    lists_successes: bool = True,
) -> Run[str | None]:
    """Have the controller act on the job or tasks with one id. Gives the reason if it refused outright."""
    call = console.call

    def request() -> job_selection.Outcomes:
        if not _JOB_LIST.fullmatch(text):
            raise Refusal.JOB_ID.error()
        if rpc == "REQUEST_SUSPEND" and not call.cluster.controller.find(leading_integer(text)[0] or 0):
            raise Refusal.UNEXPECTED_MESSAGE.error()
        selection = Selection.parse(text, console.call.site)
        call.record.asked += selection.labels()
        return job_selection.apply(call.cluster, selection, action, split=split)

    try:
        outcomes = yield from call.ask((rpc,), request, job_names=job_selection.job_names(call.cluster, text))
    except SlurmError as error:
        reason = Refusal.UNEXPECTED_MESSAGE.reason if _sent_nothing(error) else error.reason
        for remark in error.remarks:
            call.error(remark)
        console.complain(f"{reason} for job {text}")
        return reason
    if set(outcomes) - {None}:
        for why, tasks in sorted(outcomes.items(), key=lambda item: min(item[1])):
            if why or lists_successes:
                console.complain(
                    f"{leading_integer(text)[0]}_{format_indices(sorted(tasks))}: {why or 'No error'}"
                )
    return None


def _sent_nothing(error: SlurmError) -> bool:
    return isinstance(error, Unreachable) and error.reason == Refusal.NO_CONTACT.reason


def jobs_or_give_up(console: Console, ids: Collection[int] = ()) -> Run[list[Job]]:
    try:
        return (yield from load_jobs(console.call, ids))
    except SlurmError as error:
        console.give_up(f"slurm_load_jobs error: {error.reason}")


def namesakes(console: Console, name: str) -> Run[list[Job]]:
    jobs = yield from jobs_or_give_up(console)
    return [job for job in in_table_order(jobs) if job.request.name == name and not job.background]


def _without_key(word: str) -> str:
    return re.sub("^job(id)?=", "", word, flags=re.IGNORECASE)


def hold(console: Console, words: list[str], *, changes: job_update.Changes) -> Run[None]:
    """Also release, which like a hold is an update of the priority."""
    action = partial(job_update.update, console.call.cluster, changes=changes)
    for word in words[1:]:
        if named := re.fullmatch("(?:job)?name=(.*)", word, re.IGNORECASE | re.DOTALL):
            jobs = yield from namesakes(console, named[1])
            ids = [_exact_id(job) for job in jobs if job.task_id is None or job_control.is_pending(job)]
        else:
            ids = split_ids(_without_key(word))
        refused = None
        for text in ids:
            refused = (yield from act_on(console, text, "REQUEST_UPDATE_JOB", action, split=True)) or refused
        if refused:
            console.complain(f"slurm_suspend error: {refused}")


def _exact_id(job: Job) -> str:
    return f"{job.id}_[{format_indices(job.waiting_tasks)}]" if job.waiting_tasks else job.label


def suspend(console: Console, words: list[str], *, resume: bool = False) -> Run[None]:
    action = partial(job_control.resume if resume else job_control.suspend, console.call.cluster)
    for word in words[1:]:
        for text in split_ids(_without_key(word)):
            yield from act_on(console, text, "REQUEST_SUSPEND", action)


def requeue(console: Console, words: list[str], *, held: bool = False) -> Run[None]:
    flags = set()
    words = words[1:]
    while words and (flag := _requeue_flag(words[0], held)):
        flags.add(flag)
        del words[0]
    requeuing = Requeue(job_control.HELD_BY_REQUEUE if held else None, special_exit="special" in flags)

    def action(job: Job) -> None:
        if "incomplete" not in flags or job.state in (State.RUNNING, State.SUSPENDED):
            job_control.requeue(console.call.cluster, job, requeuing)

    for word in words:
        for text in split_ids(word if held else _without_key(word)):
            yield from act_on(console, text, "REQUEST_JOB_REQUEUE", action)


def _requeue_flag(word: str, held: bool) -> str | None:
    if word.lower() == "incomplete":
        return "incomplete"
    return "special" if held and word.lower() in ("state=specialexit", "state=se") else None


def top(console: Console, words: list[str]) -> Run[None]:
    call, text = console.call, _without_key(words[1])

    def move() -> None:
        jobs = []
        for item in text.split(","):
            if not re.fullmatch("[0-9]+(_[0-9]+)?", item):
                raise Refusal.JOB_ID.error()
            job_id, tasks = Selection.parse(item, console.call.site)
            found = call.cluster.controller.find(job_id, tasks[0] if tasks else None)
            if not found:
                raise Refusal.JOB_ID.error()
            jobs += found if tasks else [job for job in found if job.id == job_id]
        job_update.move_to_top(call.cluster, jobs)

    try:
        yield from call.ask(("REQUEST_TOP_JOB",), move, job_names=job_selection.job_names(call.cluster, text))
    except SlurmError as error:
        console.complain(f"{error.reason} for job {text}")


def _ask_about(
    console: Console, job_id: int, rpc: str, action: Callable[[Job], str | None]
) -> Run[str | None]:
    call = console.call

    def request() -> str | None:
        if job_id not in call.cluster.controller.jobs:
            raise Refusal.JOB_ID.error()
        return action(call.cluster.controller.jobs[job_id])

    return (
        yield from call.ask((rpc,), request, job_names=job_selection.job_names(call.cluster, str(job_id)))
    )


def _positive_id(console: Console, text: str) -> int | None:
    job_id = leading_integer(text)[0] or 0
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
        tell = partial(job_control.notify, console.call.cluster, message=" ".join(words[2:]))
        yield from _ask_about(console, job_id, "REQUEST_JOB_NOTIFY", tell)
    except SlurmError as error:
        console.abort(f"job notify failure: {error.reason}")


def wait_job(console: Console, words: list[str]) -> Run[None]:
    """Nodes are never booting, so there is nothing to wait for."""
    if not (job_id := _positive_id(console, words[1])):
        return
    try:
        state = yield from _ask_about(console, job_id, "REQUEST_JOB_READY", lambda job: job.state)
    except SlurmError:
        console.abort(f"scontrol: Problem running job {job_id}")
    if state not in (State.RUNNING, State.SUSPENDED):
        console.abort(f"scontrol: Job {job_id} no longer running")
    console.call.info(f"Nodes are ready for job {job_id}")


def write(console: Console, words: list[str]) -> Run[None]:
    if abbreviates(words[1], "batch_script", 5):
        if len(words) > 4:
            console.abort(f"too many arguments for keyword:{words[0]}")
        if len(words) > 2:
            yield from _write_script(console, leading_integer(words[2])[0] or 0, next(iter(words[3:]), None))
    elif abbreviates(words[1], "config", 6):
        raise NotModelled("write config")
    else:
        console.abort(f"invalid write argument:{words[1]}")


def _script_of(job: Job) -> str:
    job_control.check_owner(job)
    if job.request.script is None:
        raise Refusal.NO_SCRIPT.error()
    return job.request.script


def _write_script(console: Console, job_id: int, path: str | None) -> Run[None]:
    """A failure here leaves the exit status 0."""
    call, path = console.call, path or f"slurm-{job_id}.sh"
    try:
        script = yield from _ask_about(console, job_id, "REQUEST_BATCH_SCRIPT", _script_of)
        if path == "-":
            call.stdout.append(script or "")
        else:
            yield WriteFile(path, script or "")
            console.inform(f"batch script for job {job_id} written to {path}")
    except SlurmError as error:
        call.err(f"job script retrieval failed: {error.reason}")
    except OSError as error:
        call.err(f"failed to open file `{path}`: {error.strerror}")
