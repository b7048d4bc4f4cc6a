"""`scontrol update` for steps, of which only the time limit can change."""

import re

from fakeslurm.commands.console import Console
from fakeslurm.commands.scontrol.machine_settings import UPDATE_FAILED
from fakeslurm.commands.scontrol.settings import Changes, Setting, sets, unsupported
from fakeslurm.commands.scontrol.update_job import read_time_limit, step_from
from fakeslurm.rpc.job_actions import UpdateStep
from fakeslurm.rpc.load_jobs import JobId
from fakeslurm.rpc.load_steps import LoadStepsOfJob
from fakeslurm.rpc.waiting import Run
from fakeslurm.vocabulary.refusals import Refusal

STEP_SETTINGS = {"StepId": Setting(4, read=sets("id")), "TimeLimit": Setting(2, read=read_time_limit)}


def update_step(console: Console, words: list[str]) -> Run[None]:
    update: Changes = {}
    for word in words:
        key, equals, text = word.partition("=")
        if not equals:
            console.abort(f"Invalid input: {word}", "Request aborted")
        update |= (console.look_up(key, STEP_SETTINGS) or unsupported(console, word))[1].read(console, text)
        if "id" in update and not re.fullmatch(r"[0-9]{1,10}(\..*)?", update["id"]):
            console.abort(f"Invalid StepID parameter: {word}", "Request aborted")
    if len(update) < 2:
        console.abort("No changes specified")
    job_id, _, step_name = update["id"].partition(".")
    if "time_step" in update:
        limit = step_from(
            console, (yield from _present_limit(console, int(job_id), step_name)), update["time_step"]
        )
    else:
        limit = update["time_limit"]
    yield from console.request(UpdateStep(job_id, step_name, limit), failure=UPDATE_FAILED)


def _present_limit(console: Console, job_id: int, step_name: str) -> Run[int]:
    console.call.gateway.note_purpose("change")
    steps = yield from console.request(LoadStepsOfJob(JobId(job_id)), failure=UPDATE_FAILED)
    step = next((step for step in steps if step_name in ("", str(step.id))), None)
    if step is None:
        console.give_up(f"{UPDATE_FAILED}: {Refusal.JOB_ID.reason}")
    return step.time_limit
