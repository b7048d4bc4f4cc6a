"""`scontrol update` for steps, of which only the time limit can change."""

import re

from fakeslurm.commands.console import Console
from fakeslurm.commands.scontrol.settings import Changes, Setting, sets, unsupported
from fakeslurm.commands.scontrol.update_job import read_time_limit, step_from
from fakeslurm.model.control import job_control
from fakeslurm.rpc.job_actions import names_behind
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.durations import UNLIMITED
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.refusals import Refusal

STEP_SETTINGS = {"StepId": Setting(4, read=sets("id")), "TimeLimit": Setting(2, read=read_time_limit)}


def update_step(console: Console, words: list[str]) -> Run[None]:
    call = console.call
    changes: Changes = {}
    for word in words:
        key, equals, text = word.partition("=")
        if not equals:
            console.abort(f"Invalid input: {word}", "Request aborted")
        changes |= (console.look_up(key, STEP_SETTINGS) or unsupported(console, word))[1].read(console, text)
        if "id" in changes and not re.fullmatch(r"[0-9]{1,10}(\..*)?", changes["id"]):
            console.abort(f"Invalid StepID parameter: {word}", "Request aborted")
    if len(changes) < 2:
        console.abort("No changes specified")
    job_id, _, step_name = changes["id"].partition(".")

    def request() -> None:
        job = call.cluster.controller.jobs.get(int(job_id))
        steps = [step for step in job.steps if step_name in ("", str(step.id))] if job else []
        if not job or (step_name and not steps):
            raise Refusal.JOB_ID.error()
        job_control.check_owner(job)
        for step in steps:
            present = UNLIMITED if step.time_limit is None else step.time_limit
            limit = (
                changes["time_limit"]
                if "time_limit" in changes
                else step_from(console, present, changes["time_step"])
            )
            step.time_limit = None if limit == UNLIMITED else limit
            call.cluster.execution.arm_step_timer(job, step)

    try:
        yield from call.ask(
            ("REQUEST_UPDATE_JOB_STEP",), request, job_names=lambda: names_behind(call.cluster, job_id)
        )
    except SlurmError as error:
        console.complain(f"slurm_update error: {error.reason}")
