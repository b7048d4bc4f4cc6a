"""sstat: what the tasks of running steps have used so far. It asks their nodes, and never accounting."""

from collections.abc import Iterator
from itertools import groupby

from fakeslurm.commands.invocation import Invocation
from fakeslurm.commands.job_ids import read_selector
from fakeslurm.commands.layout import print_grid
from fakeslurm.commands.options import ACCEPTED, VALUE, Flag, OptionTable, comma_list
from fakeslurm.commands.sacct.filters import split_list
from fakeslurm.commands.sstat.fields import FIELDS, PID_FORMAT, USUAL_FIGURES, Row
from fakeslurm.commands.table import BadField, Style, choose_columns, full_name, print_table
from fakeslurm.releases import changes
from fakeslurm.rpc.accounting_query import Selector
from fakeslurm.rpc.load_jobs import JobId
from fakeslurm.rpc.load_steps import LoadStepsOfJob
from fakeslurm.rpc.step_info import MeasuredTask, StepInfo
from fakeslurm.rpc.waiting import Run, Wait
from fakeslurm.vocabulary.errors import SlurmError

OPTIONS = OptionTable(
    Flag("autocomplete", None, VALUE, ACCEPTED, since=changes.AUTOCOMPLETE_OPTION),
    Flag("allsteps", "a"),
    Flag("helpformat", "e"),
    Flag("help", "h"),
    Flag("jobs", "j", VALUE),
    Flag("noheader", "n"),
    Flag("fields", "o", VALUE, alias_of="format"),
    Flag("format", "o", VALUE),
    Flag("noconvert"),
    Flag("pidformat", "i"),
    Flag("parsable", "p"),
    Flag("parsable2", "P"),
    Flag("usage"),
    Flag("verbose", "v", support=ACCEPTED),
    Flag("version", "V"),
    hint=False,
)
TABLES = {"Options": OPTIONS, "Fields": {field.name: field for field in FIELDS}}


def main(call: Invocation) -> Run[int]:
    style, switches = Style(), set[str]()
    lists: dict[str | None, list[str]] = {"jobs": [], "format": [], None: []}
    for name, value in OPTIONS.scan(call, call.args):
        if name in lists:
            lists[name].append(value or "")
        elif name in ("parsable", "parsable2"):
            style.make_parsable(closed=name == "parsable")
        else:
            switches.add(name or "")
    style.header = "noheader" not in switches
    known = {field.name: field for field in FIELDS if field.exists_in(call.release)}
    if "helpformat" in switches:
        print_grid(call, [*known], across=4, width=19, gap=" ")
    if switches & {"helpformat", "autocomplete"}:
        return 0
    typed = lists["jobs"] + lists[None][:1]
    selectors = [read_selector(call, item) for text in typed for item in split_list(text)]
    items = comma_list(_format_of(call, lists["format"], switches))
    try:
        fields, columns = choose_columns(items, lambda start: [known[full_name(start, known)]])
    except BadField as error:
        call.fail(str(error))
    if not selectors:
        call.fail("You didn't give me any jobs to stat.")
    rows: list[Row] = []
    for selector in dict.fromkeys(selectors):
        for step in (yield from _steps_of(call, selector, all_steps="allsteps" in switches)):
            tasks = yield from _measure(call, step)
            parts = _by_node(tasks) if "pidformat" in switches else filter(None, [tasks])
            rows += (Row(call, step, part, "noconvert" not in switches) for part in parts)
    cells = ([str(field.render(row)) for field in fields] for row in rows)
    print_table(call, style, columns, cells, len(rows))
    return 0


def _format_of(call: Invocation, typed: list[str], switches: set[str]) -> str:
    if "pidformat" in switches:
        typed = [PID_FORMAT, *typed]
    tres = "AllocTRES," * call.release.has(changes.SSTAT_TRES_AND_SLUID)
    return ",".join(typed) if typed else f"JobID,{tres}{USUAL_FIGURES}"


def _steps_of(call: Invocation, selector: Selector, *, all_steps: bool) -> Run[list[StepInfo]]:
    """A task's or a component's number is read and not used, so `7_2` asks about all of array 7."""
    job_id = JobId(0, sluid=selector.job) if selector.is_sluid else JobId(selector.job)
    job = f"JobId={selector.job}" if call.release.has(changes.MESSAGES_SAY_JOB_ID) else f"job {selector.job}"
    if not selector.job and call.release.has(changes.SSTAT_SKIPS_JOB_ZERO):
        return []
    try:
        steps = (yield from call.send(LoadStepsOfJob(job_id))) if selector.job else []
    except SlurmError:
        call.error(f"couldn't get steps for {job}")
        return []
    steps.sort(key=lambda step: step.job.id == selector.job)
    if selector.step is not None:
        own = (step for step in steps if selector.is_sluid or step.job.id == selector.job)
        steps = [step for step in own if step.id == selector.step]
        if not steps:
            call.error(f"StepId={selector.job}.{selector.step} not found running.")
        return steps
    if not steps:
        call.error(f"No steps running for {job}")
    return steps if all_steps else [step for step in steps if step.is_from_srun][:1]


def _measure(call: Invocation, step: StepInfo) -> Run[list[MeasuredTask]]:
    answers: list[list[MeasuredTask]] = []

    def hear(tasks: list[MeasuredTask]) -> None:
        answers.append(tasks)
        call.wake()

    step.measure(hear)
    while not answers:
        yield Wait()
    return answers[0]


def _by_node(tasks: list[MeasuredTask]) -> Iterator[list[MeasuredTask]]:
    return (list(part) for _, part in groupby(tasks, key=lambda task: task.node))
